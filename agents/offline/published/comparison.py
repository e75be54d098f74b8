"""Splits a question that needs both the person's tables and what others have published.

Every question about a table passes through here, so the text tools are imported only on a match.
"""

import re
from collections.abc import Sequence

from tools.records import Record
from tools.strings import space_words
from tools.tables.table import Table

OWN = re.compile(r"\b(our|ours|we|my|mine|this (?:file|data|table))\b", re.I)
OUTSIDE = re.compile(
    r"\b(benchmarks?|industry|published|competitors?|competition|peers|typical|sector|national"
    r"|market (?:average|rate|median|norm)s?|the market(?=\W*$)|inflation|norms?"
    r"|(?:other|similar|comparable) (?:\w+ )?(?:companies|firms|businesses|startups|shops))\b",
    re.I,
)
JOINT = re.compile(
    r",? (?:(?:compare[sd]?|stacks? up|measures? up|stand|differ) (?:with|to|against|from)"
    r"|(?:\w+er|more|less|worse)(?: or \w+)? than|in line with|relative to|against|versus|vs\.?"
    r"|above or below|above|below|and (?:what(?:'s| is| are)|how does (?:it|that) compare \w+)) ",
    re.I,
)
COMMAND = re.compile(r"(?:please )?(?:compare|benchmark) (.+?) (?:with|to|and) (.+)", re.I)
VERDICT = re.compile(
    r"(?:is|are) ((?:our|my) .+?) (?:too )?(?:good|bad|normal|typical|healthy|competitive|high|low)"
    r"(?: or \w+)?(?: (?:for|in) (?:an? )?(.+))",
    re.I,
)
LEADER = re.compile(
    r"(.*\b(?:news|web|online|internet|published|known)\b.*?) (?:about|on|for|of)"
    r" (?:our|my) ((?:top|biggest|largest|best|worst) .+)",
    re.I,
)
OPENING = re.compile(
    r"^(?:please )?(?:(?:how|where|what)(?:'s| \w+)|is|are|was|were|does|do|compare|benchmark) ",
    re.I,
)
NARROWING = re.compile(r" (?:in|for|of|by|during|since|among|across|where|last|this) .*", re.I)
MANNER = re.compile(r"average|mean|median|total|overall|current|rates?|figures?|\d+", re.I)
RATE = re.compile(r"\b(churn|retention|attrition|conversion)\b(?![ _]rate)", re.I)
OWN_PAST = "last previous prior average day week month quarter year"
FILLER = re.compile(r"\b(?:the|published|those|that|of)\b ?", re.I)


class ComparisonParts(Record):
    own: str
    """A question for the tables."""
    published: str
    """A question for the web or the documents."""
    measure: str = ""
    """What is compared. Empty if nothing is."""
    period: str = ""
    """What the person says that their own figure is per."""
    compares: bool = True
    """Whether the person asked for a gap, so that an answer without one is partial."""
    needs_leader: bool = False
    """`published` is about whoever comes first in the answer to `own`."""


def halves_of(
    question: str, tables: Sequence[Table], has_sources: bool = False
) -> ComparisonParts | None:
    """With `has_sources`, the person has pointed to the web or a text, so less of a cue does."""
    text = question.strip(" ?.!")
    if match := LEADER.fullmatch(text):
        topic = "news" if "news" in match[1].lower() else ""
        return ComparisonParts(own=match[2], published=topic, compares=False, needs_leader=True)
    if match := VERDICT.fullmatch(text):
        return (
            None if _is_in_tables(match[2], tables) else _halves(match[1], f"{match[2]} benchmark")
        )
    sides = [(text[: joint.start()], text[joint.end() :]) for joint in JOINT.finditer(text)]
    if match := COMMAND.fullmatch(text):
        sides.append((match[1], match[2]))
    for first, second in sides:
        for own, other in ((first, second), (second, first)):
            if _is_outside(own, tables):
                continue
            foreign = has_sources and OWN.search(own) and not _is_in_tables(other, tables)
            outside = _is_outside(other, tables) or (foreign and not OWN.search(other))
            # With no "our", "typical" is as likely to mean the table's own average.
            unowned = outside and not OWN.search(own)
            if unowned and (
                "typical" in other or not _is_in_tables(_measure(OPENING.sub("", own)), tables)
            ):
                continue
            if outside:
                return _halves(own, OPENING.sub("", other))
    return None


def with_context(question: str, tables: Sequence[Table]) -> ComparisonParts | None:
    """For a question about the tables alone, when the person has turned the web on."""
    from tools.text.language import keywords, terms

    names = [c.name for t in tables for c in t.columns if c.type in ("number", "boolean")]
    measures = set(terms(space_words(" ".join(names)), "en"))
    asked = keywords(space_words(question), "en")
    measure = " ".join(word for word in asked if measures.intersection(terms(word, "en")))
    if not measure and OWN.search(question):
        measure = _measure(OPENING.sub("", question.strip(" ?.!")))
    if not measure:
        return None
    return ComparisonParts(
        own=question, published=f"{measure} benchmark?", measure=measure, compares=False
    )


def _halves(own: str, other: str) -> ComparisonParts:
    from tools.text.figures import PERIODS, period_of
    from tools.text.language import terms

    own = OPENING.sub("", own)
    period = period_of(own)
    # To the built-in coder, "monthly churn" asks for a figure for each month.
    own = " ".join((PERIODS[period].sub("", own) if period else own).split())
    own = RATE.sub(r"\1 rate", own)
    measure, other = _measure(own), FILLER.sub("", other).strip()
    named = set(terms(measure, "en")) <= set(terms(other, "en"))
    published = f"{other}?" if named else f"{measure} {other}?"
    return ComparisonParts(own=own, published=published, measure=measure, period=period)


def _measure(own: str) -> str:
    from tools.text.language import keywords

    head = NARROWING.sub("", space_words(own))
    return " ".join(word for word in keywords(head, "en") if not MANNER.fullmatch(word))


def _is_outside(text: str, tables: Sequence[Table]) -> bool:
    """A column called "Benchmark" or "Industry" is the person's own."""
    return any(not _is_in_tables(word, tables) for word in OUTSIDE.findall(text))


def _is_in_tables(text: str, tables: Sequence[Table]) -> bool:
    """Whether the tables have each of its words, other than dates."""
    from tools.text.language import terms

    columns = [column for table in tables for column in table.columns]
    names = [column.name for column in columns]
    labels = [value for column in columns for value, _ in column.top if isinstance(value, str)]
    known = set(terms(space_words(" ".join([*names, *labels])), "en"))
    known |= set(terms(OWN_PAST, "en"))
    return all(term in known or not term.isalpha() for term in terms(text, "en"))
