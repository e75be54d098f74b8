"""The page's downloads. Gradio's own file routes know no owners, so they are not used."""

from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from research.exports import formats
from tools.errors import NotFound
from tools.evidence import Computation
from ui.identity import workspace_of

router = APIRouter(prefix="/download", include_in_schema=False)


@router.get("/{run}/report.{ending}")
def report(request: Request, run: str, ending: str) -> Response:
    """`?chosen=RUN&chosen=RUN` saves those answers instead, and `?data=false` leaves data out."""
    workspace, query = workspace_of(request), request.query_params
    workspace.wait(run)
    runs, with_data = query.getlist("chosen") or [run], query.get("data") != "false"
    name, content = formats.download(workspace, runs, ending, data=with_data)
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}"}
    return Response(content, media_type="application/octet-stream", headers=headers)


@router.get("/{run}/outputs/{file}")
def output(request: Request, run: str, file: str) -> FileResponse:
    workspace = workspace_of(request)
    answer = workspace.wait(run)
    for item in answer.evidence:
        for download in item.downloads if isinstance(item, Computation) else []:
            if download.file == file:
                path = workspace.folder(answer.conversation) / "outputs" / download.file
                return FileResponse(path, filename=download.name)
    raise NotFound("This answer has no such file; run it again.")
