"""The writer: one for every kind of answer. Its guardrail is the proof."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from agents.crew import Attempt, Job, SendBack
from agents.ledger import show_evidence
from agents.model.asking import render_prompt
from agents.model.errors import UnusableReply
from agents.writing.focus import add_neighbours, choose_evidence, is_long
from agents.writing.manuscript import Unit, apply_corrections, read_markdown
from agents.writing.marks import strip_marks
from agents.writing.proof import Grounds, Proof, prove_units
from tools.context import RunContext
from tools.events import Event
from tools.evidence import Claim, Evidence

WRITING = "The writer is writing"
STREAM_SECONDS = 0.3
CORRECTIONS = (
    "only the corrected lines, each as its number, a colon and its new text with its marks"
)


@dataclass
class Manuscript:
    """What the writer and the analyst work on, within one crew."""

    briefing: str
    """All that both are shown, besides what their tasks' context brings."""
    introduction: str
    """The briefing without its evidence."""
    grounds: Callable[[], Grounds]
    """Whole only once the steps before the writer have ended."""
    find_hints: Callable[[Sequence[Proof], Mapping[str, Evidence]], list[str]]
    units: list[Unit] = field(default_factory=list)
    fault: UnusableReply | None = None
    is_reviewed: bool = False
    """The analyst has been through all of it once."""

    def prove(self) -> list[Proof]:
        return prove_units(self.units, self.grounds())

    @property
    def is_long(self) -> bool:
        return is_long(self.units, self.grounds())

    @property
    def needs_only_changes(self) -> bool:
        """A second pass over all of a long answer would double its cost."""
        return self.is_reviewed and self.is_long

    def show_evidence_for(self, places: Collection[int]) -> str:
        grounds = self.grounds()
        shown = show_evidence(choose_evidence(self.units, places, grounds), grounds.hides_cells)
        return f"# The evidence for these lines\n{shown}"


def plan_writing(
    manuscript: Manuscript, context: RunContext, instructions: str, is_over: Callable[[], bool]
) -> Job:
    streamer = _Streamer(context)

    def prove(attempt: Attempt) -> str:
        if attempt.number > 1:
            return _show_to_analyst(manuscript, _take_corrections(manuscript, attempt))
        streamer.finish(attempt.text)
        units = read_markdown(attempt.text, manuscript.grounds().language)
        if not units:
            manuscript.fault = attempt.fault or UnusableReply("it had no words in it")
            return ""
        manuscript.units = units
        proofs = manuscript.prove()
        if not _announce_faults(proofs, context):
            return _show_to_analyst(manuscript, proofs)
        is_narrow = manuscript.is_long
        raise SendBack(_ask_for_corrections(manuscript, proofs, is_narrow), stands_alone=is_narrow)

    return Job(
        role="writer",
        description=f"{manuscript.briefing}\n\n{instructions}",
        expected="the answer itself, in Markdown with its marks",
        guardrail=prove,
        is_over=is_over,
        listen=streamer,
        announcement=WRITING,
    )


def plan_mending(manuscript: Manuscript, context: RunContext) -> Job:
    """Only the sentences that failed are written again, so that none can drop out unnoticed."""

    def prove(attempt: Attempt) -> str:
        before = manuscript.units
        proofs = _take_corrections(manuscript, attempt)
        is_new = attempt.number == 1 and manuscript.units != before
        if is_new and _announce_faults(proofs, context):
            raise SendBack(word_task(proofs), stands_alone=True)
        return _show_to_analyst(manuscript, proofs)

    def word_task(proofs: Sequence[Proof]) -> str:
        is_narrow = manuscript.needs_only_changes
        request = _ask_for_corrections(manuscript, proofs, is_narrow)
        if is_narrow:
            return request
        marks = render_prompt("marks", grounds=manuscript.grounds())
        return f"{manuscript.briefing}\n\n{marks}\n\n{request}"

    return Job(
        role="writer",
        description=word_task(manuscript.prove()),
        expected=CORRECTIONS,
        guardrail=prove,
        announcement="The writer is correcting what failed its check",
    )


