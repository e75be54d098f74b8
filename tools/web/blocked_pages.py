"""Tell a page from the notice that stands in front of it."""

import re

from tools.documents.document import Document

LONGEST_WALL = 1500
"""Characters. A longer page that uses these words is about them."""

NEEDS_SCRIPTS = "The page shows nothing without JavaScript."
WALLS = {
    "The site showed a check for robots in place of the page.": (
        r"(verify|verifying|confirm|prove) (that )?you(’|'| a)re (a |not a )?(human|robot)"
        r"|are you a (robot|human)|checking (your browser|if the site connection)"
        r"|unusual (traffic|activity) from your|complete the (security check|captcha)"
        r"|^(just a moment|attention required|access denied|403 forbidden|too many requests)\W*"
        r"($|cloudflare)|you have been blocked|your (request|access) (was|has been) (block|deni)"
        r"|you don.t have permission to access|ray id:|pardon our interruption|press (&|and) hold t"
    ),
    NEEDS_SCRIPTS: (
        r"(please|need to|must) (enable|turn on|activate) (javascript|js\b)"
        r"|enable javascript (and|to)"
        r"|^javascript is (disabled|required|not available)|^(loading|redirecting)\W*$"
    ),
    "The site showed a cookie notice in place of the page.": (
        r"\b(we|this (web)?site)( and our \w+( \w+)?)? uses? cookies|we value your privacy"
        r"|^(accept|reject) all|(please|must) (accept|enable) (all )?cookies|before you continue to"
        r"|accept (all )?cookies to|manage (your )?(cookie|consent|privacy) (settings|preferences)"
        r"|wir (verwenden|nutzen) cookies|alle akzeptieren|(utilizamos|usamos) cookies"
        r"|nous utilisons des cookies|by (clicking|continuing).{0,60}(cookies|you (agree|consent))"
    ),
    "The page is behind a login or a paywall.": (
        r"(subscribe|sign in|log in|register) to (continue|read|view|keep reading)"
        r"|(article|content) is (only )?(for|available to|reserved for) (subscribers|members)"
    ),
    "The page does not exist.": (
        r"^(error )?(404\W*)?(page )?not found\W*$|^404\W*$"
        r"|page (you.{0,25} )?(could not be found|cannot be found|does not exist|doesn.t exist)"
    ),
}
PATTERNS = {reason: re.compile(words, re.IGNORECASE) for reason, words in WALLS.items()}


def wall_reason(document: Document) -> str | None:
    """A short page that is mostly such a notice. One with a banner beside real text passes."""
    if len(document.text) > LONGEST_WALL:
        return None
    lines = document.text.splitlines()
    for reason, pattern in PATTERNS.items():
        notice = sum(len(line) for line in lines if pattern.search(line))
        rest = sum(len(line) for line in lines if len(line) > 30 and not pattern.search(line))
        if notice > rest or (pattern.search(document.title) and rest < 500):
            return reason
    return None
