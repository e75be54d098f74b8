"""Reword one sentence of a finished answer, and check it again."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from pydantic import JsonValue

from agents.draft import Block, Bullets, Comparison, Paragraph
from research import services
from research.report import Report
from research.workspace import Workspace
from tools.context import RunContext
from tools.errors import CitecrewError
from tools.evidence import Citation, Claim, Computation, Passage, Support
from tools.figures import cell_text
from tools.text.check.quantities import missing_quantities, quantities

ORIGINALS = "before editing"
"""The key in a report's state under which each edited claim is kept as it was written."""
LONGEST_SENTENCE = 2000
BEST_FIRST: tuple[Support, ...] = (
    "quoted",
    "supported",
    "computed",
    "partly",
    "unsupported",
    "unchecked",
)
DIRECTIONS = [
    re.compile(rf"\b(?:{words})\b", re.IGNORECASE)
    for words in (
        r"highest|largest|biggest|most|top|best|lead(?:s|ing)?|led|strongest|peak\w*|maximum",
        r"lowest|smallest|least|bottom|worst|lag\w*|trail\w*|weakest|minimum",
        r"higher|larger|more|above|up|r[io]se\w*|rising|gr[eo]w\w*|increas\w+|gain\w*|positive\w*",
        r"lower|smaller|less|fewer|below|down|f[ae]ll\w*|drop\w*|de(?:creas|clin)\w+|negative\w*",
    )
]
NEGATION = re.compile(r"\b(?:no|not|never|\w+n['’]t)\b", re.IGNORECASE)
CAUSE = re.compile(r"\b(?:because|caus\w+|due to|thanks to)\b", re.IGNORECASE)


def edit_sentence(workspace: Workspace, run: str, place: int, text: str) -> Report:
    """`place` counts the report's claims from 0. An empty text restores the first wording."""
    report = workspace.turn(run).report
    if report is None or report.pause:
        raise CitecrewError("That answer is not finished; edit it when it is.")
    if not 0 <= place < len(report.claims):
        raise CitecrewError("That answer has no such sentence; reload the page.")
    if len(text := " ".join(text.split())) > LONGEST_SENTENCE:
        raise CitecrewError(f"The sentence is over {LONGEST_SENTENCE:,} characters; shorten it.")
    kept = report.state.get(ORIGINALS)
    originals: dict[str, JsonValue] = {str(place): report.claims[place].model_dump(mode="json")}
    originals |= kept if isinstance(kept, dict) else {}
    original = Claim.model_validate(originals[str(place)])
    claim = original if text in ("", original.text) else _checked(text, original, report)
    places = count()
    edited = report.model_copy(
        update={
            "blocks": [_replaced(block, places, place, claim) for block in report.blocks],
            "state": report.state | {ORIGINALS: originals},
        }
    )
    workspace.replace_report(run, edited)
    return edited


def _replaced(block: Block, places: Iterator[int], place: int, new: Claim) -> Block:
    def swap(claims: Sequence[Claim | None]) -> list[Claim | None]:
        return [new if claim and next(places) == place else claim for claim in claims]

    if isinstance(block, Paragraph | Bullets):
        return block.model_copy(update={"claims": swap(block.claims)})
    if isinstance(block, Comparison):
        rows = [row.model_copy(update={"cells": swap(row.cells)}) for row in block.rows]
        return block.model_copy(update={"rows": rows})
    return block


def _checked(text: str, original: Claim, report: Report) -> Claim:
    evidence = {item.key: item for item in report.evidence}
    cited = [(evidence.get(citation.evidence), citation) for citation in original.citations]
    results = [(item, citation) for item, citation in cited if isinstance(item, Computation)]
    passages = {item.key: item for item, _ in cited if isinstance(item, Passage)}
    citations = original.citations
    if results:
        support, reason = _against_cells(text, original, results)
    elif passages:
        support, reason, citations = _against_passages(text, list(passages.values()))
    else:
        support, reason = "unchecked", "It cites nothing."
    return Claim(
        text=text, citations=citations, support=support, reason=f"Edited. {reason}".strip()
    )


