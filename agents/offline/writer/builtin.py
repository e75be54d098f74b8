"""The writer with no model: a source's sentence for a plain fact, and otherwise whole passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten

from agents.draft import Block, Heading, Paragraph
from agents.offline.researcher.role import Plan
from agents.offline.writer.comparison import compare
from agents.offline.writer.facts import answering, is_likely, is_sure, quote_sentences
from agents.offline.writer.passages import LEAST_FOR_A_FACT, LEAST_FOR_A_QUESTION, PassageChooser
from agents.offline.writer.role import Answer, by_document, join_answers
from agents.offline.writer.sentences import Candidate, Sentence, SentenceRanking
from agents.offline.writer.summary import summary
from tools.context import RunContext
from tools.documents.document import Document
from tools.evidence import Passage
from tools.strings import capitalise_first
from tools.text.numbered import find_numbered
from tools.text.passages import caption_of, is_upload
from tools.text.phrases import cue, say
from tools.text.ranking import Ranker

WORDS = {"factual": 360, "overview": 500}
"""Of passages, shared among the parts of a question."""


@dataclass(frozen=True)
class BuiltInWriter:
    ranker: Ranker
    context: RunContext

    def write(
        self, plan: Plan, evidence: Sequence[Passage], documents: Sequence[Document]
    ) -> Answer:
        if plan.shape == "summary":
            return join_answers(
                [(p[0].title, summary(p, plan.language)) for p in by_document(evidence)]
            )
        ranking = SentenceRanking(evidence, plan.language, self.ranker, self.context)
        if plan.shape == "comparison":
            return compare(plan, ranking)
        chooser = PassageChooser(plan, evidence, documents, self.ranker, self.context)
        answer = _answer_parts(plan, evidence, ranking, chooser)
        own = [passage for passage in evidence if is_upload(passage)]
        if not answer.blocks and (item := find_numbered(plan.question, own, plan.language)):
            start = item[0].text.index(item[1])
            claim = Sentence(item[1], item[0], start, start).claim()
            return Answer(blocks=[Paragraph(claims=[claim])], is_unsure=True)
        return answer


def _answer_parts(
    plan: Plan, evidence: Sequence[Passage], ranking: SentenceRanking, chooser: PassageChooser
) -> Answer:
    language, words = plan.language, WORDS[plan.shape] // len(plan.needs)
    parts: dict[str, list[Block]] = {}
    shown: list[Sentence] = []
    is_unsure = False
    for need in plan.needs:
        if plan.shape == "overview":
            parts[need] = [*chooser.choose(need, words)]
            continue
        if cue(language, "wants_explanation").search(need):
            parts[need] = [*chooser.choose(need, words, LEAST_FOR_A_QUESTION)]
            continue
        chosen = answering(need, ranking.best_rated(need), evidence, language)
        sentences = [candidate.sentence for candidate in chosen[: 1 if plan.parts else None]]
        if not chosen:
            parts[need] = []
        elif _are_rival_places(sentences):
            parts[need] = [*chooser.choose_around(sentences)]
        elif is_sure(chosen) and _is_its_own(chosen[0], shown):
            parts[need] = [Paragraph(claims=quote_sentences(sentences, after=shown))]
            shown += sentences
        elif plan.parts:
            parts[need] = [*chooser.choose(need, words, LEAST_FOR_A_FACT)]
        elif is_likely(chosen) or not is_upload(sentences[0].passage):
            parts[need], is_unsure = [Paragraph(claims=quote_sentences(sentences))], True
            shown += sentences
        else:
            parts[need] = [*chooser.choose_around(sentences)]
    blocks: list[Block] = []
    for need, own in parts.items():
        is_headed = own and plan.parts and chooser.shown
        blocks += [Heading(text=capitalise_first(need), level=2), *own] if is_headed else own
    return Answer(
        blocks=[it for it in blocks if not isinstance(it, Paragraph) or it.claims],
        unanswered=[need for need, own in parts.items() if not own],
        notices=_name_tables(shown, language),
        passages=chooser.shown,
        is_unsure=is_unsure,
    )


def _are_rival_places(sentences: list[Sentence]) -> bool:
    """A report gives "total revenues" for the whole and for each part. Only headings tell which."""
    return len({it.passage.section for it in sentences if is_upload(it.passage)}) > 1


def _is_its_own(best: Candidate, shown: list[Sentence]) -> bool:
    """One part's sentence easily passes for another's."""
    return best.sentence not in shown or best.own_coverage > 0.5


def _name_tables(shown: list[Sentence], language: str) -> list[str]:
    own = [sentence for sentence in shown[::-1] if is_upload(sentence.passage)]
    rows = {caption_of(it.text, it.passage): it.text for it in own}
    return [
        say(language, "table_caption", row=shorten(row, 50, placeholder="…"), caption=caption)
        for caption, row in reversed(rows.items())
        if caption
    ]
