"""Text on a page that is addressed to a model, not to a reader."""

from agents.offline.researcher.role import Plan
from tools.evidence import Passage
from tools.text.phrases import cue


def gives_orders(passage: Passage, plan: Plan) -> bool:
    """Text addressed to a model is no evidence, unless such text is what the question is about."""
    patterns = [cue(language, "instruction") for language in {plan.language, "en"}]
    if "injection" in plan.question.lower() or any(p.search(plan.question) for p in patterns):
        return False
    return any(pattern.search(passage.text) for pattern in patterns)
