"""Ten broad questions on long documents, put to both products and judged blind by a model.

The documents are the Debian manuals that the lab's `manuals.py` indexes.
Reports are kept; delete one from the `--keep` folder to have it written again.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import json_repair
import openai
import requests

from benchmarks.peers import products
from benchmarks.peers.options import parser_for
from benchmarks.peers.products import Outcome
from benchmarks.servers import lab_script, serving
from harness.loopback import Call, Reply, Site
from harness.scripted_model import CHAT
from tools.records import fingerprint

CRITERIA = ("coverage", "synthesis", "supported", "overall")
JUDGE = """Two tools answered the same question. Each report is followed by the source text that \
its writer was given. Judge only what is here, and do not reward length or polish for its own sake.

- coverage: which report covers more of what the asker needs?
- synthesis: which is better organised, and better connects its sources into an answer?
- supported: in which are the claims better borne out by its source text, and easier to trace?
- overall: which would you send to the colleague who asked?

Question: {question}

{reports}

Reply with JSON only: {{"reasons": "...", "coverage": "A" or "B", "synthesis": "A" or "B", \
"supported": "A" or "B", "overall": "A" or "B"}}"""


def count_tokens(model_url: str, counts: list[int]) -> Site:
    """Stands before the model, and counts alike for both: a quarter of the characters sent."""

    def forward(call: Call) -> Reply:
        request = call.json()
        counts.append(len(json.dumps([request["messages"], request.get("tools", [])])) // 4)
        key = {"Authorization": call.headers.get("Authorization", "")}
        reply = requests.post(
            f"{model_url}/chat/completions", json=request, headers=key, timeout=3000
        )
        kind = {"Content-Type": reply.headers["Content-Type"]}
        return Reply(reply.content, reply.status_code, kind)

    return Site({CHAT: forward})


def write_reports(
    options: argparse.Namespace, name: str, web: str, questions: list[str]
) -> list[Outcome]:
    paths = {
        question: options.keep / f"{name}-{fingerprint(question)}.json" for question in questions
    }
    if missing := [question for question, path in paths.items() if not path.exists()]:
        counts: list[int] = []
        served = (web, f"{count_tokens(options.model_url, counts).url}/v1", options.model)
        if name == "peer":
            open_product = partial(products.gpt_researcher, options.peer_python, *served)
        else:
            open_product = partial(products.citecrew, *served, cold=True)
        outcomes = products.answer_all(open_product, missing, alone=name == "peer")
        for question, outcome in zip(missing, outcomes, strict=True):
            paths[question].write_text(outcome.model_dump_json(), encoding="utf-8")
        calls, tokens = len(counts) / len(missing), sum(counts) / len(missing)
        print(f"{name}: {calls:.1f} calls and {tokens:,.0f} prompt tokens a question", flush=True)
    return [Outcome.model_validate_json(path.read_bytes()) for path in paths.values()]


def judge(options: argparse.Namespace, question: str, ours: Outcome, theirs: Outcome) -> list[str]:
    """The criteria on which ours wins. Which report is called A is drawn from the question."""
    own, other = random.Random(question).sample("AB", 2)
    reports = "\n\n".join(
        f"=== REPORT {label} ===\n{outcome.report}\n\n"
        f"=== SOURCES OF {label} ===\n{outcome.evidence}"
        for label, outcome in sorted({own: ours, other: theirs}.items())
    )
    client = openai.OpenAI(
        base_url=options.judge_url, api_key=os.environ.get("OPENAI_API_KEY", "none"), timeout=3000
    )
    reply = client.chat.completions.create(
        model=options.model,
        messages=[{"role": "user", "content": JUDGE.format(question=question, reports=reports)}],
    )
    verdict = json_repair.loads(reply.choices[0].message.content or "")
    assert isinstance(verdict, dict)
    won = [criterion for criterion in CRITERIA if verdict[criterion] == own]
    print(f"{question}\n  ours is {own}, and wins {won}: {verdict['reasons']}", flush=True)
    return won


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--judge-url", help="another server; without it, reports are only written")
    parser.add_argument("--questions", type=Path, default=Path(__file__).with_suffix(".txt"))
    parser.add_argument("--only", choices=["citecrew", "peer"], help="write this one's reports")
    options = parser.parse_args()
    questions = options.questions.read_text(encoding="utf-8").splitlines()
    options.keep.mkdir(parents=True, exist_ok=True)
    index = subprocess.check_output([sys.executable, lab_script(options, "manuals.py")])
    (corpus := options.keep / "pages.jsonl").write_bytes(index)
    with serving(lab_script(options, "practice_web.py"), corpus) as web:
        names = [options.only] if options.only else ["citecrew", "peer"]
        reports = [write_reports(options, name, web, questions) for name in names]
    if options.judge_url:
        with ThreadPoolExecutor(len(questions)) as pool:
            verdicts = pool.map(partial(judge, options), questions, *reports)
            wins = Counter(criterion for won in verdicts for criterion in won)
        print(", ".join(f"{name}: {wins[name]} of {len(questions)}" for name in CRITERIA))


if __name__ == "__main__":
    main()
