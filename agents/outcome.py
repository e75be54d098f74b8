"""What the crew came to, as a draft: its blocks, its status, and what the reader must be told."""

import json
from collections.abc import Iterable, Sequence
from functools import reduce

from pydantic import JsonValue

from agents.code_review import CODE_ALLOWED
from agents.conversation import BLIND, PAGE_TABLES, Conversation
from agents.decisions import SKIPPED
from agents.draft import EXECUTIVE, Block, Chart, ContextItem, Draft, ResultTable, Status
from agents.inquiry import Inquiry
from agents.run import Run
from agents.tools.desk import Findings
from agents.understanding import Understanding
from agents.writing.layout import Layout, lay_out
from agents.writing.marks import ID
from agents.writing.proof import prove_units
from agents.writing.sources import vet_label
from tools.evidence import Computation, Evidence, Passage
from tools.sandbox.literals import read_number
from tools.text.phrases import say

STATUSES: dict[str, Status] = {"yes": "answered", "partly": "partial", "no": "not_found"}


def ask_back(conversation: Conversation, plan: Understanding) -> Draft:
    known = f"{conversation.given}\n{conversation.transcript}"
    return _start_draft(conversation, plan).model_copy(
        update={
            "status": "needs_input",
            "message": vet_label(plan.question, known, plan.language)
            or say(plan.language, "who_is_meant"),
            "choices": _vet_all(plan.choices, known, plan.language),
        }
    )


def make_draft(inquiry: Inquiry) -> Draft:
    conversation, language, review = inquiry.conversation, inquiry.plan.language, inquiry.review
    found = reduce(Findings.add, (work.findings for work in inquiry.done), Findings())
    draft = _start_draft(conversation, inquiry.plan)
    if not inquiry.units:
        status = "cancelled" if found.failure == SKIPPED else "failed"
        return draft.model_copy(
            update={"status": status, "message": found.failure, "skipped": found.skipped}
        )
    grounds = inquiry.make_grounds()
    proofs = prove_units(inquiry.units, grounds)
    layout = lay_out(inquiry.units, proofs, language, conversation.run.request.executive)
    draft = draft.model_copy(
        update={
            "title": layout.title,
            "blocks": layout.blocks,
            "withheld": layout.withheld,
        }
    )
    calculations = [item for proof in proofs for item in proof.calculations]
    evidence = _gather_evidence(draft, inquiry, calculations)
    failures = [it.findings.failure for it in inquiry.done if not it.findings.evidence]
    notices = [
        *filter(None, failures),
        *found.notices,
        *_name_withheld_tables(conversation.run, language),
        *_name_typed_cells(draft.blocks, evidence, language),
    ]
    stated = (it.text if isinstance(it, Passage) else str(it.rows[:100]) for it in evidence)
    known = "\n".join([grounds.given, *stated])
    unanswered = [
        *found.gaps,
        *_vet_all(review.open if review and review.answered != "yes" else [], known, language),
    ]
    status, message = _judge_status(inquiry, layout, is_whole=not (found.gaps or any(failures)))
    if status == "not_found" and not draft.claims:
        message = " ".join(sentence.text for sentence in draft.sentences) or message
        draft, unanswered = draft.model_copy(update={"blocks": []}), []
    used = {item.url for item in evidence if isinstance(item, Passage)}
    tables: list[JsonValue] = [it.model_dump(mode="json") for it in found.tables]
    state = {
        PAGE_TABLES: tables,
        EXECUTIVE: inquiry.run.request.executive,
        CODE_ALLOWED: inquiry.run.context.memo.get(CODE_ALLOWED) == "approve",
    }
    return draft.model_copy(
        update={
            "status": status,
            "message": message,
            "evidence": evidence,
            "unanswered": list(dict.fromkeys(unanswered)),
            "notices": list(dict.fromkeys(notices)),
            "skipped": list({it.url: it for it in found.skipped if it.url not in used}.values()),
            "suggestions": _vet_all(review.next_questions[:3] if review else [], known, language),
            "state": draft.state | {key: value for key, value in state.items() if value},
        }
    )


