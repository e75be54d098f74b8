"""Model calls and prompt tokens for a factual `hotpot` question.

A real model answers all of Citecrew's calls. The peer's prompts depend on its plan alone, so it
runs as in `two_hop`. Tokens are counted alike for both, as characters divided by four.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import research
from benchmarks.peers import products
from benchmarks.peers.options import parser_for
from benchmarks.peers.two_hop import planner_only
from benchmarks.practice import holds, read_lines, share
from benchmarks.servers import lab_script, serving


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--limit", type=int, default=10)
    options = parser.parse_args()
    folder = options.data / "hotpot"
    cases = read_lines(folder / "questions.jsonl", options.limit)
    questions = [case["question"] for case in cases]
    with serving(lab_script(options, "practice_web.py"), folder / "pages.jsonl") as web:
        with (
            products.citecrew(web, options.model_url, options.model, cold=False),
            ThreadPoolExecutor(len(questions)) as pool,
        ):
            reports = list(pool.map(research.ask, questions))
        right = [
            holds(" ".join(claim.text for claim in report.claims), case["answers"][0])
            for case, report in zip(cases, reports, strict=True)
        ]
        calls = [report.usage.model_calls for report in reports]
        tokens = median(report.usage.prompt_tokens for report in reports)
        print(f"citecrew: calls {sorted(calls)}, median {tokens:,.0f} tokens; gold {share(right)}")

        if options.peer_python:
            with (
                planner_only(options, "peer", questions) as model,
                products.gpt_researcher(
                    options.peer_python, web, f"{model.url}/v1", options.model
                ) as ask,
            ):
                used = []
                for question in questions:
                    model.calls.clear()
                    ask(question)
                    sizes = [len(json.dumps(call.json()["messages"])) // 4 for call in model.calls]
                    used.append((len(sizes), sum(sizes)))
            calls, totals = map(list, zip(*used, strict=True))
            print(f"peer: calls {sorted(calls)}, median {median(totals):,.0f} tokens")


if __name__ == "__main__":
    main()
