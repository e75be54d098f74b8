"""Finds what a question asks for: the noun after "which" or "top", or whom "who" means."""

from agents.offline.grammar.names import key
from agents.offline.grammar.placing.builder import Builder
from agents.offline.grammar.tokens import Token, Unplaced
from agents.offline.grammar.words import word_set
from tools.analysis.periods import find_recorded_span
from tools.analysis.plan import Grain, Measure

NOUNS = "cat entity grain date"
ADJECTIVES = ("number", "filter", "ordinal", "period", "ref", "only")
CANDIDATES = {
    "who": (
        word_set("rep representative salesperson seller agent owner manager technician"),
        word_set("name employee person player driver athlete rider author artist winner"),
        word_set("customer client"),
    ),
    "where": (word_set("region location office store branch country city site venue"),),
}
"""The columns that a question word can ask for, likeliest first."""
NAMING = word_set("id name sale full account")


def find_subject(builder: Builder) -> None:
    _test_groups_not_rows(builder)
    builder.subject = _noun(builder) or _person_or_place(builder) or _time(builder)


def _noun(builder: Builder) -> Token | None:
    scene, nouns = builder.scene, builder.sentence.find(NOUNS)

    def asker(noun: Token, *skipped: str) -> str:
        before = scene.before(noun)
        while before.kind in (*ADJECTIVES, *skipped):
            before = scene.before(before)
        return before.kind

    # "Hired" names a date column and asks for nothing.
    nouns = [it for it in nouns if it.kind != "date" or "date" in key(it.text)]
    if builder.continues:
        # Nor does "that year".
        nouns = [
            it for it in nouns if it.lead or scene.before(it).kind != "ref" or it.kind != "grain"
        ]
    asked = [it for it in nouns if it.traits & {"tallied", "asked"}]
    asked += [it for it in nouns if asker(it, "top") in ("which", "list", "sort")]
    asked += [it for it in nouns if scene.before(it).kind == "what" and not it.lead]
    asked += [
        it
        for it in nouns
        if scene.before(it).kind == "who" and it.value and it.lead[-1:] == ("the",)
        and it.follows("is", "was", "are", "were")
    ]  # fmt: skip
    asked += [it for it in nouns if scene.before(it).kind == "only" and asker(it) == "what"]
    asked += [it for it in nouns if asker(it) == "top" and it.kind != "date"]
    if builder.says("top sort having"):
        asked += [it for it in nouns if it.kind != "entity" or not builder.says("who when where")]
    return next(iter(asked), None)


def _person_or_place(builder: Builder) -> Token | None:
    catalog, words = builder.scene.catalog, builder.sentence.find("who where")
    is_relative = builder.says("measure") and not builder.says("top having")
    is_known = builder.continues and len(builder.plan.groups) == 1 and not builder.plan.timeline
    if not words or (words[0].kind == "who" and (is_relative or is_known)):
        return None
    word, names = words[0], [it for it in catalog.stored if catalog.kind(it) in ("cat", "entity")]
    verbs = [hint.text.lower() for hint in builder.sentence.find("hint")]
    is_buying = any(verb.startswith(("buy", "bought", "spen", "order")) for verb in verbs)
    for nouns in CANDIDATES[word.kind][:: -1 if is_buying else 1]:
        found = [it for it in names if nouns & set(key(it)) and set(key(it)) <= nouns | NAMING]
        if found:
            name = min(found, key=lambda it: "id" in key(it))
            builder.scene.guesses.append(f"“{word.text}” is read as {name}")
            return word.into(catalog.kind(name), name)
    if word.kind == "who" and catalog.labels and "employee" in catalog.nouns:
        return word.into("entity", catalog.labels[0])
    raise Unplaced(f"No column says “{word.text}”.", word, [f"which {it}" for it in names[:3]])


def _time(builder: Builder) -> Token | None:
    """`when did revenue peak`, `the highest monthly revenue`"""
    sentence, tops = builder.sentence, builder.sentence.find("top")
    if not tops or tops[0].value.endswith("date") or not builder.scene.catalog.dates():
        return None
    for when in sentence.find("when"):
        return when.into("grain", natural_grain(builder))
    for group in sentence.take("group", lambda it: "adjective" in it.traits):
        return group.into("grain", group.value.grain or "year")
    return None


def natural_grain(builder: Builder) -> Grain:
    catalog = builder.scene.catalog
    column = catalog.schema[catalog.dates()[0]] if catalog.dates() else None
    if column is None or column.type != "date":
        return "year"
    days = find_recorded_span(column).days
    if days <= 62:
        return "day"
    return "month" if days <= 6 * 366 and days / column.distinct < 60 else "year"


def _test_groups_not_rows(builder: Builder) -> None:
    """In "customers who spent over 1000", the amount is each customer's total."""
    sentence = builder.sentence
    measures = [it for it in sentence.find("measure") if not it.value.over]
    counted = [it for it in measures if it.value.aggregate == "distinct"]
    nouns = counted or sentence.find("cat grain" if builder.says("which count") else "cat")
    is_of_rows = builder.says("entity top") or any(it.value.column is None for it in measures)
    for token in sentence.find("filter") if nouns and not is_of_rows else ():
        test = token.value
        is_bound = test.test[0] in "<>" and not test.negate and not isinstance(test.values[0], str)
        if is_bound and "amount" in token.traits and nouns[0].start < token.start:
            if builder.scene.catalog.usual_aggregate(test.column) != "sum":
                continue
            total = Measure(aggregate="sum", column=test.column)
            sentence.swap(token, token.into("having", (total, test.test, test.values[0])))
            builder.imply("having")
    if counted and builder.says("having"):
        measure = counted[0].value
        kind, name = ("grain", measure.grain) if measure.grain else ("cat", measure.column)
        sentence.swap(counted[0], counted[0].into(kind, name, trait="tallied"))
