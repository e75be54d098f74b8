"""The conversation so far, as the crew is shown it. The earlier answers are its only state."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property

from agents.draft import (
    Block,
    Bullets,
    Chart,
    Commentary,
    Comparison,
    Draft,
    Example,
    Excerpt,
    Heading,
    Kpis,
    Paragraph,
    ResultTable,
)
from agents.ledger import Entries, Ledger, quote_as_data, show_evidence
from agents.model.asking import render_prompt
from agents.run import Run
from agents.writing.marks import ID, name_cell
from tools.evidence import Citation, Claim, Passage
from tools.tables.table import Table

BLIND = "written without values"
"""In a draft's state: no model that worked on it had seen a cell."""
PAGE_TABLES = "tables from pages"
TURNS_SHOWN = 12
OLD_ANSWER_CHARACTERS = 3000
EVIDENCE_CHARACTERS = 20_000
WITHHELD = "(This is withheld from you, since it has values from the user's tables.)"


def list_page_tables(history: Sequence[Draft]) -> list[Table]:
    """Those that earlier answers took from pages and documents."""
    stored = (draft.state.get(PAGE_TABLES) for draft in history)
    return [Table.model_validate(it) for each in stored if isinstance(each, list) for it in each]


class Conversation:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.hides_cells = not run.settings.share_values
        self.ledger = Ledger(
            (it for draft in run.history for it in draft.evidence), run.context.memo
        )
        self.today = run.context.once("today", str, lambda: str(datetime.now(UTC).date()))

    @property
    def has_files(self) -> bool:
        """Whether anything here is private, now or in an earlier answer."""
        evidence = (item for draft in self.run.history for item in draft.evidence)
        return bool(self.run.uploads) or any(
            not item.is_online if isinstance(item, Passage) else item.inputs for item in evidence
        )

    @property
    def questions(self) -> list[str]:
        """All that the person has typed."""
        return [*(draft.question for draft in self.run.history), self.run.request.question]

    @property
    def in_force(self) -> list[str]:
        """The filters and definitions that the last answer carried on."""
        return [it.label for draft in self._visible[-1:] for it in draft.context]

    @property
    def page_tables(self) -> list[Table]:
        return list_page_tables(self.run.history)

    @property
    def given(self) -> str:
        """What a sentence may state with no evidence."""
        tables, year = self.run.tables, int(self.today[:4])
        names = [
            *(it.name for it in self.run.uploads),
            *(c.name for t in tables for c in t.columns),
        ]
        dates = f"{self.today[:4]} {year - 1} {year + 1}"
        return "\n".join([*self.questions, *self.run.request.outline, dates, *dict.fromkeys(names)])

    @cached_property
    def transcript(self) -> str:
        turns = []
        for draft in self.run.history[-TURNS_SHOWN:]:
            answer = self.show_answer(draft) if self._is_visible(draft) else WITHHELD
            if len(answer) > OLD_ANSWER_CHARACTERS and all(
                draft is not it for it in self.run.history[-3:]
            ):
                answer = answer[:OLD_ANSWER_CHARACTERS].rpartition("\n")[0] + "\n(cut here)"
            turns += [quote_as_data("user", draft.question), quote_as_data("answer", answer)]
        earlier = [quote_as_data("user", it.question) for it in self.run.history[:-TURNS_SHOWN]]
        return "\n".join([*earlier, *turns])

    def brief(self, background: str, earlier: Entries, findings: Sequence[str]) -> str:
        """What the writer and the analyst are both shown."""
        return render_prompt(
            "briefing",
            background=background,
            attachments=[upload.name for upload in self.run.uploads],
            today=self.today,
            web=self.run.request.web,
            earlier=show_evidence(earlier, self.hides_cells),
            findings=findings,
        )

    def recall_evidence(self, mentions: str) -> Entries:
        """What the latest answers cite, and whatever else `mentions` names by its id."""
        citable = {it.key for draft in self._visible for it in draft.evidence}
        entries = {name: it for name, it in self.ledger.entries.items() if it.key in citable}
        names = ID.findall(mentions)
        for draft in reversed(self._visible[-TURNS_SHOWN:]):
            chosen = {name: entries[name] for name in names if name in entries}
            if len(show_evidence(chosen, self.hides_cells)) > EVIDENCE_CHARACTERS:
                break
            names += ID.findall(self.show_answer(draft, everything=True))
        return {name: item for name, item in entries.items() if name in names}

    def show_answer(self, draft: Draft, everything: bool = False) -> str:
        """With its marks, so that a rewrite can keep them."""
        hides = self.hides_cells and not everything
        parts = [f"# {draft.title}" if draft.title and not hides else ""]
        parts += [draft.message, *draft.choices] if draft.written_by == "crew" or not hides else []
        parts += ["\n".join(self._show_block(block, hides)) for block in draft.blocks]
        parts += [f"(Not answered: {it})" for it in draft.unanswered]
        return "\n\n".join(filter(None, parts))

    @cached_property
    def _visible(self) -> list[Draft]:
        """With values withheld: the answers that no sight of a cell went into."""
        visible, has_cells = [], False
        for draft in self.run.history:
            has_cells |= any(not isinstance(item, Passage) for item in draft.evidence)
            is_clean = not (has_cells or (self.run.tables and draft.written_by == "crew"))
            if not self.hides_cells or BLIND in draft.state or is_clean:
                visible.append(draft)
        return visible

    def _is_visible(self, draft: Draft) -> bool:
        return any(draft is other for other in self._visible)

    def _show_block(self, block: Block, hides: bool) -> Iterator[str]:
        def say(claims: Iterable[Claim | None]) -> str:
            return " ".join(self.show_claim(claim, hides) for claim in claims if claim)

        match block:
            case Heading():
                yield f"{'#' * (block.level + 1)} {'' if hides else block.text}"
            case Paragraph() | Excerpt():
                yield say(block.claims)
            case Bullets():
                yield from (
                    f"{'1.' if block.first_number else '-'} {say(it)}" for it in block.items
                )
            case Comparison() if not hides:
                yield " | ".join([block.corner, *block.columns])
                yield from (
                    " | ".join([it.label, *(say([c]) for c in it.cells)]) for it in block.rows
                )
            case ResultTable() | Chart():
                yield f"[{block.kind} {self.ledger.id_of(block.evidence)}]"
            case Kpis() if not hides:
                yield from (
                    f"- {it.label}: {it.value}{self._mark([it.citation])}" for it in block.cards
                )
            case Commentary():
                yield from [block.text, *block.steps]
            case Example():
                yield f"```\n{block.code}\n```"

    def show_claim(self, claim: Claim, hides: bool = False) -> str:
        marks = self._mark(claim.citations)
        has_cells = any(
            (self.ledger.id_of(it.evidence) or "").startswith("C") for it in claim.citations
        )
        doubt = f" (doubted: {claim.reason})" * (claim.support in ("partly", "unsupported"))
        return f"{WITHHELD}{marks}" if hides and has_cells else f"{claim.text}{marks}{doubt}"

    def _mark(self, citations: Sequence[Citation]) -> str:
        marks = []
        for citation in citations:
            if name := self.ledger.id_of(citation.evidence):
                quote = f' "{" ".join(citation.quote.split()[:25])}"' if citation.quote else ""
                marks += [f"{name}.{name_cell(*it)}" for it in citation.cells[:8]] or [name + quote]
        return "".join(f" [{mark}]" for mark in marks)
