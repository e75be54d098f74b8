"""Google's results through Serper, by way of crewai-tools."""

import logging
import os

import requests

from tools.web.domains import with_operators
from tools.web.records import Hit, Query
from tools.web.sources.crewai_tool import CrewaiSource, tool_class
from tools.web.sources.source import connection_fault, hits_from, start_of, status_fault

# The tool logs whole errors and replies, which could hold the key.
logging.getLogger("crewai_tools.tools.serper_dev_tool.serper_dev_tool").disabled = True


class Serper(CrewaiSource):
    name = "serper"
    home = "https://google.serper.dev"
    rate = "5/second"
    needs_key = True

    def search(self, query: Query) -> list[Hit]:
        os.environ["SERPER_API_KEY"] = self.key  # the tool takes its key from nowhere else
        news = query.topic == "news"
        tool = tool_class("SerperDevTool")(
            base_url=self.address, locale=query.language, search_type="news" if news else "search"
        )
        since = f" after:{start_of(query.recent):%Y-%m-%d}" if query.recent else ""
        try:
            reply = tool.run(search_query=with_operators(query) + since)
        except requests.RequestException as error:
            if error.response is None:
                raise connection_fault(error) from None
            raise status_fault(error.response) from None
        return hits_from(reply.get("news" if news else "organic", []), "link", "snippet")
