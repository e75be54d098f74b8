"""The researcher: on the web, where it is shown nothing private, or in the person's documents."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from agents.ledger import Entries, show_evidence
from agents.model.asking import render_prompt
from agents.tools.desk import Desk, Findings
from agents.tools.reading import WORDS_OF_EACH, Library, show_outline, take_words
from agents.tools.searching import Searcher
from agents.writing.marks import ID
from tools.documents.document import UPLOAD_SCHEME, Document
from tools.evidence import Passage
from tools.text.passages import split_passages, word_count
from tools.text.phrases import say
from tools.web.records import Hit

if TYPE_CHECKING:
    from agents.crew import Attempt, Job

SHORT_TEXT_WORDS = 5000
"""Documents of so many words in all go to the writer whole."""
PART_WORDS = 9000
OUTLINE_LINES = 120
NOTES = "your notes for the writer, naming by id each passage that it needs"


def look_first(desk: Desk, searches: int, is_simple: bool) -> Findings:
    """What code does before the researcher's turn. If `is_final`, there is no such turn."""
    step, run, budget = desk.step, desk.run, desk.budget
    library = Library(desk, uploads=step.kind == "write", online=step.kind == "search")
    words = budget.factual_words if is_simple else 2 * budget.factual_words
    if step.kind == "write":
        return _look_into(desk, library, _choose_documents(desk), words, is_simple)
    found = Findings()
    if hits := [Hit(url=url, title="") for url in run.request.urls]:
        # A page that the person chose is worth a longer wait than one of many results.
        reading = run.web.read(hits, run.context, 2 * budget.seconds)
        failure = "" if reading.documents else say(desk.language, "unreadable")
        pages = [document.url for document in reading.documents]
        read = Findings(pages=pages, skipped=reading.skipped, failure=failure)
        found = _look_into(desk, library, reading.documents, words, is_simple)
        found = read.add(found).model_copy(update={"text": found.text})
    if step.searches and searches:
        searched = Searcher(desk, library, searches).gather(
            step.searches, step.topic, step.recent, words
        )
        is_final = is_simple and bool(searched.evidence)
        text = "\n".join(filter(None, [found.text, searched.text]))
        # With every source down, more searches would only add to the wait.
        ends = is_final or (bool(searched.failure) and not found.evidence and not searched.leads)
        found = found.add(searched).model_copy(update={"text": text, "is_final": ends})
    return found


