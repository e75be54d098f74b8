"""Whom a published figure is for, in the words of its own sentence."""

import re
from itertools import takewhile

from tools.text.figures import PERIODS, QUALIFIER, Figure, figures_in
from tools.text.language import terms

LONGEST_WORDS = 14
HAS = r"ha(?:ve|s|d)|sees?|saw|report(?:s|ed)?|experienced?s?|face[sd]?|loses?|lost|earn(?:s|ed)?"
STANDS = r"averaged?s?|(?:runs?|ran|sits?|sat|stands?|stood|comes? in|came in|are|is|was|were) at"
IS = r"is|are|was|were|ranges?|ranged|runs?|ran|fell|rose|reache[sd]|tends?|should|can|will|hovers?"
HEDGE = (
    r"about|around|roughly|nearly|just|only|between|from|closer to|below|under|above|over"
    r"|(?:less|more) than|up to|at (?:least|most)"
)
ADVERB = r"(?: (?:typically|usually|often|generally|tend to))?"
SUBJECT = re.compile(rf"(?P<who>.+?){ADVERB} (?P<verb>{HAS}|{STANDS})\b(?P<rest>.*)", re.I)
ONLY_HEDGE = re.compile(rf"\W*(?:(?:{HEDGE})\W*)*", re.I)
GROUP = re.compile(
    r"\b(compan(y|ies)|firms?|business(es)?|products?|vendors?|start-?ups?|sm[be]s|enterprises"
    r"|brands?|retailers?|stores?|shops?|providers?|apps?|those|performers|employers?)\b",
    re.I,
)
FOR_WHOM = re.compile(
    rf"\b(?:for|among|across|within|in|at(?! (?:\d|{HEDGE}|least|most|$))) .+?"
    rf"(?={ADVERB} (?:it|the \w+ (?:{IS})|{IS}|{HAS}|(?<!the )averaged?s?|{STANDS})\b|[,:]\s|\W*$)",
    re.I,
)
NEXT_CLAUSE = re.compile(
    r"[;(]|, |\b(?:but|while|whereas|versus|vs|against|compared|according)\b|(?<!\d)[.!]$"
)
JOINT = re.compile(r"[;(]|, |\b(?:and|or|but|while|whereas|versus|vs|against|compared)\b")
REPORTED = re.compile(r".*\b(?:found|finds?|shows?|showed|says?|said|suggests?)(?: that)? ", re.I)
SOURCE = re.compile(r"\b(in|according to) (our|an?|the|this) [^,]*(survey|study|report)[^,]*", re.I)
MANNER = re.compile(
    r"an?|the|their|its|our|your|mean|typical|overall|total|good|healthy|acceptable|normal|ideal"
    r"|high|low|current|customer|user|subscriber|logo|revenue|mrr|profit|benchmark|target",
    re.I,
)
KIND = re.compile(r"(?!\w+ing\b)[\w-]+( [\w-]+){0,2}")
NO_NAME = re.compile(
    r"(The|Most|Large|Small|Big|Mid|Early|Late|Private|Public|Top)(r|er|st|est)?\b"
)
FUNCTION = re.compile(r"\W*$|\s*(?:for|among|across|in|at|on average)\b", re.I)


def scope_of(sentence: str, figure: Figure, measure: set[str]) -> str:
    """Such as "for enterprise companies in 2025". Empty if the sentence does not say."""
    before, after, first = _around(sentence, figure)
    named, trailing = _find_scope_words(before, measure), FOR_WHOM.findall(after)
    if first and not named:
        opening, closing, _ = _around(sentence, first)
        ours, theirs = (_openers(it) for it in (trailing, FOR_WHOM.findall(closing)))
        # "Churn in SaaS is 1% for large firms and 5% for small ones": both are in SaaS.
        if ours == theirs:
            named = _find_scope_words(opening, measure)
    found = (it.strip() for it in dict.fromkeys(named + trailing))
    scope = " ".join(it[0].lower() + it[1:] for it in found if terms(it, "en"))
    return scope if len(scope.split()) <= LONGEST_WORDS else ""


def is_of_another_group(sentence: str, figure: Figure) -> bool:
    """Whether its clause leaves the measure unsaid, as "while small firms see 5%" does."""
    before, after, _ = _around(sentence, figure)
    if not FUNCTION.match(after):  # "see 20% growth"
        return False
    if re.fullmatch(rf"(for|among|in|at) .+ it (is|was){ONLY_HEDGE.pattern}", before, re.I):
        return True
    match = SUBJECT.fullmatch(before)
    if not (match and ONLY_HEDGE.fullmatch(match["rest"])):
        return False
    # Margins can average 70% too, but only a group can see or report a figure.
    return bool(re.fullmatch(HAS, match["verb"], re.I) or GROUP.search(match["who"]))


def _around(sentence: str, figure: Figure) -> tuple[str, str, Figure | None]:
    """Its clause before it and after it, and the first figure of its kind if that is another.

    Figures of another kind stay in, as in "firms with revenue under $1m".
    """
    alike = [it for it in figures_in(sentence) if it.quantity.kind == figure.quantity.kind]
    # The two ends of a range share their words.
    own = [it.quantity for it in alike if (it.before, it.after) == (figure.before, figure.after)]
    own = [it for it in own if abs(it.start - figure.quantity.start) <= len(it.text) + 12]
    earlier = [it for it in alike if it.quantity.end <= own[0].start]
    later = [it.quantity for it in alike if it.quantity.start >= own[-1].end]
    before = sentence[earlier[-1].quantity.end if earlier else 0 : own[0].start]
    after = sentence[own[-1].end : later[0].start if later else None]
    if earlier:
        before = JOINT.split(before)[-1]
    after = (JOINT if later else NEXT_CLAUSE).split(after)[0]
    return _plain(before), _plain(after), earlier[0] if earlier else None


def _plain(text: str) -> str:
    text = SOURCE.sub("", REPORTED.sub("", text))
    for period in PERIODS.values():
        text = period.sub("", text)
    text = " ".join(text.split()).strip(" ,.")
    return text[0].lower() + text[1:] if NO_NAME.match(text) or GROUP.match(text) else text


def _openers(phrases: list[str]) -> list[str]:
    return [it.split()[0] for it in phrases if not re.fullmatch(r"in \d{4}", it)][:1]


def _find_scope_words(before: str, measure: set[str]) -> list[str]:
    """From "small firms have churn of", "churn for small firms is" or "SMB churn is"."""
    introduction, _, clause = before.rpartition(", ")
    match = SUBJECT.fullmatch(clause)
    who = terms(match["who"], "en") if match and not FOR_WHOM.match(clause) else ()
    if match and who and measure.isdisjoint(who):
        return [f"for {match['who']}", *FOR_WHOM.findall(f"{match['rest']}, {introduction}")]
    phrases = [_up_to(measure, it) for it in FOR_WHOM.findall(before)]
    kind = _up_to(measure, clause)
    if kind != clause and not FOR_WHOM.search(kind) and KIND.fullmatch(kind):
        phrases.insert(0, f"for {kind}")
    return phrases


def _up_to(measure: set[str], text: str) -> str:
    """The words before the measure, without those that only describe it."""
    kept = list(takewhile(lambda word: measure.isdisjoint(terms(word, "en")), text.split()))
    if len(kept) == len(text.split()):
        return text
    return " ".join(it for it in kept if not (MANNER.fullmatch(it) or QUALIFIER.fullmatch(it)))
