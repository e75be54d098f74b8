"""The page's downloads. Gradio's own file routes know no owners, so they are not used."""

import tempfile
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

import research
from research.workspace import NotFound
from tools.evidence import Computation
from ui.identity import workspace_of

router = APIRouter(prefix="/download", include_in_schema=False)


@router.get("/{run}/report.{ending}")
def report(request: Request, run: str, ending: str) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"report.{ending}")
        research.export(workspace_of(request).wait(run), path)
        headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
        return Response(path.read_bytes(), media_type="application/octet-stream", headers=headers)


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
