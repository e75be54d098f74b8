"""A finished answer: the draft, with where it came from and its evidence numbered."""

from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from pydantic import Field

from agents.draft import Draft, list_cited_keys
from agents.review import Pause
from research.usage import Usage
from tools.evidence import Citation, Computation, Evidence, Passage

FORMAT_VERSION = 1

JSON_FIELDS = {
    "passage": {
        "kind", "url", "title", "text", "page", "published", "retrieved_at",
        "relevance", "quality", "reasons",
    },
    "computation": {
        "kind", "title", "code", "columns", "rows", "row_count", "rows_used", "figure", "downloads",
    },
}  # fmt: skip


class Report(Draft):
    version: int = FORMAT_VERSION
    conversation: str = ""
    run: str = ""
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    usage: Usage = Usage()
    pause: Pause | None = None
    """Set while the run waits for a person's review."""

    @property
    def markdown(self) -> str:
        from research.exports.markdown import render_markdown

        return render_markdown(self)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `citecrew ask --json` and of the API."""
        index = EvidenceIndex(self)
        return {
            "conversation": self.conversation,
            "run": self.run,
            "status": self.status,
            "markdown": self.markdown,
            "claims": [
                {
                    "text": claim.text,
                    "evidence": [str(number) for number in index.numbers(claim.citations)],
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
            "tables": self.tables,
            "update_of": self.update and self.update.of,
            "changes": [
                change.model_dump(exclude={"citation"})
                | {
                    "evidence": [
                        str(n) for n in index.numbers([change.citation] if change.citation else [])
                    ]
                }
                for change in (self.update.changes if self.update else [])
            ],
            "usage": self.usage.model_dump(exclude_none=True),
            **self.model_dump(include={"message", "choices", "reading", "written_by"}),
            "notices": [*(self.update.notes if self.update else []), *self.notices],
            "pause": self.pause and self.pause.model_dump(exclude={"preview"}),
        }


class EvidenceIndex:
    """Numbers a report's evidence in the order of first citation.

    Every rendering takes its numbers from here, so a citation to nothing has none to show.
    """

    def __init__(self, report: Draft) -> None:
        self._by_key = {item.key: item for item in report.evidence}
        changes = report.update.changes if report.update else []
        keys = [*list_cited_keys(report), *(it.citation.evidence for it in changes if it.citation)]
        used = (key for key in keys if key in self._by_key)
        self._numbers = {key: n for n, key in enumerate(dict.fromkeys(used), start=1)}
        # The SQL behind cited code is evidence too.
        behind = list(self._numbers)
        for key in behind:
            if result := self.computation(key):
                behind += [it for it in result.builds_on if it not in behind]
                if result.query:
                    self._numbers.setdefault(key, len(self._numbers) + 1)

    @cached_property
    def cited(self) -> list[Evidence]:
        return [self._by_key[key] for key in self._numbers]

    @cached_property
    def everything(self) -> list[Evidence]:
        return self.cited + [item for key, item in self._by_key.items() if key not in self._numbers]

    @property
    def as_of(self) -> datetime | None:
        """When the oldest cited page was retrieved."""
        pages = [item for item in self.cited if isinstance(item, Passage) and item.is_online]
        return min((page.retrieved_at for page in pages), default=None)

    def number(self, key: str) -> int | None:
        return self._numbers.get(key)

    def numbers(self, citations: list[Citation]) -> list[int]:
        return sorted({self._numbers[c.evidence] for c in citations if c.evidence in self._numbers})

    def computation(self, key: str) -> Computation | None:
        item = self._by_key.get(key)
        return item if isinstance(item, Computation) else None


def _name_database(item: Evidence) -> dict[str, str]:
    query = item.query if isinstance(item, Computation) else None
    return {"database": query.database} if query else {}
