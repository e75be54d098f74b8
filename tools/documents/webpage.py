"""The main text of an HTML page."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin

from lxml import etree, html
from lxml.html import HtmlElement

from tools.documents.content import Content, one_line
from tools.documents.document import DocumentTable
from tools.documents.grid import row_lines
from tools.documents.hidden_text import drop_unseen
from tools.documents.html_facts import page_title, publication_date
from tools.documents.html_tables import table_rows
from tools.documents.superscripts import raise_text

# Names from HTML, then from the tree that trafilatura returns.
BLOCKS = frozenset({
    "p", "div", "li", "ul", "ol", "dl", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "pre",
    "blockquote", "table", "tr", "td", "th", "caption", "section", "article", "header", "br", "hr",
    "head", "item", "list", "quote", "row", "cell", "lb",
})  # fmt: skip
PLAIN = frozenset({
    "p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "blockquote", "pre", "br", "hr",
    "table", "tr", "td", "a", "b", "i", "em", "strong", "code", "sub", "sup", "time", "abbr",
})  # fmt: skip
TEASER = re.compile(r"(related|see (more|also)|read (more|also|next)|also read)\s*:", re.IGNORECASE)
# lxml parses these, written out or as references, and then refuses to move text that holds them.
NOT_XML = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#0*([1-8]|1[124-9]|2\d|3[01]);"
    r"|&#[xX]0*([1-8bcefBCEF]|1[\da-fA-F]);"
)
HEADING = re.compile(r"h([1-6])")
OUTSIDE_FURNITURE = "[not(ancestor::footer or ancestor::nav or ancestor::aside)]"
MAX_LINKS = 500
MOST_OF_A_MANUAL = 0.6
"""If the main text is this much of a page with listings, the rest is not furniture."""
LONG_MANUAL = 20_000
"""Characters. Only readers' comments could be much of so long a page, and trafilatura is slow."""
COMMENTS = "//*[contains(@id, 'comment') or contains(@class, 'comment')][not(ancestor::pre)]"

# trafilatura imports urllib3's SOCKS module, which we do not use.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")


class _Block(NamedTuple):
    text: str
    level: int = 0
    """Of a heading."""
    is_code: bool = False


def read_html(markup: str, url: str = "", *, whole: bool = False) -> Content:
    """`whole` is for markup that has no site around it, such as rendered Markdown."""
    try:
        tree = html.document_fromstring(
            NOT_XML.sub(" ", markup).encode(errors="replace"),
            html.HTMLParser(
                encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
            ),
        )
    except etree.ParserError:
        return Content()
    content = Content(title=page_title(tree), published=publication_date(tree, url))
    drop_unseen(tree)
    _mark_superscripts(tree)
    _number_items(tree)
    for struck in tree.xpath("//del|//s|//strike|//*[contains(@style, 'line-through')]"):
        if struck.getparent() is not None:
            struck.drop_tree()
    # trafilatura reorders and drops the text around code within code, and takes code
    # with a line break for a block.
    for code in tree.xpath("//code[not(ancestor::code or ancestor::pre or .//br)]"):
        etree.strip_tags(code, "*")
        code.text = (code.text or "").replace("\n", " ")
    tables = [rows for element in list(tree.iter("table")) if (rows := _spell_out(element))]
    root = tree.find("body") if whole else _plain_article(tree)
    blocks = list(_blocks(root)) if root is not None else _main_text(tree)
    if not whole and len(blocks) > 1 and one_line(blocks[0].text) == content.title:
        del blocks[0]
    _add_blocks(content, blocks, tables)
    content.links = _links(tree, content.lines, url)
    return content


def _mark_superscripts(tree: HtmlElement) -> None:
    """Run into the text, 10<sup>6</sup> would read as 106 and a footnote as part of a figure."""
    for mark in list(tree.iter("sup")):
        text = mark.text_content().strip()
        if re.fullmatch(r"\[.{1,20}\]", text) or (len(text) < 8 and mark.find(".//a") is not None):
            mark.drop_tree()
        elif len(mark) == 0:
            mark.text = raise_text(mark.text or "")


def _number_items(tree: HtmlElement) -> None:
    """A browser draws the numbers, and without them the steps of a procedure are paragraphs."""
    for items in tree.iter("ol"):
        start = items.get("start", "")
        first = int(start) if start.isdecimal() and len(start) < 10 else 1
        for number, item in enumerate(items.iterchildren("li"), first):
            while len(item) and item[0].tag in ("p", "div") and not (item.text or "").strip():
                item = item[0]
            item.text = f"{number}. {(item.text or '').lstrip()}"


def _spell_out(element: HtmlElement) -> list[list[str]]:
    """Rewrite a data table in place, so that each row names its columns. Returns its cells."""
    if rows := table_rows(element):
        caption = one_line(element.xpath("string(caption)"))
        element[:] = []
        for line in filter(None, [caption, *row_lines(rows)]):
            etree.SubElement(etree.SubElement(element, "tr"), "td").text = line
    return rows


