"""Chooses the source sentences that answer a factual question, or declines to."""

import re
from collections.abc import Sequence

from agents.offline.writer.sentences import Candidate, Sentence
from tools.evidence import Claim, Passage
from tools.text.language import terms
from tools.text.names import mentions, proper_names
from tools.text.passages import word_count
from tools.text.rewrites import repeats

LEAST_CONFIDENCE = 0.33
SURE = 0.42
"""Below this, the reader is told that the sentences may not be the answer."""
SURE_RATING, LIKELY_RATING, LEAST_RATING = 4.5, 3.0, -5.0
"""The cross-encoder's, for an answer, for a document's sentence on its own, and for any at all."""
RELATED = 0.25
SAME_MEANING = 0.35
ANSWER_WORDS = 65
MOST_SENTENCES = 4
MOST_BEHIND = 0.55
"""How far a further sentence's score may be behind the first one's."""
NEW_TERMS = 1.0
PLACE = ("in", "en")
OF_A_NAME = re.compile(r"(\w+) (?:of|von|de|du) (?:the )?(?=[A-Z])")
YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")


def answering(
    question: str, candidates: list[Candidate], evidence: Sequence[Passage], language: str
) -> list[Candidate]:
    """The best sentence, then those that cover the rest of the question or come close."""
    chosen, rest = candidates[:1], candidates[1:]
    if not chosen or (chosen[0].rating or 0) < LEAST_RATING:
        return []
    while rest and len(chosen) < MOST_SENTENCES:
        if sum(word_count(candidate.sentence.text) for candidate in chosen) >= ANSWER_WORDS:
            break
        best = max(rest, key=lambda candidate: _worth(candidate, chosen))
        rest.remove(best)
        if _worth(best, chosen) < chosen[0].score - MOST_BEHIND:
            break
        if not any(repeats(best.sentence.text, c.sentence.text, language) for c in chosen):
            chosen.append(best)
    if chosen[0].confidence < LEAST_CONFIDENCE or _off_subject(
        question, chosen, evidence, language
    ):
        return []
    # The right page, with nothing on what was asked of it.
    beside_the_point = all(not c.coverage and c.similarity < RELATED for c in chosen)
    return [] if beside_the_point or _is_unrelated(question, chosen, language) else chosen


def is_sure(chosen: list[Candidate]) -> bool:
    if (rating := chosen[0].rating) is not None and rating < SURE_RATING:
        return False
    return chosen[0].confidence >= SURE and any(
        c.has_wanted_kind and is_on_point(c) for c in chosen
    )


def is_likely(chosen: list[Candidate]) -> bool:
    return chosen[0].rating is None or chosen[0].rating >= LIKELY_RATING


def is_on_point(candidate: Candidate) -> bool:
    if candidate.gives_measure and candidate.own_coverage >= 0.7:
        return True
    return candidate.similarity >= (RELATED if candidate.coverage > 0.7 else SAME_MEANING)


def quote_sentences(sentences: Sequence[Sentence], after: Sequence[Sentence] = ()) -> list[Claim]:
    """Nothing twice: not what came earlier, nor a sentence that is the context of another."""
    claims: list[Claim] = []
    shown = {(s.passage.key, start) for s in after for start in (s.start, s.context_start)}
    for sentence in sentences:
        own, context = ((sentence.passage.key, n) for n in (sentence.start, sentence.context_start))
        if own not in shown:
            claims.append(sentence.claim(alone=context in shown))
            shown |= {own, context}
    return claims


def _worth(candidate: Candidate, chosen: list[Candidate]) -> float:
    covered = {term for other in chosen for term in other.nearby}
    new = sum(share for term, share in candidate.nearby.items() if term not in covered)
    return candidate.score + NEW_TERMS * new


def _is_unrelated(question: str, chosen: list[Candidate], language: str) -> bool:
    """The few words of "the population of France" can meet by chance. They must stand close
    together, or on a page about France."""
    match = OF_A_NAME.search(question)
    if not match or len(terms(question, language)) > 3 or not match[1][1:].islower():
        return False
    head, name = terms(match[1], language), set(terms(question[match.end() :], language))
    if not head or not name or (language != "de" and not match[1].islower()):
        return False
    for candidate in chosen:
        if name & set(terms(candidate.sentence.passage.title, language)):
            return False
        found = terms(candidate.sentence.text, language)
        for at, term in enumerate(found):
            if term == head[0] and name & set(found[max(0, at - 3) : at + 4]):
                return False
    return True


def _off_subject(
    question: str, chosen: list[Candidate], evidence: Sequence[Passage], language: str
) -> bool:
    """A page on France answers nothing about Germany, nor one on 2019 about 2024."""
    urls = {candidate.sentence.passage.url for candidate in chosen}
    pages = " ".join(f"{p.title} {p.published} {p.text}" for p in evidence if p.url in urls)
    known = set(terms(pages, language)) | {term for c in chosen for term in c.nearby}
    years = set(YEAR.findall(question))
    if years and known.isdisjoint(years) and YEAR.search(chosen[0].sentence.text):
        return True
    # An abbreviation may be spelt out on the page, so its absence shows nothing.
    wanted = [name for name in proper_names(question, language) if not name.isupper()]
    missing = [name for name in wanted if known.isdisjoint(terms(name, language))]
    is_place = any(mentions(question, f"{word} {name}") for name in missing for word in PLACE)
    return bool(missing) and (missing == wanted or is_place)
