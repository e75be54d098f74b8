"""A deep run's manuscript as a draft, with all that its steps used, skipped and left open."""

from collections.abc import Sequence

from agents.draft import Draft, Status
from agents.offline.analyst.disputes import Disputes
from agents.offline.deep.disputes import with_disputes
from agents.offline.deep.first_look import Look
from agents.offline.investigation import Result
from agents.offline.writer.sections import Manuscript
from agents.plan import Step
from tools.evidence import Passage
from tools.strings import capitalise_first
from tools.text.passages import sentences
from tools.text.phrases import say


def as_draft(
    look: Look, manuscript: Manuscript, results: Sequence[Result], not_taken: Sequence[Step]
) -> Draft:
    brief, drafts = look.brief, [result.draft for result in results if result.counts]
    failures = [result.draft.message for result in results if result.draft.status == "failed"]
    if not drafts:
        reasons = [
            *failures,
            look.findings.failure,
            *(r.draft.message for r in results),
        ]
        return Draft(
            question=brief.text,
            status="failed" if len(failures) == len(results) else "not_found",
            message=next(filter(None, reasons), ""),
            skipped=look.findings.skipped,
            language=brief.language,
        )
    evidence = {item.key: item for draft in drafts for item in draft.evidence}
    used = {item.url for item in evidence.values() if isinstance(item, Passage)}
    skipped = [*look.findings.skipped, *(it for result in results for it in result.draft.skipped)]
    unsettled = [result.task for result in results if not result.counts]
    left_open = [
        task.heading or capitalise_first(task.question) for task in (*unsettled, *not_taken)
    ]
    notices = [notice for draft in drafts for notice in draft.notices]
    readings = [part for draft in drafts for part in sentences(draft.reading, brief.language)]
    caveats = [draft.message for draft in drafts if draft.status == "partial"]
    if any(block.kind == "excerpt" for block in manuscript.body):
        caveats.append(say(brief.language, "only_passages"))
    status: Status = "partial" if failures or not_taken or caveats else "answered"
    return Draft(
        question=brief.text,
        status=status,
        message=" ".join(caveats),
        title=manuscript.title,
        reading=" ".join(dict.fromkeys(readings)),
        blocks=with_disputes(manuscript.blocks(brief), Disputes(brief, list(evidence.values()))),
        evidence=list(evidence.values()),
        unanswered=list(dict.fromkeys(manuscript.open + left_open)),
        notices=list(dict.fromkeys([*failures, *notices])),
        skipped=list({it.url: it for it in skipped if it.url not in used}.values()),
        language=brief.language,
    )