def _add_blocks(content: Content, blocks: list[_Block], tables: list[list[list[str]]]) -> None:
    """A table is marked where its rows are found, since not all are in the main text."""
    waiting = [(lines, rows) for rows in tables if (lines := row_lines(rows))]
    endings = {lines[-1] for lines, _ in waiting}
    for block in blocks:
        if block.level:
            content.add_heading(block.text, (block.level,))
        elif block.is_code:
            content.add_listing(block.text)
        else:
            content.add(block.text)
        end = len(content.lines)
        for place, (lines, rows) in enumerate(waiting if endings & {*content.lines[-1:]} else ()):
            if content.lines[-len(lines) :] == lines:
                content.mark_table(rows, end - len(lines), end)
                del waiting[place]
                break
    kept = set(content.lines)
    content.tables += [DocumentTable(rows=rows) for lines, rows in waiting if kept & set(lines)]


def _plain_article(tree: HtmlElement) -> HtmlElement | None:
    """A page's one article, if it holds nothing but prose: no heuristic can improve on it."""
    found = tree.xpath("//article") or tree.xpath("//main") or tree.xpath("//body")
    if len(found) != 1:
        return None
    root = found[0]
    if any(part.tag not in PLAIN or part.get("class") for part in root.iterdescendants()):
        return None
    size = len(one_line(root.text_content()))
    linked = sum(len(link.text_content()) for link in root.iter("a"))
    around = tree.xpath(f"//p{OUTSIDE_FURNITURE}")
    prose = sum(len(one_line(paragraph.text_content())) for paragraph in around)
    return root if linked < size / 2 and size >= prose * 0.8 else None


def _main_text(tree: HtmlElement) -> list[_Block]:
    from trafilatura import bare_extraction

    manual = _manual_text(tree)
    manual_size = sum(len(it.text) for it in manual)
    if manual_size > LONG_MANUAL and not tree.xpath(COMMENTS):
        return manual
    found = bare_extraction(tree, fast=True, include_comments=False)
    blocks = list(_blocks(found.body)) if found and not isinstance(found, dict) else []
    if sum(len(it.text) for it in blocks) > MOST_OF_A_MANUAL * manual_size > 0:
        return manual
    teasers = _teasers(tree)
    prose = [block for block in blocks if block.text not in teasers]
    # Where links are much of the page, they are its content.
    size = sum(len(block.text) for block in blocks)
    return prose if sum(len(block.text) for block in prose) > 0.7 * size else blocks


def _manual_text(tree: HtmlElement) -> list[_Block]:
    """All of a page that has listings. Of these, trafilatura drops headings, lists and code."""
    roots = tree.xpath("//main|//*[@role='main']") or tree.xpath("//body")
    if not roots or roots[0].find(".//pre") is None:
        return []
    root = deepcopy(roots[0])
    for part in root.xpath(".//nav|.//footer|.//form|.//script|.//style|.//a[.='¶']"):
        part.drop_tree()
    root.tail = None
    return list(_blocks(root))


def _teasers(tree: HtmlElement) -> set[str]:
    """Headlines of other pages, set between the paragraphs. Quoted, they would pass for facts."""
    found = set()
    for block in tree.xpath("(//p|//h2|//h3|//h4|//h5)[.//a[not(contains(@href, '#'))]]"):
        text = one_line(block.text_content())
        linked = sum(len(link.text_content()) for link in block.iter("a"))
        if len(text.split()) >= 4 and (linked > 0.85 * len(text) or TEASER.match(text)):
            found.add(text)
    return found


def _blocks(root: HtmlElement) -> Iterator[_Block]:
    pieces: list[str] = []
    level = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        code = "".join(element.itertext()) if element.tag in ("pre", "code") else ""
        is_code = element.tag == "pre" or "\n" in code.strip()
        if element.tag in BLOCKS or is_code or element is root:
            if text := one_line("".join(pieces)):
                yield _Block(text, level)
            pieces = []
            heading = HEADING.fullmatch(element.get("rend", "") or str(element.tag))
            level = int(heading[1]) if heading and event == "start" else 0
        if event == "end":
            pieces.append(element.tail or "")
        elif is_code and element.find(".//br") is None and element.find(".//lb") is None:
            yield _Block(code, is_code=True)
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")


def _links(tree: HtmlElement, lines: list[str], url: str) -> list[str]:
    text = "\n".join(lines)
    links = []
    for anchor in tree.xpath(f"//a[@href][not(starts-with(@href, '#'))]{OUTSIDE_FURNITURE}")[
        :MAX_LINKS
    ]:
        words = one_line(anchor.text_content())
        if words and words in text:
            with suppress(ValueError):
                links.append(urldefrag(urljoin(url, anchor.get("href").strip())).url)
    return [link for link in links if link.startswith(("http://", "https://")) and link != url]
