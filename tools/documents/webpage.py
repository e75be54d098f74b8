"""The main text of an HTML page."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urldefrag, urljoin

from lxml import etree, html
from lxml.html import HtmlElement

from tools.documents.content import Content, one_line
from tools.documents.document import DocumentTable
from tools.documents.grid import row_lines
from tools.documents.html_facts import page_title, publication_date
from tools.documents.html_tables import table_rows
from tools.documents.unseen import drop_unseen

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
RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
OUTSIDE_FURNITURE = "[not(ancestor::footer or ancestor::nav or ancestor::aside)]"
MAX_LINKS = 500

# trafilatura imports urllib3's SOCKS module, which we do not use.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")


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
    tables = [table for element in list(tree.iter("table")) if (table := _spell_out(element))]
    root = tree.find("body") if whole else _plain_article(tree)
    content.lines = list(_lines(root)) if root is not None else _main_text(tree)
    if not whole and len(content.lines) > 1 and content.lines[0] == content.title:
        del content.lines[0]
    kept = set(content.lines)
    content.tables = [table for table in tables if kept.intersection(row_lines(table.rows))]
    content.links = _links(tree, content.lines, url)
    return content


def _mark_superscripts(tree: HtmlElement) -> None:
    """Run into the text, 10<sup>6</sup> would read as 106 and a footnote as part of a figure."""
    for mark in list(tree.iter("sup")):
        text = mark.text_content().strip()
        if re.fullmatch(r"\[.{1,20}\]", text) or (len(text) < 8 and mark.find(".//a") is not None):
            mark.drop_tree()
        elif len(mark) == 0 and re.fullmatch(r"[-−+]?\d+", text):
            mark.text = text.translate(RAISED)


def _spell_out(element: HtmlElement) -> DocumentTable | None:
    """Rewrite a data table in place, so that each row names its columns."""
    rows = table_rows(element)
    if not rows:
        return None
    caption = one_line(element.xpath("string(caption)"))
    element[:] = []
    for line in filter(None, [caption, *row_lines(rows)]):
        etree.SubElement(etree.SubElement(element, "tr"), "td").text = line
    return DocumentTable(caption=caption, rows=rows)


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


def _main_text(tree: HtmlElement) -> list[str]:
    from trafilatura import bare_extraction

    found = bare_extraction(tree, fast=True, include_comments=False)
    lines = list(_lines(found.body)) if found and not isinstance(found, dict) else []
    teasers = _teasers(tree)
    prose = [line for line in lines if line not in teasers]
    # Where links are much of the page, they are its content.
    return prose if sum(map(len, prose)) > 0.7 * sum(map(len, lines)) else lines


def _teasers(tree: HtmlElement) -> set[str]:
    """Headlines of other pages, set between the paragraphs. Quoted, they would pass for facts."""
    found = set()
    for block in tree.xpath("(//p|//h2|//h3|//h4|//h5)[.//a[not(contains(@href, '#'))]]"):
        text = one_line(block.text_content())
        linked = sum(len(link.text_content()) for link in block.iter("a"))
        if len(text.split()) >= 4 and (linked > 0.85 * len(text) or TEASER.match(text)):
            found.add(text)
    return found


def _lines(root: HtmlElement) -> Iterator[str]:
    pieces: list[str] = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if element.tag in BLOCKS:
            pieces.append("\0")
        if event == "start":
            text = element.text or ""
            listing = element.tag == "pre" or element.tag == "code"
            pieces.append(text.replace("\n", "\0") if listing else text)
        elif element is not root:
            pieces.append(element.tail or "")
    return filter(None, map(one_line, "".join(pieces).split("\0")))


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
