"""The supervisor with no model: it takes a step for each thing that the brief asks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pydantic import Field

from agents.offline.investigation import Brief
from agents.offline.writer.assembly import is_unwanted
from agents.offline.writer.sections import body_outline
from agents.plan import TEXT_KINDS, InvestigationPlan, Kind, Step
from tools.records import Record
from tools.strings import capitalise_first
from tools.text.phrases import cue, say


class Revision(Record):
    add: list[Step] = Field(default_factory=list)
    drop: list[Step] = Field(default_factory=list)


@dataclass(frozen=True)
class Supervisor:
    topic: str
    asks: Sequence[str]
    on_data: InvestigationPlan
    kind_of: Callable[[str], Kind]
    """The kind of step that can answer a person's words."""

    def plan(
        self, brief: Brief, refused: InvestigationPlan | None = None, guidance: str = ""
    ) -> InvestigationPlan:
        if refused and guidance:
            revision = self.revise(brief, refused, guidance)
            kept = [task for task in refused.steps if task not in revision.drop]
            return refused.model_copy(update={"steps": kept + revision.add})
        tasks = list(self.on_data.steps)
        kind, outline = _text_kind(brief), body_outline(brief)
        if outline:
            tasks += map(self._task_for, outline)
        elif kind and self.asks:
            tasks += [self._on_text(kind, capitalise_first(words)) for words in self.asks]
        elif kind:
            heading = say(brief.language, "sources_heading")
            tasks.append(Step(kind=kind, question=self.topic, heading=heading))
        return InvestigationPlan(hypotheses=self.on_data.hypotheses, steps=tasks)

    def revise(self, brief: Brief, left: InvestigationPlan, guidance: str) -> Revision:
        language = brief.language
        if cue(language, "leave_out").search(guidance):
            unwanted = [
                t for t in left.steps if is_unwanted(t.heading or t.question, guidance, language)
            ]
            return Revision(drop=unwanted)
        wanted = cue(language, "add_on").sub("", guidance).strip(" .")
        is_wording = cue(language, "shorter").search(guidance)
        return Revision(add=[] if is_wording else [self._task_for(capitalise_first(wanted))])

    def _task_for(self, words: str) -> Step:
        kind = self.kind_of(words)
        if kind in TEXT_KINDS:
            return self._on_text(kind, words)
        return Step(kind=kind, question=words, heading=words)

    def _on_text(self, kind: Kind, subtopic: str) -> Step:
        is_topic = subtopic.casefold() == self.topic.casefold()
        question = subtopic if is_topic else f"{self.topic}: {subtopic}"
        return Step(kind=kind, question=question, heading=subtopic)


def _text_kind(brief: Brief) -> Kind | None:
    return next((kind for kind in TEXT_KINDS if kind in brief.kinds), None)
