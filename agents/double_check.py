"""The analyst works an answer's headline figures out again, without seeing the coder's code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from agents.code_review import agree_on_code
from agents.coder import plan_coding
from agents.conversation import Conversation
from agents.crew import RunCrew
from agents.draft import Comparison, Draft, Heading, Paragraph, replace_sentences
from agents.plan import Step
from agents.rechecking import make_grounds, review_claims
from agents.tools.desk import Desk, Findings
from agents.writing.formulas import Place
from agents.writing.manuscript import Unit
from agents.writing.sources import trace_to_cell
from tools.evidence import Citation, Claim, Computation, Passage
from tools.figures import format_cell
from tools.parsing.numerals import Number, find_numbers
from tools.text.phrases import say

HEADLINE_FIGURES = 6


@dataclass(frozen=True)
class Figure:
    claim: Claim
    number: Number
    cell: Place


def double_check(conversation: Conversation, draft: Draft, request: str, rereads: bool) -> Draft:
    """With `rereads`, the analyst also judges each sentence again."""
    run, language = conversation.run, draft.language
    heading = Heading(text=say(language, "double_check"))
    if draft.blocks[-2:-1] == [heading]:
        draft = draft.model_copy(update={"blocks": draft.blocks[:-2]})
    figures = list(_list_figures(draft))
    verdicts: list[Claim] = []
    if rereads:
        draft, verdicts = _reread(conversation, draft)
    if figures and not conversation.hides_cells and agree_on_code(run):
        found = run.step(
            "double-check", Findings, lambda: _recompute(conversation, draft, request, figures)
        )
        draft, compared = _compare(draft, figures[:HEADLINE_FIGURES], found)
        verdicts += compared
    elif figures:
        draft = draft.model_copy(
            update={"notices": [*draft.notices, say(language, "not_recomputed")]}
        )
    if not verdicts:
        return draft
    section = [heading, Paragraph(claims=verdicts)]
    return draft.model_copy(update={"blocks": [*draft.blocks, *section]})


def _reread(conversation: Conversation, draft: Draft) -> tuple[Draft, list[Claim]]:
    results = {item.key for item in draft.computations}
    claims = [
        claim
        for claim in draft.claims
        if not (conversation.hides_cells and any(it.evidence in results for it in claim.citations))
    ]
    shown = [it for it in draft.evidence if not (conversation.hides_cells and it.key in results)]
    grounds = make_grounds(conversation, shown, draft.language)
    hints = [_place_in_table(draft, claim) for claim in claims]
    units = conversation.run.step(
        "review", list[Unit], lambda: review_claims(conversation, claims, grounds, hints)
    )
    for claim, unit in zip(claims, units, strict=True):
        if unit.is_faulted:
            draft = _doubt(draft, claim, unit.verdict or "partly", unit.reason)
    held = sum(unit.verdict == "holds" for unit in units)
    text = say(draft.language, "reread", held=held, count=len(units))
    return draft, [Claim(text=text, support="interpretation")] * bool(units)


def _list_figures(draft: Draft) -> Iterator[Figure]:
    """The figures that come from results, in reading order, each once."""
    results = {item.key: item for item in draft.computations}
    for claim in draft.claims:
        cells = [
            Place(results[citation.evidence], *cell)
            for citation in claim.citations
            if citation.evidence in results
            for cell in citation.cells
        ]
        cells = [cell for cell in cells if type(cell.value) in (int, float)]
        for number in find_numbers(claim.text, draft.language):
            fitting = (cell for cell in cells if trace_to_cell(number, cell, draft.language))
            if not number.is_year and (cell := next(fitting, None)):
                yield Figure(claim, number, cell)


def _recompute(
    conversation: Conversation, draft: Draft, request: str, figures: Sequence[Figure]
) -> Findings:
    sentences = []
    for claim in {id(it.claim): it.claim for it in figures[:HEADLINE_FIGURES]}.values():
        text = claim.text
        for place, figure in reversed(list(enumerate(figures, 1))):
            if figure.claim is claim:
                blank = f"⟨{place}⟩" if place <= HEADLINE_FIGURES else "…"
                text = text[: figure.number.start] + blank + text[figure.number.end :]
        sentences.append(f"- {text} {_place_in_table(draft, claim)}".rstrip())
    # With no history, it has neither the earlier answers nor the variables of their code.
    run = replace(conversation.run.apart("double-check"), history=[])
    assert run.model
    cited = {quote.evidence for figure in figures for quote in figure.cell.result.quotes}
    passages = conversation.ledger.enter(
        it for it in draft.evidence if isinstance(it, Passage) and it.key in cited
    )
    desk = Desk(
        run,
        conversation,
        Step(kind="code", question="\n".join(sentences)),
        draft.language,
        passages,
    )
    in_force = "; ".join(item.label for item in draft.context)
    job = plan_coding(desk, f"# What the user asked\n{request}\n{in_force}", True, "recompute")
    crew = RunCrew(run.model)
    crew.add(
        replace(job, role="analyst", announcement="The analyst is working the figures out again")
    )
    crew.kickoff()
    return desk.found


def _compare(draft: Draft, figures: Sequence[Figure], found: Findings) -> tuple[Draft, list[Claim]]:
    language = draft.language
    results = [item for item in found.evidence.values() if isinstance(item, Computation)]
    agreeing: list[tuple[Figure, Place]] = []
    verdicts, missing = [], []
    for place, figure in enumerate(figures, 1):
        second = _find_second(results, str(place))
        if second is None:
            missing.append(_quote(figure))
        elif trace_to_cell(figure.number, second, language) and (
            second.value < 0 or not figure.number.is_negative
        ):
            agreeing.append((figure, second))
        else:
            other = format_cell(second.value) + "%" * figure.number.is_percent
            text = say(language, "differs", first=_quote(figure), second=other)
            verdicts.append(
                Claim(text=text, citations=_cite([figure.cell, second]), support="computed")
            )
            draft = _doubt(draft, figure.claim, "partly", text)
    if agreeing:
        text = say(language, "agrees_on", figures="; ".join(_quote(it) for it, _ in agreeing))
        verdicts.append(
            Claim(text=text, citations=_cite([it for _, it in agreeing]), support="computed")
        )
    if missing:
        verdicts.append(
            Claim(
                text=say(language, "not_reached", figures="; ".join(missing)),
                support="interpretation",
            )
        )
    evidence = {item.key: item for item in (*draft.evidence, *found.evidence.values())}
    return draft.model_copy(update={"evidence": list(evidence.values())}), verdicts


def _find_second(results: Sequence[Computation], name: str) -> Place | None:
    cells = (
        Place(it, 0, it.columns.index(name))
        for it in reversed(results)
        if name in it.columns and it.rows
    )
    return next((it for it in cells if type(it.value) in (int, float) and not it.is_typed), None)


def _quote(figure: Figure) -> str:
    return figure.number.text + "%" * figure.number.is_percent


def _cite(cells: Sequence[Place]) -> list[Citation]:
    return [Citation(evidence=it.result.key, cells=[(it.row, it.column)]) for it in cells]


def _is_same(one: Claim, other: Claim) -> bool:
    return (one.text, one.citations) == (other.text, other.citations)


def _place_in_table(draft: Draft, claim: Claim) -> str:
    """A table's cell says nothing without its row and column."""
    places = (
        f"(In a table: row “{row.label}”, column “{column}”.)"
        for block in draft.blocks
        if isinstance(block, Comparison)
        for row in block.rows
        for column, cell in zip(block.columns, row.cells, strict=False)
        if cell and _is_same(cell, claim)
    )
    return next(places, "")


def _doubt(draft: Draft, claim: Claim, support: str, reason: str) -> Draft:
    doubted = {"support": support, "reason": reason}
    sentences = [
        it.model_copy(update=doubted) if _is_same(it, claim) else it for it in draft.sentences
    ]
    status = "partial" if draft.status == "answered" else draft.status
    return replace_sentences(draft, sentences).model_copy(update={"status": status})
