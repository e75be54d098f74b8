"""Turns a finished answer back into the lines that its writer would have handed in."""

from collections.abc import Iterator, Sequence

from agents.conversation import Conversation
from agents.draft import Bullets, Chart, Comparison, Draft, Example, Heading, Paragraph, ResultTable
from agents.writing.layout import GAP
from agents.writing.manuscript import Unit
from tools.evidence import Claim


class UnitMaker:
    def __init__(self, conversation: Conversation, faults: Sequence[str]) -> None:
        """`faults` say of each sentence why it must be written again, if it must."""
        self._conversation = conversation
        self._faults = iter(faults)

    def list_units(self, draft: Draft) -> Iterator[Unit]:
        if draft.title:
            yield Unit(kind="heading", source=draft.title, block=0, row=1)
        for number, block in enumerate(draft.blocks, 1):
            match block:
                case Heading():
                    yield Unit(kind="heading", source=block.text, block=number, row=block.level + 1)
                case Paragraph():
                    yield from (
                        self._make(it, kind="sentence", block=number) for it in block.claims
                    )
                case Bullets():
                    for row, item in enumerate(block.items):
                        place = {"block": number, "row": row, "first_number": block.first_number}
                        yield from (self._make(it, kind="item", **place) for it in item)
                case Comparison():
                    yield from self._list_cells(block, number)
                case ResultTable() | Chart():
                    name = self._conversation.ledger.id_of(block.evidence)
                    yield Unit(kind="exhibit", source=f"[{block.kind} {name}]", block=number)
                case Example():
                    yield Unit(kind="example", source=block.code, block=number)

    def _list_cells(self, table: Comparison, block: int) -> Iterator[Unit]:
        for name in [*[table.corner] * table.has_labels, *table.columns]:
            yield Unit(kind="cell", source=name, block=block)
        for row, line in enumerate(table.rows, 1):
            if table.has_labels:
                yield Unit(kind="cell", source=line.label, block=block, row=row)
            for name, cell in zip(table.columns, line.cells, strict=False):
                about = ", ".join(filter(None, [line.label, name]))
                empty = Unit(kind="cell", source="", block=block, row=row)
                yield (
                    self._make(cell, kind="cell", block=block, row=row, about=about)
                    if cell
                    else empty
                )

    def _make(self, claim: Claim, **place: object) -> Unit:
        reason = next(self._faults)
        fault = {"verdict": "unsupported", "reason": reason} if reason else {}
        undoubted = claim.model_copy(update={"support": "unchecked"})
        source = "" if claim.text == GAP else self._conversation.show_claim(undoubted)
        return Unit.model_validate({"source": source, **place, **fault})
