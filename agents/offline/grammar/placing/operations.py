"""Decides what kind of analysis a question asks for, and places its columns and style."""

from typing import get_args

from agents.offline.grammar.placing.builder import Builder
from agents.offline.grammar.placing.followups import drop_ranking, regroup_plan
from agents.offline.grammar.tokens import Unplaced
from tools.analysis.plan import MEASURED, Kind, Measure, Style

OF_COLUMNS = tuple(it for it in get_args(Kind) if it not in (*MEASURED, "rows", "values"))
STATISTICS = ("mean", "median", "std", "skew", "min", "max", "range")


def find_operation(builder: Builder) -> None:
    scene, sentence = builder.scene, builder.sentence
    asked = [token.value.split() for token in sentence.take("op")]
    names = {words[0] for words in asked}
    methods = [word for words in asked for word in words[1:]]
    methods += [it.value for it in sentence.take("method") if it.value != "iqr"]
    if any(it.value.ahead for it in sentence.find("period")):
        names.add("forecast")
    if sentence.take("missing") or (
        builder.says("overview") and not scene.has("num measure group")
    ):
        names.add("columns")
    elif builder.says("overview") and not scene.has("group measure"):
        names.add("distribution")
    sentence.take("overview")
    if "correlation" in names:
        names.discard("difference")
    if "outliers" in names or "difference" in names:
        names.discard("distribution")
    if len(names) > 1:
        raise Unplaced(f"Ask for one analysis at a time: {' or '.join(sorted(names))}.")
    builder.operation = next(iter(names), "")
    if (
        builder.operation == "distribution"
        and not scene.has("num measure")
        and scene.has("cat group")
    ):
        builder.operation = ""
        builder.imply("share")
    categories = [
        it for it in sentence.find("cat") if scene.catalog.schema[it.value].type != "number"
    ]
    if (
        builder.operation == "correlation"
        and len(categories) == 1
        and len(sentence.find("num measure")) == 1
    ):
        builder.operation = "difference"
    if builder.operation or methods:
        builder.set(method=next(iter(methods), None))
    is_restated = scene.has("measure agg count top share growth trend hint") or (
        builder.says("num") and scene.has("group")
    )
    if not builder.operation and builder.plan.kind in OF_COLUMNS and not is_restated:
        builder.operation = builder.plan.kind


def place_columns(builder: Builder) -> None:
    """A correlation, a distribution, outliers or gaps."""
    sentence, kind, plan = builder.sentence, builder.operation, builder.plan
    tokens = sentence.take("num cat date" if kind in ("correlation", "columns") else "num")
    tokens += sentence.take(
        "measure",
        lambda it: (
            kind == "distribution" and it.value.aggregate in STATISTICS and not it.value.over
        ),
    )
    names = [
        it.value.column if it.kind == "measure" else it.value
        for it in sorted(tokens, key=lambda it: it.start)
    ]
    if kind != "columns":
        names += [
            name
            for it in sentence.take("hint")
            if len(names) < 1 + (kind == "correlation")
            and (name := builder.scene.find_meant_column(it, it.value))
        ]
    before = (
        plan.columns
        if plan.kind in OF_COLUMNS
        else [it.column for it in plan.measures if it.column and not it.over]
    )
    if (
        builder.continues
        and kind != "columns"
        and (not names or (kind == "correlation" and not names[1:]))
    ):
        names = [*before[: 1 if names else None], *names]
    sentence.take("agg", lambda it: kind == "distribution" and it.value in STATISTICS)
    sentence.take("between vs compare")
    if kind in ("outliers", "columns"):
        sentence.take("count share")
        sentence.take("measure", lambda it: it.value.but(label="") == Measure())
    if (
        kind == "outliers"
        and not names
        and (main := builder.scene.catalog.concept("revenue", "amount"))
    ):
        names = [main]
    groups = [it.value for it in sentence.take("group")]
    groups = groups or (plan.groups if plan.kind == kind else [])
    if kind == "outliers" and any(it.grain for it in groups):
        raise Unplaced("I look for outliers among rows, not among periods.")
    builder.plan = regroup_plan(drop_ranking(plan), groups).but(
        kind=kind, columns=list(dict.fromkeys(names)), measures=[], sides=[], cumulative=False
    )
    if kind in ("correlation", "columns"):
        for top in sentence.take("top more"):
            builder.set(order=top.value.split()[0] if top.kind == "top" else None)


def place_style(builder: Builder) -> None:
    style = builder.plan.style if builder.continues else Style()
    if builder.groups or builder.operation or (builder.is_measured and style.chart == "pie"):
        style = style.but(chart=None, title=None)
    for token in builder.sentence.take("style"):
        name, _, value = token.value.partition(" ")
        style = style.but(**{name: {"on": True, "off": False}.get(value, value)})
    builder.set(style=style)
