"""What a search may say: nothing from the person's files that they did not type or approve.

The researcher who searches is never shown the files. What another role hands it may hold only
words that are already the person's own or public, since a page could have told that role to
spell, translate or encode what it saw. Each query is also screened as it is sent.
"""

import re
from collections.abc import Iterable

from agents.pause import Pause
from agents.plan import Step
from agents.run import Run
from tools.database_table import DatabaseTable
from tools.evidence import Passage
from tools.sandbox.conventions import TABLES_FOLDER
from tools.tables.table import Table
from tools.text.language import WORD, is_stop_word, rarity, stem, words
from tools.text.phrases import say
from tools.web.records import Query

YEAR = re.compile(r"(19|20)\d\d")
RARE = 0.8
SMALL_NUMBER = 2
"""Digits, up to which a number is no secret."""


def blind_step(run: Run, step: Step, language: str, public: Iterable[str] = ()) -> Step:
    """A search step by an author that has seen the files, fit to hand to the researcher.

    No search is cut down: one that cannot go as it is leaves the wording to the researcher.
    Call it between steps, since it may pause.
    """
    texts = [*public, *_list_quoted_pages(run)]
    texts += [
        column.name
        for table in run.tables
        if not table.is_named_by_cells
        for column in table.columns
    ]

    def find_strange(text: str) -> list[str]:
        new = _find_new_words(run, text, language, texts)
        letters = [word for word in new if len(word) == 1 and word.isascii() and word not in "aIs"]
        return letters + [word for word in new if not _is_filler(word, language)]

    searches = []
    for text in step.searches:
        if not find_strange(text):
            searches.append(text)
        elif step.private and (query := ask_approval(run, Query(text=text, language=language))):
            searches.append(query.text)
    strange = set(find_strange(step.question))
    question = WORD.sub(lambda word: "…" if word[0] in strange else word[0], step.question)
    return step.model_copy(update={"question": question, "searches": searches})


def ask_approval(run: Run, query: Query) -> Query | None:
    """Pauses the run until the person approves, edits or skips the query."""
    message = say(query.language, "approve_search")
    decision = run.pause(
        Pause(
            kind="query", message=message, content=query.text, actions=["approve", "edit", "skip"]
        )
    )
    text = {"approve": query.text, "edit": decision.text.strip()}.get(decision.action)
    if not text:
        return None
    run.approved.append(text)
    return query.model_copy(update={"text": text})


def find_file_words(run: Run, text: str, language: str) -> list[str]:
    """Untyped figures, labels of the tables, and names and rare words of the documents."""
    new = _find_new_words(run, text, language)
    return [
        word for word in new if not _is_filler(word, language) and _is_in_files(run, word, language)
    ]


def find_secrets(run: Run, text: str, language: str, public: Iterable[str]) -> list[str]:
    """For an author that has not seen the files, where an everyday word can only be chance."""
    if not run.uploads:
        return []
    new = _find_new_words(run, text, language, [*public, *_list_quoted_pages(run)])
    labels = {
        label.casefold()
        for table in run.tables
        for column in table.columns
        for label, _ in column.top
        if isinstance(label, str) and " " in label and label.istitle()
    }
    in_labels = {word for label in labels if label in text.casefold() for word in words(label)}
    return [
        word
        for word in new
        if not _is_filler(word, language)
        and (
            len(word) > SMALL_NUMBER
            if word.isdigit()
            else word.casefold() in in_labels or rarity(word, language) >= RARE
        )
        and _is_in_files(run, word, language)
    ]


def _find_new_words(run: Run, text: str, language: str, public: Iterable[str] = ()) -> list[str]:
    earlier = (draft.question for draft in run.history)
    texts = [run.request.question, *run.request.outline, *earlier, *run.approved, *public]
    known = {stem(word, language) for word in {word for it in texts for word in words(it)}}
    return [word for word in words(text) if stem(word, language) not in known]


def _list_quoted_pages(run: Run) -> list[str]:
    """What earlier answers quoted from the web."""
    quotes = []
    for draft in run.history:
        pages = {it.key for it in draft.evidence if isinstance(it, Passage) and it.is_online}
        quotes += [
            it.quote for claim in draft.claims for it in claim.citations if it.evidence in pages
        ]
    return quotes


def _is_filler(word: str, language: str) -> bool:
    return is_stop_word(word, language) or bool(YEAR.fullmatch(word))


def _is_in_files(run: Run, word: str, language: str) -> bool:
    if word.isdigit():
        return bool(run.documents or run.tables)
    rare = rarity(word, language) >= RARE
    return any(_is_in_text(word, document.text, rare) for document in run.documents) or any(
        _is_in_table(run, word, table, rare) for table in run.tables
    )


def _is_in_text(word: str, text: str, rare: bool) -> bool:
    if not rare:
        return bool(re.search(rf"[a-z,] {word.capitalize()}\b", text))
    return word.casefold() in WORD.findall(text.casefold())


def _is_in_table(run: Run, word: str, table: Table, rare: bool) -> bool:
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    if rare and isinstance(table, DatabaseTable) and table.is_sample:
        return True  # It may well be in the rows that were not read.
    names = [c.name for c in table.columns if c.type == "text" and (rare or c.role != "text")]
    whole = rf"(^|[^\pL\pN]){word}($|[^\pL\pN])"
    with pq.ParquetFile(table.path(run.folder / TABLES_FOLDER)) as file:
        return any(
            pc.any(
                pc.match_substring_regex(column.unique().cast("string"), whole, ignore_case=True)
            ).as_py()
            for batch in file.iter_batches(columns=names)
            for column in batch.columns
        )
