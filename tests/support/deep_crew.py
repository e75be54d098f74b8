"""A scripted crew for deep runs, which tells its tasks apart by their prompts."""

import json
import re

from tests.support.loopback import Reply
from tests.support.scripted_model import CHAT, completion, prompt_text

PAGES = {
    "Why profit margins fall": [
        "Profit margins fall when costs rise faster than prices. A review of 64 studies found "
        "that rising input costs were the most common cause of falling margins.",
        "Discounting",
        "Discounting explained falling margins in 27% of the cases reviewed. Deep discounting "
        "makes margins fall even when sales volumes grow.",
        "Supplier contracts",
        "Supplier contracts reprice at the start of a year, so margins fall in a single step. "
        "Firms that retendered supplier contracts won back half of the lost margin.",
    ],
    "How firms restore falling margins": [
        "Firms whose margins fall restore them most reliably by acting within a year. Blanket "
        "budget cuts restored margins in only 26% of the firms that tried them.",
        "Discounting",
        "Approval rules for discounting raised margins by 1.5 percentage points on average.",
        "Price increases",
        "Targeted price increases of 3% restored margins with little loss of customers. "
        "Price increases above 10% doubled customer churn, and margins recovered no faster.",
    ],
}
BRIEF = "Why did margins fall, and what does the literature suggest?"
CODE = """\
totals = sales.groupby("region")[["revenue", "cost"]].sum()
result = (1 - totals.cost / totals.revenue).rename("margin").sort_values().reset_index()
"""
ON_DISCOUNTS = {
    "kind": "search",
    "question": "How often does discounting explain falling margins?",
    "searches": ["discounting falling margins"],
}
ON_PRICES = {
    "kind": "search",
    "question": "Do price increases restore margins?",
    "searches": ["price increases margins"],
}
BY_REGION = {"kind": "code", "question": "What is the margin by region?"}
TASKS = {
    "plan": "Plan an investigation",
    "revise": "You supervise an investigation",
    "review": "Review these results",
    "notes": "Condense these notes",
    "refine": "Make one coherent report",
    "write": "Answer the question from the evidence",
    "code": "Write Python that answers",
    "takeaway": "Answer the question from this result",
    "proofread": '{"claim": 1,',
    "searches": "Suggest web searches",
    "research": "Plan the research",
}


def task_of(prompt):
    return next((name for name, opening in TASKS.items() if opening in prompt), "other")


def findings_in(prompt):
    return {int(n): json.loads(text) for n, text in re.findall(r'^ *(\d+)\. (".*")$', prompt, re.M)}


def quote_the_best(prompt):
    """The sentence of the evidence that shares most words with the question."""
    asked = set(re.findall(r"\w+", prompt.partition("\nQuestion: ")[2].split("\n")[0].lower()))
    items = [json.loads(line) for line in prompt.splitlines() if line.startswith('{"evidence"')]
    sentences = [
        (item["evidence"], sentence)
        for item in items
        for sentence in re.split(r"(?<=\.) |\n", item["text"])
        if sentence.endswith(".")
    ]
    number, text = max(
        sentences, key=lambda it: len(asked & set(re.findall(r"\w+", it[1].lower())))
    )
    return {"sentences": [{"text": text, "sources": [{"evidence": number, "quote": text}]}]}


def use_every_finding(prompt):
    return {
        "title": "Margins fell in one region",
        "summary": [{"findings": [1]}],
        "sections": [
            {
                "heading": "What we found",
                "sentences": [{"findings": [n]} for n in findings_in(prompt)],
            }
        ],
        "hypotheses": [{"hypothesis": 1, "verdict": "held", "because": {"findings": [1]}}],
        "commentary": "Look at the supplier contracts first.",
    }


USUAL = {
    "plan": {
        "hypotheses": ["One region lags the others.", "Discounts deepened."],
        "steps": [BY_REGION, ON_DISCOUNTS],
    },
    "revise": {"add": [ON_PRICES]},
    "review": {"send_back": []},
    "notes": {"notes": "Several causes were looked at."},
    "refine": use_every_finding,
    "write": quote_the_best,
    "code": {
        "reading": "Margin by region.",
        "title": "Margin by region",
        "code": CODE,
        "units": [{"column": "margin", "unit": "fraction"}],
    },
    "takeaway": {"sentences": ["{A1} has the lowest margin, at {B1}."]},
    "research": {"queries": [{"text": "discounting falling margins"}]},
    "proofread": {"verdicts": []},
    "searches": {"searches": ["discounting falling margins", "price increases restore margins"]},
    "other": {"searches": [], "done": True},
}


def deep_crew(serve, monkeypatch, **replies):
    """Set as the model. A reply is a value, or a function of the prompt. `site.asked(task)`."""

    def answer(call):
        site.prompts.append(prompt := prompt_text(call))
        reply = (USUAL | replies)[task_of(prompt)]
        reply = reply(prompt) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else completion(json.dumps(reply))

    site = serve({CHAT: answer})
    site.prompts = []
    site.asked = lambda task: [prompt for prompt in site.prompts if task_of(prompt) == task]
    monkeypatch.setenv("OPENAI_BASE_URL", f"{site.url}/v1")
    monkeypatch.setenv("CITECREW_MODEL", "scripted")
    return site