def _start_draft(conversation: Conversation, plan: Understanding) -> Draft:
    run = conversation.run
    known = f"{conversation.given}\n{conversation.transcript}"
    is_follow_up = run.history and plan.course.steps and not run.request.executive
    is_new = is_follow_up and plan.request != run.request.question and not ID.search(plan.request)
    return Draft(
        question=run.request.question,
        status="answered",
        reading=vet_label(plan.request, known, plan.language) if is_new else "",
        context=[
            ContextItem(label=label, removal=say(plan.language, "remove_context", label=label))
            for label in _vet_all(plan.in_force, known, plan.language)
        ],
        state={BLIND: True} if conversation.hides_cells else {},
        language=plan.language,
        written_by="crew",
    )


def _judge_status(inquiry: Inquiry, layout: Layout, is_whole: bool) -> tuple[Status, str]:
    language = inquiry.plan.language
    if layout.lost_its_lead or not layout.blocks:
        return "partial", say(language, "answer_withheld")
    if inquiry.review is None:
        return "partial", say(language, "no_review")
    status = STATUSES[inquiry.review.answered]
    return "partial" if status == "answered" and not is_whole else status, ""


def _gather_evidence(
    draft: Draft, inquiry: Inquiry, calculations: Sequence[Computation]
) -> list[Evidence]:
    """This run's, and the earlier evidence on which the draft rests, oldest first."""
    everything = [*inquiry.conversation.ledger.entries.values(), *calculations]
    keys = {it.evidence for claim in draft.sentences for it in claim.citations}
    keys |= {block.evidence for block in draft.blocks if isinstance(block, ResultTable | Chart)}
    keys |= {item.key for item in inquiry.found.values()}
    for item in reversed(everything):
        if isinstance(item, Computation) and item.key in keys:
            keys |= {*item.builds_on, *(quote.evidence for quote in item.quotes)}
    own = {"language": draft.language}
    return [
        item.model_copy(update=own) if isinstance(item, Computation) else item
        for item in {item.key: item for item in everything if item.key in keys}.values()
    ]


def _name_withheld_tables(run: Run, language: str) -> list[str]:
    tables = (table for upload in run.uploads for table in upload.tables)
    return [
        say(language, "table_withheld", name=it.name)
        for it in tables
        if not (run.may_use(it) or it.derived_from)
    ]


def _name_typed_cells(
    blocks: Sequence[Block], evidence: Sequence[Evidence], language: str
) -> list[str]:
    tables = {block.evidence for block in blocks if isinstance(block, ResultTable)}
    charts = {block.evidence for block in blocks if isinstance(block, Chart)}
    notices = []
    for item in evidence:
        if isinstance(item, Computation) and item.key in tables | charts:
            shown = item.columns if item.key in tables else _list_plotted(item)
            typed = (item.columns[n] for _, n in item.typed if _holds_figures(item, n))
            if columns := ", ".join(dict.fromkeys(it for it in typed if it in shown)):
                notices.append(say(language, "typed_cells", title=item.title, columns=columns))
    return notices


def _list_plotted(result: Computation) -> list[str]:
    """Any column may be plotted, unless the chart names a column of numbers."""
    chart = json.dumps(result.figure, ensure_ascii=False)
    named = [n for n, name in enumerate(result.columns) if name in chart]
    is_told = any(isinstance(row[n], int | float) for n in named if n for row in result.rows)
    return [result.columns[n] for n in named] if is_told else result.columns


def _holds_figures(result: Computation, column: int) -> bool:
    """Labels are rightly typed: the years that were asked for, or bands such as "2" and "3+"."""
    if len(result.rows) == 1 or len(result.columns) == 1:
        return True
    cells = [row[column] for row in result.rows]
    is_text = all(isinstance(it, str) for it in cells)
    return column > 0 and not (is_text and any(read_number(it) is None for it in cells))


def _vet_all(texts: Iterable[str], known: str, language: str) -> list[str]:
    return [label for text in texts if (label := vet_label(text, known, language))]
