"""Rules that tidy noun phrases."""

from dataclasses import replace

from agents.offline.grammar.names import key
from agents.offline.grammar.rules.engine import Rewrite, Rules, Scene
from agents.offline.grammar.tokens import Token, Unplaced
from agents.offline.grammar.vocabulary import HINT_WORDS
from agents.offline.grammar.words import DURATIONS, singular, word_set
from tools.analysis.wording import join_items

RULES = Rules()
on = RULES.on
NOUNS = "cat entity num value flag date"
PEOPLE = word_set(
    "user customer client subscriber member account buyer shopper folk guy people person"
)
MINUTES = {"min": 1, "minute": 1, "hr": 60, "hour": 60, "day": 1440, "week": 10080}


@on("ambiguous")
def one_of_several_columns(scene: Scene, word: Token) -> Rewrite:
    names: list[str] = word.value
    recent = [name for name in names if scene.previous and name in scene.previous.named_columns()]
    beside = [it for it in (scene.before(word), scene.after(word)) if it.kind == "value"]
    fitting = [name for name in names if any(name in it.value for it in beside)] or recent
    if scene.before(word).kind == "agg" and not fitting:
        fitting = [name for name in names if scene.catalog.kind(name) == "num"]
    if len(fitting) != 1:
        raise Unplaced(f"“{word.text}” could be {join_items(names, 'or')}.", word, names)
    return word.into(scene.catalog.kind(fitting[0]), fitting[0], trait="near")


@on("ref")
def pronoun_within_the_question(scene: Scene, word: Token) -> Rewrite:
    earlier = scene.sentence.tokens[: scene.sentence.tokens.index(word)]
    is_inner = any(token.kind in NOUNS.split() for token in earlier)
    if word.text.lower() == "there":
        is_empty = word.follows("is", "are", "was", "were", "been")
        is_empty = is_empty and not word.follows(
            "based", "located", "working", "employed", "placed"
        )
        is_empty = is_empty or scene.after(word).lead[:1] in [
            ("is",),
            ("are",),
            ("was",),
            ("were",),
        ]
    elif (
        word.text.lower() in ("it", "that")
        and word.follows("does", "did", "do")
        and scene.after(word).follows("take")
    ):
        is_empty = True
    elif word.text.lower() == "it" and word.follows("does", "did", "has"):
        is_empty = False
    else:
        is_empty = (
            is_inner
            and scene.after(word).kind != "end"
            and word.value != "them"
            and not word.follows("for", "in", "of")
        )
    return [] if is_empty else None


@on("num")
def pay_as_a_verb(scene: Scene, word: Token) -> Rewrite:
    """`how much did we pay in bonuses`; and what a customer spends is revenue, not cost."""
    if (concepts := HINT_WORDS.get(word.text.lower())) is None:
        return None
    others = [it for it in scene.sentence.find("num") if it.value != word.value]
    is_verb = word.follows("we", "you", "they", "i") or (
        scene.before(word) in others and not word.lead
    )
    if is_verb and others and not scene.has("share cmp vs more per ratio"):
        return word.into("hint", concepts)
    if (
        "near" in word.traits
        and word.text.lower().startswith("spen")
        and _is_about_customers(scene)
    ):
        name = scene.catalog.concept("revenue") or word.value
        scene.guesses.append(f"“{word.text}” is measured by {name}")
        return word.into("num", name)
    return None


def _is_about_customers(scene: Scene) -> bool:
    names = [it.value for it in scene.sentence.find("cat entity") if it.value]
    names += [name for it in scene.sentence.find("value") for name in it.value]
    names += scene.previous.named_columns() if scene.previous and scene.has("ref") else []
    return scene.has("who") or any({"customer", "client", "segment"} & set(key(it)) for it in names)


@on("growth")
def drop_as_a_command(scene: Scene, word: Token) -> Rewrite:
    is_command = word.text.lower() == "drop" and scene.before(word).kind in ("", "again")
    return word.into("remove", "") if is_command and not scene.after(word).follows("in") else None


@on("endmost")
def the_last_order(scene: Scene, word: Token) -> Rewrite:
    is_of_rows = scene.after(word).kind in ("entity", "number") and not scene.after(word).lead
    is_dated = any(scene.catalog.kind(name) == "date" for name in scene.catalog.dates())
    return word.into("top", word.value) if is_of_rows and is_dated else None


@on("top grain")
def the_slowest_month(scene: Scene, word: Token, grain: Token) -> Rewrite:
    """A slow month is one with little business, unless a time is being measured."""
    times = scene.catalog.candidates("duration")
    named = [it.value for it in scene.sentence.find("num")]
    named += scene.previous.named_columns() if scene.previous else []
    is_timed = scene.has("hint") or any(name in times for name in named)
    if word.text.lower() != "slowest" or is_timed:
        return None
    return [word.into("top", "ascending"), grain]


@on("more entity")
def bigger_orders(scene: Scene, word: Token, noun: Token) -> Rewrite:
    if noun.lead or not word.value.endswith("size"):
        return None
    name = scene.find_meant_column(word, ("revenue", "amount"))
    return [word, noun.into("agg", "mean"), noun.into("num", name)] if name else None


@on("num also num")
def pay_including_bonus(scene: Scene, whole: Token, word: Token, part: Token) -> Rewrite:
    if word.text.lower() == "including":
        message = f"I cannot tell whether {whole.value} already includes {part.value}."
        raise Unplaced(message, word, ["plus", "and"])
    return None


@on("num grain|num")
def time_in_hours(scene: Scene, column: Token, unit: Token) -> Rewrite:
    is_own = unit.value == column.value or (
        unit.kind == "grain" and key(unit.text)[0] in key(column.value)
    )
    return column if unit.lead in [("in",), (",", "in")] and is_own else None


