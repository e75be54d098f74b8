"""Which columns a measure goes with, and whether each gap remains among rows that are alike."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, islice, starmap

from tools.analysis.insights.factors import (
    MOST_FACTORS,
    TWINS,
    find_factors,
    limit_closeness,
    list_entities,
    list_scales,
)
from tools.analysis.insights.insight import SMALLEST_EFFECT, Kind, Trial
from tools.analysis.insights.metrics import PERCENT, POINTS, Metric, plural_noun
from tools.analysis.insights.study import Sheet, Study
from tools.analysis.takeaways.sentences import Named, Piece, join_pieces
from tools.analysis.wording import in_sentence, join_items
from tools.evidence import Claim
from tools.tables.table import Column

SUSPECT = 0.002
WORTH_A_MENTION = 0.05
UNCHANGED, HOLDS, REVERSES = 0.85, 0.35, -0.15
"""The share of a gap that is left among rows that are alike."""
QUALIFIED = 0.6
APART = 0.75
AMPLIFIED = 2
STRONG = 0.6
MANY_CASES = 0.12
MOST_NAMED = 6
FEW_GROUPS = 3


def find_drivers(
    study: Study, metric: Metric, most: int, done: Collection[str] = ()
) -> list[Trial]:
    """Up to `most` columns that each add something, then the best of each kind that did not.

    The columns in `done` have had their turn as the measure, and are not compared again.
    """
    table = study.table
    if not metric.columns or metric.is_tally or (table.series and metric.is_total):
        return []
    if not (factors := find_factors(table, metric, study.dimensions(metric, MOST_FACTORS))):
        return []
    entities, each = list_entities(table), metric.per_row(table.row_is)
    screen = study.run(
        "drivers",
        f"Columns compared with {in_sentence(each.label)}",
        dict.fromkeys(["High", "Low"], each.style),
        metric=metric,
        columns=[*factors, *entities],
        entities=entities,
        twins=TWINS if study.is_lead_guessed else None,
        latest=table.series is not None,
        factors=factors,
        scales=list_scales(table, factors),
        limits={name: limit_closeness(table, metric, name) for name in factors},
        order=table.series == [],
        most=most,
        done=sorted(done),
    )
    return list(_Drivers(study, each, metric.label, screen).try_all(most))


@dataclass(frozen=True)
class _Drivers:
    study: Study
    metric: Metric
    measure: str
    screen: Sheet

    def try_all(self, most: int) -> Iterator[Trial]:
        screen = self.screen
        tested = [row for row in screen.rows if screen.has("p-value", row)]
        chosen = [row for row in tested if screen.figure("Adds something", row)]
        names = [screen.text("Column", row) for row in chosen]
        sheets = [self._compare(row, names[:place]) for place, row in enumerate(chosen)]
        for row, sheet in zip(chosen, sheets, strict=True):
            yield self._word(row, sheet, tested)
        solid = [it for it in zip(sheets, chosen, strict=True) if _share_left(it[0]) >= HOLDS]
        # With no group named, the second column's is the highest inside the first one's.
        pairs = [
            (sheets[0], screen.text("Column", row), None, 0)
            for row in tested
            if screen.figure("Matters at the top", row)
        ] + [
            (a, b.text("Column"), b.text("Group", _top(b)), row)
            for (a, _), (b, row) in combinations(solid[:3], 2)
        ]
        yield from islice(filter(None, starmap(self._combine, pairs)), 1)
        others = [row for row in tested if row not in chosen] if most > 1 or not chosen else []
        told = {self._kind(row) for row in chosen}
        # A gap between a few groups gets quoted, so it matters if it goes with something else.
        extra = [
            row
            for row in others
            if screen.has("Overlaps", row)
            and self._is_clear(row)
            and self.study.table[screen.text("Column", row)].distinct <= FEW_GROUPS
        ][:1]
        for row in [*extra, *others]:
            if row in extra or self._kind(row) not in told:
                told.add(self._kind(row))
                extra = []
                yield self._word(row, self._compare(row, names), tested)

    def _is_clear(self, row: int) -> bool:
        figure = self.screen.figure
        return figure("p-value", row) < SUSPECT and figure("Effect", row) >= SMALLEST_EFFECT

    def _kind(self, row: int) -> Kind:
        column = self.study.table[self.screen.text("Column", row)]
        return "segments" if column.role in ("category", "text", "id") else "relationship"

    def _run(self, recipe: str, title: str, columns: list[str], **values: object) -> Sheet:
        style, table = self.metric.style, self.study.table
        formats = dict.fromkeys(["Value", "Median", "Overall", "All others", "Other median"], style)
        formats |= dict.fromkeys(["Gap", "Gap when alike"], POINTS if style.percent else style)
        formats |= dict.fromkeys(["Share of rows", "Share of cases", "Share of gap left"], PERCENT)
        return self.study.run(
            recipe, title, formats, metric=self.metric, timeline=None, columns=columns, only=None,
            latest=table.series is not None, scales=list_scales(table, columns), **values,
        )  # fmt: skip

    def _compare(self, row: int, rivals: list[str]) -> Sheet:
        by = self.screen.text("Column", row)
        title = f"{self.metric.label} by {self.study.label(by)}"
        return self._run("groups", title, [by, *rivals], by=by, rivals=rivals)

    def _word(self, row: int, sheet: Sheet, tested: list[int]) -> Trial:
        metric, kind, by = self.metric, self._kind(row), _name_column(sheet)
        name, order = in_sentence(metric.label), sheet.rank_rows(sheet["Value"][1])
        top, bottom, left = order[0], order[-1], _share_left(sheet)
        gap = ["on the latest figures, " * bool(self.study.table.series), self._tell_gap(sheet)]
        alike = self._tell_alike(sheet) if sheet.has("Alike in") else []
        claims = [sheet.say(gap, [". But ", alike] if left < QUALIFIED else "")]
        if left < HOLDS and sheet.figure("Clear when alike"):
            claims.append(sheet.say(
                "Like for like in ", Named(sheet["Alike in"], _name_column(sheet, "Alike in")),
                f", {name} is ", sheet["Gap when alike"], " lower" if left < 0 else " higher",
                f" where {by} is ", _group(sheet, top), " than where it is ",
                _group(sheet, bottom),
            ))  # fmt: skip
        elif left < HOLDS:
            claims.append(sheet.say(
                f"The plain gap by {by} is ", sheet["Gap"], ". Like for like in ",
                f"{_name_column(sheet, 'Alike in')}, what is left of it could be chance",
            ))  # fmt: skip
        else:
            claims.append(self._tell_sizes(sheet, top, bottom))
        if alike and left >= QUALIFIED:
            claims.append(sheet.say(alike))
        if sheet.figure("Small groups left out") and left >= HOLDS:
            claims.append(sheet.say(
                "Groups of under ", sheet["Fewest rows"], f" {self._noun} are left out"
            ))  # fmt: skip
        if row == 0:
            claims += self._tell_overlaps(sheet.text("Column"), tested)
        headline, action = self._conclude(row, sheet, order)
        peers = [self.screen.label("Column", it) for it in tested if self._kind(it) == kind]
        doubt = "may be chance" if self.screen.figure("p-value", row) >= SUSPECT else "is slight"
        trial = sheet.trial(
            kind,
            f"{metric.label} differs by {sheet.label('Column')}.",
            claims,
            headline=headline,
            otherwise=[
                f"{metric.label} does not clearly differ by {join_items(peers, 'or')}. At most, ",
                gap, f", and that {doubt}",
            ],
            measure=self.measure,
            about=sheet.text("Column"),
            action=action,
        )  # fmt: skip
        is_echo = not self.screen.figure("Adds something", row)
        asides = [] if row else list(self._tell_the_rest(tested))
        focus = self._find_focus(sheet, top)
        return self._weigh(
            trial, row, screen=self.screen.computation, is_echo=is_echo, asides=asides, focus=focus,
            compared=metric.label, other_gaps={} if row else self._tell_other_gaps(tested),
        )  # fmt: skip

    def _weigh(self, trial: Trial, row: int, **notes: object) -> Trial:
        p, effect = (self.screen.figure(it, row) for it in ("p-value", "Effect"))
        insight = trial.insight.model_copy(update=notes)
        return trial.model_copy(update={"p_value": p, "effect": effect, "insight": insight})

    @property
    def _noun(self) -> str:
        return plural_noun(self.study.table)

    def _tell_sizes(self, sheet: Sheet, top: int, bottom: int) -> Claim:
        """Of the same two sides as the main sentence."""
        odd, figure = _find_odd_one(sheet), "Cases" if self.metric.is_outcome else "Median"
        row = top if odd is None else odd
        one: Piece = [
            sheet.at(row, "Rows"), f" {self._noun} where {_name_column(sheet)} is ",
            _group(sheet, row),
        ]  # fmt: skip
        other: Piece = [sheet.at(bottom, "Rows"), " where it is ", _group(sheet, bottom)]
        own, against = sheet.at(row, figure), sheet.at(bottom, figure)
        if odd is not None:
            other = ["other ", sheet.at(odd, "Other rows")]
            against = sheet.at(odd, f"Other {figure.lower()}")
        if self.metric.is_outcome:
            return sheet.say(
                "The counts are ", own, " of the ", one, ", against ", against,
                " of the ", other,
            )  # fmt: skip
        return sheet.say(
            "The median is ", own,
            " for the ", one, ", and ", against, " for the ", other,
        )  # fmt: skip

    def _tell_gap(self, sheet: Sheet) -> list[Piece]:
        name, by = in_sentence(self.metric.label), _name_column(sheet)
        order = sheet.rank_rows(sheet["Value"][1])
        top, bottom = order[0], order[-1]
        if (odd := _find_odd_one(sheet)) is not None:
            return [
                f"{name} is ", sheet.at(odd, "Value"), f" where {by} is ", _group(sheet, odd),
                ", against ", sheet.at(odd, "All others"), f" for the other {self._noun}",
            ]  # fmt: skip
        if slope := _slope(sheet):
            first, last = sheet.rows[0], sheet.rows[-1]
            return [
                f"{name} {'rises' if slope > 0 else 'falls'} as {by} goes up: from ",
                sheet.at(first, "Value"), " at the low end (", _group(sheet, first), ") to ",
                sheet.at(last, "Value"), " at the high end (", _group(sheet, last), ")",
            ]  # fmt: skip
        if len(order) > 2 and sheet.script.schema[sheet.text("Column")].type == "text":
            large: Piece = [
                "among the ", sheet["Groups"], " groups with at least ", sheet["Fewest rows"],
                f" {self._noun}, ",
            ]  # fmt: skip
            return [
                f"by {by}, ", large if sheet.figure("Small groups left out") else "",
                f"{name} is highest for ", _group(sheet, top), " (",
                sheet.at(top, "Value"), ") and lowest for ", _group(sheet, bottom), " (",
                sheet.at(bottom, "Value"), ")",
            ]  # fmt: skip
        return [
            f"{name} is ", sheet.at(top, "Value"), f" where {by} is ", _group(sheet, top),
            ", against ", sheet.at(bottom, "Value"), " where it is ", _group(sheet, bottom),
        ]  # fmt: skip

    def _tell_alike(self, sheet: Sheet) -> list[Piece]:
        left, size = _share_left(sheet), sheet["Gap when alike"]
        among = f"among {self._noun} that are alike in {_name_column(sheet, 'Alike in')}, "
        if left < HOLDS and not sheet.figure("Clear when alike"):
            return [among, "no clear gap is left"]
        if left < 0:
            return [among, "the gap runs the other way"]
        if left > UNCHANGED:
            return [among, "the gap remains (", size, ")"]
        return [among, "the gap narrows from ", sheet["Gap"], " to ", size]

    def _tell_overlaps(self, by: str, tested: list[int]) -> Iterator[Claim]:
        screen = self.screen
        rows = [
            row
            for row in tested
            if screen.text("Overlaps", row) == by
            and not screen.figure("Adds something", row)
            and screen.figure("Effect", row) >= 0.75 * screen.figure("Effect")
        ][:MOST_NAMED]
        if rows:
            yield screen.say(
                "This overlaps with the link to ", self._name_columns(rows),
                f", so {self.study.label(by)} need not be the only reason",
            )  # fmt: skip

    def _tell_other_gaps(self, tested: list[int]) -> dict[str, Claim]:
        """A reader would miss a wide gap that merely lost its turn to a stronger column."""
        screen, gaps = self.screen, {}
        chosen = [row for row in tested if screen.figure("Adds something", row)]
        rows = {
            (screen.figure("High", row), screen.figure("Low", row)): row
            for row in reversed(tested)
            if screen.has("High", row) and screen.figure("p-value", row) < WORTH_A_MENTION
        }
        for _, row in sorted(rows.items(), key=lambda it: it[0][1] - it[0][0]):
            column = self.study.table[screen.text("Column", row)]
            high, low = (
                Named(screen.at(row, side), _quote(screen.text(side, row), column))
                for side in ("High group", "Low group")
            )
            is_explained = row not in chosen and screen.figure("Accounted for", row)
            gaps[column.name] = screen.say(
                f"By {column.short_name}: ", screen.at(row, "High"), " for ", high, ", against ",
                screen.at(row, "Low"), " for ", low,
                [". That gap mostly goes after allowing for ", self._name_columns(chosen)]
                if is_explained else "",
            )  # fmt: skip
        return gaps

    def _tell_the_rest(self, tested: list[int]) -> Iterator[Claim]:
        screen, name = self.screen, in_sentence(self.metric.label)
        if screen.has("Repeated for"):
            yield screen.say(
                "Rows with the same ",
                Named(screen["Repeated for"], f"“{screen.label('Repeated for')}”"),
                " are alike, so the tests count them for less. The averages count every row",
            )
        if slight := [row for row in tested if screen.figure("No sign", row)]:
            opening = f"Taken one at a time, these show no clear link with {name}: "
            yield screen.say(opening, self._name_columns(slight))
        if restating := [row for row in screen.rows if row not in tested]:
            opening = f"Left out, as too closely tied to {self.metric.name or name} to be news: "
            yield screen.say(opening, self._name_columns(restating))

    def _name_columns(self, rows: list[int]) -> Piece:
        screen = self.screen
        names: list[Piece] = [
            Named(screen.at(row, "Column"), screen.label("Column", row)) for row in rows
        ]
        return join_pieces([*names[:MOST_NAMED], *["others"] * (len(rows) > MOST_NAMED)])

    def _conclude(self, row: int, sheet: Sheet, order: list[int]) -> tuple[str, str]:
        """The heading, and the action if one follows."""
        label, by, left = self.metric.label, _name_column(sheet), _share_left(sheet)
        name, where = in_sentence(label), f"where {by} is {_name_group(sheet, order[0])}"
        if left < HOLDS:
            rival = _name_column(sheet, "Alike in")
            is_reversed = left < REVERSES and bool(sheet.figure("Clear when alike"))
            verdict = "reverses" if is_reversed else "is much smaller"
            advice = f"Compare {name} by {by} only at equal {rival}: the plain figures mislead."
            is_needed = is_reversed or not self.screen.figure("Adds something", row)
            return f"The gap by {by} {verdict} once {rival} is allowed for", advice * is_needed
        headline = f"{label} is {'higher' if len(order) == 2 else 'highest'} {where}"
        if sheet.figure("Small groups left out"):
            headline = f"{label} is higher {where} than where it is {_name_group(sheet, order[-1])}"
        if slope := _slope(sheet):
            headline = f"{label} {'rises' if slope > 0 else 'falls'} with {by}"
        if (odd := _find_odd_one(sheet)) is not None:
            side, group = "higher" if odd == order[0] else "lower", _name_group(sheet, odd)
            headline = f"{label} is {side} where {by} is {group}"
        if focus := self._find_focus(sheet, order[0]):
            return headline, f"Start any review of {name} with the {focus}."
        is_strong = self._kind(row) == "segments" and self.screen.figure("Effect", row) >= STRONG
        if self.metric.is_outcome or self.study.table.series is not None or not is_strong:
            return headline, ""
        if odd is not None and self.metric.base != "1.0":
            return headline, f"Ask why {name} is so much {side} for {group} than for the others."
        return headline, (
            f"Compare {self.metric.name or name} within each {by}, not with the overall average."
        )

    def _find_focus(self, sheet: Sheet, row: int) -> str:
        """The group, if it holds many of an outcome's cases and far more than its share."""
        if not self.metric.is_outcome or _share_left(sheet) < HOLDS:
            return ""
        least = max(MANY_CASES, 1.5 * sheet.figure("Share of rows", row))
        if sheet.figure("Share of cases", row) < least:
            return ""
        return f"{self._noun} where {_name_column(sheet)} is {_name_group(sheet, row)}"

    def _combine(self, first: Sheet, second: str, group: str | None, row: int) -> Trial | None:
        conditions = [(first.text("Column"), first.text("Group", _top(first))), (second, group)]
        one, other = _name_column(first), _set_off(self.study.table[second])
        label, names = self.metric.label, [name for name, _ in conditions]
        sheet = self._run("together", f"{label} by {one} and {other}", names, conditions=conditions)
        if not sheet.rows or _top(sheet) != 0:
            return None
        both, one_alone, other_alone, neither = (sheet.figure("Value", it) for it in sheet.rows)
        # Two gaps that merely add up are no news, unless they gather an outcome's cases.
        is_more = both - one_alone > AMPLIFIED * abs(other_alone - neither)
        if not (
            sheet.figure("Share of cases") >= MANY_CASES if self.metric.is_outcome else is_more
        ):
            return None
        high, also = (
            _name_group(first, _top(first)),
            _quote(sheet.text("Second"), self.study.table[second]),
        )
        where = f"where {one} is {high} and {other} is {also}"
        claims = [
            sheet.say(
                f"Where {one} is ", Named(sheet["First"], high), f" and {other} is ",
                Named(sheet["Second"], also), f", {in_sentence(label)} reaches ", sheet["Value"],
                ", against ", sheet.at(1, "Value"), f" for the other {self._noun} where {one} is ",
                Named(sheet["First"], high),
            ),
            sheet.say(
                "Both conditions hold for ", sheet["Rows"], f" {self._noun}, which are ",
                sheet["Share of rows"], " of all",
                f". Where neither holds, {in_sentence(label)} is ", sheet.at(3, "Value"),
            ),
        ]  # fmt: skip
        trial = sheet.trial(
            "combination",
            f"{label} is highest with {one} and {other} together.",
            claims,
            headline=f"{label} is higher still {where}",
            otherwise=f"{label} is not clearly higher with {one} and {other} together",
            measure=self.measure,
            about=" and ".join(names),
        )
        return self._weigh(trial, row)


