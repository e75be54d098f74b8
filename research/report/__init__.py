"""The report that programs get: an answer, as Markdown and as JSON."""

from typing import Any

from research.report.answer import Answer
from research.report.markdown import render_markdown
from research.report.numbering import EvidenceIndex
from tools.evidence import Citation, Computation, Evidence

JSON_FIELDS = {
    "passage": {
        "kind", "url", "title", "text", "page", "published", "retrieved_at",
        "relevance", "quality", "reasons",
    },
    "computation": {
        "kind", "title", "code", "columns", "rows", "row_count", "rows_used", "figure", "downloads",
    },
}  # fmt: skip


class Report(Answer):
    @property
    def markdown(self) -> str:
        return render_markdown(self)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `citecrew ask --json` and of the API."""
        index = EvidenceIndex(self)

        def list_ids(citations: list[Citation]) -> list[str]:
            return list(map(str, index.numbers(citations)))

        return {
            "conversation": self.conversation,
            "run": self.run,
            "status": self.status,
            "markdown": self.markdown,
            "claims": [
                {
                    "text": claim.text,
                    "evidence": list_ids(claim.citations),
                    "support": claim.support,
                    "reason": claim.reason,
                    "edited": claim.edited,
                }
                for claim in self.claims
            ],
            "withheld": [{"text": it.text, "reason": it.reason} for it in self.withheld],
            "unanswered": self.unanswered,
            "evidence": [
                {"id": str(number)}
                | item.model_dump(mode="json", include=JSON_FIELDS[item.kind])
                | _name_database(item)
                for number, item in enumerate(index.everything, start=1)
            ],
            "skipped": [it.model_dump(include={"url", "title", "reason"}) for it in self.skipped],
            "tables": self.tables,
            "update_of": self.update and self.update.of,
            "changes": [
                change.model_dump(exclude={"citation"})
                | {"evidence": list_ids([change.citation] if change.citation else [])}
                for change in (self.update.changes if self.update else [])
            ],
            "usage": self.usage.model_dump(exclude_none=True),
            **self.model_dump(include={"message", "choices", "reading", "written_by"}),
            "notices": [*(self.update.notes if self.update else []), *self.notices],
            "pause": self.pause and self.pause.model_dump(exclude={"preview"}),
        }


def _name_database(item: Evidence) -> dict[str, str]:
    query = item.query if isinstance(item, Computation) else None
    return {"database": query.database} if query else {}
