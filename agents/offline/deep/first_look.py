"""What a deep run learns before it plans: which evidence bears on the brief, and what it offers."""

import re

from pydantic import Field

from agents.offline.gathering import Gathered, Gathering
from agents.offline.investigation import Brief
from agents.offline.memory import recall_turns
from agents.offline.researcher.builtin import BuiltInResearcher, query_for
from agents.offline.researcher.role import Plan
from agents.offline.route import WEB_REQUEST
from agents.plan import DATA_KINDS, InvestigationPlan, Kind, Step
from agents.run import Run
from agents.scope import Scope, scope_of
from tools.errors import CitecrewError
from tools.records import Record
from tools.text.language import terms
from tools.text.passages import is_upload
from tools.text.phrases import cue


class Look(Record):
    brief: Brief
    scope: Scope
    topic: str
    """The brief without its request for sources, as words to search for."""
    on_data: InvestigationPlan = InvestigationPlan()
    asks: list[str] = Field(default_factory=list)
    """If the brief asks for several things, each in its own words."""
    findings: Gathered = Gathered()

    @property
    def pages(self) -> list[str]:
        return list(dict.fromkeys(p.url for p in self.brief.passages if not is_upload(p)))


def first_look(run: Run) -> Look:
    look = run.step("read the brief", Look, lambda: _read_brief(run))
    brief, topic = look.brief, look.topic
    run.may_search = "search" in brief.kinds
    if "write" not in brief.kinds:
        return look
    plan = Plan(question=topic, language=brief.language, shape="overview")
    gathering = Gathering(run, look.scope)
    gathering.read_links(look.scope.links)
    if not gathering.search(plan, [query_for(topic, brief.language)]) and gathering.documents:
        gathering.select(plan)
    return look.model_copy(
        update={
            "brief": brief.model_copy(update={"passages": gathering.passages}),
            "findings": gathering.findings(plan),
        }
    )


def _read_brief(run: Run) -> Look:
    request = run.request
    run.context.progress("step", "Taking a first look")
    scope = scope_of(WEB_REQUEST.sub("", request.question), request.urls)
    read = BuiltInResearcher().plan(scope.question, recall_turns(run), [], 1)
    text, language = read.question or scope.question or request.question, read.language
    topic, asks = _split_brief(text, language)
    kinds = _kinds(run, text, topic, language)
    brief = Brief(
        text=text,
        language=language,
        outline=list(dict.fromkeys(filter(None, map(str.strip, request.outline)))),
        kinds=kinds,
    )
    if "code" not in kinds:
        return Look(brief=brief, scope=scope, topic=topic, asks=asks)

    from agents.offline.analyst.examination import hypotheses_for

    run.sandbox.warm_up()
    hypotheses = list(hypotheses_for(run.tables, topic))
    on_data = InvestigationPlan(hypotheses=hypotheses, steps=[Step(kind="examine", question=topic)])
    return Look(brief=brief, scope=scope, topic=topic, asks=asks, on_data=on_data)


def _split_brief(text: str, language: str) -> tuple[str, list[str]]:
    """Its topic, and its questions or the items that it lists. A call for sources is neither."""
    parts = [
        part.strip(" ,.?!¿¡")
        for sentence in re.split(r"(?<=[.?!;])\s+", text)
        for part in cue(language, "next_part").split(sentence)
    ]
    outside = cue(language, "outside")
    meant = [
        part
        for part in parts
        if not outside.search(part) or len(terms(outside.sub("", part), language)) > 1
    ]
    first, *others = [part for part in meant or parts if part] or [text]
    first, *listed = cue(language, "lists").split(first, maxsplit=1)
    topic = cue(language, "request").sub("", first).strip() or text
    if listed:
        items = cue(language, "conjunction").split(listed[0])
        return topic, [it.strip() for it in (*items, *others) if it.strip()]
    return topic, [topic, *others] if others else []


def _kinds(run: Run, text: str, topic: str, language: str) -> list[Kind]:
    request = run.request
    has_text = bool(request.urls) or any(not upload.tables for upload in run.uploads)
    looks_outside = bool(
        request.web == "on"
        or WEB_REQUEST.match(request.question)
        or cue(language, "outside").search(text)
    )
    just_attached = any(table.source in request.files for table in run.tables)
    uses_tables = bool(run.tables) and (
        just_attached or request.web == "off" or concerns_tables(run, topic)
    )
    searches = request.web != "off" and (looks_outside or not (uses_tables or has_text))
    kinds: list[Kind] = ["search"] if searches else []
    kinds += ["write"] if searches or has_text else []
    kinds += DATA_KINDS if uses_tables else []
    if not kinds:
        raise CitecrewError("Web search is off and nothing is attached; turn it on or add a file.")
    return kinds


def concerns_tables(run: Run, words: str) -> bool:
    from agents.offline.coder import builtin

    return builtin.concerns_tables(words, run.tables, run.folder / "tables", [])
