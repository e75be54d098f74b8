"""Confirms that a model's quotes stand in their source."""

import re

from tools.text.language import WORD

ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
FEWEST_WORDS = 2


def find_quote(quote: str, text: str) -> str | None:
    """The text's own wording of the quote, which may differ in case, spacing and punctuation.

    What an ellipsis leaves out is put back, so that it cannot hide a "not".
    """
    pieces = [found for piece in ELLIPSIS.split(quote) if (found := WORD.findall(piece))]
    if sum(map(len, pieces)) < FEWEST_WORDS:
        return None
    spans = [match.span() for match in WORD.finditer(text)]
    have = [text[start:end].casefold() for start, end in spans]
    first, position = None, 0
    for piece in pieces:
        want = [word.casefold() for word in piece]
        at = next((n for n in range(position, len(have)) if have[n : n + len(want)] == want), None)
        if at is None:
            return None
        first, position = at if first is None else first, at + len(want)
    return text[spans[first or 0][0] : spans[position - 1][1]]
