"""A comparison table of source sentences. An empty cell is better than a wrong one."""

from agents.draft import Comparison, ComparisonRow
from agents.researcher.role import Plan
from agents.writer.facts import SAME_MEANING
from agents.writer.role import Answer
from agents.writer.sentences import Candidate, SentenceRanking
from tools.evidence import Claim
from tools.text.language import terms
from tools.text.phrases import say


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
    for candidate in ranking.best(f"{subject} {aspect}".strip(), subject):
        held = wanted & set(terms(candidate.sentence.text, plan.language))
        on_aspect = len(held) > len(wanted) / 2 or candidate.similarity >= SAME_MEANING
        if (on_aspect or not wanted) and _is_about(candidate, subject, plan):
            return candidate.sentence.claim(alone=True)
    return None


def _is_about(candidate: Candidate, subject: str, plan: Plan) -> bool:
    """It names the subject, or stands on the subject's own page and names no rival."""

    def named_in(text: str) -> set[str]:
        found = set(terms(text, plan.language))
        return {name for name in plan.subjects if set(terms(name, plan.language)) <= found}

    named = named_in(candidate.sentence.text)
    return subject in named if named else named_in(candidate.sentence.passage.title) == {subject}
