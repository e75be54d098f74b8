"""Carries an answer over to today's evidence: what holds stays, and the rest is rewritten."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from agents.conversation import Conversation
from agents.draft import (
    Block,
    Bullets,
    Change,
    Chart,
    Draft,
    Heading,
    Paragraph,
    ResultTable,
    replace_sentences,
)
from agents.model.asking import render_prompt
from agents.plan import Step
from agents.run import Run
from agents.tools.desk import Findings
from agents.understanding import Understanding
from agents.updating.figures import ResultPair
from agents.updating.quotes import Reread, follow_quote
from agents.updating.results import Rerun
from agents.updating.units import UnitMaker
from agents.writing.layout import GAP
from tools.evidence import Citation, Claim, Computation, Evidence, Passage
from tools.text.phrases import say

UPDATE = Step(kind="write", question="Bring the answer up to date")


@dataclass
class Renewal:
    """An answer's evidence, then and now."""

    previous: Draft
    reread: Reread
    rerun: Rerun
    newer: list[Passage]

    def __post_init__(self) -> None:
        self.pairs = {
            old.key: ResultPair(old, self.rerun.results[old.key])
            for old in self.previous.evidence
            if isinstance(old, Computation) and old.key in self.rerun.results
        }

    @property
    def evidence(self) -> list[Evidence]:
        items: list[Evidence] = [
            *self.reread.passages.values(),
            *self.rerun.results.values(),
            *self.newer,
        ]
        return list({item.key: item for item in items}.values())

    def follow(self, citation: Citation) -> Citation | None:
        if pair := self.pairs.get(citation.evidence):
            cells = [it for cell in citation.cells if (it := pair.follow_cell(cell))]
            return Citation(evidence=pair.new.key, cells=cells)
        passage = follow_quote(citation, self.reread)
        return Citation(evidence=passage.key, quote=citation.quote) if passage else None

    def is_touched(self, claim: Claim) -> bool:
        """A rank or a comparison turns on cells that it does not cite, so any change counts."""
        return any(
            it in self.reread.lapsed
            or self.follow(it) is None
            or (it.evidence in self.pairs and not self.pairs[it.evidence].is_same)
            for it in claim.citations
        )

    def find_fault(self, claim: Claim) -> str:
        """A finished sentence has lost its formulas, so code can prove it only once rewritten."""
        for citation in claim.citations:
            pair = self.pairs.get(citation.evidence)
            if self.follow(citation) is None or (pair and pair.has_moved(citation.cells)):
                return say(self.previous.language, "outdated")
        return ""

    def carry_over(self) -> Draft:
        """The same words, pointing at today's evidence."""
        sentences = [
            claim.model_copy(
                update={"citations": list(filter(None, map(self.follow, claim.citations)))}
            )
            for claim in self.previous.sentences
        ]
        draft = replace_sentences(self.previous, sentences)
        blocks = [it for block in draft.blocks for it in self._follow_exhibit(block)]
        return draft.model_copy(update={"blocks": blocks, "evidence": self.evidence})

    def _follow_exhibit(self, block: Block) -> Iterator[Block]:
        if isinstance(block, ResultTable | Chart):
            if pair := self.pairs.get(block.evidence):
                yield block.model_copy(update={"evidence": pair.new.key})
        else:
            yield block


def rewrite_outdated(run: Run, renewal: Renewal, changes: list[Change]) -> Draft:
    """The writer corrects line by line, and the analyst then reviews the whole answer."""
    from agents.inquiry import Inquiry
    from agents.outcome import make_draft
    from agents.staffing import Work

    previous = renewal.previous
    # With no history, the crew cannot cite the evidence that is out of date.
    conversation = Conversation(replace(run, history=[]))
    request = previous.reading or previous.question
    inquiry = Inquiry(
        conversation, Understanding(request=request, language=previous.language), None
    )
    evidence = conversation.ledger.enter(renewal.evidence)
    has_cells = any(it.kind == "computation" for it in previous.evidence)
    if not previous.blocks or (has_cells and conversation.hides_cells):
        # There is no earlier text, or none that the writer may see.
        inquiry.done.append(Work(step=UPDATE, findings=Findings(evidence=evidence)))
        inquiry.write()
    else:
        notes = render_prompt("update", changes=changes)
        inquiry.done.append(Work(step=UPDATE, findings=Findings(text=notes, evidence=evidence)))
        maker = UnitMaker(conversation, [renewal.find_fault(it) for it in previous.sentences])
        inquiry.revise(list(maker.list_units(renewal.carry_over())))
    inquiry.mend()
    draft = make_draft(inquiry)
    edited = {claim.text for claim in previous.sentences if claim.edited}
    sentences = [it.model_copy(update={"edited": it.text in edited}) for it in draft.sentences]
    kept = {"context": previous.context, "reading": previous.reading}
    return replace_sentences(draft, sentences).model_copy(update=kept)


def withhold_outdated(renewal: Renewal) -> Draft:
    """With no model to rewrite it. Headings and advice may state what no longer holds, too."""
    previous, draft = renewal.previous, renewal.carry_over()
    reason = say(previous.language, "outdated")
    is_out = [renewal.is_touched(it) or not it.citations for it in previous.sentences]
    if not any(map(renewal.is_touched, previous.sentences)) and all(
        pair.is_same for pair in renewal.pairs.values()
    ):
        return draft
    blank = Claim(text=GAP, support="interpretation")
    sentences = [blank if out else it for it, out in zip(draft.sentences, is_out, strict=True)]
    blocks: list[Block] = []
    for block in replace_sentences(draft, sentences).blocks:
        if isinstance(block, Paragraph | Bullets):
            claims = [claim for claim in block.claims if claim != blank]
            blocks += [block.model_copy(update={"claims": claims})] * bool(claims)
        elif not isinstance(block, Heading):
            blocks.append(block)
    shown = {block.evidence for block in blocks if isinstance(block, ResultTable)}
    stated = {it.evidence for claim in previous.sentences for it in claim.citations}
    blocks += [
        ResultTable(evidence=pair.new.key)
        for key, pair in renewal.pairs.items()
        if key in stated and not pair.is_same and pair.new.key not in shown
    ]
    withheld = [
        Claim(text=claim.text, support="unchecked", reason=reason)
        for claim, out in zip(previous.sentences, is_out, strict=True)
        if out and claim.text != GAP
    ]
    message = say(previous.language, "no_rewriter")
    changed = {"title": "", "blocks": blocks, "withheld": withheld, "message": message}
    return draft.model_copy(update=changed | {"status": "partial"})
