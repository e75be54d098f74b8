"""One spelling for the rewordings of a query, so that they share a cache entry.

A wrong hit gives a wrong answer and a miss costs one search, so every word that could matter is
kept, in order. Only filler, case, punctuation and the two forms of the genitive are evened out.
"""

import re
import unicodedata

TOKEN = re.compile(r"['’]s\b|(?<!\w)[-.]?\d+(?:[.,:/-]\d+)*\w*|(?<!\w)[-.]?\w+[+#]*|[^\w\s?!.,;-]")
OPENING = re.compile(
    r"^(please |(can|could) you |(tell|show|give) me (about )?|i (want|would like) to know "
    r"|what(['’]s| is| are) )+|,? please\W*$",
    re.IGNORECASE,
)
FILLER = frozenset({"the", "a", "an", "is", "are", "do", "does"})
YEAR = re.compile(r"(1[5-9]|20)\d\d")
LINKS = frozenset({
    "in", "on", "at", "for", "to", "from", "by", "with", "without", "and", "or", "vs", "versus",
    "than", "before", "after", "since", "until", "between", "not", "no", "who", "when", "where",
    "why", "how", "which", "what", "was", "were", "did",
})  # fmt: skip


def canonical(query: str) -> str:
    tokens = TOKEN.findall(OPENING.sub("", " ".join(unicodedata.normalize("NFC", query).split())))
    words = [
        token.casefold().replace("’", "'")
        for place, token in enumerate(tokens)
        if not _is_filler(token, place, len(tokens))
    ]
    words, year = _without_year(words)
    phrases: list[list[str]] = [[]]
    for word in words:
        if word in LINKS:
            phrases += [[word], []]
        else:
            phrases[-1].append(word)
    ordered = [word for phrase in phrases for word in _owner_first(phrase)]
    return " ".join(ordered + year) or query


def _is_filler(token: str, place: int, count: int) -> bool:
    """A capital or a last place marks a name, as in "vitamin A" and "The Who"."""
    return token.lower() in FILLER and place < count - 1 and (token.islower() or token == "The")


def _without_year(words: list[str]) -> tuple[list[str], list[str]]:
    """A lone year means the same wherever it stands, unless a word like "before" governs it."""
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
    """ "Capital of France" and "France's capital" both become "france capital"."""
    if phrase.count("of") == 1:
        place = phrase.index("of")
        phrase = phrase[place + 1 :] + phrase[:place]
    return [word for word in phrase if word != "'s"]
