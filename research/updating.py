"""Starts the run that brings an answer up to date, once its files have been brought up to date."""

from collections.abc import Sequence
from pathlib import Path

from agents.request import Request, Updating
from research.provenance import list_files_used
from research.report import Report
from research.report.labels import format_day
from research.uploads import Upload, files_at
from research.workspace import Turn, Workspace
from tools.errors import CitecrewError
from tools.evidence import Passage
from tools.tables.notes import list_first_few
from tools.tables.options import TABLE_SUFFIXES

ENDINGS = ("answered", "partial", "not_found")


def start_update(
    workspace: Workspace, run: str, files: Sequence[Path] = (), new_run: str | None = None
) -> str:
    """A file that is not among `files` is read again from its path, if it has one here."""
    turn, report = find_updatable(workspace, run)
    turns = workspace.turns(turn.conversation)
    reports = [it.report for it in turns if it.report]
    used = list_files_used(report, reports, workspace.uploads(turn.conversation))
    given = [file for path in files for file in files_at(path)]
    notes = _renew_files(workspace, turn, used, given)
    earlier = turn.request.update
    cited = {it.url for it in report.evidence if isinstance(it, Passage)}
    # A price that a follow-up cites came with an earlier answer's search.
    results = [
        result
        for other in turns
        for result in workspace.searches(other.run)
        if other.run == turn.run or any(it.document and it.url in cited for it in result.hits)
    ]
    queries = [*(earlier.searches if earlier else []), *(result.query for result in results)]
    seen = [*(earlier.seen if earlier else []), *(it.url for each in results for it in each.hits)]
    updating = Updating(
        run=turn.run,
        first=earlier.first if earlier else turn.run,
        since=report.created_at,
        searches=list({query.model_dump_json(): query for query in queries}.values()),
        seen=list(dict.fromkeys(seen)),
        notes=notes,
    )
    afresh = {"update": updating, "refresh": True, "review": "none", "branch_of": None}
    request: Request = turn.request.model_copy(update=afresh)
    return workspace.ask(turn.conversation, request, run=new_run)


def find_updatable(workspace: Workspace, run: str) -> tuple[Turn, Report]:
    turn = workspace.turn(run)
    while turn.request.double_check:
        turn = workspace.turn(turn.request.double_check)
    report = turn.report
    if turn.request.check is not None:
        raise CitecrewError("A check of someone else's report has no versions; check it again.")
    if report is None or report.pause or report.status not in ENDINGS:
        raise CitecrewError("That run has no finished answer to update; resume it, or ask again.")
    return turn, report


def find_origin(workspace: Workspace, upload: Upload) -> Path | None:
    """The path from which a file can be read again. One that a browser sent has none."""
    origin = Path(upload.origins[-1]) if upload.origins else None
    return origin if origin and not workspace.settings.shared and origin.is_file() else None


def _renew_files(
    workspace: Workspace, turn: Turn, used: list[Upload], given: list[Path]
) -> list[str]:
    """Returns what the reader should know of them."""
    added = [it for it in given if _joins_stack(it, used, workspace.uploads(turn.conversation))]
    chosen = {_choose_upload(file, used).name: file for file in given if file not in added}
    if len(chosen) + len(added) < len(given):
        raise CitecrewError("Two of those files would replace the same one; give one of them.")
    notes = []
    for upload in used:
        is_followed = bool(added) or any(table.newer for table in upload.tables)
        if file := chosen.get(upload.name):
            workspace.renew(turn.conversation, upload.name, file, file.name)
            notes += [f"{file.name} took the place of {upload.name}."] * (file.name != upload.name)
        elif upload.link:
            workspace.fetch_again(turn.conversation, upload.name)
        elif origin := find_origin(workspace, upload):
            workspace.renew(turn.conversation, upload.name, origin, upload.name)
        elif upload.created_at <= turn.asked_at and not is_followed:
            day = format_day(upload.created_at, "en")
            notes.append(f"No newer {upload.name} was given, so the one of {day} was used.")
    for file in added:
        _add_part(workspace, turn.conversation, file, used[0])
    return notes


def _add_part(workspace: Workspace, conversation: str, file: Path, other: Upload) -> None:
    own = {table.variable for table in workspace.attach(conversation, file).own_tables}
    workspace.relate_tables(conversation)
    others = {table.variable for table in other.own_tables}
    stacks = (set(it.parts) for upload in workspace.uploads(conversation) for it in upload.tables)
    if not any(parts & own and parts & others for parts in stacks):
        workspace.detach(conversation, file.name)
        raise CitecrewError(
            f"{file.name} is not one more part like {other.name}; give it the same columns, or the"
            " name of the file that it replaces."
        )


def _joins_stack(file: Path, used: list[Upload], uploads: list[Upload]) -> bool:
    """Where the answer read several files as one table, a file of a new name is one more part."""
    variables = {table.variable for upload in used for table in upload.own_tables}
    stacks = (table for upload in uploads for table in upload.tables if table.parts)
    is_new = all(file.name.casefold() != upload.name.casefold() for upload in used)
    return is_new and len(used) > 1 and any(variables == set(stack.parts) for stack in stacks)


def _choose_upload(file: Path, used: list[Upload]) -> Upload:
    """The one of the same name, or else the only one of its kind."""
    is_table = file.suffix.lower() in TABLE_SUFFIXES
    named = [it for it in used if it.name.casefold() == file.name.casefold()]
    alike = named or (
        used if len(used) == 1 else [it for it in used if bool(it.tables) == is_table]
    )
    if len(alike) == 1:
        return alike[0]
    if not used:
        raise CitecrewError(f"This answer read no file, so {file.name} replaces none; ask anew.")
    raise CitecrewError(
        f"This answer read {list_first_few([it.name for it in used])}; "
        f"give {file.name} the name of the one"
        " that it replaces."
    )
