"""Reword one sentence of a finished answer, and check it again."""

from pydantic import JsonValue

from agents.conversation import Conversation
from agents.draft import BEFORE_EDITING, replace_sentences
from agents.rechecking import make_grounds, recheck_claims
from agents.run import Run
from research.models import model_for_run
from research.report import Report
from research.services import Services
from research.workspace import Turn, Workspace
from tools.context import RunContext
from tools.errors import CitecrewError
from tools.events import Event
from tools.evidence import Claim

LONGEST_SENTENCE = 2000


def edit_sentence(workspace: Workspace, run: str, place: int, text: str) -> Report:
    """`place` counts the report's sentences from 0. An empty text restores the first wording."""
    turn = workspace.turn(run)
    report = turn.report
    if report is None or report.pause:
        raise CitecrewError("That answer is not finished; edit it when it is.")
    sentences = report.sentences
    if not 0 <= place < len(sentences):
        raise CitecrewError("That answer has no such sentence; reload the page.")
    if len(text := " ".join(text.split())) > LONGEST_SENTENCE:
        raise CitecrewError(f"The sentence is over {LONGEST_SENTENCE:,} characters; shorten it.")
    kept = report.state.get(BEFORE_EDITING)
    originals: dict[str, JsonValue] = {str(place): sentences[place].model_dump(mode="json")}
    originals |= kept if isinstance(kept, dict) else {}
    sentences[place] = original = Claim.model_validate(originals[str(place)])
    if text not in ("", original.text):
        checked = _check(_open_run(workspace, turn), report, original, text)
        own = {"text": text, "edited": True, "continues": original.continues}
        sentences[place] = checked.model_copy(update=own)
    edited = replace_sentences(report, sentences)
    edited = edited.model_copy(update={"state": report.state | {BEFORE_EDITING: originals}})
    workspace.replace_report(run, edited)
    return edited


def _open_run(workspace: Workspace, turn: Turn) -> Run:
    settings, quota = workspace.settings, workspace.quota(turn.conversation)

    def spend(event: Event) -> None:
        if quota and event.kind == "model_call":
            quota.spend(event.prompt_tokens + event.completion_tokens)

    context = RunContext(emit=spend)
    model = model_for_run(
        settings, turn.request.model, context, lambda _: not (quota and quota.refusal())
    )
    folder, uploads = workspace.folder(turn.conversation), workspace.uploads(turn.conversation)
    return Run(
        turn.run, turn.request, Services(settings), folder, context, uploads=uploads, model=model
    )


def _check(run: Run, report: Report, original: Claim, text: str) -> Claim:
    conversation = Conversation(run)
    keys = {citation.evidence for citation in original.citations}
    cited = [item for item in report.evidence if item.key in keys]
    worded = original.model_copy(update={"text": text, "support": "unchecked"})
    others = [claim for claim in report.claims if claim.citations and not claim.edited]
    grounds = make_grounds(conversation, cited, report.language)
    [checked] = recheck_claims(conversation, [worded], grounds, [original] if cited else others)
    return checked.model_copy(update={"citations": checked.citations or original.citations})
