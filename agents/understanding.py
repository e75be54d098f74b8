"""The first call: what is being asked, in which language, and who is needed for it."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from agents.budget import BUDGETS
from agents.conversation import Conversation
from agents.model.asking import ask, render_prompt
from agents.model.errors import UnusableReply
from agents.plan import DATA_KINDS, MOST_STEPS, Coverage, InvestigationPlan, Kind, Step
from agents.run import Run
from agents.table_briefing import list_tables
from tools.records import Record
from tools.web.records import Recency, Topic

KINDS: dict[str, Kind] = {"web": "search", "documents": "write", "data": "code"}
MOST_STEPS_OF_ONE_QUESTION = 4


class PlannedStep(BaseModel):
    source: Literal["web", "documents", "data"]
    task: str
    searches: list[str] = Field(default_factory=list)
    files: list[str] = Field(default_factory=list)
    coverage: Coverage = "best"
    topic: Topic = "general"
    recent: Recency | None = None
    waits: bool = False
    private: bool = False


class _Reply(BaseModel):
    request: str = ""
    language: str = "en"
    steps: list[PlannedStep] = Field(default_factory=list)
    simple: bool = False
    in_force: list[str] = Field(default_factory=list)
    double_check: bool = False
    hypotheses: list[str] = Field(default_factory=list, description="in a deep investigation")
    ask: str = ""
    choices: list[str] = Field(default_factory=list)


class Understanding(Record):
    request: str
    """As it would be put with no conversation before it."""
    language: str = "en"
    course: InvestigationPlan = InvestigationPlan()
    is_simple: bool = False
    """The first searches will do, so the researcher takes no turn."""
    in_force: list[str] = Field(default_factory=list)
    double_check: bool = False
    question: str = ""
    """For the person, if the answer turns on it."""
    choices: list[str] = Field(default_factory=list)
    agreed: list[Step] = Field(default_factory=list)
    """The person approved these steps, so the supervisor may not drop them."""
    struck: list[Step] = Field(default_factory=list)
    """Nor may it bring these back."""

    @property
    def is_broad(self) -> bool:
        return any(step.is_survey for step in self.course.steps)


def understand(run: Run, conversation: Conversation, guidance: str = "") -> Understanding:
    """Raises `UnusableReply`. `guidance` is the person's word on a plan that they sent back."""
    assert run.model
    request = run.request
    run.context.progress("step", "Reading the question")
    may_ask = not any(last.status == "needs_input" for last in run.history[-1:])
    task = render_prompt(
        "understand",
        conversation=conversation,
        request=request,
        tables=list_tables([*run.tables, *conversation.page_tables]),
        documents=[upload.name for upload in run.uploads if not upload.tables],
        sources=list_sources(run),
        searches=max(1, min(3, BUDGETS[request.depth].searches - 1)),
        survey_searches=min(5, BUDGETS[request.depth].searches),
        may_ask=may_ask,
        guidance=guidance,
    )
    reply = ask(run.model, "researcher", task, _Reply)
    if not (reply.request.strip() or reply.steps or reply.ask):
        raise UnusableReply("it did not say what is asked")
    most = MOST_STEPS if request.depth == "deep" else MOST_STEPS_OF_ONE_QUESTION
    steps = adopt_steps(run, reply.steps)[:most]
    asked = reply.request.strip() or request.question
    if (request.urls or (steps and request.web == "on")) and all(
        it.kind != "search" for it in steps
    ):
        steps.append(Step(kind="search", question=asked))
    code = reply.language.strip().lower().partition("-")[0]
    return Understanding(
        request=asked,
        language=code if code.isascii() and code.isalpha() and len(code) <= 3 else "en",
        course=InvestigationPlan(
            hypotheses=reply.hypotheses if request.depth == "deep" else [], steps=steps
        ),
        is_simple=reply.simple
        and request.depth != "deep"
        and not any(it.is_survey for it in steps),
        in_force=reply.in_force,
        double_check=reply.double_check,
        question=reply.ask if may_ask else "",
        choices=reply.choices[:5],
    )


def list_sources(run: Run) -> list[str]:
    """Code can also work on the figures of pages and documents, so "data" is always among them."""
    has_pages = run.request.web != "off" or bool(run.request.urls)
    has_documents = any(not upload.tables for upload in run.uploads)
    return [*["web"] * has_pages, *["documents"] * has_documents, "data"]


def list_kinds(run: Run) -> list[Kind]:
    return [*(KINDS[name] for name in list_sources(run)), *DATA_KINDS[1:]]


def adopt_steps(run: Run, planned: Sequence[PlannedStep]) -> list[Step]:
    """Without those that this run may not take."""
    return [
        Step(kind=KINDS[it.source], question=it.task, **it.model_dump(exclude={"source", "task"}))
        for it in planned
        if it.source in list_sources(run) and it.task.strip()
    ]