def plan_reading(desk: Desk, first: Findings, searches: int, background: str) -> "Job":
    """`background` is what this researcher may know of the conversation and of other steps."""
    from agents.crew import Job

    online = desk.step.kind == "search"
    library = Library(desk, uploads=not online, online=online)
    searcher = Searcher(desk, library, searches)
    tools: list[Callable[..., str]] = [library.find, library.read, library.outline]
    documents = [] if online else _choose_documents(desk)
    return Job(
        role="researcher",
        description=render_prompt(
            "research",
            step=desk.step,
            today=desk.conversation.today,
            background=background,
            earlier=show_evidence(desk.known, hides_cells=False, addresses=online),
            outlines=[show_outline(it, OUTLINE_LINES // len(documents)) for it in documents],
            first=first,
            online=online,
            searches=searcher.left,
            turns=desk.budget.reading_turns,
        ),
        expected=NOTES,
        guardrail=lambda attempt: _hand_over(desk, attempt),
        tools=[searcher.search, *tools] if online and searcher.left else tools,
        turns=desk.budget.reading_turns,
        can_wait=True,
        announcement="The researcher is " + ("searching" if online else "reading your documents"),
    )


def plan_survey(desk: Desk, first: Findings, searches: int, background: str) -> "Job":
    """The researcher chooses by the contents, and so is never sent the text."""
    from agents.crew import Job

    searcher = Searcher(desk, Library(desk, uploads=False, online=True), searches)
    words = desk.budget.survey_words

    def hand_over(attempt: "Attempt") -> str:
        seen = {name: it for name, it in desk.evidence.items() if isinstance(it, Passage)}
        named = [seen[name] for name in dict.fromkeys(ID.findall(attempt.text)) if name in seen]
        chosen = take_words(named or sorted(seen.values(), key=lambda it: -it.relevance), words)
        return desk.hand_over("", {name: it for name, it in seen.items() if it in chosen})

    return Job(
        role="researcher",
        description=render_prompt(
            "survey",
            step=desk.step,
            today=desk.conversation.today,
            background=background,
            first=first,
            searches=searcher.left,
            words=words,
        ),
        expected="the ids alone",
        guardrail=hand_over,
        tools=[searcher.search] if searcher.left else [],
        can_wait=True,
        announcement="The researcher is choosing what to read",
    )


def split_into_parts(desk: Desk, first: Findings) -> list[Entries]:
    """The passages of a text that is to be read from end to end, in parts for one call each."""
    parts: list[Entries] = []
    left = [item for item in first.evidence.values() if isinstance(item, Passage)]
    names = {item.key: name for name, item in first.evidence.items()}
    while part := take_words(left, PART_WORDS):
        parts.append({names[passage.key]: passage for passage in part})
        left = left[len(part) :]
    return parts


def plan_part(desk: Desk, part: Entries, number: int, count: int) -> "Job":
    from agents.crew import Job

    def hand_over(attempt: "Attempt") -> str:
        passages = [item for item in part.values() if isinstance(item, Passage)]
        if attempt.fault:
            desk.take(Findings(gaps=_describe_unread(passages, desk.language)))
        named = set(ID.findall(attempt.text))
        return desk.hand_over(attempt.text, {name: part[name] for name in part if name in named})

    text = show_evidence(part, hides_cells=False)
    return Job(
        role="researcher",
        description=render_prompt(
            "read_part", step=desk.step, text=text, number=number, count=count
        ),
        expected=NOTES,
        guardrail=hand_over,
        can_wait=True,
        announcement=f"The researcher is reading part {number} of {count}",
    )


def _choose_documents(desk: Desk) -> list[Document]:
    documents = desk.run.documents
    return [
        it for it in documents if it.url.removeprefix(UPLOAD_SCHEME) in desk.step.files
    ] or documents


def _look_into(
    desk: Desk, library: Library, documents: Sequence[Document], words: int, is_simple: bool
) -> Findings:
    step = desk.step
    everything = [passage for document in documents for passage in split_passages(document)]
    if sum(word_count(passage.text) for passage in everything) <= SHORT_TEXT_WORDS:
        return library.present(everything, documents).model_copy(
            update={"is_final": bool(everything)}
        )
    if step.coverage == "whole":
        read = take_words(everything, (desk.budget.parts - 1) * PART_WORDS + PART_WORDS // 2)
        gaps = _describe_unread(everything[len(read) :], desk.language)
        return library.present(read, documents).model_copy(update={"text": "", "gaps": gaps})
    queries = step.searches or [step.question]
    if step.coverage == "each":
        passages = [
            it for each in documents for it in library.choose(queries, [each], WORDS_OF_EACH)
        ]
    else:
        passages = library.choose(queries, documents, words)
    return library.present(passages, documents)


def _describe_unread(passages: Sequence[Passage], language: str) -> list[str]:
    gaps = []
    for title in dict.fromkeys(passage.title for passage in passages):
        own = [passage for passage in passages if passage.title == title]
        first, last = (it.page or f"“{(it.section or it.text)[:60]}”" for it in (own[0], own[-1]))
        gaps.append(say(language, "part_unread", title=title, first=first, last=last))
    return gaps


def _hand_over(desk: Desk, attempt: "Attempt") -> str:
    """The passages that the notes name or, if they name none, the best that were seen."""
    named = set(ID.findall(attempt.text))
    chosen = {name: item for name, item in desk.evidence.items() if name in named}
    if not chosen:
        seen = [item for item in desk.found.evidence.values() if isinstance(item, Passage)]
        best = take_words(sorted(seen, key=lambda it: -it.relevance), desk.budget.factual_words * 2)
        chosen = {name: item for name, item in desk.found.evidence.items() if item in best}
    return desk.hand_over(attempt.text, chosen)
