"""A report as HTML. The page and the exported file show the same fragment."""

import json
from urllib.parse import urlsplit

import jinja2
from markupsafe import Markup

from research.exports import labels
from research.report import EvidenceIndex, Report
from tools.evidence import Citation
from tools.figures import cell_text

MOST_TABLE_ROWS = 200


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
        "cell_text": cell_text,
        "pointer": _pointer,
        "most_rows": MOST_TABLE_ROWS,
    }
    return templates


TEMPLATES = environment()


def render_answer(report: Report) -> Markup:
    template = TEMPLATES.get_template("answer.html")
    index, names = EvidenceIndex(report), labels.labels_for(report)
    return Markup(template.render(report=report, index=index, labels=names))
