"""A SearXNG-style search and the pages it finds, on loopback."""

import re
from html import escape

from harness.loopback import Reply

PAGE = """<!doctype html><html><head><meta charset="utf-8"><title>{title}</title></head><body>
<nav><a href="/">Home</a> <a href="/login">Sign in</a></nav>
<main><article><h1>{title}</h1>{body}</article></main>
<footer><p>We use cookies to improve this site.</p></footer></body></html>"""
COMMON = {"a", "an", "and", "in", "is", "it", "of", "on", "the", "to", "was", "what", "who"}


def article(title, paragraphs):
    body = "".join(f"<p>{escape(text)}</p>" for text in paragraphs)
    return PAGE.format(title=escape(title), body=body)


def _words(text):
    return set(re.findall(r"\w+", text.lower())) - COMMON


def small_web(serve, pages):
    """Serve `{title: [paragraph, ...]}` at /page/0, /page/1 and so on.

    `site.url` is the SEARXNG_URL. Reading the pages needs 127.0.0.0/8 among the allowed hosts.
    """
    site = serve()
    index = []
    for number, (title, paragraphs) in enumerate(pages.items()):
        site.routes[f"/page/{number}"] = Reply(article(title, paragraphs))
        text = " ".join(paragraphs)
        result = {"url": f"{site.url}/page/{number}", "title": title, "content": text[:160]}
        index.append((_words(f"{title} {text}"), result))

    def search(call):
        asked = _words(call.query.get("q", ""))
        ranked = sorted(index, key=lambda entry: -len(asked & entry[0]))
        return Reply({"results": [result for words, result in ranked if asked & words][:10]})

    site.routes["/search"] = search
    return site