def _share_left(sheet: Sheet) -> float:
    return sheet.figure("Share of gap left") if sheet.has("Share of gap left") else 1


def _slope(sheet: Sheet) -> int:
    """1 or -1 if the figure moves one way from band to band."""
    order = sheet.rank_rows(sheet["Value"][1])
    column = sheet.script.schema[sheet.text("Column")]
    # Three numbers may well be codes.
    if len(order) < 3 or column.distinct <= FEW_GROUPS or column.role not in ("measure", "date"):
        return 0
    return -1 if order == sorted(order) else int(order == sorted(order, reverse=True))


def _find_odd_one(sheet: Sheet) -> int | None:
    """The group that stands far from all the others, which are much alike."""
    order = sheet.rank_rows(sheet["Value"][1])
    values = [sheet.figure("Value", row) for row in order]
    if len(order) > 2 and not sheet.figure("Small groups left out"):
        for end, beside in ((0, 1), (-1, -2)):
            if abs(values[end] - values[beside]) > APART * (values[0] - values[-1]):
                return order[end]
    return None


def _top(sheet: Sheet) -> int:
    return sheet.rank_rows(sheet["Value"][1])[0]


def _name_column(sheet: Sheet, cell: str = "Column") -> str:
    return _set_off(sheet.script.schema[sheet.text(cell)])


def _set_off(column: Column) -> str:
    """Beside bare numbers, a name such as “chronic” would be read as a word of the sentence."""
    return f"“{column.short_name}”" if column.role == "measure" else column.short_name


def _name_group(sheet: Sheet, row: int) -> str:
    return _quote(sheet.text("Group", row), sheet.script.schema[sheet.text("Column")])


def _quote(value: str, column: Column) -> str:
    return value if column.type == "number" and any(map(str.isdigit, value)) else f"“{value}”"


def _group(sheet: Sheet, row: int) -> Piece:
    return Named(sheet.at(row, "Group"), _name_group(sheet, row))
