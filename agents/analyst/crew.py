"""The analyst as a CrewAI agent. Ranking stays with code; the model criticises the draft."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import BaseModel

from agents.analyst.role import Analyst, Selection
from agents.crew import UnusableReply, ask, prompt
from agents.researcher.builtin import query_for
from agents.researcher.role import Plan
from agents.writer.role import Answer
from tools.documents.document import Document
from tools.text.phrases import say
from tools.text.quotes import as_data
from tools.web.records import Query

if TYPE_CHECKING:
    from agents.model.client import Model


class _Critique(BaseModel):
    searches: list[str]


@dataclass(frozen=True)
class CrewAnalyst:
    model: "Model"
    fallback: Analyst

    def select(self, plan: Plan, documents: Sequence[Document], words: int) -> Selection:
        return self.fallback.select(plan, documents, words)

    def find_gaps(self, plan: Plan, answer: Answer, most: int) -> list[Query]:
        # For a fact, the writer's own list of what is missing serves, and costs no call.
        if plan.shape != "factual":
            searched = [query.text for query in plan.queries]
            task = prompt(
                "find_gaps", data=as_data, plan=plan, answer=answer, searched=searched, most=most
            )
            try:
                searches = ask(self.model, "analyst", task, _Critique).searches
                return [query_for(text, plan.language) for text in searches if text.strip()][:most]
            except UnusableReply:
                self.model.context.progress("notice", say(plan.language, "analyst_fell_back"))
        return self.fallback.find_gaps(plan, answer, most)
