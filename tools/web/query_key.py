"""One spelling for the rewordings of a query, so that they share a cache entry.

A wrong hit gives a wrong answer and a miss costs one search, so every word that could matter is
kept, in order. Only filler, case, punctuation and the ways to name an attribute are evened out.
"""

import re
import unicodedata

TOKEN = re.compile(r"'s\b|(?<!\w)[-.]?\d+(?:[.,:/-]\d+)*\w*|(?<!\w)[-.]?\w+[+#]*|[^\w\s?!.,;-]")
OPENING = re.compile(
    r"^(please,? |(can|could) you |(tell|show|give) me (about )?|i (want|would like) to know "
    r"|what('s| is| are) |(?-i:The (?=[a-z])))+|,? please\W*$",
    re.IGNORECASE,
)
FILLER = frozenset({"the", "a", "an", "is", "are", "do", "does"})
YEAR = re.compile(r"(1[5-9]|20)\d\d")
# Only these change places around "of": the University of Washington is not Washington University.
ATTRIBUTES = frozenset({
    "age", "area", "author", "benefits", "capital", "causes", "ceo", "cost", "currency",
    "definition", "depth", "director", "effects", "founder", "gdp", "headquarters", "height",
    "history", "length", "location", "meaning", "population", "president", "price", "revenue",
    "risks", "size", "symptoms", "weight",
})  # fmt: skip
LINKS = frozenset({
    "in", "on", "at", "for", "to", "from", "by", "with", "without", "and", "or", "vs", "versus",
    "than", "before", "after", "since", "until", "between", "not", "no", "who", "when", "where",
    "why", "how", "which", "what", "was", "were", "did",
})  # fmt: skip


def canonical(query: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", query).replace("’", "'").split())
    tokens = TOKEN.findall(OPENING.sub("", text))
    # A capital or the last place marks a name, as in "The Who" and "vitamin a".
    kept = [token for token in tokens[:-1] if token not in FILLER] + tokens[-1:]
    words, year = _without_year([token.casefold() for token in kept])
    phrases: list[list[str]] = [[]]
    for word in words:
        if word in LINKS:
            phrases += [[word], []]
        else:
            phrases[-1].append(word)
    return " ".join([word for phrase in phrases for word in _owner_first(phrase)] + year) or query


def _without_year(words: list[str]) -> tuple[list[str], list[str]]:
    """A lone year means the same first, last or after "in"."""
    places = [place for place, word in enumerate(words) if YEAR.fullmatch(word)]
    if len(places) != 1:
        return words, []
    before, year, after = words[: places[0]], words[places[0]], words[places[0] + 1 :]
    if before[-1:] == ["in"]:
        before.pop()
    elif before and after:
        return words, []
    return before + after, [year]


def _owner_first(phrase: list[str]) -> list[str]:
    """Both "capital of France" and "France's capital" become "france capital"."""
    match phrase:
        case [attribute, "of", *owner] | [*owner, "'s", attribute] if attribute in ATTRIBUTES:
            return [*owner, attribute]
    return phrase
