"""A comparison table of source sentences. An empty cell is better than a wrong one."""

from agents.draft import Comparison, ComparisonRow
from agents.researcher.role import Plan
from agents.writer.role import Answer
from agents.writer.sentences import Candidate, SentenceRanking
from tools.evidence import Claim
from tools.text.language import terms
from tools.text.phrases import say

SAME_MEANING = 0.35
"""The similarity to the aspect alone at which a sentence need not use the aspect's word."""


def compare(plan: Plan, ranking: SentenceRanking) -> Answer:
    rows = [
        ComparisonRow(
            label=aspect[:1].upper() + aspect[1:] or say(plan.language, "in_brief"),
            cells=[_cell(plan, subject, aspect, ranking) for subject in plan.subjects],
        )
        for aspect in plan.aspects or [""]
    ]
    cells = [cell for row in rows for cell in row.cells]
    return Answer(
        blocks=[Comparison(columns=plan.subjects, rows=rows)],
        unanswered=[need for need, cell in zip(plan.needs, cells, strict=True) if cell is None],
    )


def _cell(plan: Plan, subject: str, aspect: str, ranking: SentenceRanking) -> Claim | None:
    wanted = set(terms(aspect, plan.language))
    close = {
        candidate.sentence.text
        for candidate in (ranking.best(aspect) if aspect else [])
        if candidate.similarity >= SAME_MEANING and candidate.has_wanted_kind
    }
    for candidate in ranking.best(f"{subject} {aspect}".strip()):
        text = candidate.sentence.text
        on_aspect = 2 * len(wanted & set(terms(text, plan.language))) > len(wanted) or text in close
        if (on_aspect or not wanted) and _is_about(candidate, subject, plan):
            return candidate.sentence.claim(alone=bool(aspect))
    return None


def _is_about(candidate: Candidate, subject: str, plan: Plan) -> bool:
    """It names the subject, or stands on the subject's own page and names no rival."""

    def named_in(text: str) -> set[str]:
        found = set(terms(text, plan.language))
        return {name for name in plan.subjects if set(terms(name, plan.language)) <= found}

    named = named_in(candidate.sentence.text) or named_in(candidate.sentence.passage.title)
    return named == {subject} or subject in named_in(candidate.sentence.text)
