"""Papers on arXiv. Each hit carries its abstract."""

import re
from datetime import UTC, date, datetime
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from tools.documents.content import Content
from tools.web.records import Hit, Query
from tools.web.sources.source import Source, SourceFault, Throttled, call, start_of

ATOM = "{http://www.w3.org/2005/Atom}"
PAPER_ID = re.compile(r"\b\d{4}\.\d{4,5}(?:v\d+)?\b")
MAX_TERMS = 6
# Every term must match, so words about the search itself would rule out most papers.
NOT_TERMS = re.compile(
    r"a|an|and|about|are|arxiv|by|do|does|find|for|from|how|in|is|latest|me|new|not|of|on|or"
    r"|papers?|preprints?|recent|research|say|stud(y|ies)|that|the|to|what|which|who|why|with"
)


class Arxiv(Source):
    name = "arxiv"
    home = "https://export.arxiv.org"
    rate = "1/3 seconds"
    topic = "papers"
    broad = False

    def search(self, query: Query) -> list[Hit]:
        words = re.findall(r"\w+", query.text.lower())
        terms = [f"all:{word}" for word in words if not NOT_TERMS.fullmatch(word)][:MAX_TERMS]
        if not terms:
            return []
        if query.recent:
            span = f"{start_of(query.recent):%Y%m%d%H%M} TO {datetime.now(UTC):%Y%m%d%H%M}"
            terms.append(f"submittedDate:[{span}]")
        ids = ",".join(PAPER_ID.findall(query.text))
        asked = {"id_list": ids} if ids else {"search_query": " AND ".join(terms)}
        reply = call(
            self.settings,
            f"{self.address}/api/query",
            params={**asked, "max_results": 8},
            refused=Throttled(),
        )
        if reply.text.startswith("Rate exceeded"):
            raise Throttled
        return [_hit(entry) for entry in fromstring(reply.content).iter(f"{ATOM}entry")]


def _hit(entry: Element) -> Hit:
    url, title, abstract, published = (
        entry.findtext(ATOM + name, "").strip() for name in ("id", "title", "summary", "published")
    )
    if "/api/errors" in url:
        raise SourceFault("could not understand the query", "try other words")
    url = url.replace("http://arxiv.org", "https://arxiv.org")
    content = Content(title=title, published=date.fromisoformat(published[:10]))
    content.add(title)
    content.add(abstract)
    content.links.append(url.replace("/abs/", "/pdf/"))
    document = content.document(url, url)
    return Hit(url=url, title=document.title, snippet=content.lines[-1][:300], document=document)
