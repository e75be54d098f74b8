"""Ten broad questions on long documents, put to both products and judged blind by a model.

The documents are Debian's postgresql-doc-15, python3.11-doc, git-doc and debian-reference-en.
Reports are kept; delete one from the `--keep` folder to have it written again.
"""

import argparse
import json
import os
import random
import warnings
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

import json_repair
import openai
from bs4 import BeautifulSoup, XMLParsedAsHTMLWarning

from benchmarks.peers import products
from benchmarks.peers.options import parser_for
from benchmarks.peers.products import Outcome, Product
from benchmarks.servers import lab_script, serving

DOCUMENTS = (
    "doc/postgresql-doc-15/html/*.html",
    "doc/python3.11/html/howto/*.html",
    "doc/python3.11/html/library/*.html",
    "doc/python3.11/html/reference/*.html",
    "doc/python3.11/html/tutorial/*.html",
    "doc/python3.11/html/faq/*.html",
    "doc/git-doc/*.html",
    "debian-reference/*.en.html",
)
QUESTIONS = (
    "What are the options for replication and high availability in PostgreSQL, "
    "and their trade-offs?",
    "How should I find out why a PostgreSQL query is slow, and what can be done about it?",
    "When is table partitioning worthwhile in PostgreSQL, and how should it be designed?",
    "How can access to a PostgreSQL database be secured?",
    "How should a Python program handle dates, times and time zones, and what goes wrong?",
    "What are the ways to store and serialise data with Python's standard library, "
    "and how do I choose?",
    "How do I test, debug and profile Python code with the standard library?",
    "What are the ways to keep a very large Git repository fast to clone and to work in?",
    "How can one Git project include another, and what does each approach cost?",
    "How does a Debian system boot and start its services, and how do I diagnose a failure?",
)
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


def write_corpus(share: Path, corpus: Path) -> None:
    warnings.simplefilter("ignore", XMLParsedAsHTMLWarning)
    with corpus.open("w", encoding="utf-8") as lines:
        for path in sorted(path for pattern in DOCUMENTS for path in share.glob(pattern)):
            page = BeautifulSoup(path.read_bytes(), "lxml")
            paragraphs = [" ".join(tag.get_text().split()) for tag in page(["p", "dt", "pre"])]
            if page.title and sum(map(len, paragraphs)) > 1000:
                title, about = " ".join(page.title.get_text().split()), " ".join(paragraphs)
                entry = {"title": title, "about": about, "paragraphs": paragraphs}
                lines.write(json.dumps(entry) + "\n")


def reports_of(
    keep: Path, name: str, open_product: Callable[[], AbstractContextManager[Product]]
) -> list[Outcome]:
    paths = {question: keep / f"{name}-{n}.json" for n, question in enumerate(QUESTIONS)}
    if missing := [question for question, path in paths.items() if not path.exists()]:
        outcomes = products.answer_all(open_product, missing, alone=name == "peer")
        for question, outcome in zip(missing, outcomes, strict=True):
            paths[question].write_text(outcome.model_dump_json(), encoding="utf-8")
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
    parser.add_argument("--share", type=Path, default=Path("/usr/share"))
    parser.add_argument("--only", choices=["citecrew", "peer"], help="write this one's reports")
    options = parser.parse_args()
    options.keep.mkdir(parents=True, exist_ok=True)
    if not (corpus := options.keep / "pages.jsonl").exists():
        write_corpus(options.share, corpus)
    with serving(lab_script(options, "practice_web.py"), corpus) as web:
        served = (web, options.model_url, options.model)
        openers = {
            "citecrew": partial(products.citecrew, *served, cold=False),
            "peer": partial(products.gpt_researcher, options.peer_python, *served),
        }
        names = [options.only] if options.only else list(openers)
        reports = [reports_of(options.keep, name, openers[name]) for name in names]
    if options.judge_url:
        with ThreadPoolExecutor(len(QUESTIONS)) as pool:
            verdicts = pool.map(partial(judge, options), QUESTIONS, *reports)
            wins = Counter(criterion for won in verdicts for criterion in won)
        print(", ".join(f"{name}: {wins[name]} of {len(QUESTIONS)}" for name in CRITERIA))


if __name__ == "__main__":
    main()
