"""A model server whose replies are keyed by the task that it is given."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass

from harness.loopback import Reply
from harness.scripted_model import CHAT, completion, prompt_text

TASKS = {
    "understand": "You lead the crew",
    "tables": "guessed what they mean",
    "review": "Check the answer that follows",
    "correct": "# Correct your answer",
    "write": "Write the answer that a first-rate analyst",
    "supervise": "Revise the plan in their light",
    "recompute": "Check their headline figures",
    "part": "Others are reading the rest",
    "survey": "Choose the parts that the writer needs",
    "research": "Find the passages that answer it",
    "code": "# How to work",
}


@dataclass
class Asked:
    text: str
    body: dict

    @property
    def turn(self):
        return sum(message["role"] == "assistant" for message in self.body["messages"])

    @property
    def last(self):
        return self.body["messages"][-1]["content"]

    @property
    def tools(self):
        return [tool["function"]["name"] for tool in self.body.get("tools", [])]

    def id_of(self, words):
        """Of the passage or result that holds these words."""
        found = re.findall(r'(?s)<(passage|result) id="(\w+)"(.*?)</\1>', self.text)
        return next(name for _, name, text in found if words in text)

    def cite(self, words):
        return f'[{self.id_of(words)} "{words}"]'

    def line_of(self, words):
        listing = self.text.rpartition("line by line")[2]
        return next(int(n) for n, text in re.findall(r"(?m)^(\d+): (.*)", listing) if words in text)


def call(name, **arguments):
    return completion(tool_calls=[(name, arguments)])


def step(source, task="Find it out", **more):
    return {"source": source, "task": task, **more}


def plan(*steps, **more):
    return {"request": "The request", "steps": list(steps), **more}


def approve(asked, **more):
    lines = re.findall(r"(?m)^(\d+): ", asked.text.rpartition("line by line")[2])
    return {"holds": list(map(int, lines)), "answered": "yes", **more}


def object_to(words, reason="The evidence says otherwise.", verdict="unsupported", **more):
    """A review that faults the line with these words, as long as there is one."""

    def review(asked):
        if words not in asked.text.rpartition("line by line")[2]:
            return approve(asked)
        fault = {"line": asked.line_of(words), "verdict": verdict, "reason": reason}
        return approve(asked, faults=[fault], **more)

    return review


USUAL = {
    "review": approve,
    "tables": {"tables": []},
    "research": "That is all.",
    "supervise": {"add": []},
    "correct": "I cannot back it.",
    "recompute": "I cannot work them out.",
}


def as_stream(reply):
    choice = reply.body["choices"][0]
    pieces = re.findall(r"(?s).{1,20}", choice["message"]["content"] or "")
    chunks = [{"choices": [{"index": 0, "delta": {"content": piece}}]} for piece in pieces]
    chunks += [{"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}]
    chunks += [{"choices": [], "usage": reply.body["usage"]}]
    events = [f"data: {json.dumps(chunk)}\n\n" for chunk in chunks] + ["data: [DONE]\n\n"]
    return Reply("".join(events).encode(), headers={"Content-Type": "text/event-stream"})


def scripted_crew(serve, monkeypatch, **script):
    """Sets itself as the model.

    A reply is text, a dict, a Reply, or a function from `Asked` to one of those. A list gives one
    for each turn of an agent's loop. `site.script` may be changed between questions, and
    `site.asked[task]` holds each request.
    """

    def answer(request):
        asked = Asked(prompt_text(request), request.json())
        task = next(name for name, words in TASKS.items() if words in asked.text)
        site.asked[task].append(asked)
        site.prompts.append(asked.text)
        reply = site.script[task]
        while callable(reply) or isinstance(reply, list):
            reply = reply(asked) if callable(reply) else reply[min(asked.turn, len(reply) - 1)]
        if not isinstance(reply, Reply):
            reply = completion(reply if isinstance(reply, str) else json.dumps(reply))
        streams = asked.body.get("stream") and "choices" in reply.body
        return as_stream(reply) if streams else reply

    site = serve({CHAT: answer})
    site.script, site.asked, site.prompts = USUAL | script, defaultdict(list), []
    site.base_url = f"{site.url}/v1"
    monkeypatch.setenv("OPENAI_BASE_URL", site.base_url)
    monkeypatch.setenv("CITECREW_MODEL", "scripted")
    return site


HEIGHT = "How tall is Skerry Point Lighthouse?"
FINDS_HEIGHT = {
    "understand": plan(step("web", HEIGHT, searches=["Skerry Point Lighthouse"]), simple=True),
    "write": lambda asked: f"The tower rises 41 metres {asked.cite('is 41 metres tall')}.",
}
BY_REGION = "result = sales.groupby('region', as_index=False).revenue.sum()\nrows_used = len(sales)"
SUMS_REVENUE = {
    "understand": plan(step("data", "Total revenue by region")),
    "code": call("run_code", code=BY_REGION, title="Revenue by region", final=True),
    "write": "North has {the most|C1.B1 == max(C1.B)} revenue, {1,500|C1.B1}.\n\n[table C1]",
}
