"""What code can prove of a sentence: its references, its quotes, its numbers and its formulas."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from agents.writing.formulas import Place, Unproved, Worked, list_numbers, locate_cells, work_out
from agents.writing.manuscript import Unit
from agents.writing.marks import EXHIBIT, PROPOSED, Reference, Tie, split_marks, strip_marks
from agents.writing.rows import Placed, find_wrong_row, label_row
from agents.writing.sources import (
    ADDRESS,
    describe_passage,
    describe_result,
    locate_quote,
    trace_to_cell,
    trace_to_text,
)
from tools.evidence import Citation, Claim, Computation, Evidence, Passage, Support
from tools.figures import cell_text, format_cell
from tools.parsing.numerals import Number, find_numbers
from tools.text.check.tracing import Match, Stated, as_number, trace
from tools.text.passages import sentences

STRAY_CITATION = re.compile(r"\s*(?:(?<![\w\]`])\[\^?\d+\]|【[^】]*】)")
CODE = re.compile(r"`([^`]+)`")
SMALL_COUNT = 12
CONSTANTS = {*range(SMALL_COUNT + 1), 24, 52, 60, 360, 365, *(10**power for power in range(13))}
"""What a calculation may use besides its evidence: halves, months, days and powers of ten."""
DOUBTS: dict[Match, str] = {
    "roughly": "“{}” is only near its source's figure, so it needs “about” or the like.",
    "rescaled": "“{}” has the evidence's digits, but code could not confirm its scale.",
}
WITHHELD = "The results are withheld from the writer, so it may only have a cell filled in."


@dataclass(frozen=True)
class Grounds:
    """All that a sentence may rest on."""

    evidence: Mapping[str, Evidence]
    given: str
    """What the person wrote, today's date, and the names of their files and columns."""
    language: str
    hides_cells: bool = False


@dataclass
class Proof:
    claim: Claim
    """With the label that it earns if the analyst agrees."""
    fault: str = ""
    notes: list[str] = field(default_factory=list)
    """For the analyst: what code saw, and what it could not settle."""
    calculations: list[Computation] = field(default_factory=list)


def prove_units(units: Sequence[Unit], grounds: Grounds) -> list[Proof]:
    """A figure that one sentence proves may be used again by another, such as a piece of advice."""
    first = [prove_unit(unit, grounds) for unit in units]
    proved = [proof.claim for proof in first if proof.claim.citations and not proof.fault]
    return [
        prove_unit(unit, grounds, proved) if proof.fault else proof
        for unit, proof in zip(units, first, strict=True)
    ]


def prove_unit(unit: Unit, grounds: Grounds, proved: Sequence[Claim] = ()) -> Proof:
    if unit.kind == "example":
        return Proof(Claim(text=unit.source, support="interpretation"))
    try:
        if unit.kind == "exhibit":
            return _prove_exhibit(unit.source, grounds)
        return _Prover(grounds, proved, unit.about).prove(unit.source)
    except Unproved as fault:
        return Proof(Claim(text=strip_marks(unit.source).strip() or unit.source), str(fault))


def _prove_exhibit(source: str, grounds: Grounds) -> Proof:
    named = EXHIBIT.search(source)
    result = grounds.evidence.get(named[2].upper()) if named else None
    if not (named and isinstance(result, Computation)):
        raise Unproved("It shows a result that does not exist.")
    if named[1].lower() == "chart" and not result.figure:
        raise Unproved("That result has no chart.")
    citations = [Citation(evidence=result.key)]
    return Proof(Claim(text=result.title, citations=citations, support="computed"))


