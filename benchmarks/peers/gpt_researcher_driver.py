"""Runs in the peer's own environment: one question in per line, one line of JSON out."""

import asyncio
import json
import sys
import time


async def answer(question: str) -> dict[str, object]:
    from gpt_researcher import GPTResearcher

    started = time.perf_counter()
    researcher = GPTResearcher(question, verbose=False)
    await researcher.conduct_research()
    report = await researcher.write_report()
    evidence = researcher.get_research_context()
    return {"seconds": time.perf_counter() - started, "report": report, "evidence": str(evidence)}


if __name__ == "__main__":
    # The peer prints as it works.
    results, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        print(json.dumps(asyncio.run(answer(json.loads(line)))), file=results, flush=True)
