"""What the sources of prices share: reading what is asked for, and the document of a price."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from tools.documents.content import Content
from tools.web.records import Hit

CURRENCIES = {
    "usd": r"(us )?dollars?|dólares", "eur": "euros?", "gbp": "(british )?pounds?( sterling)?",
    "jpy": "(japanese )?yen", "chf": "(swiss )?francs?", "inr": "(indian )?rupees?",
    "cad": "canadian dollars?", "aud": "australian dollars?", "cny": "yuan", "brl": "reais",
    "krw": "won", "mxn": "mexican pesos?",
}  # fmt: skip
FILLER = re.compile(
    r"['’]s\b|\b(what|how|much|is|are|does|do|the|a|one|1|of|for|in|to|at|today|now|right|current"
    r"|currently|latest|live|prices?|worth|costs?|value|trading|quote|compare|tell|show|me|please"
    r"|was|wie|viel|ist|der|von|kostet|preis|kurs|heute|aktuelle?r?|cuál|cuánto|es|el|de|del|en"
    r"|precio|vale|cuesta|hoy|actual)\b|[?¿!$]|\.$"
)
PAST = re.compile(r"\b(what|much) was\b")
"""A past price is for the web to answer."""
YEARS = re.compile(r"\s(\d{1,2})y$")
MOST_YEARS = 20


def split_years(text: str) -> tuple[str, int]:
    """A query may end in the years of history that are wanted, as "AAPL 5y" does."""
    found = YEARS.search(text := text.strip())
    return YEARS.sub("", text), min(max(int(found[1]), 1), MOST_YEARS) if found else 1


def format_price(price: float) -> str:
    return f"{Decimal(str(price)):,f}"


def make_price_hit(
    url: str,
    title: str,
    day: date,
    sentences: Sequence[str],
    caption: str = "",
    history: Sequence[list[str]] = (),
) -> Hit:
    """`history` is a table with its header, which the data coder can load, chart and join."""
    content = Content(title=title, published=day)
    for sentence in sentences:
        content.add(sentence)
    if history[1:]:
        content.add_heading(caption, (1,))
        content.add_table(list(history), headed=True)
    document = content.document(url, title)
    return Hit(url=url, title=document.title, snippet=" ".join(sentences), document=document)