def _against_passages(text: str, passages: list[Passage]) -> tuple[Support, str, list[Citation]]:
    from tools.text.check.judge import check_claim

    groups = [[passage] for passage in passages] + ([passages] if passages[1:] else [])
    verdicts = [
        check_claim(text, [p.text for p in group], services.ranker(), RunContext(), group[0].title)
        for group in groups
    ]
    best = min(verdicts, key=lambda verdict: BEST_FIRST.index(verdict.support))
    citations = [
        Citation(evidence=passage.key, quote=verdict.quote if verdict.quote in passage.text else "")
        for passage, verdict in zip(passages, verdicts, strict=False)
    ]
    return best.support, best.reason, citations


def _against_cells(
    text: str, original: Claim, results: list[tuple[Computation, Citation]]
) -> tuple[Support, str]:
    cells = [cell_text(item, *cell) for item, citation in results for cell in citation.cells]
    known = " ; ".join([*cells, original.text])
    if strange := missing_quantities(text, known):
        return "unsupported", f"The cited cells do not hold {', '.join(strange)}."
    labels = {
        cell for item, _ in results for row in item.rows for cell in row if isinstance(cell, str)
    }
    labels |= {name.replace("_", " ") for item, _ in results for name in item.columns}
    names = _mentions(text, labels)
    titles = " ; ".join([known, *(item.title for item, _ in results)])
    if others := [name for name in names if name not in _mentions(titles, labels)]:
        return "partly", f"The cited cells are not about {others[0]}."
    if not _pairs_alike(text, original.text, labels & set(cells)):
        return "partly", "Its names and figures are no longer paired as they were computed."
    for direction in (*DIRECTIONS, NEGATION, CAUSE):
        now, before = direction.search(text), direction.search(original.text)
        if now and not before:
            return "partly", f"The figures are the cited ones, but “{now[0]}” was not computed."
    if NEGATION.search(original.text) and not NEGATION.search(text):
        return "partly", "The figures are the cited ones, but a negation was removed."
    return original.support, "Its figures are still those of the cited cells."


def _mentions(text: str, labels: set[str]) -> dict[str, int]:
    """Where each label first stands. Short ones, such as "A", must match in case."""
    found = {
        label: re.search(rf"(?<!\w){re.escape(label)}(?!\w)", text, re.I if label[2:] else 0)
        for label in labels
        if label.strip() and label.casefold() in text.casefold()
    }
    return {label: match.start() for label, match in found.items() if match}


def _pairs_alike(text: str, original: str, labels: set[str]) -> bool:
    """Whether each figure and comparing word stays with its name, and in its order there."""
    before = _mentions(original, labels)
    stated = [quantity for quantity in quantities(original) if not quantity.loose]
    figures = [
        (quantity.start, starts[0])
        for quantity in quantities(text)
        if len(starts := [old.start for old in stated if quantity.follows_from(old)]) == 1
    ]
    words = sorted(
        (new.start(), old.start())
        for direction in DIRECTIONS
        if (new := direction.search(text)) and (old := direction.search(original))
    )
    now = _mentions(text, labels) if len(before) > 1 else {}
    before = before if len(before) > 1 else {}
    for moves in figures, words:
        orders: dict[str, list[int]] = defaultdict(list)
        for start, old_start in moves:
            if (owner := _owner(start, now, text)) != _owner(old_start, before, original):
                return False
            orders[owner].append(old_start)
        if any(order != sorted(order) for order in orders.values()):
            return False
    return True


def _owner(start: int, names: dict[str, int], text: str) -> str:
    """The name in the same clause as this place in the text, or else the nearest."""

    def distance(name: str) -> tuple[int, int]:
        between = text[min(start, names[name] + len(name)) : max(start, names[name])]
        return len(re.findall(r"[,;]\s|\b(?:and|but|while|against)\b", between)), len(between)

    return min(names, key=distance, default="")
