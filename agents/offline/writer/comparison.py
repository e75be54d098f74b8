"""A comparison table of source sentences. An empty cell is better than a wrong one."""

from agents.draft import Comparison, ComparisonRow
from agents.offline.researcher.role import Plan
from agents.offline.writer.facts import SAME_MEANING
from agents.offline.writer.role import Answer
from agents.offline.writer.sentences import Candidate, SentenceRanking
from tools.evidence import Claim
from tools.strings import capitalise_first
from tools.text.language import terms
from tools.text.phrases import say


def compare(plan: Plan, ranking: SentenceRanking) -> Answer:
    rows = [
        ComparisonRow(
            label=capitalise_first(aspect) or say(plan.language, "in_brief"),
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
    """It names the subject before any rival, or names none and is on the subject's own page."""

    def named_in(text: str) -> list[str]:
        found = terms(text, plan.language)
        wanted = {name: terms(name, plan.language) for name in plan.subjects}
        named = [name for name, needed in wanted.items() if needed and set(needed) <= set(found)]
        return sorted(named, key=lambda name: max(map(found.index, wanted[name])))

    in_text, in_title = map(named_in, (candidate.sentence.text, candidate.sentence.passage.title))
    if not plan.aspects and in_title and subject not in in_title:
        return False  # a rival's page mentions it only in passing
    return in_text[0] == subject if in_text else in_title == [subject]
