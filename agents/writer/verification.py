"""Ties a model's sentences to the evidence. A sentence that fails gets one rewrite."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agents.writer.replies import Source, Written
from tools.evidence import Citation, Claim, Passage
from tools.text.passages import sentences
from tools.text.quotes import find_quote, missing_numbers

ADDRESS = re.compile(r"\b[a-z][a-z0-9+.-]*://|\bwww\.|\]\(|\b[\w-]+\.[a-z]{2,}/\w", re.IGNORECASE)
MARKUP = re.compile(r"\s*\[\d+(?:\s*[,–-]\s*\d+)*\]|\*\*|^\s*(?:[-*]|#+)\s+")


@dataclass(frozen=True)
class Fault:
    sentence: Written
    reason: str


Rewriter = Callable[[dict[int, Fault]], dict[int, Written]]


def verify(
    written: Sequence[Written], evidence: Sequence[Passage], language: str, rewrite: Rewriter
) -> list[Claim | None]:
    """A claim for each sentence, or None where it is dropped."""
    outcomes = [check(sentence, evidence, language) for sentence in written]
    faults = {n: outcome for n, outcome in enumerate(outcomes) if isinstance(outcome, Fault)}
    if faults:
        for n, sentence in rewrite(faults).items():
            if n in faults:
                outcomes[n] = check(sentence, evidence, language)
    return [outcome if isinstance(outcome, Claim) else None for outcome in outcomes]


def check(sentence: Written, evidence: Sequence[Passage], language: str) -> Claim | Fault:
    text = plain(sentence.text)
    if not text or not sentence.sources:
        return Fault(sentence, "it needs both a text and a source")
    if ADDRESS.search(text):
        return Fault(sentence, "it holds a web address")
    cited: list[tuple[Passage, str]] = []
    for source in sentence.sources:
        if not (found := _locate(source, evidence)):
            return Fault(sentence, f"its quote does not stand in evidence {source.evidence}")
        cited.append(found)
    passages = [passage for passage, _ in cited]
    if missing := missing_numbers(text, known_text(passages)):
        return Fault(sentence, f"the evidence that it cites does not have {', '.join(missing)}")
    citations = dict.fromkeys((passage.key, quote) for passage, quote in cited)
    # Part of a sentence can say the opposite of the whole, so only a whole one counts as quoted.
    verbatim = any(text in sentences(passage.text, language) for passage in passages)
    return Claim(
        text=text,
        citations=[Citation(evidence=key, quote=quote) for key, quote in citations],
        support="quoted" if verbatim else "unchecked",
    )


def plain(text: str) -> str:
    return " ".join(MARKUP.sub("", text).split())


def uncited(text: str, known: str) -> str:
    """A heading or a comment, or nothing if it brings an address or a number of its own."""
    text = plain(text)
    return "" if ADDRESS.search(text) or missing_numbers(text, known) else text


def known_text(passages: Sequence[Passage]) -> str:
    return "\n".join(
        f"{p.title}\n{p.published.year if p.published else ''}\n{p.text}" for p in passages
    )


def _locate(source: Source, evidence: Sequence[Passage]) -> tuple[Passage, str] | None:
    """A true quote under the wrong number is given its right one."""
    named = evidence[source.evidence - 1 : source.evidence] if source.evidence > 0 else []
    for passage in [*named, *evidence]:
        if quote := find_quote(source.quote, passage.text):
            return passage, quote
    return None
