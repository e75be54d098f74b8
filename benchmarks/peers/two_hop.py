"""Speed, evidence found and prompt tokens on `hotpot`, with the model's time left out.

A real model plans the searches for each product, once per question, and its plans are kept. Every
other call gets a fixed reply at once. So our researcher adds no search of its own, and hands
the writer the best passages of the first searches.
"""

import argparse
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import openai

from benchmarks.peers import products
from benchmarks.peers.options import parser_for
from benchmarks.practice import holds, read_lines, share
from benchmarks.servers import lab_script, serving
from harness.loopback import Call, Reply, Site
from harness.scripted_model import CHAT, completion, prompt_text
from tools.records import fingerprint

PLANNING = {"citecrew": "You lead the crew", "peer": "search queries to research"}
FIXED_REPLY = json.dumps({"server": "Researcher", "agent_role_prompt": "You are a researcher."})
WEBS = {
    "no faults": (),
    "slow, with faults": ("--search-ms", 500, "--page-ms", 400, "--faults", 0.1),
}


@contextmanager
def planner_only(
    options: argparse.Namespace, name: str, questions: Sequence[str]
) -> Iterator[Site]:
    client = openai.OpenAI(
        base_url=options.model_url, api_key=os.environ.get("OPENAI_API_KEY", "none"), timeout=3000
    )

    def answer(call: Call) -> Reply:
        request, prompt, text = call.json(), prompt_text(call), FIXED_REPLY
        question = next((q for q in questions if holds(prompt, q)), None)
        if question and PLANNING[name] in prompt:
            kept = Path(options.keep, f"{name}-plan-{fingerprint(question)}.txt")
            if not kept.exists():
                plan = client.chat.completions.create(
                    model=options.model, messages=request["messages"]
                )
                kept.write_text(plan.choices[0].message.content or "", encoding="utf-8")
            text = kept.read_text(encoding="utf-8")
        reply: Reply = _stream_text(text) if request.get("stream") else completion(text)
        return reply

    site = Site({CHAT: answer})
    try:
        yield site
    finally:
        site.close()


def _stream_text(text: str) -> Reply:
    delta = {"index": 0, "finish_reason": "stop", "delta": {"role": "assistant", "content": text}}
    chunk = json.dumps({"id": "1", "created": 0, "model": "fixed", "choices": [delta]})
    body = f"data: {chunk}\n\ndata: [DONE]\n\n"
    return Reply(body, headers={"Content-Type": "text/event-stream"})


def product(
    options: argparse.Namespace, name: str, web: str, model: Site
) -> AbstractContextManager[products.Product]:
    model_url = f"{model.url}/v1"
    if name == "peer":
        return products.gpt_researcher(options.peer_python, web, model_url, options.model)
    return products.citecrew(web, model_url, options.model, cold=True)


def write_plans(options: argparse.Namespace, name: str, web: str, questions: list[str]) -> None:
    """An untimed pass over the questions that have no plan yet."""
    missing = [
        q for q in questions if not Path(options.keep, f"{name}-plan-{fingerprint(q)}.txt").exists()
    ]
    if not missing:
        return
    with planner_only(options, name, questions) as model:
        products.answer_all(partial(product, options, name, web, model), missing, name == "peer")


def measure(options: argparse.Namespace, name: str, web: str, cases: list[dict[str, Any]]) -> str:
    questions = [case["question"] for case in cases]
    write_plans(options, name, web, questions)
    with planner_only(options, name, questions) as model, product(options, name, web, model) as ask:
        ask("What is a lighthouse?")  # Loads the libraries, which a running server has done.
        outcomes = [ask(question) for question in questions]
    found = [
        all(holds(outcome.evidence.replace("\\n", " "), gold["text"]) for gold in case["gold"])
        for case, outcome in zip(cases, outcomes, strict=True)
    ]
    seconds = [outcome.seconds for outcome in outcomes]
    words = median(len(outcome.evidence.split()) for outcome in outcomes)
    return (
        f"both gold paragraphs reach the writer: {share(found)}, in {words:,.0f} words; "
        f"median {median(seconds):.1f} s, slowest {max(seconds):.1f} s"
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--limit", type=int, default=50)
    parser.add_argument("--only", choices=list(WEBS))
    options = parser.parse_args()
    options.keep.mkdir(parents=True, exist_ok=True)
    folder = options.data / "hotpot"
    cases = read_lines(folder / "questions.jsonl", options.limit)
    for title in [options.only] if options.only else WEBS:
        script = lab_script(options, "practice_web.py")
        with serving(script, folder / "pages.jsonl", *WEBS[title]) as web:
            for name in ["citecrew", "peer"] if options.peer_python else ["citecrew"]:
                print(f"{title}, {name}: {measure(options, name, web, cases)}", flush=True)


if __name__ == "__main__":
    main()
