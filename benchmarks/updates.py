"""Changes planted in real tables and pages: does an update report each, and nothing else?"""

import argparse
import math
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

import research
from benchmarks.practice import read_lines
from benchmarks.servers import fresh_home
from harness.loopback import Reply, Site
from harness.small_web import article

TABLE_CASES, PAGE_CASES = 18, 12
Outcome = tuple[str, bool, bool]
"""What was planted, whether that was reported, and whether a harmless edit was reported too."""


def change_a_cell(rows: pd.DataFrame, chance: random.Random) -> pd.DataFrame:
    return rows.assign(amount=rows["amount"] + (rows.index == chance.choice(list(rows.index))))


def add_a_row(rows: pd.DataFrame, chance: random.Random) -> pd.DataFrame:
    return pd.concat([rows, rows[rows["amount"] != 0].sample(1, random_state=chance.randrange(99))])


def add_a_group(rows: pd.DataFrame, chance: random.Random) -> pd.DataFrame:
    return pd.concat([rows, rows.head(3).assign(group="Newcomer")])


def drop_a_group(rows: pd.DataFrame, chance: random.Random) -> pd.DataFrame:
    return rows[~rows["group"].isin([chance.choice(sorted(set(rows["group"])))])]


def swap_the_leaders(rows: pd.DataFrame, chance: random.Random) -> pd.DataFrame:
    first, second = add_up(rows).nlargest(2).index
    return rows.replace({"group": {first: second, second: first}})


def drop_rows(rows: pd.DataFrame, chance: random.Random) -> pd.DataFrame:
    return rows.sample(frac=0.9, random_state=chance.randrange(99))


PLANTS = [change_a_cell, add_a_row, add_a_group, drop_a_group, swap_the_leaders, drop_rows]
EDITS: dict[str, Callable[[str], str]] = {
    "sentence removed": lambda text: "",
    "number changed": lambda text: re.sub(
        r"\d", lambda it: str((int(it[0]) + 1) % 10), text, count=1
    ),
    "denied": lambda text: f"It is not true that {text}",
    "word replaced": lambda text: text.replace(max(text.split(), key=len), "something", 1),
}


def add_up(rows: pd.DataFrame) -> "pd.Series[float]":
    return rows.groupby("group")["amount"].sum()


def list_tables(folder: Path, chance: random.Random) -> Iterator[pd.DataFrame]:
    """Of each table that has them: a column of a few groups, and one of numbers."""
    for path in chance.sample(files := sorted(folder.rglob("*.csv")), len(files)):
        rows = pd.read_csv(path, encoding_errors="replace", low_memory=False).head(5000)
        groups = [
            it
            for it in rows.select_dtypes(exclude=["number", "bool"])
            if 3 <= rows[it].nunique() <= 12
        ]
        numbers = [it for it in rows.select_dtypes("number") if rows[it].nunique() > 20]
        if groups and numbers:
            pair = rows[[chance.choice(groups), chance.choice(numbers)]].dropna()
            yield pair.set_axis(["group", "amount"], axis=1).astype({"amount": float})


def plant_in_tables(folder: Path, home: Path, chance: random.Random) -> Iterator[Outcome]:
    tables = (rows for _ in range(3) for rows in list_tables(folder, chance))
    for number, rows in zip(range(TABLE_CASES), tables, strict=False):
        rows.to_csv(path := home / f"table{number}.csv", index=False)
        first = research.ask("total amount by group", files=[path], web="off")
        rows.sample(frac=1, random_state=1).assign(note="seen").to_csv(path, sep=";", index=False)
        is_false_alarm = bool(research.update(first.run).to_dict()["changes"])

        plant = PLANTS[number % len(PLANTS)]
        (changed := plant(rows, chance)).to_csv(path, index=False)
        changes = research.update(first.run).to_dict()["changes"]
        before, after = add_up(rows).to_dict(), add_up(changed).to_dict()
        wanted = [(before.get(it), after.get(it)) for it in before | after]
        wanted = [pair for pair in wanted if not is_same(*pair)]
        got = [(it["before"], it["after"]) for it in changes if it["kind"] == "figure"]
        is_found = len(got) == len(wanted) and all(
            any(all(map(is_same, pair, other)) for other in got) for pair in wanted
        )
        has_leader = plant is not swap_the_leaders or any(it["kind"] == "leader" for it in changes)
        yield plant.__name__.replace("_", " "), is_found and has_leader, is_false_alarm


def is_same(one: float | None, other: float | None) -> bool:
    return one == other if one is None or other is None else math.isclose(one, other, rel_tol=1e-12)


def plant_in_pages(folder: Path, site: Site, chance: random.Random) -> Iterator[Outcome]:
    questions, done = read_lines(folder / "questions.jsonl"), 0
    for number, case in enumerate(chance.sample(questions, len(questions))):
        title, text, path = case["gold"][0]["title"], case["gold"][0]["text"], f"/{number}"
        site.routes[path] = Reply(article(title, text.split("\n")))
        first = research.ask(case["question"], urls=[site.url + path], web="off")
        quoted = first.claims[0].text if first.claims else ""
        name, edit = list(EDITS.items())[done % len(EDITS)]
        if not quoted or quoted not in text or edit(quoted) == quoted:
            continue
        added = ["Our shop has new opening hours from next week.", *text.split("\n")]
        site.routes[path] = Reply(article(title, [*added, "This page was edited today."]))
        is_false_alarm = bool(research.update(first.run).to_dict()["changes"])
        site.routes[path] = Reply(article(title, text.replace(quoted, edit(quoted)).split("\n")))
        changes = research.update(first.run).to_dict()["changes"]
        yield (
            name,
            any(
                it["kind"] == "quote" and (quoted in it["before"] or it["before"] in quoted)
                for it in changes
            ),
            is_false_alarm,
        )
        if (done := done + 1) == PAGE_CASES:
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, site = random.Random(options.seed), Site()
    with fresh_home(site.url) as home:
        outcomes = [
            *plant_in_tables(options.data / "dabench", home, chance),
            *plant_in_pages(options.data / "xquad_en", site, chance),
        ]
    for number, (name, is_found, is_false_alarm) in enumerate(outcomes):
        if is_false_alarm or not is_found:
            print(f"{number} {name}: {'a false alarm' if is_found else 'missed'}")
    _, found, false_alarms = zip(*outcomes, strict=True)
    print(f"{sum(found)} of {len(found)} reported; {sum(false_alarms)} harmless edits reported")


if __name__ == "__main__":
    main()