class _Prover:
    def __init__(self, grounds: Grounds, proved: Sequence[Claim], about: str) -> None:
        self._grounds, self._proved, self._about = grounds, proved, about
        self._proof = Proof(Claim(text=""))
        self._text = ""
        self._settled: list[range] = []
        """The parts of the text whose numbers need no further tracing."""
        self._cited: dict[str, Evidence] = {}
        self._quotes: list[Citation] = []
        self._borrowed: list[Citation] = []
        self._figures: list[Placed] = []
        self._labels: list[Placed] = []
        self._subjects: list[Place] = []
        self._pointed: list[Place] = []
        """Cells that are cited, and tied to no words."""
        self._is_computed = False

    def prove(self, source: str) -> Proof:
        parts = list(split_marks(source))
        for reference in (it for it in parts if isinstance(it, Reference)):
            self._cite(reference, strip_marks(source))
        for part in parts:
            if isinstance(part, Tie):
                self._tie(part)
            elif isinstance(part, str):
                self._text += CODE.sub(r"“\1”", STRAY_CITATION.sub("", part))
        for number in find_numbers(self._text, self._grounds.language):
            if not any(number.start in span for span in self._settled):
                self._trace(number)
        self._refuse_addresses()
        text = f"{self._text}\n{self._about}"
        if wrong := find_wrong_row(text, self._figures, self._labels, self._subjects):
            raise Unproved(WITHHELD if self._grounds.hides_cells else wrong)
        claim = Claim(
            text=" ".join(self._text.split()),
            citations=self._list_citations(),
            support=self._label(),
        )
        return replace(self._proof, claim=claim)

    @property
    def _passages(self) -> list[Passage]:
        return [item for item in self._cited.values() if isinstance(item, Passage)]

    @property
    def _results(self) -> list[Computation]:
        return [item for item in self._cited.values() if isinstance(item, Computation)]

    def _cite(self, reference: Reference, words: str) -> None:
        evidence = self._grounds.evidence
        if (item := evidence.get(reference.id)) is None:
            raise Unproved(f"It cites {reference.id}, which does not exist.")
        if isinstance(item, Passage):
            item, quote = locate_quote(reference.quote, words, item, evidence.values())
            self._quotes.append(Citation(evidence=item.key, quote=quote))
        elif reference.cell:
            self._pointed += locate_cells(reference.id, reference.cell, evidence)
        self._cited[item.key] = item

    def _tie(self, tie: Tie) -> None:
        start = len(self._text)
        if tie.formula.lower() == PROPOSED:
            self._proof.notes.append(f"“{tie.shown}” is declared as a proposal, not a fact.")
            self._write(tie.shown)
            return
        worked = work_out(tie.formula, self._grounds.evidence)
        places = [*worked.cells, *worked.spans]
        if self._grounds.hides_cells and places and (tie.shown or isinstance(worked.value, bool)):
            raise Unproved(WITHHELD)
        self._cited |= {place.result.key: place.result for place in places}
        if tie.shown and worked.is_size and worked.cells[0].value < 0:
            worked = replace(worked, is_cell=True)
        if isinstance(worked.value, bool) and not worked.is_cell:
            self._confirm(tie, worked)
            return
        cell = worked.cells[0] if worked.is_cell else self._calculate(worked)
        shown = cell.result.model_copy(update={"language": self._grounds.language})
        filled = cell_text(shown, cell.row, cell.column)
        if isinstance(worked.value, str | bool):
            self._labels.append((start, cell))
            self._text += tie.shown or filled
            return
        self._write(tie.shown or filled)
        numbers = find_numbers(self._text[start:], self._grounds.language)
        self._take_figure(cell, start, numbers if tie.shown else [])

    def _write(self, words: str) -> None:
        self._settled.append(range(len(self._text), len(self._text) + len(words)))
        self._text += words

    def _confirm(self, tie: Tie, worked: Worked) -> None:
        if not worked.value:
            raise Unproved(f"“{tie.shown}” does not hold: {worked.python[:200]} is false.")
        self._text += tie.shown
        self._subjects += worked.cells
        self._is_computed |= any(not it.is_typed for it in (*worked.cells, *worked.spans))

    def _take_figure(self, cell: Place, start: int, numbers: Sequence[Number]) -> None:
        if cell.is_typed:
            self._refuse_typed(cell)
        value = f"{cell.value:,.10g}"
        matches = [
            (number, trace_to_cell(number, cell, self._grounds.language)) for number in numbers
        ]
        if numbers and not any(match for _, match in matches):
            raise Unproved(f"It says “{numbers[0].text}” where the result has {value}.")
        for number, match in matches:
            if match is None:
                self._trace(number)
            elif match in DOUBTS:
                self._proof.notes.append(
                    f"{DOUBTS[match].format(number.text)} The cell is {value}."
                )
        if cell.value < 0 and numbers and not numbers[0].is_negative:
            self._proof.notes.append(f"“{numbers[0].text}” stands for a negative value, {value}.")
        self._figures.append((start, cell))
        self._is_computed |= not cell.is_typed
        if (label := label_row(cell)) and numbers and label not in self._text + self._about:
            self._proof.notes.append(f"“{numbers[0].text}” is from the row “{label}”.")

    def _refuse_typed(self, cell: Place) -> None:
        """Unless the person or a cited passage gave that number."""
        if not self._is_given(cell.value):
            shown = "A figure" if self._grounds.hides_cells else format_cell(cell.value)
            raise Unproved(f"{shown} was typed into the code, and does not come from the data.")

    def _is_given(self, value: float) -> bool:
        texts = [self._grounds.given, *map(describe_passage, self._passages)]
        sizes = (value, 100 * value)
        return any(
            trace_to_text(
                as_number(float(f"{size:.12g}")), text, self._grounds.language, exactly=True
            )
            for text in texts
            for size in sizes
        )

    def _calculate(self, worked: Worked) -> Place:
        """A computation of its own, so that the reader can open it and a bundle can replay it."""
        places = [*worked.cells, *worked.spans]
        for cell in (it for it in places if it.is_typed):
            self._refuse_typed(cell)
        given = [number for number in worked.literals if self._is_given(number)]
        if strange := [it for it in worked.literals if it not in given and it not in CONSTANTS]:
            raise Unproved(f"Its calculation uses {strange[0]}, which its evidence does not give.")
        if not (places or given) or not isinstance(worked.value, int | float):
            raise Unproved("Its calculation rests on no evidence.")
        used: list[Evidence] = [*(cell.result for cell in places), *self._passages * bool(given)]
        sources = {it.key: it for it in used}
        origins = [" ".join(item.title.split()) for item in sources.values()]
        lines = [f"# With figures from “{title}”." for title in dict.fromkeys(origins)]
        lines += ["from statistics import mean, median"] * ("me" in worked.python)
        formula = re.sub(r"\d+\.\d{7,}", lambda it: f"{float(it[0]):.6g}", worked.python)
        calculation = Computation(
            title=f"{origins[0]}: {textwrap.shorten(formula, 100, placeholder='…')}"
            if origins
            else formula,
            code="\n".join([*lines, f"result = {worked.python}"]),
            builds_on=list(sources),
            columns=["value"],
            rows=[[worked.value]],
            row_count=1,
            quotes=self._quotes * bool(given),
        )
        self._subjects += worked.cells
        self._proof.calculations.append(calculation)
        self._cited[calculation.key] = calculation
        return Place(calculation, 0, 0)

    def _trace(self, number: Number) -> None:
        """A number that the writer tied to nothing."""
        grounds, notes = self._grounds, self._proof.notes
        texts = [grounds.given, *map(describe_passage, self._passages)]
        found = [trace_to_text(number, text, grounds.language) for text in texts]
        if (
            "exact" in found
            or "rounded" in found
            or self._trace_to_cells(number, ("exact", "rounded"))
        ):
            return
        if any(
            trace_to_text(number, it, grounds.language, exactly=True)
            for it in self._settings(number)
        ):
            notes.append(
                f"“{number.text}” is no figure of the result; it is in a label or the code."
            )
        elif self._borrow(number) or self._trace_to_cells(number, list(DOUBTS)):
            return
        elif doubt := next(filter(None, found[1:]), None):
            notes.append(DOUBTS[doubt].format(number.text))
        elif self._may_be_a_name(number):
            notes.append(f"“{number.text}” does not stand in the evidence that is cited.")
        elif self._cited:
            raise Unproved(f"The evidence that it cites does not have “{number.text}”.")
        else:
            raise Unproved(f"It cites nothing for “{number.text}”.")

    def _settings(self, number: Number) -> Iterator[str]:
        texts = (describe_result(it, self._grounds.hides_cells) for it in self._results)
        return (text for text in texts if not number.is_negative or f"-{number.text}" in text)

    def _trace_to_cells(self, number: Number, matches: Sequence[Match]) -> bool:
        language, near = self._grounds.language, [*self._pointed, *self._subjects]
        fitting = [
            cell
            for result in self._results * (not self._grounds.hides_cells)
            for cell in list_numbers(result)
            if trace_to_cell(number, cell, language) in matches
        ]
        named = [cell for cell in fitting if cell in near]
        is_label = number.is_bare and (number.is_year or number.value <= SMALL_COUNT)
        if not fitting or (is_label and not named):
            return bool(fitting)
        cell = (named or [it for it in fitting if label_row(it) in self._text] or fitting)[0]
        self._take_figure(cell, number.start, [number])
        return True

    def _borrow(self, number: Number) -> bool:
        for claim in self._proved:
            numbers = find_numbers(claim.text, self._grounds.language)
            stated = Stated([it for it in numbers if it.is_negative or not number.is_negative])
            if trace(number, stated) in ("exact", "rounded"):
                self._borrowed += [] if number.is_year else claim.citations
                return True
        return False

    def _may_be_a_name(self, number: Number) -> bool:
        """Or a count of things, or a year that the source gives elsewhere. The analyst judges."""
        if number.is_year:
            items = self._grounds.evidence.values()
            texts = (
                describe_passage(it)
                if isinstance(it, Passage)
                else describe_result(it, self._grounds.hides_cells)
                + str(it.rows[:100]) * (not self._grounds.hides_cells)
                for it in items
            )
            return any(number.text in text for text in texts)
        # Some languages write "a block" with a digit.
        is_count = number.is_bare and number.value <= (1 if self._passages else SMALL_COUNT)
        # Release 3.11.2 is one of release 3.11.
        is_release = any(f" {number.text}." in it.title for it in self._passages)
        return number.in_name or is_count or is_release

    def _refuse_addresses(self) -> None:
        known = "\n".join([self._grounds.given, *map(describe_passage, self._passages)])
        for address in ADDRESS.findall(self._text):
            if address not in known:
                raise Unproved("It gives a web address that its evidence does not.")

    def _list_citations(self) -> list[Citation]:
        cells = [cell for _, cell in (*self._figures, *self._labels)]
        if not (self._figures or find_numbers(self._text, self._grounds.language)):
            cells += [*self._subjects, *self._pointed]
        citations = [*self._quotes]
        for result in self._results:
            own = dict.fromkeys((it.row, it.column) for it in cells if it.result is result)
            citations += [Citation(evidence=result.key, cells=list(own)), *result.quotes]
        return list({it.model_dump_json(): it for it in (*citations, *self._borrowed)}.values())

    def _label(self) -> Support:
        if not self._cited:
            return "interpretation"
        if self._is_computed:
            return "computed"
        text, language = self._text.strip(), self._grounds.language
        whole = any(text in sentences(it.text, language) for it in self._passages)
        return "quoted" if whole else "supported"
