"""Reads an answer's sources again, and finds out which of its quotes still stand there."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from pydantic import Field
from rapidfuzz import fuzz, process

from agents.draft import Change, Draft, computations_in
from agents.run import Run
from tools.documents.document import UPLOAD_SCHEME, Document
from tools.errors import CitecrewError
from tools.evidence import Citation, Passage
from tools.parsing.numerals import find_numbers
from tools.records import Record
from tools.text.language import detect_language
from tools.text.passages import sentences, split_passages
from tools.text.phrases import say
from tools.web.records import Hit, Reading

PAGE_SECONDS = 30
PAGES_AT_ONCE = 12
GONE = (404, 410)
ALIKE = 60
"""Of 100. A sentence less like the earlier one is not its new wording."""


class Reread(Record):
    passages: dict[str, Passage] = Field(default_factory=dict)
    """By the key of each earlier passage, today's that is most like it, if its source is there."""
    lapsed: list[Citation] = Field(default_factory=list)
    """The citations that no longer bear their sentence out as they did."""
    changes: list[Change] = Field(default_factory=list)
    unread: list[str] = Field(default_factory=list)
    """A sentence for each page that could not be fetched, and so was not checked."""


def fetch_sources(
    run: Run, passages: Sequence[Passage], given: Mapping[str, Document]
) -> dict[str, Reading]:
    """By address. `given` are the texts that a search itself returned, such as a price."""
    documents = {document.url: document for document in run.documents}
    attached = {
        UPLOAD_SCHEME + name: documents.get(UPLOAD_SCHEME + upload.name)
        for upload in run.uploads
        for name in (*upload.former_names, upload.name)
    }

    def fetch(url: str) -> Reading:
        if document := attached.get(url) or given.get(url):
            return Reading(documents=[document])
        if url.startswith(UPLOAD_SCHEME):
            name = url.removeprefix(UPLOAD_SCHEME)
            raise CitecrewError(f"{name}, which this answer quotes, is no longer attached.")
        return run.web.read([Hit(url=url, title="")], run.context, PAGE_SECONDS)

    urls = list(dict.fromkeys(passage.url for passage in passages))
    with ThreadPoolExecutor(PAGES_AT_ONCE, thread_name_prefix="reread") as pool:
        return dict(zip(urls, pool.map(fetch, urls), strict=True))


def check_quotes(
    previous: Draft, passages: Sequence[Passage], sources: Mapping[str, Reading]
) -> Reread:
    found, language = Reread(), previous.language
    for old in passages:
        reading = sources[old.url]
        if not reading.documents and reading.skipped[0].status not in GONE:
            day, reason = old.retrieved_at.date(), reading.skipped[0].reason
            found.unread.append(
                say(language, "not_reread", title=old.title, day=day, reason=reason)
            )
            found.passages[old.key] = old
            continue
        today = [it for document in reading.documents for it in split_passages(document)]
        if match := process.extractOne(old.text, [it.text for it in today], scorer=fuzz.ratio):
            found.passages[old.key] = _keep_scores(today[match[2]], old)
        for citation, stated in _list_uses(previous, old):
            if changes := _check_quote(citation, stated, old, today, language):
                found.lapsed.append(citation)
                found.changes.extend(it for it in changes if it not in found.changes)
            elif holder := _find_holder(_quote_sentences(old, citation.quote), today):
                found.passages[_name_place(citation)] = _keep_scores(holder, old)
    return found.model_copy(update={"unread": list(dict.fromkeys(found.unread))})


def follow_quote(citation: Citation, found: Reread) -> Passage | None:
    """The passage that holds it today, or else the one most like its earlier passage."""
    return found.passages.get(_name_place(citation)) or found.passages.get(citation.evidence)


def _name_place(citation: Citation) -> str:
    """A passage may have been split since, so each quote has a place of its own."""
    return f"{citation.evidence} {citation.quote}"


def _list_uses(previous: Draft, passage: Passage) -> Iterator[tuple[Citation, str]]:
    """Each citation of it, with the words that rest on it."""
    uses = [(it, claim.text) for claim in previous.sentences for it in claim.citations]
    # A table that code has loaded has no quote: it is loaded again, and its figures are compared.
    uses += [(it, "") for result in computations_in([previous]) for it in result.quotes if it.quote]
    return ((citation, text) for citation, text in uses if citation.evidence == passage.key)


def _check_quote(
    citation: Citation, stated: str, old: Passage, today: Sequence[Passage], language: str
) -> list[Change]:
    """A quote is a few words, so the whole sentences around it must stand, and those from which
    the statement took its numbers."""
    source_language = detect_language(old.text)
    numbers = {it.text for it in find_numbers(stated, language)}
    relied_on = _quote_sentences(old, citation.quote)
    covered = {it.text for text in relied_on for it in find_numbers(text, source_language)}
    relied_on += [
        text
        for text in sentences(old.text, source_language)
        if any(it.text in numbers - covered for it in find_numbers(text, source_language))
    ]
    lost = [text for text in relied_on if not _find_holder([text], today)]
    holder = _find_holder(relied_on[:1], today)
    if not lost and holder and holder.context != old.context and old.context:
        # The row stands as it did, under other units or headings.
        return [_describe_loss(old, old.context, [holder.context], language)]
    if not lost:
        return []
    known = set(sentences(old.text, source_language))
    new = [
        text for it in today for text in sentences(it.text, source_language) if text not in known
    ]
    return [_describe_loss(old, text, new, language) for text in lost]


def _describe_loss(old: Passage, before: str, candidates: Sequence[str], language: str) -> Change:
    match = process.extractOne(before, candidates, scorer=fuzz.ratio, score_cutoff=ALIKE)
    after = match[0] if match else None
    phrase = "quote_changed" if after else "quote_gone"
    text = say(language, phrase, subject=old.title, before=before, after=after)
    return Change(
        kind="quote", subject=old.title, before=before, after=after, text=text, url=old.url
    )


def _quote_sentences(passage: Passage, quote: str) -> list[str]:
    """The sentences that the quote is a part of; with no quote, all of them."""
    start = passage.text.find(quote) if quote else -1
    span = range(start, start + len(quote)) if start >= 0 else range(len(passage.text))
    found, position = [], 0
    for text in sentences(passage.text, detect_language(passage.text)):
        position = max(position, passage.text.find(text, position))
        if position < span.stop and span.start < position + len(text):
            found.append(text)
        position += len(text)
    return found


def _find_holder(texts: Sequence[str], passages: Sequence[Passage]) -> Passage | None:
    """The first passage that has all of these as whole sentences."""
    wanted = {" ".join(text.split()) for text in texts}
    for passage in passages:
        if all(text in " ".join(passage.text.split()) for text in wanted):
            own = sentences(passage.text, detect_language(passage.text))
            if wanted <= {" ".join(text.split()) for text in own}:
                return passage
    return None


def _keep_scores(new: Passage, old: Passage) -> Passage:
    return new.model_copy(update=old.model_dump(include={"relevance", "quality", "reasons"}))
