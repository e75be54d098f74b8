"""The writer as a CrewAI agent. It words the sentences; code makes the citations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agents.crew import UnusableReply, ask, prompt
from agents.draft import Block, Commentary, Comparison, ComparisonRow, Heading, Paragraph
from agents.researcher.role import Plan
from agents.writer.arithmetic import Execute
from agents.writer.judgement import Judge, cell_subject
from agents.writer.replies import BroadReply, Reply, Rewrites, Row, TableReply, Written
from agents.writer.role import Answer, Writer, by_document, joined
from agents.writer.verification import Fault, Verifier, known_text, uncited, uncited_prose
from tools.evidence import Claim, Passage
from tools.text.passages import is_upload
from tools.text.phrases import say
from tools.text.quality import host_of
from tools.text.quotes import as_data

if TYPE_CHECKING:
    from agents.model.client import Model

YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![.,]?\d)")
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
    judge: Judge
    execute: Execute | None = None

    def write(self, plan: Plan, evidence: Sequence[Passage]) -> Answer:
        if plan.shape == "summary":  # one task each, so that no document is passed over
            return joined([(p[0].title, self._write(plan, p)) for p in by_document(evidence)])
        return self._write(plan, evidence)

    def _write(self, plan: Plan, evidence: Sequence[Passage]) -> Answer:
        task = prompt(
            "write_answer",
            data=as_data,
            plan=plan,
            evidence=numbered(evidence),
            calculates=bool(self.execute),
        )
        try:
            reply = ask(self.model, "writer", task, REPLIES[plan.shape])
        except UnusableReply:
            return quoted_instead(self.fallback, plan, evidence)
        written = reply.written()
        asked = "\n".join([plan.question, *plan.needs, *YEAR.findall(known_text(evidence))])
        unanswered = [text for part in reply.unanswered if (text := uncited(part, asked))]
        if not written and reply.unanswered and plan.shape != "summary":
            return Answer(unanswered=unanswered, written_by="crew")
        verifier = Verifier(evidence, plan.language, self.judge, self.execute)
        claims = verifier.verify(
            written, lambda faults: self._rewrite(plan, evidence, faults), _subjects(reply, plan)
        )
        if not any(claims):
            return quoted_instead(self.fallback, plan, evidence)
        # What cites nothing may repeat a figure of the answer, and bring none of its own.
        backed = [claim.text for claim in claims if claim and claim.support != "unsupported"]
        return Answer(
            blocks=_blocks(reply, iter(claims), plan, "\n".join([asked, *backed])),
            computations=verifier.computations,
            dropped=claims.count(None),
            notices=dropped_notice(claims.count(None), plan.language),
            unanswered=unanswered,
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


def dropped_notice(count: int, language: str) -> list[str]:
    return [say(language, "dropped", count=count)] if count else []


def quoted_instead(built_in: Writer, plan: Plan, evidence: Sequence[Passage]) -> Answer:
    answer = built_in.write(plan, evidence)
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


def _columns(reply: Reply, plan: Plan) -> list[str]:
    return reply.columns if isinstance(reply, BroadReply) else plan.subjects


def _subjects(reply: Reply, plan: Plan) -> list[str]:
    """What each of `reply.written()` is about, if it is a cell of a table."""
    columns = _columns(reply, plan)
    subjects = [""] * len(reply.sentences) + [
        cell_subject(columns[n], row.label) if len(row.cells) == len(columns) else ""
        for row in (reply.rows if isinstance(reply, TableReply) else [])
        for n, cell in enumerate(row.cells)
        if cell
    ]
    return subjects + [""] * (len(reply.written()) - len(subjects))


def _blocks(reply: Reply, claims: Iterator[Claim | None], plan: Plan, known: str) -> list[Block]:
    """`claims` follows the order of `reply.written()`."""

    def paragraph(sentences: list[Written]) -> list[Block]:
        kept = [claim for _ in sentences if (claim := next(claims))]
        return [Paragraph(claims=kept)] if kept else []

    def commentary(text: str | None) -> list[Block]:
        comment = uncited_prose(text or "", known, plan.language)
        return [Commentary(text=comment)] if comment else []

    blocks = paragraph(reply.sentences)
    if isinstance(reply, TableReply):
        blocks += _table(reply.rows, _columns(reply, plan), claims, known)
    for section in reply.sections if isinstance(reply, BroadReply) else []:
        body, heading = paragraph(section.sentences), uncited(section.heading, known)
        if body:
            blocks += (
                [Heading(text=heading, level=1 if plan.shape == "overview" else 2)]
                if heading
                else []
            )
            blocks += body + commentary(section.upshot)
    advice = commentary(reply.commentary)
    if advice and plan.shape == "overview":
        blocks.append(Heading(text=say(plan.language, "recommendations")))
    return blocks + advice


def _table(
    written: list[Row], columns: list[str], claims: Iterator[Claim | None], known: str
) -> list[Block]:
    rows = [
        ComparisonRow(
            label=uncited(row.label, known),
            cells=[next(claims) if cell else None for cell in row.cells],
        )
        for row in written
    ]
    blocks: list[Block] = []
    # In a row of the wrong length there is no telling whose cell is whose.
    if columns and (whole := [row for row in rows if len(row.cells) == len(columns)]):
        blocks.append(Comparison(columns=[uncited(name, known) for name in columns], rows=whole))
    uneven = [row for row in rows if len(row.cells) != len(columns)]
    if loose := [cell for row in uneven for cell in row.cells if cell]:
        blocks.append(Paragraph(claims=loose))
    return blocks
