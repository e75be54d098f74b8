"""How near two words are: the same but for a plural, of one stem, synonyms, or a short form."""

import re
from collections.abc import Iterable
from functools import lru_cache

import Stemmer
from rapidfuzz import process
from rapidfuzz.distance import OSA

SAME, SAME_STEM, SYNONYM, SHORT_FORM = 0, 0.25, 0.5, 0.6
COMMON_WORD = 3.0
"""On the Zipf scale. A word as common as this is meant, and is not a slip for another."""

SYNONYMS = """
revenue rev sale turnover taking income earning
quantity qty unit volume
cost expense expenditure spend spent spending cog outlay
profit earning
amount amt
salary pay wage compensation comp payroll earning income paid
customer cust client buyer account shopper
rep representative salesperson salesman seller
agent technician operator
employee staff worker person colleague personnel
product prod item sku
supplier vendor
department dept division team
store shop branch outlet
region territory area
office location site
country nation
category type kind
channel source
platform network
gender sex
level grade seniority
role position
plan tier subscription
priority severity urgency
satisfaction csat happiness satisfied happy
rating score rated star
resolution resolve solve fix
response reply respond
delivery deliver shipping ship
sick sickness absence absent
hire join start hiring
created opened raised logged
launch start
return refund
churn attrition
conversion convert
impression view
stock inventory
budget budgeted
percent pct percentage
minute min
hour hr
number no num count
average avg mean
"""
VALUE_SYNONYMS = [
    line.split(", ")
    for line in (
        "male, men, man",
        "female, women, woman, ladies",
        "resolved, closed, solved, resolution",
        "returned, refunded",
        "cancelled, canceled",
        "pending, awaiting, awaiting approval, waiting for approval, waiting on approval",
        "us, usa, u.s., united states, america",
        "uk, u.k., united kingdom, britain",
        "hr, human resources",
        "web, online, website",
    )
]
DURATIONS = frozenset({"second", "minute", "min", "hour", "hr", "day", "week", "month", "year"})
ANY_DURATION = frozenset({"time", "duration", "speed"})
IRREGULAR = {"people": "person", "salespeople": "salesperson", "children": "child", "ppl": "person"}


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    if word in IRREGULAR or len(word) < 3 or word in ("has", "was", "yes", "its"):
        return IRREGULAR.get(word, word)
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if re.search(r"(ss|x|ch|sh|onus|tatus)es$", word):
        return word[:-2]
    return word[:-1] if re.search(r"([^siu]|sku)s$", word) else word


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


@lru_cache(maxsize=4096)
def synonyms(word: str) -> frozenset[str]:
    forms = {word, re.sub(r"(ed|ing)$", "", word), re.sub(r"(ed|ing)$", "e", word)}
    lines = (line.split() for line in SYNONYMS.splitlines())
    return frozenset(other for line in lines if forms.intersection(line) for other in line)


@lru_cache(maxsize=1 << 16)
def distance(said: str, written: str) -> float | None:
    """Both are singular. None if they are unrelated."""
    if said == written:
        return SAME
    if stem(said) == stem(written):
        return SAME_STEM
    if synonyms(said) & synonyms(written) and (
        written in synonyms(said) or said in synonyms(written)
    ):
        return SYNONYM
    if said in ANY_DURATION and written in DURATIONS | ANY_DURATION:
        return SYNONYM
    is_short_form = said.startswith(written) and len(written) >= 3 and len(said) >= len(written) + 3
    return SHORT_FORM if is_short_form and _is_clipped(written) else None


def _is_clipped(word: str) -> bool:
    """ "Temp" stands for a longer word; "count" does not stand for "country"."""
    return word in ("temp", "pop", "rev", "cat", "vol", "cust", "prod") or not is_common(word, 3.7)


def is_common(word: str, least: float = COMMON_WORD) -> bool:
    from wordfreq import zipf_frequency

    return zipf_frequency(word, "en") >= least


def correct_spelling(word: str, known: Iterable[str]) -> str | None:
    """The one known word of which this is a slip."""
    if len(word) < 4 or not word.isalpha():
        return None
    slips = 1 if len(word) < 8 else 2
    near = process.extract(word, list(known), scorer=OSA.distance, score_cutoff=slips, limit=5)
    best = [it for it, count, _ in near if count == near[0][1] and it[0] == word[0]]
    return best[0] if len({stem(it) for it in best}) == 1 and not is_common(word) else None
