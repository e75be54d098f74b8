"""Gives a claim its verdict: from rules first, then from how well the source covers it."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache

from tools.context import RunContext
from tools.evidence import Support
from tools.text.check import entailment
from tools.text.check.entailment import Inference
from tools.text.check.fault import Fault
from tools.text.check.name_faults import name_faults
from tools.text.check.number_faults import CLOSE, number_faults
from tools.text.check.scoring import SHORT_CLAIM, THRESHOLD, score
from tools.text.check.source import Excerpt, Source
from tools.text.check.statement import Statement
from tools.text.check.verdict import Verdict
from tools.text.check.wording_faults import refutation, wording_faults
from tools.text.language import WORD, detect_language, keywords, rarity, stem
from tools.text.ranking import Ranker

LONGEST_CLAIM = 2000
SURE = 0.9
"""The entailment model's probability that overrules a finding, or that counts as one."""
SOME_SUPPORT = 0.4
"""The share of a claim's words that the source must hold for "partly"."""
WHOLE_CLAUSE = 3
FEW_TERMS = SHORT_CLAIM // 2
CELL = re.compile(r"; [^;]+: [^\w;]*\d")
"""A figure in a table's row, as the document readers spell it out."""
UNCLEAR = "The source has the claim's words, but does not clearly say this."
MOST_THREADS = 4
LITTLE = "Little of the claim stands in the source."
NO_MODEL = "The entailment model could not be loaded, so the claim check was less exact."


@dataclass(frozen=True)
class Case:
    claim: str
    evidence: Sequence[str]
    """Consecutive texts of one source."""
    title: str = ""


@dataclass(frozen=True)
class Examination:
    excerpt: Excerpt
    inference: Inference | None
    findings: list[Fault]


def check_claim(
    claim: str, evidence: Sequence[str], ranker: Ranker, run: RunContext, title: str = ""
) -> Verdict:
    """`evidence` is consecutive texts of one source, and `title` says what they are about."""
    return check_claims([Case(claim, evidence, title)], ranker, run)[0]


def check_claims(cases: Sequence[Case], ranker: Ranker, run: RunContext) -> list[Verdict]:
    """The verdicts in order. Claims are checked side by side, and share the work on a source."""

    @lru_cache(maxsize=64)
    def source(evidence: tuple[str, ...], title: str) -> Source:
        return Source(evidence, title, ranker, run)

    def check(case: Case) -> Verdict:
        run.raise_if_stopped()
        if reason := _uncheckable(case):
            return Verdict(support="unchecked", reason=reason)
        return _judge(case.claim.strip(), source(tuple(case.evidence), case.title), run)

    with ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as pool:
        return list(pool.map(check, cases))


def examine(claim: Statement, source: Source, run: RunContext) -> Examination:
    text = source.reword_amounts(claim)
    excerpt = source.excerpt(text)
    findings = [
        finding
        for faults in (number_faults, name_faults, wording_faults)
        for finding in faults(claim, source, excerpt)
    ]
    inference = None
    if claim.language == source.language == "en":
        if model := entailment.LOADER.wait_for_model(run):
            inference = model.infer(source.premise(excerpt.rows), text)
        else:
            run.progress("notice", NO_MODEL)
    if inference and inference.follows >= SURE:
        findings = [finding for finding in findings if finding.firm]
    elif inference and inference.contradicts >= SURE:
        reason = "The closest sentence appears to say something different."
        if excerpt.closest_share >= CLOSE:
            findings.append(Fault(reason, firm=False))
        elif excerpt.claim_terms <= SHORT_CLAIM:
            findings.append(Fault(reason, "partly", firm=False))
    if not (inference and inference.follows >= THRESHOLD):
        findings += _additions(Statement(text, claim.language), excerpt)
    return Examination(excerpt, inference, findings)


def _additions(claim: Statement, excerpt: Excerpt) -> list[Fault]:
    """The same topic is not enough, and a true half does not carry an invented one."""
    if excerpt.source_share < SOME_SUPPORT:
        return [Fault(LITTLE, "partly", firm=False)]
    added = [
        claim.text[clause.start : clause.stop].strip(" ,;:.(")
        for clause in claim.clauses
        if len(stems := claim.stems_in(clause)) >= WHOLE_CLAUSE and stems <= excerpt.lacking
    ]
    return [Fault(f"The source has nothing on “{part}”.", "partly", firm=False) for part in added]


def _uncheckable(case: Case) -> str:
    if not WORD.search(case.claim):
        return "The claim is empty."
    if len(case.claim) > LONGEST_CLAIM:
        return f"The claim is longer than {LONGEST_CLAIM:,} characters; split it into sentences."
    return (
        "" if any(map(WORD.search, case.evidence)) else "There is no evidence to compare it with."
    )


def _judge(text: str, source: Source, run: RunContext) -> Verdict:
    claim = Statement(text, detect_language(text, source.language))
    row = source.word_for_word(text)
    if row is not None and not any(refutation(claim, source, row)):
        quote, reason = source.sentences[row].text, "The source says it word for word."
        return Verdict(support="quoted", score=1, quote=quote, reason=reason)

    found = examine(claim, source, run)
    likely, row = score(found.excerpt, found.inference), found.excerpt.rows[0]
    support: Support
    conflict = False
    if claim.language != source.language and found.excerpt.share < SURE:
        support, likely, reason = "unchecked", 0, "The source is in another language."
    elif found.excerpt.source_share < SOME_SUPPORT and likely < THRESHOLD:
        support, reason = "unsupported", LITTLE
    elif found.findings:
        worst = max(found.findings, key=lambda each: (each.support == "unsupported", each.firm))
        support, reason, row = worst.support, worst.reason, row if worst.row is None else worst.row
        likely *= 0.45 if support == "partly" else 0.2
        conflict = support == "unsupported"
    elif likely < THRESHOLD:
        support, reason = "unchecked", _gap(claim, found.excerpt)
    elif doubt := _doubt(claim, source.sentences[row], found):
        support, reason, likely = "unchecked", doubt, 0.45 * likely
    else:
        support, reason = "supported", "The source says much the same, and no detail conflicts."
    quote = source.sentences[row].text if found.excerpt.share else ""
    return Verdict(
        support=support, score=round(likely, 3), quote=quote, reason=reason, conflict=conflict
    )


def _doubt(claim: Statement, closest: Statement, found: Examination) -> str:
    """Where likeness is no ground, since one word or one column is all that could differ."""
    if found.inference is None or found.inference.follows >= THRESHOLD:
        return ""
    if found.excerpt.claim_terms <= FEW_TERMS:
        return UNCLEAR
    if claim.quantities and len(CELL.findall(closest.text)) > 1:
        return "Its figures stand in a table's row, but the column could not be confirmed."
    return ""


def _gap(claim: Statement, excerpt: Excerpt) -> str:
    language = claim.language
    lacking = [w for w in keywords(claim.text, language) if stem(w, language) in excerpt.lacking]
    rarest = sorted(dict.fromkeys(lacking), key=lambda word: -rarity(word, language))[:3]
    if not rarest:
        return UNCLEAR
    return f"It could not be confirmed: the source lacks {', '.join(f'“{w}”' for w in rarest)}."
