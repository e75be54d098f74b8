"""The same proof and review for sentences that the writer did not just write."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from agents.analyst import Review, plan_review, record_verdicts, word_review
from agents.conversation import Conversation
from agents.plan import Step
from agents.run import Run
from agents.tools.desk import Desk
from agents.tools.reading import Library
from agents.writing.layout import label_claim
from agents.writing.manuscript import Unit
from agents.writing.proof import Grounds, prove_unit
from agents.writing.sources import locate_quote
from tools.documents.document import Document
from tools.errors import CitecrewError
from tools.evidence import Citation, Claim, Evidence, Passage
from tools.text.check.judge import Case, check_claims
from tools.text.language import detect_language
from tools.text.retrieval import find_passages

AT_ONCE = 40
CLOSEST = 3
WORDING_UNCHECKED = "Its figures are those of its evidence, but its wording was not checked."
CHECKING = Step(kind="write", question="Check these sentences")


def make_grounds(
    conversation: Conversation, evidence: Sequence[Evidence], language: str
) -> Grounds:
    return Grounds(conversation.ledger.enter(evidence), conversation.given, language)


def recheck_claims(
    conversation: Conversation,
    claims: Sequence[Claim],
    grounds: Grounds,
    proved: Sequence[Claim] = (),
) -> list[Claim]:
    """Each with the label that it earns. `proved` are sentences whose figures they may repeat."""
    run = conversation.run
    units = [Unit(kind="sentence", source=conversation.show_claim(it), block=0) for it in claims]
    proofs = [prove_unit(unit, grounds, proved) for unit in units]
    places = [place for place, proof in enumerate(proofs) if not proof.fault]
    # With values withheld, a model may see only what rests on passages alone.
    is_public = all(isinstance(item, Passage) for item in grounds.evidence.values()) and all(
        it.citations for it in claims
    )
    if run.model and (is_public or not conversation.hides_cells):
        rest = (
            f"The rest of the answer says: {' '.join(it.text for it in proved)}" if proved else ""
        )
        hints = [
            " ".join([*proofs[place].notes, rest * (not claims[place].citations)])
            for place in places
        ]
        # They are kept, as unchecked, when the model cannot be reached.
        with suppress(CitecrewError):
            judged = review_claims(
                conversation, [claims[place] for place in places], grounds, hints
            )
            for place, unit in zip(places, judged, strict=True):
                units[place] = unit
    return [
        label_claim(unit, proof, grounds.language)
        if proof.fault or unit.verdict
        else _check_locally(run, proof.claim, grounds)
        for unit, proof in zip(units, proofs, strict=True)
    ]


def _check_locally(run: Run, claim: Claim, grounds: Grounds) -> Claim:
    keys = {citation.evidence for citation in claim.citations}
    passages = [
        it for it in grounds.evidence.values() if isinstance(it, Passage) and it.key in keys
    ]
    if not keys or len(passages) < len(keys):
        reason = WORDING_UNCHECKED if keys else "It cites nothing."
        return claim.model_copy(update={"support": "unchecked", "reason": reason})
    texts = [text for passage in passages for text in (passage.context, passage.text) if text]
    [verdict] = check_claims([Case(claim.text, texts, passages[0].title)], run.ranker, run.context)
    quotes = [
        Citation(evidence=it.key, quote=verdict.quote * (verdict.quote in it.text))
        for it in passages
    ]
    return Claim(text=claim.text, citations=quotes, support=verdict.support, reason=verdict.reason)


def judge_against_sources(
    run: Run, cases: Sequence[tuple[str, Sequence[Document], str]]
) -> list[tuple[Claim, Passage] | None]:
    """For each sentence, with its sources and a hint: the judged claim and its closest passage."""
    conversation = Conversation(run)
    closest = [find_passages(text, own, run.ranker, run.context, CLOSEST) for text, own, _ in cases]
    language = detect_language(" ".join(text for text, _, _ in cases))
    grounds = make_grounds(conversation, [it for own in closest for it in own], language)
    claims = [
        Claim(text=text, citations=[Citation(evidence=it.key) for it in passages])
        for (text, _, _), passages in zip(cases, closest, strict=True)
    ]
    hints = [f"A rough check says: {hint}" for _, _, hint in cases]
    try:
        units = review_claims(conversation, claims, grounds, hints)
    except CitecrewError as error:
        run.context.progress("notice", f"Only the local check was made. {error}")
        return [None] * len(cases)
    judged: list[tuple[Claim, Passage] | None] = []
    for unit, claim, passages, (_, documents, _) in zip(units, claims, closest, cases, strict=True):
        # Its numbers may stand anywhere in its sources.
        whole = "\n".join([grounds.given, *(document.text for document in documents)])
        proof = prove_unit(unit, replace(grounds, given=whole))
        if not (unit.verdict and passages):
            judged.append(None)
            continue
        _, quote = locate_quote("", claim.text, passages[0], [])
        own = {"citations": [Citation(evidence=passages[0].key, quote=quote)]}
        judged.append((label_claim(unit, proof, language).model_copy(update=own), passages[0]))
    return judged


def review_claims(
    conversation: Conversation, claims: Sequence[Claim], grounds: Grounds, hints: Sequence[str] = ()
) -> list[Unit]:
    """A unit for each claim, with the analyst's verdict if it gave one."""
    from agents.crew import RunCrew
    from agents.writer import list_units

    run = conversation.run
    assert run.model
    units = [Unit(kind="sentence", source=conversation.show_claim(it), block=0) for it in claims]
    remarks = [[hint] for hint in hints] or [[] for _ in claims]
    crew, starts = RunCrew(run.model), range(0, len(units), AT_ONCE)
    reviews: dict[int, Review] = {}
    for start in starts:
        batch = slice(start, start + AT_ONCE)
        cited = {it.evidence for claim in claims[batch] for it in claim.citations}
        shown = {
            name: it for name, it in grounds.evidence.items() if len(starts) == 1 or it.key in cited
        }
        desk = Desk(run.apart(f"review {start}"), conversation, CHECKING, grounds.language, shown)
        can_find = any(name.startswith("P") for name in shown)
        task = word_review(
            conversation.brief(f"# What the user asked\n{run.request.question}", shown, []),
            [],
            can_find,
            whole=False,
        )
        lines = f"## The answer to review, line by line\n{list_units(units[batch], remarks[batch])}"
        tools = [Library(desk, uploads=True).find] if can_find else []
        deliver = partial(reviews.__setitem__, start)
        crew.add(plan_review(f"{task}\n\n{lines}", deliver, tools, whole=False))
    if units:
        crew.kickoff()
    return [
        unit
        for start in starts
        for unit in record_verdicts(units[start : start + AT_ONCE], reviews.get(start, Review()))
    ]
