"""Drop what a visitor cannot see. It is not evidence, and is where instructions get planted."""

import re

from lxml import etree
from lxml.html import HtmlElement

HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?:left|top|text-indent)\s*:\s*-\d{4}"
    r"|(?<![\w-])color\s*:\s*transparent",
    re.IGNORECASE,
)
NO_OPACITY = re.compile(r"(?<![\w-])opacity\s*:\s*0(?![.\d]*[1-9])", re.IGNORECASE)
NO_FONT_SIZE = re.compile(r"font-size\s*:\s*0(?![.\d]*[1-9])", re.IGNORECASE)
COLOUR = re.compile(r"(?<![\w-])(color|background(?:-color)?)\s*:\s*([^;]+)", re.IGNORECASE)
HIDING_NAMES = frozenset({
    ".hidden", ".d-none", ".sr-only", ".visually-hidden", ".screen-reader-text", ".mw-editsection",
})  # fmt: skip
SHOWN_WHEN_WIDE = re.compile(r"\b(sm|md|lg|xl)[:-](block|flex|grid|inline|table)")
SELECTOR_NAME = re.compile(r"[.#][A-Za-z_][\w-]*")


def drop_unseen(tree: HtmlElement) -> None:
    names = HIDING_NAMES | _hidden_by_rule(" ".join(tree.xpath("//style/text()")))
    etree.strip_elements(
        tree, "script", "style", "template", "noscript", "svg", "iframe", with_tail=False
    )
    headlines = tree.findall(".//h1")
    # What hides the only headline is the whole page, which a script reveals once it has loaded.
    frame = set(headlines[0].iterancestors()) if len(headlines) == 1 else set()
    for element in tree.xpath("//body//*[@hidden or @style or @class or @id]"):
        if _is_hidden(element, names) and element not in frame:
            element.drop_tree()


def _is_hidden(element: HtmlElement, names: frozenset[str]) -> bool:
    classes, identifier = element.get("class", ""), element.get("id", "")
    if element.get("hidden") not in (None, "until-found"):
        return not identifier.startswith("S:")  # React streams a page's parts in this way
    if not names.isdisjoint([f"#{identifier}", *(f".{name}" for name in classes.split())]):
        return not SHOWN_WHEN_WIDE.search(classes)
    style = element.get("style")
    if not style:
        return False
    colours = {name[0].lower(): value.strip().lower() for name, value in COLOUR.findall(style)}
    return bool(
        HIDING_STYLE.search(style)
        or (NO_OPACITY.search(style) and "trans" not in style)  # not about to fade in
        or (NO_FONT_SIZE.search(style) and len(element) == 0)
        or (len(colours) == 2 and colours["c"] == colours["b"] != "inherit")
    )


def _hidden_by_rule(css: str) -> frozenset[str]:
    """Classes and ids that a rule always hides, and that no other rule could show again."""
    hidden = set()
    shown: set[str] = set()
    depth, selector = 0, ""
    for text, brace in re.findall(r"([^{}]*)([{}]|$)", css):
        if brace == "{":
            depth, selector = depth + 1, text.rpartition("*/")[2]
        elif brace:
            if depth == 1 and HIDING_STYLE.search(text):
                hidden |= {name.strip() for name in selector.split(",")}
            elif "display" in text or "visibility" in text:
                shown.update(SELECTOR_NAME.findall(selector))
            depth = max(0, depth - 1)
    return frozenset(name for name in hidden - shown if SELECTOR_NAME.fullmatch(name))
