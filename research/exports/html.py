"""A report as HTML. The page and the exported file show the same fragment."""

import base64
import hashlib
import json
from collections.abc import Mapping
from importlib.resources import files
from urllib.parse import quote, urlsplit

import jinja2
from markupsafe import Markup

from research.exports.formats import FORMATS, formats_for
from research.exports.material import Files, Material, title_of
from research.report import Report, labels
from research.report.changes import describe_changes
from research.report.numbering import EvidenceIndex
from tools.evidence import Citation
from tools.figures import cell_text

MOST_TABLE_ROWS = 200
MOST_EMBEDDED_BYTES = 20 * 1024 * 1024
"""A larger download goes beside the page, which would otherwise be slow to open."""


def _pointer(citations: list[Citation], key: str) -> dict[str, object]:
    """What to highlight in one piece of evidence."""
    own = [citation for citation in citations if citation.evidence == key]
    return {
        "quotes": [citation.quote for citation in own if citation.quote],
        "cells": [cell for citation in own for cell in citation.cells],
    }


def environment(*packages: str) -> jinja2.Environment:
    """Templates from these packages and from this one. Every value is escaped."""
    loaders = [jinja2.PackageLoader(package) for package in (*packages, "research.exports")]
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"json": json.dumps, "host": lambda url: urlsplit(url).hostname or ""}
    templates.globals |= {
        "words": labels,
        "describe_changes": describe_changes,
        "formats": FORMATS,
        "formats_for": formats_for,
        "cell_text": cell_text,
        "pointer": _pointer,
        "most_rows": MOST_TABLE_ROWS,
    }
    return templates


TEMPLATES = environment()


def render_answer(report: Report, links: Mapping[str, str] | None = None) -> Markup:
    """`links` leads to each of its downloads that can be had, by `Download.file`."""
    template = TEMPLATES.get_template("answer.html")
    index, names = EvidenceIndex(report), labels.labels_for(report)
    return Markup(template.render(report=report, index=index, labels=names, links=links or {}))


def html_files(material: Material, stem: str) -> Files:
    """One file that needs no network, and whose policy lets it use none."""
    static = files("research.exports") / "static"
    scripts = [(static / "report.js").read_text(encoding="utf-8")]
    if any(item.figure for item in material.computations):
        plotly = files("plotly") / "package_data" / "plotly.min.js"
        scripts.insert(0, plotly.read_text(encoding="utf-8"))
    hashes = (base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in scripts)
    links, beside = _link_downloads(material, stem)
    page = TEMPLATES.get_template("document.html").render(
        title=material.title,
        answers=[
            (title_of(report), render_answer(report.model_copy(update={"title": ""}), links))
            for report in material.reports
        ],
        language=material.reports[0].language,
        date=labels.date_line(material.reports),
        style=Markup((static / "report.css").read_text(encoding="utf-8")),
        scripts=[Markup(text) for text in scripts],
        allowed=" ".join(f"'sha256-{value}'" for value in hashes),
    )
    return {f"{stem}.html": page.encode(), **beside}


def _link_downloads(material: Material, stem: str) -> tuple[dict[str, str], Files]:
    links, beside = {}, {}
    for file, path in material.downloads.items():
        if len(content := path.read_bytes()) <= MOST_EMBEDDED_BYTES:
            links[file] = f"data:text/csv;base64,{base64.b64encode(content).decode()}"
        else:
            beside[name := f"{stem}-{file}"] = content
            links[file] = quote(name)
    return links, beside
