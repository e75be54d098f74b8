"""The writer as a CrewAI agent. It words the sentences; code makes the citations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agents.crew import UnusableReply, ask, prompt
from agents.draft import Block, Commentary, Comparison, ComparisonRow, Heading, Paragraph
from agents.researcher.role import Plan
from agents.writer.replies import BroadReply, Reply, Rewrites, TableReply, Written
from agents.writer.role import Answer, Writer, by_document, joined
from agents.writer.verification import Fault, known_text, uncited, verify
from tools.evidence import Claim, Passage
from tools.text.passages import is_upload
from tools.text.phrases import say
from tools.text.quality import host_of
from tools.text.quotes import as_data

if TYPE_CHECKING:
    from agents.model.client import Model

REPLIES: dict[str, type[Reply]] = {
    "factual": Reply,
    "overview": BroadReply,
    "summary": BroadReply,
    "comparison": TableReply,
}


@dataclass(frozen=True)
class CrewWriter:
    model: "Model"
    fallback: Writer

    def write(self, plan: Plan, evidence: Sequence[Passage]) -> Answer:
        if plan.shape == "summary":  # one task each, so that no document is passed over
            return joined([(p[0].title, self._write(plan, p)) for p in by_document(evidence)])
        return self._write(plan, evidence)

    def _write(self, plan: Plan, evidence: Sequence[Passage]) -> Answer:
        task = prompt("write_answer", data=as_data, plan=plan, evidence=numbered(evidence))
        try:
            reply = ask(self.model, "writer", task, REPLIES[plan.shape])
        except UnusableReply:
            return self._quote_instead(plan, evidence)
        known = f"{plan.question}\n{known_text(evidence)}"
        unanswered = [text for part in reply.unanswered if (text := uncited(part, known))]
        written = reply.written()
        if not written and reply.unanswered and plan.shape != "summary":
            return Answer(unanswered=unanswered, written_by="crew")
        claims = verify(
            written, evidence, plan.language, lambda faults: self._rewrite(plan, evidence, faults)
        )
        if not any(claims):
            return self._quote_instead(plan, evidence)
        dropped = claims.count(None)
        blocks = _blocks(reply, iter(claims), plan, known)
        return Answer(
            blocks=blocks,
            unanswered=unanswered,
            notices=[say(plan.language, "dropped", count=dropped)] if dropped else [],
            written_by="crew",
        )

    def _rewrite(
        self, plan: Plan, evidence: Sequence[Passage], faults: dict[int, Fault]
    ) -> dict[int, Written]:
        """Shows only the evidence that these sentences named, or else the best, to save tokens."""
        named = {source.evidence for fault in faults.values() for source in fault.sentence.sources}
        items = numbered(evidence)
        shown = [item for item in items if item["evidence"] in named] or items[:3]
        task = prompt("rewrite_sentences", data=as_data, plan=plan, evidence=shown, faults=faults)
        try:
            reply = ask(self.model, "writer", task, Rewrites)
        except UnusableReply:
            return {}
        return {sentence.number - 1: sentence for sentence in reply.sentences}

    def _quote_instead(self, plan: Plan, evidence: Sequence[Passage]) -> Answer:
        answer = self.fallback.write(plan, evidence)
        notices = [*answer.notices, say(plan.language, "writer_fell_back")]
        return answer.model_copy(update={"notices": notices})


def numbered(evidence: Sequence[Passage]) -> list[dict[str, object]]:
    """The evidence as a model sees it."""
    return [
        {"evidence": number, "source": _described(passage), "text": passage.text}
        for number, passage in enumerate(evidence, 1)
    ]


def _described(passage: Passage) -> str:
    origin = "the user's document" if is_upload(passage) else host_of(passage.url)
    return ", ".join(str(fact) for fact in (passage.title[:100], origin, passage.published) if fact)


def _blocks(reply: Reply, claims: Iterator[Claim | None], plan: Plan, known: str) -> list[Block]:
    """`claims` follows the order of `reply.written()`."""

    def paragraph(sentences: list[Written]) -> list[Block]:
        kept = [claim for _ in sentences if (claim := next(claims))]
        return [Paragraph(claims=kept)] if kept else []

    blocks = paragraph(reply.sentences)
    if isinstance(reply, BroadReply):
        for section in reply.sections:
            body, heading = paragraph(section.sentences), uncited(section.heading, known)
            blocks += [Heading(text=heading, level=2), *body] if heading and body else body
    if isinstance(reply, TableReply):
        rows = [
            ComparisonRow(
                label=uncited(row.label, known),
                cells=[next(claims) if cell else None for cell in row.cells],
            )
            for row in reply.rows
        ]
        # In a row of the wrong length there is no telling whose cell is whose.
        if whole := [row for row in rows if len(row.cells) == len(plan.subjects)]:
            blocks.append(Comparison(columns=plan.subjects, rows=whole))
        uneven = [row for row in rows if len(row.cells) != len(plan.subjects)]
        if loose := [cell for row in uneven for cell in row.cells if cell]:
            blocks.append(Paragraph(claims=loose))
    if isinstance(reply, BroadReply | TableReply) and (
        comment := uncited(reply.commentary or "", known)
    ):
        blocks.append(Commentary(text=comment))
    return blocks
