"""Declines a plan in which every word has a place, but which may answer another question."""

import re

from tools.analysis.grammar.names import key
from tools.analysis.grammar.placing.builder import Builder
from tools.analysis.grammar.tokens import Sentence, Token, Unplaced
from tools.analysis.grammar.words import word_set
from tools.analysis.wording import measure_label

AUXILIARIES = word_set("is are was were do does did has have had")
WINNING = word_set("win won winner winning champion")
SEPARATOR = re.compile(r"[,;/&+()\[\]•\n]| - | and ")


def refuse_doubts(builder: Builder) -> None:
    _yes_or_no(builder)
    _value_within_other_cells(builder)
    _unrecorded_win(builder)
    _condition_read_as_ranking(builder)
    _ranking_read_as_listing(builder)
    if builder.continues and builder.says("agg") and builder.plan == builder.scene.previous:
        word = builder.find("agg")[0]
        raise Unplaced(f"Say which column “{word.text}” is about.", word)


def _yes_or_no(builder: Builder) -> None:
    """A test, a trend or a change between periods gives a verdict. A bare figure does not."""
    plan, schema, lead = builder.plan, builder.scene.catalog.schema, builder.tokens[0].lead
    is_of_values = bool(plan.sides) and schema[plan.sides[0].column].role != "date"
    is_bare = plan.kind in ("summary", "rows", "values") or is_of_values
    is_open = builder.says("which what who much") or {"how", "know"} & set(lead)
    is_choice = any("either" in it.traits for it in builder.tokens)
    if builder.continues or plan.groups or is_open or is_choice:
        return
    if is_bare and AUXILIARIES.intersection(lead[:1]):
        whole = Token("question", None, 0, builder.find("end")[0].end, "")
        names = [str(value) for side in plan.sides[::-1] for value in side.values]
        swaps = [
            f"{measure_label(it, schema)}, {' vs '.join(names)}"
            for it in plan.measures[:1]
            if len(set(names)) == 2
        ]
        raise Unplaced("I cannot say yes or no; ask for the figures themselves.", whole, swaps)


def _value_within_other_cells(builder: Builder) -> None:
    """`Producer`, where another row has `Producer/Actress`. In quotes it is the whole cell."""
    for token in builder.find("filter"):
        test = token.value
        index = builder.scene.catalog.indexes.get(test.column)
        if index is None or test.test != "is" or "quoted" in token.traits:
            continue
        wanted = {key(str(value)) for value in test.values}
        for name, cells in index.exact.items():
            if name not in wanted and wanted.intersection(map(key, SEPARATOR.split(str(cells[0])))):
                value = test.values[0]
                raise Unplaced(
                    f"{test.column} also has “{cells[0]}”; say whether that counts.",
                    token,
                    [] if test.negate else [f'"{value}"', f"{test.column} contains {value}"],
                )


def _ranking_read_as_listing(builder: Builder) -> None:
    """After "which platform is best?", "and which country?" asks for no list of countries."""
    previous, plan = builder.scene.previous, builder.plan
    is_after_ranking = previous and previous.limit and previous.groups and previous.measures
    is_elliptic = "and" in builder.tokens[0].lead or builder.tokens[0].kind == "and"
    if plan.kind == "values" and is_after_ranking and is_elliptic:
        raise Unplaced("Say what to rank them by.")


def _unrecorded_win(builder: Builder) -> None:
    """ "Won" adds nothing to "won the most points", but not every row is a win."""
    plan, catalog = builder.plan, builder.scene.catalog
    said = [word for it in builder.tokens for word in it.lead if WINNING.intersection(key(word))]
    names = plan.named_columns()
    is_recorded = any(WINNING.intersection(key(it)) or catalog.kind(it) == "num" for it in names)
    if said and not is_recorded:
        raise Unplaced(f"No column or value in this question says what “{said[0]}” means.")


def _condition_read_as_ranking(builder: Builder) -> None:
    """`which nation won gold`, `more silver than gold`, `which car did he drive most`"""
    plan = builder.plan
    if plan.kind != "rows" or builder.continues or not builder.is_measured:
        return
    column = next(iter(builder.find("num")), None)
    if column is None:
        return
    before = Sentence(builder.tokens).beside(column, -1)
    is_asked_for = before.kind == "which" and not (column.lead or builder.subject)
    is_unranked = not (plan.order or plan.filters) and builder.says("which who")
    if (is_asked_for and "rows" not in column.traits) or is_unranked or builder.says("vs"):
        raise Unplaced(f"I cannot tell what is asked about “{column.text}”.", column)
