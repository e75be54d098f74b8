"""Tools for moving through pages and documents: find, read and outline."""

from collections.abc import Sequence
from itertools import accumulate, chain, takewhile, zip_longest

from agents.ledger import show_contents, show_evidence
from agents.tools.desk import Desk, Findings
from tools.documents.document import UPLOAD_SCHEME, Document
from tools.errors import CitecrewError
from tools.evidence import Passage
from tools.text.coverage import unread_notices
from tools.text.passages import split_passages, word_count
from tools.text.quality import rate
from tools.text.retrieval import find_passages
from tools.text.rewrites import find_rewrites
from tools.web.records import TIMELY_TOPICS, Hit

FOUND_WORDS = 1200
WORDS_OF_EACH = 450
READ_WORDS = 2500
CANDIDATES = 24
WEAKEST = 0.5
"""Of the best passage's relevance."""
OUTLINE_LINES = 250
LINKS_SHOWN = 25


class Library:
    """The sources that one agent may read. If `online`, it may open the pages it was led to."""

    def __init__(self, desk: Desk, uploads: bool, online: bool = False) -> None:
        self._desk, self._uploads, self._online = desk, uploads, online
        self._pages: dict[str, Document] = {}

    def find(self, query: str, source: str = "", exact: bool = False) -> str:
        """Find the passages that best match `query`, by words and by meaning, in one source or in
        all that are at hand. With `exact`, list the passages that hold just these characters."""

        def work() -> Findings:
            documents = [self.open(source)] if source else self.at_hand()
            if not exact:
                return self.present(self.choose([query], documents, FOUND_WORDS), documents)
            holding = [
                passage
                for document in documents
                for passage in split_passages(document)
                if query.casefold() in passage.text.casefold()
            ]
            shown = take_words(holding, READ_WORDS)
            pages = dict.fromkeys(str(it.page) for it in holding[len(shown) :] if it.page)
            more = f" The others are on pages {', '.join(pages)}." if pages else ""
            count = f"{len(holding)} passages hold it, and {len(shown)} are shown.{more}"
            return self.present(shown, documents, count)

        return self._desk.use(["find", query, source, exact], work)

    def read(self, source: str, page: int = 0, section: str = "", start: int = 0) -> str:
        """Read a source in order: from its beginning, or one page, or the section with that
        heading. A long text ends with the `start` from which to go on."""

        def work() -> Findings:
            document = self.open(source)
            first, last = _locate(document, page, section)
            wanted = [
                it
                for it in split_passages(document)
                if max(first, start) < it.start + len(it.text) and it.start < last
            ]
            shown = take_words(wanted, READ_WORDS)
            rest = (
                f"There is more: read on with start={wanted[len(shown)].start}."
                if wanted[len(shown) :]
                else ""
            )
            links = document.links if self._online else []
            listed = f"Links in this page: {' '.join(links[:LINKS_SHOWN])}" if links else ""
            found = self.present(shown, [document], f"{rest}\n{listed}".strip())
            return found.model_copy(update={"leads": links})

        return self._desk.use(["read", source, page, section, start], work)

    def outline(self, source: str) -> str:
        """List a source's headings with their pages, and for a web page all its links."""

        def work() -> Findings:
            document = self.open(source)
            links = document.links[:OUTLINE_LINES] if self._online else []
            text = "\n".join([show_outline(document, OUTLINE_LINES), *links])
            return Findings(text=text, leads=links)

        return self._desk.use(["outline", source], work)

    def open(self, source: str) -> Document:
        """By a file's name, an address or the id of one of its passages."""
        desk, source = self._desk, source.strip()
        if isinstance(passage := desk.evidence.get(source), Passage):
            source = passage.url
        for document in desk.run.documents if self._uploads else []:
            if source in (document.url, document.url.removeprefix(UPLOAD_SCHEME), document.title):
                return document
        if source not in [*self._read_before(), *desk.found.leads * self._online]:
            raise CitecrewError(
                "There is no such source. Give a file's name, a passage's id, or an address that a"
                " search, a page or the user gave."
            )
        if source not in self._pages:
            seconds = 2 * desk.budget.seconds
            reading = desk.run.web.read([Hit(url=source, title="")], desk.run.context, seconds)
            if not reading.documents:
                raise CitecrewError(f"It could not be read. {reading.skipped[0].reason}")
            self._pages[source] = reading.documents[0]
        return self._pages[source]

    def keep(self, documents: Sequence[Document]) -> None:
        self._pages |= {document.url: document for document in documents}

    def at_hand(self) -> list[Document]:
        """After a pause or a crash, the pages come back from the cache."""
        desk, addresses = self._desk, self._read_before()
        if missing := [Hit(url=url, title="") for url in addresses if url not in self._pages]:
            self.keep(desk.run.web.read(missing, desk.run.context, desk.budget.seconds).documents)
        pages = [self._pages[url] for url in addresses if url in self._pages]
        return [*desk.run.documents * self._uploads, *pages]

    def choose(
        self, queries: Sequence[str], documents: Sequence[Document], words: int
    ) -> list[Passage]:
        """The best for each query in turn, scored. Pages that repeat another are passed over."""
        run, language = self._desk.run, self._desk.language
        pages = [it for it in documents if not it.url.startswith(UPLOAD_SCHEME)]
        repeats = find_rewrites(pages, language)
        originals = [it for it in documents if it.url not in repeats]
        lists = [
            find_passages(it, originals, run.ranker, run.context, CANDIDATES) for it in queries
        ]
        if pages:
            # Results are of mixed worth, and a weak passage only costs the model its attention.
            lists = [
                [it for it in own if it.relevance >= own[0].relevance * WEAKEST] for own in lists
            ]
        in_turn = [it for it in chain.from_iterable(zip_longest(*lists)) if it]
        best = {it.key: it for it in sorted(in_turn, key=lambda it: it.relevance)}
        return take_words([best[key] for key in dict.fromkeys(it.key for it in in_turn)], words)

    def present(
        self,
        passages: Sequence[Passage],
        documents: Sequence[Document],
        remark: str = "",
        in_brief: bool = False,
    ) -> Findings:
        desk = self._desk
        used = [it for it in documents if any(passage.url == it.url for passage in passages)]
        timely = bool(desk.step.recent) or desk.step.topic in TIMELY_TOPICS
        rated = {it.url: rate(it, desk.language, timely, agreeing=0, copied=False) for it in used}
        entries = desk.enter(
            it.model_copy(update={"quality": rated[it.url].score, "reasons": rated[it.url].reasons})
            for it in passages
        )
        new = {name: item for name, item in entries.items() if name not in desk.evidence}
        seen = [name for name in entries if name not in new]
        parts = [
            show_contents({name: it for name, it in new.items() if isinstance(it, Passage)})
            if in_brief
            else show_evidence(new, hides_cells=False, addresses=self._online),
            f"You have seen these already: {', '.join(seen)}." if seen else "",
            "" if entries else "Nothing was found.",
        ]
        return Findings(
            text="\n".join(filter(None, [*parts, remark])),
            evidence=entries,
            pages=[it.url for it in used if not it.url.startswith(UPLOAD_SCHEME)],
            notices=[
                notice
                for document in documents
                if document.url.startswith(UPLOAD_SCHEME)
                or (document in used and document.unread_pages)
                for notice in unread_notices(document, desk.language)
            ],
        )

    def _read_before(self) -> list[str]:
        cited = (
            it.url
            for it in self._desk.evidence.values()
            if isinstance(it, Passage) and it.is_online
        )
        return list(dict.fromkeys([*self._desk.found.pages, *cited]))


