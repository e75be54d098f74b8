"""The HTML of the page's regions."""

from collections.abc import Sequence
from datetime import datetime
from threading import Lock
from typing import Any, get_args

from cachetools import TTLCache, cached
from markupsafe import Markup

from research import services
from research.examples import EXAMPLES
from research.exports.html import environment, render_answer
from research.exports.material import editable_results
from research.models import chosen_model, describe_model, list_offered
from research.own_keys import KEPT_HOURS, provider_names
from research.profiles import keys_between, list_names, overview
from research.provenance import list_files_used
from research.remembered_model import is_remembered
from research.report import Report
from research.schedules.keeping import Schedules
from research.updating import find_origin
from research.uploads import Upload
from research.workspace import Turn, Workspace
from tools.analysis.plan import Grain
from tools.analysis.wording import asked_of
from tools.databases.keys import describe_keys
from tools.events import Event
from tools.figures import format_cell
from tools.records import fingerprint
from tools.strings import format_count
from tools.tables.table import without_repeats
from ui.downloads import link_downloads
from ui.page.scheduling import DAYS, describe_timing
from ui.page.sections import Section
from ui.page.steps import describe_steps
from ui.page.timeline import list_stages
from ui.progress import assemble_draft
from ui.tokens import issue_ticket

MOST_LIVE_STAGES = 7
REMEMBERED_CHARACTERS, REMEMBERED_SECONDS = 20_000_000, 900


@cached(
    TTLCache(REMEMBERED_CHARACTERS, REMEMBERED_SECONDS, getsizeof=len),
    key=lambda report: fingerprint(report.model_dump_json()),
    lock=Lock(),
)
def _render_answer(report: Report) -> Markup:
    """Every action draws the whole thread, and most of that time goes to its answers' tables."""
    return render_answer(report, link_downloads(report))


TEMPLATES = environment("ui.page")
TEMPLATES.globals |= {
    "render_answer": _render_answer,
    "format_cell": format_cell,
    "format_count": format_count,
    "results_in": editable_results,
    "asked_of": asked_of,
    "grains": get_args(Grain),
    "schedule_days": DAYS,
    "describe_timing": describe_timing,
}


def list_conversations(workspace: Workspace, current: str, containing: str) -> list[Section]:
    rows = workspace.conversations(containing)
    listed = [_make_section("conversation", it.id, row=it, is_open=it.id == current) for it in rows]
    return listed or [_make_section("no_conversations", searching=bool(containing))]


def render_account(workspace: Workspace) -> str:
    settings = workspace.settings
    return _render(
        "account",
        **_describe_connection(workspace),
        offered=list_offered(settings) if workspace.key else [],
        is_remembered=is_remembered(settings),
        ticket=issue_ticket(workspace.owner, settings) if settings.oauth_client_id else "",
        sandbox=services.sandbox(settings),
    )


def _describe_connection(workspace: Workspace) -> dict[str, Any]:
    settings = workspace.settings
    return {
        "key": workspace.key,
        "model": describe_model(settings),
        "settings": settings,
        "providers": provider_names(settings),
        "key_hours": KEPT_HOURS,
    }


def render_sources(workspace: Workspace, conversation: str) -> str:
    """It is drawn afresh, and so closed and emptied, once a source has been connected."""
    uploads = workspace.uploads(conversation) if conversation else []
    latest = max((str(it.created_at) for it in uploads), default="")
    settings = workspace.settings
    names = list(settings.named_databases)
    return _render("connect", names=names, is_shared=settings.shared, latest=latest)


def make_welcome() -> Section:
    return _make_section("welcome")


def render_starters(workspace: Workspace) -> str:
    return _render("starters", examples=EXAMPLES, **_describe_connection(workspace))


def render_waiting(text: str) -> str:
    return _render("waiting", text=text)


def render_live(turn: Turn, events: Sequence[Event], place: int | None = None) -> str:
    plans = [event for event in events if event.kind == "plan"]
    return _render(
        "live",
        turn=turn,
        place=place,
        plan=plans[-1:] if turn.request.depth == "deep" else [],
        stages=list_stages(events)[-MOST_LIVE_STAGES:],
        draft=assemble_draft(events),
    )


def list_thread(workspace: Workspace, conversation: str, turns: Sequence[Turn]) -> list[Section]:
    """Uploads and finished answers, in the order in which they came."""
    uploads, folder = workspace.uploads(conversation), workspace.folder(conversation)
    tables = [table for upload in uploads for table in upload.tables]
    leading = without_repeats(tables)
    settings = workspace.settings
    may_edit_code = not settings.shared or services.sandbox(settings).level == "kernel"
    items: list[tuple[datetime, Section]] = []
    for upload in uploads:
        section = _make_section(
            "upload",
            upload.name,
            upload=upload,
            overviews=[overview(table, folder) for table in upload.tables],
            has_rivals=len(tables) > 1,
            featured=next((it.variable for it in leading if it in upload.tables), None),
            keys=keys_between(tables, folder) if upload is uploads[-1] else [],
            declared=describe_keys(upload.tables),
            names=list_names(tables, folder) if upload is uploads[-1] else [],
            outdated=_find_outdated(upload, uploads, turns) if upload.earlier else None,
            is_new=all(turn.asked_at < upload.created_at for turn in turns),
        )
        items.append((upload.created_at, section))
    for turn in turns:
        if turn.report:
            latest, read = turn is turns[-1], _list_files_read(turn, uploads, turns)
            section = _make_section(
                "turn",
                turn.run,
                turn=turn,
                report=turn.report,
                reads_files=bool(read),
                fixed=[it.name for it in read if not (it.link or find_origin(workspace, it))],
                latest=latest,
                tables=tables,
                stages=list_stages(event for _, event in workspace.events(turn.run)),
                may_edit_code=may_edit_code,
                settings=settings,
                has_model=bool(chosen_model(settings)),
                steps=describe_steps(workspace.steps(turn.run)) if latest else [],
            )
            items.append((turn.asked_at, section))
    schedules = Schedules(workspace).list_all(conversation)
    below = [_make_section("schedules", schedules=schedules)] if schedules else []
    return [section for _, section in sorted(items, key=lambda item: item[0])] + below


def _list_files_read(turn: Turn, uploads: list[Upload], turns: Sequence[Turn]) -> list[Upload]:
    earlier = (it.report for it in turns if it.report)
    return list_files_used(turn.report, earlier, uploads) if turn.report else []


def _find_outdated(upload: Upload, uploads: list[Upload], turns: Sequence[Turn]) -> Turn | None:
    """The last answer that read this file, if it was made before the file was replaced."""
    readers = (it for it in reversed(turns) if upload in _list_files_read(it, uploads, turns))
    last = next(readers, None)
    return last if last and last.asked_at < upload.created_at else None


def _make_section(template: str, subject: str = "", /, **values: object) -> Section:
    return Section(template, subject, TEMPLATES.get_template(f"{template}.html").render(**values))


def _render(template: str, /, **values: object) -> str:
    return _make_section(template, **values).html
