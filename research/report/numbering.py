"""The numbers by which a report's evidence is cited."""

from datetime import datetime
from functools import cached_property

from agents.draft import Draft, citations_in, list_cited_keys
from tools.evidence import Citation, Computation, Evidence, Passage


class EvidenceIndex:
    """Numbers a report's evidence in the order of first citation.

    Every rendering takes its numbers from here, so a citation to nothing has none to show.
    """

    def __init__(self, report: Draft) -> None:
        self._blocks = report.blocks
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

    @cached_property
    def sources(self) -> list[dict[int, Evidence]]:
        """What is cited, by number. Passages of one page or document are one source."""
        groups: dict[object, dict[int, Evidence]] = {}
        for number, item in enumerate(self.cited, start=1):
            source = (item.url, item.title) if isinstance(item, Passage) else number
            groups.setdefault(source, {})[number] = item
        return list(groups.values())

    @property
    def as_of(self) -> datetime | None:
        """When the oldest cited page was retrieved."""
        pages = [item for item in self.cited if isinstance(item, Passage) and item.is_online]
        return min((page.retrieved_at for page in pages), default=None)

    def number(self, key: str) -> int | None:
        return self._numbers.get(key)

    def numbers(self, citations: list[Citation]) -> list[int]:
        return sorted({self._numbers[c.evidence] for c in citations if c.evidence in self._numbers})

    def list_quotes(self, item: Evidence) -> list[str]:
        """The words of it that are cited, without those that are part of a longer quote."""
        citations = (it for block in self._blocks for it in citations_in(block))
        key = item.key
        quotes = dict.fromkeys(it.quote for it in citations if it.quote and it.evidence == key)
        return [it for it in quotes if not any(it in other and it != other for other in quotes)]

    def computation(self, key: str) -> Computation | None:
        item = self._by_key.get(key)
        return item if isinstance(item, Computation) else None