@on("num entity|cat")
def expense_claims(scene: Scene, kind: Token, noun: Token) -> Rewrite:
    is_attribute = "rows" in kind.traits or kind.text.lower() == "sales"
    return noun.joining(kind) if is_attribute and not noun.lead else None


@on("cat|entity cat|entity|date")
def product_category(scene: Scene, owner: Token, noun: Token) -> Rewrite:
    may_be_a_verb = noun.kind == "entity" or (noun.kind == "date" and "date" not in key(noun.text))
    if may_be_a_verb and scene.before(owner).kind in ("which", "what", "top", "count"):
        return None
    is_owned = noun.lead in [(), ("'", "s")] and "plural" not in owner.traits
    return replace(noun, lead=owner.lead) if is_owned else None


@on("entity|cat worth")
def order_value(scene: Scene, noun: Token, worth: Token) -> Rewrite:
    if (
        worth.lead
        or (name := scene.find_meant_column(worth, ("revenue", "amount", "total", "value"))) is None
    ):
        return None
    scene.guesses.append(f"“{noun.text} {worth.text}” is read as {name}")
    if noun.kind == "cat":
        return [replace(noun.into("num", name, worth), traits=frozenset({f"per {noun.value}"}))]
    return replace(noun.into("num", name, worth), traits=frozenset({"each"}))


@on("entity|cat volume")
@on("entity|cat count")
def ticket_volume(scene: Scene, noun: Token, count: Token) -> Rewrite:
    is_suffix = count.kind == "volume" or count.text.lower() in ("count", "counts")
    if count.lead or not is_suffix:
        return None
    return [replace(count.into("count", ""), lead=noun.lead), replace(noun, lead=())]


@on("volume|worth|much")
def amount_as_a_noun(scene: Scene, word: Token) -> Rewrite:
    following = scene.after(word)
    if word.kind == "much" and word.text.lower() != "amount":
        return None
    if word.kind == "volume" and following.kind == "entity":
        return word.into("count", "")
    if following.kind == "num" or (scene.before(word).kind == "num" and not word.lead):
        return []
    concepts = ("quantity",) if word.kind == "volume" else (word.text, "revenue", "amount")
    name = (
        None
        if word.text.lower() in ("numbers", "size")
        else scene.find_meant_column(word, concepts)
    )
    if word.kind == "volume" and name is None and word.text.lower() != "numbers":
        return word.into("count", "")
    if name is None and word.kind == "much" and "and" in following.lead:
        raise Unplaced(f"No column says what “{word.text}” would measure.", word)
    return word.into("num", name, trait="near") if name else word.into("much", "")


@on("cat|entity num")
def customer_rating(scene: Scene, owner: Token, column: Token) -> Rewrite:
    """The noun only says whose number it is, unless the question asks about it."""
    asking = scene.before(owner).kind
    is_asked = asking in ("which", "what", "by", "per", "count") or "plural" in owner.traits
    if column.lead or is_asked or (owner.kind == "cat" and asking != "agg"):
        return None
    is_total = scene.catalog.usual_aggregate(column.value) == "sum"
    is_per = owner.kind == "cat" and is_total and scene.before(owner).value == "mean"
    is_per = is_per and singular(owner.text.lower()) in PEOPLE
    trait = f"per {owner.value}" if is_per else "each"
    return replace(column, lead=owner.lead, traits=column.traits | {trait})


@on("number|cmp|vs grain")
def a_time_in_another_unit(scene: Scene, before: Token, unit: Token) -> Rewrite:
    """`a response within an hour`, where the column is kept in minutes."""
    times = scene.catalog.candidates("duration")
    named = {it.value for it in scene.sentence.find("num") if it.value in times}
    named = named or {name for name in times if scene.alludes_to(name)}
    kept = [MINUTES[word] for name in named for word in key(name) if word in MINUTES]
    is_sized = (
        unit.lead in [("a",), ("an",)]
        if before.kind != "number"
        else scene.before(before).kind in ("cmp", "vs")
    )
    if len(kept) != 1 or not is_sized or singular(unit.text.lower()) not in MINUTES:
        return None
    size = (
        (before.value if before.kind == "number" else 1)
        * MINUTES[singular(unit.text.lower())]
        / kept[0]
    )
    number = unit.into("number", int(size) if size.is_integer() else size)
    tokens = [
        replace(number, lead=()),
        replace(unit.into("num", named.pop(), trait="unit"), lead=()),
    ]
    return tokens if before.kind == "number" else [before, *tokens]


@on("count|agg|number grain")
def hours_as_a_column(scene: Scene, before: Token, unit: Token) -> Rewrite:
    """ "How many days" and "over 24 hours" mean a column that is kept in that unit."""
    word = singular(unit.text.lower())
    is_counted = before.kind == "count" and scene.after(unit).lead[:1] in [("had",), ("have",)]
    is_ranked = before.kind == "number" and scene.before(before).kind == "top"
    if word not in DURATIONS or is_ranked:
        return None
    names = [it for it in scene.catalog.candidates("duration") if word in key(it)]
    named = [it.value for it in scene.sentence.find("num") if it.value in names] or names
    if len(set(named)) != 1:
        return None
    if is_counted:
        raise Unplaced(f"“{unit.text}” could be periods, or {named[0]}.", unit)
    return [before, unit.into("num", named[0], trait="unit")]


@on("number grain hint")
def years_old(scene: Scene, number: Token, unit: Token, old: Token) -> Rewrite:
    name = (
        scene.find_meant_column(old, old.value)
        if old.value == ("age",) and unit.value == "year"
        else None
    )
    return [number, unit.into("num", name, old)] if name else None
