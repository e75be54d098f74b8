"""The likeliest readings of a question that was declined. The person picks one; none is assumed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from agents.offline.coder.assembling import assemble_plans
from agents.offline.coder.role import Likeness
from agents.offline.grammar.catalog import Catalog
from agents.offline.grammar.courtesy import CLAUSE
from agents.offline.grammar.reader import LONGEST_QUESTION, Reader, tidy
from agents.offline.grammar.tokens import Sentence, Token, Unplaced
from tools.analysis.joins import prune_plan
from tools.analysis.plan import Group, Plan
from tools.analysis.schema import Schema
from tools.analysis.validation import check_plan
from tools.analysis.wording import reading
from tools.errors import CitecrewError
from tools.tables.names import words

MOST_READINGS = 3
MOST_TRIES = 12
MOST_TABLES = 3
MOST_NAMES = 300
FEW_VALUES = 12
ALIKE = 0.42
"""The cosine from which a word may mean a column or a value."""
NAMED = "num cat date flag entity value ambiguous period"


def find_readings(question: str, reader: Reader, likeness: Likeness | None) -> dict[str, Plan]:
    """Each plan under the words that say all that it does, likeliest first."""
    text = tidy(question)[:LONGEST_QUESTION]
    readings: dict[str, Plan] = {}
    if not reader.tables:
        return readings
    catalogs = sorted(reader.catalogs(), key=lambda it: -len(_find_named(text, reader, it)))
    turns = [_propose_plans(text, reader, it, likeness) for it in catalogs[:MOST_TABLES]]
    for plan in chain.from_iterable(turns):
        if any(Group(column=it.column) in plan.groups for it in plan.measures if it.column):
            continue
        with suppress(CitecrewError):
            plan = check_plan(
                prune_plan(plan, Schema(plan, reader.tables)), reader.tables, reader.folder
            )
            if all(_unlabel(plan) != _unlabel(other) for other in readings.values()):
                readings.setdefault(_word_plan(plan, reader), plan)
        if len(readings) == MOST_READINGS:
            break
    return readings


def _unlabel(plan: Plan) -> Plan:
    return plan.but(measures=[measure.but(label="") for measure in plan.measures])


def _word_plan(plan: Plan, reader: Reader) -> str:
    return reading(plan, Schema(plan, reader.tables)).removesuffix(".")


def find_near_names(word: str, catalog: Catalog, likeness: Likeness | None) -> list[str]:
    """The columns, and the values of those that have few, that come closest in meaning."""
    columns = list(catalog.stored.values())
    values = [value for it in columns if it.distinct <= FEW_VALUES for value, _ in it.top]
    names = [*(it.name for it in columns), *(it for it in values if isinstance(it, str))]
    names = [name for name in dict.fromkeys(names) if len(name) > 2][:MOST_NAMES]
    if likeness is None:
        return []
    scores = likeness(word.lower(), [" ".join(words(name)) for name in names])
    ranked = sorted(zip(scores, names, strict=True), reverse=True)
    return [name for score, name in ranked[:2] if score >= ALIKE]


def _find_named(text: str, reader: Reader, catalog: Catalog) -> list[Token]:
    return [
        it for it in Sentence(_lex(text, reader, catalog)).find(NAMED) if "part" not in it.traits
    ]


def _lex(text: str, reader: Reader, catalog: Catalog) -> list[Token]:
    try:
        return reader.tokens(text, catalog)
    except CitecrewError:
        return []


def _propose_plans(
    text: str, reader: Reader, catalog: Catalog, likeness: Likeness | None
) -> Iterator[Plan]:
    """First what the grammar makes of the mended question, then what its parts can be made into."""
    wordings = list(dict.fromkeys(_reword(text, reader, catalog, likeness)))
    mended = [plan for wording in wordings for plan in islice(_mend(wording, reader), 1)]
    assembled = [assemble_plans(_lex(it, reader, catalog), catalog, reader) for it in wordings]
    yield from mended[:1]
    yield from assembled[0][:1]
    yield from mended[1:]
    yield from chain.from_iterable(assembled)


def _reword(
    text: str, reader: Reader, catalog: Catalog, likeness: Likeness | None
) -> Iterator[str]:
    """Without its talk, and with each strange word swapped for a name, or else left out."""
    clauses = [found[0] for found in CLAUSE.finditer(text)]
    is_talk = [
        not _find_named(it, reader, catalog)
        and bool(Sentence(_lex(it, reader, catalog)).find("unknown"))
        for it in clauses
    ]
    kept = [it for it, drop in zip(clauses, is_talk, strict=True) if not drop]
    text = tidy("".join(kept)) if _find_named("".join(kept), reader, catalog) else text
    tokens = Sentence(_lex(text, reader, catalog))
    said = {it.value for it in tokens.find("num cat date flag entity")}
    strange = tokens.find("unknown" if tokens.find("num") else "unknown hint")
    unswapped = [it.text if it.kind == "hint" else "" for it in strange]
    near = [
        [n for n in find_near_names(it.text, catalog, likeness) if n not in said] for it in strange
    ]
    for choice in (slice(1), slice(0), slice(-1, None)):
        swaps = ["".join(names[choice]) or it for names, it in zip(near, unswapped, strict=True)]
        yield _swap(text, strange, swaps)


def _swap(text: str, tokens: Sequence[Token], swaps: Sequence[str]) -> str:
    for token, swap in reversed(list(zip(tokens, swaps, strict=True))):
        text = f"{text[: token.start]} {swap} {text[token.end :]}"
    return tidy(text)


def _mend(text: str, reader: Reader) -> Iterator[Plan]:
    """Whatever has no place is swapped as the grammar suggests, or left out, until it reads."""
    waiting = [text]
    for _ in range(MOST_TRIES):
        if not waiting:
            return
        text = waiting.pop(0)
        try:
            if plan := reader.read(text).plan:
                yield plan
        except Unplaced as fault:
            if token := fault.token:
                swaps = fault.swaps or ([] if token.kind in NAMED.split() else [""])
                waiting += [_swap(text, [token], [swap]) for swap in swaps]
        except CitecrewError:
            continue
