"""Both products behind one function: a question in, and what came of it out."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import research
from benchmarks.servers import fresh_home
from research import services
from research.settings import load_settings
from tools.evidence import Passage
from tools.records import Record

PATIENT_SECONDS = "3000"
AT_ONCE = 5


class Outcome(Record):
    seconds: float
    report: str
    evidence: str
    """All that the writer was given."""


Product = Callable[[str], Outcome]


@contextmanager
def citecrew(web: str, model_url: str, model: str, cold: bool) -> Iterator[Product]:
    """`cold` bypasses the cache of searches and pages."""

    def answer(question: str) -> Outcome:
        started = time.perf_counter()
        report = research.ask(question, refresh=cold)
        passages = [item for item in report.evidence if isinstance(item, Passage)]
        return Outcome(
            seconds=time.perf_counter() - started,
            report=report.markdown,
            evidence="\n\n".join(f"Source: {p.url}\n{p.text}" for p in passages),
        )

    settings = {
        "OPENAI_BASE_URL": model_url,
        "CITECREW_MODEL": model,
        "CITECREW_MODEL_SECONDS": PATIENT_SECONDS,
        "CITECREW_MAX_SECONDS": PATIENT_SECONDS,
    }
    with fresh_home(web, **settings):
        services.warm_up(load_settings())
        started = time.process_time()
        yield answer
        print(f"citecrew: {time.process_time() - started:.1f} s of CPU in all, once warm")


@contextmanager
def gpt_researcher(python: Path, web: str, model_url: str, model: str) -> Iterator[Product]:
    """`python` is the interpreter of an environment that has gpt-researcher."""
    tokenizers = next(python.parents[1].glob("lib/*/site-packages/litellm/*/tokenizers"))
    settings = {
        "RETRIEVER": "searx",
        "SEARX_URL": web,
        "ALLOW_PRIVATE_URLS": "true",
        "OPENAI_BASE_URL": model_url,
        "OPENAI_API_KEY": os.environ.get("OPENAI_API_KEY", "none"),
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "TIKTOKEN_CACHE_DIR": str(tokenizers),
    } | dict.fromkeys(("FAST_LLM", "SMART_LLM", "STRATEGIC_LLM"), f"openai:{model}")
    with subprocess.Popen(
        [python, "-P", Path(__file__).with_name("gpt_researcher_driver.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=os.environ | settings,
    ) as process:

        def answer(question: str) -> Outcome:
            assert process.stdin
            assert process.stdout
            print(json.dumps(question), file=process.stdin, flush=True)
            return Outcome.model_validate_json(process.stdout.readline())

        try:
            yield answer
        finally:
            process.kill()


def answer_all(
    open_product: Callable[[], AbstractContextManager[Product]], questions: list[str], alone: bool
) -> list[Outcome]:
    """Several at a time. A product that answers one question at once (`alone`) is opened for each
    share of the questions."""

    def answer_share(share: list[str]) -> dict[str, Outcome]:
        with open_product() as answer:
            return {question: answer(question) for question in share}

    with ThreadPoolExecutor(AT_ONCE) as pool:
        if alone:
            shares = pool.map(answer_share, [questions[n::AT_ONCE] for n in range(AT_ONCE)])
            outcomes = {question: found for share in shares for question, found in share.items()}
            return [outcomes[question] for question in questions]
        with open_product() as answer:
            return list(pool.map(answer, questions))
