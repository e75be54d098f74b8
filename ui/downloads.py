"""The page's downloads. Gradio's own file routes know no owners, so they are not used."""

from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from markdown_it import MarkdownIt

from research.exports import formats
from research.exports.material import title_of
from research.report import Report
from research.report.markdown import render_for_pasting
from tools.errors import NotFound
from ui.identity import workspace_of

router = APIRouter(prefix="/download", include_in_schema=False)
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@router.get("/{run}/report.{ending}")
def report(request: Request, run: str, ending: str) -> Response:
    """`?chosen=RUN&chosen=RUN` saves those answers instead, and `?data=false` leaves data out."""
    workspace, query = workspace_of(request), request.query_params
    workspace.wait(run)
    runs, with_data = query.getlist("chosen") or [run], query.get("data") != "false"
    name, content = formats.download(workspace, runs, ending, data=with_data)
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}"}
    return Response(content, media_type="application/octet-stream", headers=headers)


@router.get("/{run}/clipboard")
def clipboard(request: Request, run: str) -> dict[str, str]:
    """What Copy offers to the program into which it is pasted, by media type."""
    answer = workspace_of(request).wait(run)
    text = render_for_pasting(answer.model_copy(update={"title": title_of(answer)}))
    return {"text/plain": text, "text/html": MARKDOWN.render(text)}


@router.get("/{run}/outputs/{file}")
def output(request: Request, run: str, file: str) -> FileResponse:
    workspace = workspace_of(request)
    answer = workspace.wait(run)
    if (path := workspace.locate_downloads(answer).get(file)) is None:
        raise NotFound("This answer has no such file; run it again.")
    return FileResponse(path, filename=next(it.name for it in answer.downloads if it.file == file))


def link_downloads(answer: Report) -> dict[str, str]:
    return {it.file: f"/download/{answer.run}/outputs/{quote(it.file)}" for it in answer.downloads}
