"""Serves a picture of the PDF page that a citation points into, to the answer's owner alone."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request

from tools.documents.cited_page import PagePicture, draw_cited_page
from tools.documents.document import UPLOAD_SCHEME
from tools.errors import NotFound
from tools.evidence import Passage
from tools.isolation import MB, Caps, Crashed, OverCap, run_capped
from ui.identity import workspace_of

CAPS = Caps(memory=1500 * MB, seconds=60)
MOST_QUOTES = 20

router = APIRouter(prefix="/pages", include_in_schema=False)


@router.get("/{run}/{key}")
def cited_page(
    request: Request, run: str, key: str, quote: Annotated[list[int] | None, Query()] = None
) -> PagePicture:
    """Each `quote` is a start and then an end within the passage, so no words go in an address."""
    workspace = workspace_of(request)
    answer = workspace.wait(run)
    passage = next(
        (it for it in answer.evidence if isinstance(it, Passage) and it.key == key), None
    )
    if passage is None or passage.page is None:
        raise NotFound("This answer cites no such page.")
    edges = [min(max(0, it), len(passage.text)) for it in quote or (0, len(passage.text))]
    places = [passage.start + edge for edge in edges[: 2 * MOST_QUOTES]]
    spans = list(zip(places[::2], places[1::2], strict=False))
    folder = workspace.folder(answer.conversation).absolute()
    uploads = workspace.uploads(answer.conversation)
    upload = next((it for it in uploads if UPLOAD_SCHEME + it.name == passage.url), None)
    while upload:  # the file may since have been replaced by another of its name
        document = upload.document(folder)
        if document and document.text.startswith(passage.text, passage.start):
            work = partial(draw_cited_page, upload.original(folder), document, passage.page, spans)
            try:
                with tempfile.TemporaryDirectory(dir=folder) as scratch:
                    return run_capped(work, PagePicture, CAPS, Path(scratch))
            except (OverCap, Crashed) as fault:
                raise NotFound("This page could not be drawn; open the file itself.") from fault
        upload = upload.earlier
    raise NotFound("The file is no longer attached, so its page cannot be shown.")
