"""What a finished deep run keeps, so that its report can be sent back for revision."""

from pydantic import Field, ValidationError

from agents.draft import Draft
from agents.offline.deep.first_look import Look
from agents.offline.investigation import Result
from agents.run import Run
from tools.records import Record
from tools.text.phrases import cue

STATE = "investigation"


class SavedInvestigation(Record):
    look: Look
    hypotheses: list[str] = Field(default_factory=list)
    results: list[Result] = Field(default_factory=list)
    wishes: list[str] = Field(default_factory=list)

    def filed_with(self, draft: Draft) -> Draft:
        return draft.model_copy(update={"state": {STATE: self.model_dump(mode="json")}})


def dossier_to_revise(run: Run) -> SavedInvestigation | None:
    """That of the last report, if the question is a word on it, such as "make it shorter"."""
    if not run.history or run.request.files or run.request.urls:
        return None
    try:
        dossier = SavedInvestigation.model_validate(run.history[-1].state.get(STATE))
    except ValidationError:
        return None
    is_wish = cue(dossier.look.brief.language, "revision").search(run.request.question)
    return dossier if is_wish else None