def list_units(
    units: Sequence[Unit], remarks: Sequence[Sequence[str]], only: Collection[int] | None = None
) -> str:
    lines = []
    for number, (unit, own) in enumerate(zip(units, remarks, strict=True), 1):
        place = f"table cell: {unit.about or 'header'}" if unit.kind == "cell" else unit.kind
        if unit.source and (only is None or number - 1 in only):
            lines.append(f"{number}: " + f"({place}) " * (unit.kind != "sentence") + unit.source)
            lines += [f"   → {remark}" for remark in own if remark]
    return "\n".join(lines)


def _announce_faults(proofs: Sequence[Proof], context: RunContext) -> bool:
    """Whether the proof finds any."""
    faults = [proof for proof in proofs if proof.fault]
    for proof in faults:
        context.progress("review", f"Sent back: “{proof.claim.text}” {proof.fault}")
    return bool(faults)


def _ask_for_corrections(manuscript: Manuscript, proofs: Sequence[Proof], is_narrow: bool) -> str:
    """A narrow request stands alone, with only the failed lines' paragraphs and evidence."""
    units = manuscript.units
    reasons = [
        proof.fault or unit.reason * unit.is_faulted
        for unit, proof in zip(units, proofs, strict=True)
    ]
    failed = [place for place, reason in enumerate(reasons) if reason]
    remarks = [[f"FAILED: {it}"] if it else [] for it in reasons]
    listing = list_units(units, remarks, add_neighbours(units, failed) if is_narrow else None)
    request = render_prompt("correct", listing=listing, is_narrow=is_narrow)
    if not is_narrow:
        return request
    marks = render_prompt("marks", grounds=manuscript.grounds())
    evidence = manuscript.show_evidence_for(failed)
    return "\n\n".join([manuscript.introduction, evidence, marks, request])


def _take_corrections(manuscript: Manuscript, attempt: Attempt) -> list[Proof]:
    language = manuscript.grounds().language
    manuscript.units = apply_corrections(manuscript.units, attempt.text, language)
    return manuscript.prove()


def _show_to_analyst(manuscript: Manuscript, proofs: Sequence[Proof]) -> str:
    grounds = manuscript.grounds()
    # Hints are slow to make, and are for what has not been judged.
    unjudged = [
        Proof(Claim(text="")) if manuscript.is_reviewed and unit.verdict else proof
        for unit, proof in zip(manuscript.units, proofs, strict=True)
    ]
    remarks = [
        [f"WITHHELD, and you cannot overrule this: {proof.fault}"]
        if proof.fault
        else [*proof.notes * (not grounds.hides_cells), hint]
        for proof, hint in zip(
            proofs, manuscript.find_hints(unjudged, grounds.evidence), strict=True
        )
    ]
    units = manuscript.units
    if not manuscript.needs_only_changes:
        return f"## The answer to review, line by line\n{list_units(units, remarks)}"
    changed = [place for place, unit in enumerate(units) if unit.verdict is None]
    shown = add_neighbours(units, changed)
    for place in shown.difference(changed):
        remarks[place] = ["Judged before; it is here as context, and needs no verdict."]
    listing = list_units(units, remarks, shown)
    heading = "## What was corrected in a longer answer, line by line"
    return f"{manuscript.show_evidence_for(changed)}\n\n{heading}\n{listing}"


@dataclass
class _Streamer:
    """Sends the page what has been added to the draft, a few times a second."""

    context: RunContext
    _sent: str = ""
    _sent_at: float = 0

    def __call__(self, text: str) -> None:
        if time.monotonic() - self._sent_at >= STREAM_SECONDS:
            self._send(text)

    def finish(self, text: str) -> None:
        if self._sent:
            self._send(text)

    def _send(self, text: str) -> None:
        words = strip_marks(text.rpartition("</think>")[2])
        line = words.rfind("\n") + 1
        # A mark that is still open is held back until it is whole.
        opened = [at for it in "[{<" if (at := words.find(it, line)) >= 0]
        words = words[: min(opened, default=len(words))].rstrip()
        if words.startswith(self._sent) and len(words) > len(self._sent):
            self.context.emit(Event(kind="step", text=WRITING, draft=words[len(self._sent) :]))
            self._sent, self._sent_at = words, time.monotonic()
