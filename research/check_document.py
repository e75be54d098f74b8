"""Checks someone else's report: reads what it cites, and judges each claim against that."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from agents.draft import Block, Bullets, Draft, Heading, Paragraph
from agents.run import Run
from research.report.checked import STATE, CheckedClaim
from tools.documents.document import Document
from tools.errors import CitecrewError
from tools.evidence import Citation, Claim, Passage, SkippedSource
from tools.records import Record
from tools.text.check import entailment
from tools.text.check.judge import Case, check_claims
from tools.text.check.report import Part, ReportClaim, read_report
from tools.text.check.verdict import Verdict
from tools.text.passages import split_passages
from tools.text.quality import rate
from tools.waiting import Deadline
from tools.web.records import Hit, Reading

MOST_CLAIMS, MOST_SOURCES = 1000, 300
AT_ONCE = 16
SECONDS_A_SOURCE, SECONDS_IN_ALL = 30, 180
NO_CLAIMS = "No claims were found; give the report as Markdown, with its links or its source list."


class Sources(Record):
    """By the address that the report gives, which may redirect."""

    read: dict[str, Document]
    skipped: dict[str, SkippedSource]


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    passage: Passage | None = None


def check_document(run: Run, markdown: str) -> Draft:
    parts = read_report(markdown)
    claims = [claim for part in parts for claim in part.claims]
    urls = list(dict.fromkeys(url for claim in claims for url in _pages(claim)))
    if not claims:
        raise CitecrewError(NO_CLAIMS)
    if len(claims) > MOST_CLAIMS or len(urls) > MOST_SOURCES:
        raise CitecrewError(
            f"A check takes {MOST_CLAIMS:,} claims and {MOST_SOURCES} sources; check it in parts."
        )
    sources = run.step("read the cited sources", Sources, lambda: _read(run, urls))
    return run.step("check the claims", Draft, lambda: _check(run, parts, claims, sources))


def _pages(claim: ReportClaim) -> list[str]:
    return list(dict.fromkeys(url.partition("#")[0] for url in claim.urls))


def _read(run: Run, urls: Sequence[str]) -> Sources:
    if urls:
        entailment.LOADER.start()
    web, deadline = run.web, Deadline(SECONDS_IN_ALL)

    def read(url: str) -> Reading:
        """One at a time, since a joint reading does not say which address led to which page."""
        return web.read([Hit(url=url, title="")], run.context, min(SECONDS_A_SOURCE, deadline.left))

    with ThreadPoolExecutor(AT_ONCE) as pool:
        readings = dict(zip(urls, pool.map(read, urls), strict=True))
    return Sources(
        read={url: each.documents[0] for url, each in readings.items() if each.documents},
        skipped={url: each.skipped[0] for url, each in readings.items() if not each.documents},
    )


def _check(run: Run, parts: list[Part], claims: list[ReportClaim], sources: Sources) -> Draft:
    run.context.progress("step", "Checking each claim against its source")
    passages = {url: _passages(document) for url, document in sources.read.items()}
    cited = [[passages[url] for url in _pages(claim) if url in passages] for claim in claims]
    best = _best(run, claims, cited)
    if run.model:
        best = _have_reviewed(run, claims, best, sources)
    outcomes = [
        _qualify_outcome(it, claim, sources) for it, claim in zip(best, claims, strict=True)
    ]
    checked = [_as_claim(claim, each) for claim, each in zip(claims, outcomes, strict=True)]
    results = [
        CheckedClaim.of(claim.text, each.verdict, each.passage.url if each.passage else "")
        for claim, each in zip(claims, outcomes, strict=True)
    ]
    return Draft(
        question=run.request.question,
        status="answered",
        blocks=list(_blocks(parts, iter(checked))),
        evidence=list(
            {each.passage.key: each.passage for each in outcomes if each.passage}.values()
        ),
        skipped=list(sources.skipped.values()),
        state={STATE: [result.model_dump(mode="json") for result in results]},
    )


def _passages(document: Document) -> list[Passage]:
    quality = rate(document, "en", timely=False, agreeing=0, copied=False)
    scores = {"quality": quality.score, "reasons": quality.reasons}
    return [passage.model_copy(update=scores) for passage in split_passages(document)]


def _best(run: Run, claims: list[ReportClaim], cited: list[list[list[Passage]]]) -> list[Outcome]:
    """Each source is tried alone. Where none of several is enough, they are tried together."""
    found: list[list[Outcome]] = [[] for _ in claims]

    def attempt(pairs: list[tuple[int, list[Passage]]]) -> None:
        cases = [Case(claims[n].text, [p.text for p in own], own[0].title) for n, own in pairs]
        verdicts = check_claims(cases, run.ranker, run.context)
        for (n, own), verdict in zip(pairs, verdicts, strict=True):
            passage = next((p for p in own if verdict.quote and verdict.quote in p.text), None)
            relevance = {"relevance": round(10 * verdict.score)}
            found[n].append(Outcome(verdict, passage and passage.model_copy(update=relevance)))

    attempt([(n, own) for n, sources in enumerate(cited) for own in sources])
    attempt(
        [
            (n, [passage for own in sources for passage in own])
            for n, sources in enumerate(cited)
            if len(sources) > 1 and not any(each.verdict.holds for each in found[n])
        ]
    )
    unchecked = Outcome(Verdict(support="unchecked"))
    return [max(own, key=lambda each: each.verdict.score, default=unchecked) for own in found]


def _have_reviewed(
    run: Run, claims: list[ReportClaim], outcomes: list[Outcome], sources: Sources
) -> list[Outcome]:
    """The analyst judges meaning, with the local check as its hint."""
    from agents.rechecking import judge_against_sources

    cited = {
        place: (claim.text, documents, outcome.verdict.reason)
        for place, (claim, outcome) in enumerate(zip(claims, outcomes, strict=True))
        if (documents := [sources.read[url] for url in _pages(claim) if url in sources.read])
        and outcome.verdict.support != "quoted"
    }
    reviewed = list(outcomes)
    for place, judged in zip(cited, judge_against_sources(run, list(cited.values())), strict=True):
        if judged:
            claim, passage = judged
            score = {"supported": 0.9, "quoted": 1, "partly": 0.3}.get(claim.support, 0.05)
            quote = claim.citations[0].quote
            verdict = Verdict(support=claim.support, score=score, quote=quote, reason=claim.reason)
            reviewed[place] = Outcome(verdict, passage)
    return reviewed


def _qualify_outcome(outcome: Outcome, claim: ReportClaim, sources: Sources) -> Outcome:
    """Silence counts against a claim only if it cites sources and all of them were read."""
    verdict = outcome.verdict
    unread = [sources.skipped[url] for url in _pages(claim) if url in sources.skipped]
    if verdict.holds or verdict.conflict or (claim.marked and claim.urls and not unread):
        return outcome
    if unread and not claim.marked:
        reason = "It has no citation of its own, and the paragraph's source could not be read."
    elif unread:
        reason = f"{unread[0].url} could not be read. {unread[0].reason}"
    elif claim.marked:
        reason = "The report gives no web address for its citation."
    elif claim.urls:
        reason = "It has no citation of its own, and the paragraph's source does not settle it."
    else:
        reason = "It cites no source."
    return Outcome(Verdict(support="unchecked", reason=reason))


def _as_claim(claim: ReportClaim, outcome: Outcome) -> Claim:
    verdict, passage = outcome.verdict, outcome.passage
    citations = [Citation(evidence=passage.key, quote=verdict.quote)] if passage else []
    return Claim(
        text=claim.text, citations=citations, support=verdict.support, reason=verdict.reason
    )


def _blocks(parts: list[Part], checked: Iterator[Claim]) -> Iterator[Block]:
    for part in parts:
        claims = [next(checked) for _ in part.claims]
        if part.kind == "heading":
            yield Heading(text=part.heading)
        else:
            yield Bullets(claims=claims) if part.kind == "list" else Paragraph(claims=claims)
