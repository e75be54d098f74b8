"""Compares two versions of an answer by what they state."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import zip_longest

from agents.draft import Change, Draft, Kpis, list_cited_keys, replace_sentences
from agents.updating.figures import Position, ResultPair
from tools.evidence import Claim
from tools.text.phrases import say


def pair_results(previous: Draft, draft: Draft) -> dict[str, ResultPair]:
    """For an answer that was made anew: results of the same code, or of the same name and shape."""
    old, new = (each.computations for each in (previous, draft))
    pairs = {}
    for result in old:
        alike = [it for it in new if it.code == result.code] or [
            it for it in new if (it.title, it.columns[:2]) == (result.title, result.columns[:2])
        ]
        if len(alike) == 1:
            pairs[result.key] = ResultPair(result, alike[0])
    return pairs


def compare_figures(previous: Draft, pairs: Mapping[str, ResultPair]) -> list[Change]:
    """Of the results that the reader was shown. Those that the text states come first."""
    cards = [it for block in previous.blocks if isinstance(block, Kpis) for it in block.cards]
    citations = [it.citation for it in cards]
    citations += [it for claim in previous.sentences for it in claim.citations]
    stated: list[Change] = []
    others: list[Change] = []
    for key in (it for it in list_cited_keys(previous) if it in pairs):
        cited: set[Position] = {cell for it in citations if it.evidence == key for cell in it.cells}
        followed = {pairs[key].follow_cell(cell) for cell in cited}
        for change in pairs[key].list_changes(cited, previous.language):
            is_stated = change.citation and not followed.isdisjoint(change.citation.cells)
            (stated if is_stated or change.kind == "leader" else others).append(change)
    return list({change.text: change for change in (*stated, *others)}.values())


def compare_statements(previous: Draft, draft: Draft) -> Iterator[Change]:
    before, now = ([claim.text for claim in each.claims] for each in (previous, draft))
    for action, *span in SequenceMatcher(None, before, now, autojunk=False).get_opcodes():
        gone = [it for it in before[span[0] : span[1]] if it not in now]
        come = [it for it in draft.claims[span[2] : span[3]] if it.text not in before]
        for old, new in zip_longest(gone, come) if action != "equal" else []:
            phrase = "statement_" + ("changed" if old and new else "added" if new else "gone")
            after = new.text if new else None
            yield Change(
                kind="statement",
                subject="",
                before=old,
                after=after,
                text=say(previous.language, phrase, before=old, after=after),
                citation=new.citations[0] if new and new.citations else None,
            )


def keep_edits(previous: Draft, originals: Mapping[str, Claim], draft: Draft) -> Draft:
    """A sentence that comes out as it first did keeps the wording that the person gave it."""
    edits = {
        original.text: claim
        for place, original in originals.items()
        if (claim := previous.sentences[int(place)]).edited
    }
    sentences = [
        edits[it.text].model_copy(update={"citations": it.citations}) if it.text in edits else it
        for it in draft.sentences
    ]
    return replace_sentences(draft, sentences)