def take_words(passages: Sequence[Passage], words: int) -> list[Passage]:
    """The first passages, until they have about so many words."""
    before = accumulate((word_count(it.text) for it in passages), initial=0)
    return [
        it for it, _ in takewhile(lambda pair: pair[1] < words, zip(passages, before, strict=False))
    ]


def show_outline(document: Document, most: int) -> str:
    """As many levels of headings as fit in so many lines."""
    levels = sorted({section.level for section in document.outline})
    fitting = [it for it in levels if sum(s.level <= it for s in document.outline) <= most]
    deepest = max([*fitting, *levels[:1]], default=0)
    lines = [
        f"{'  ' * (it.level - 1)}{it.title[:100]}" + (f" (page {page})" if page else "")
        for it in document.outline
        if it.level <= deepest
        for page in [document.page_at(it.start)]
    ]
    pages = f"{len(document.page_starts)} pages, " if document.page_starts else ""
    size = f"{document.url.removeprefix(UPLOAD_SCHEME)}: {pages}{word_count(document.text):,} words"
    return "\n".join([size, *lines[:most]])


def _locate(document: Document, page: int, section: str) -> tuple[int, int]:
    if page and document.page_starts:
        if not 1 <= page <= len(document.page_starts):
            raise CitecrewError(f"It has pages 1 to {len(document.page_starts)}.")
        return document.page_span(page)
    if not section:
        return 0, len(document.text)
    wanted = section.rpartition("›")[2].strip().casefold()
    named = [it for it in document.outline if wanted in it.title.casefold()]
    if not named:
        raise CitecrewError("It has no such heading; see its outline, or use find.")
    best = max(named, key=lambda it: (it.title.casefold() == wanted, it.end - it.start))
    return best.start, best.end
