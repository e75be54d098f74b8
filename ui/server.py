"""The web server: the page, its files and its downloads."""

import os
import socket
import sys
import threading
from importlib.resources import files

import uvicorn
from fastapi import FastAPI, Request
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from research import services
from research.settings import Settings, load_settings
from research.workspace import NotFound, Workspace
from tools.errors import CitecrewError
from ui import downloads
from ui.guards import Guards
from ui.identity import add_identity

DEFAULT_PORT = 7860


def create_app(settings: Settings) -> FastAPI:
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    from ui.page.layout import mount_page

    Workspace(settings)  # Opens the store, so that a fault in it shows at start-up.
    app = FastAPI(title="Citecrew", docs_url=None, redoc_url=None, openapi_url=None)
    app.include_router(downloads.router)

    @app.exception_handler(CitecrewError)
    def explain(_: Request, error: CitecrewError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 404 if isinstance(error, NotFound) else 400)

    @app.get("/citecrew/plotly.js", include_in_schema=False)
    def plotly_script() -> FileResponse:
        """Gradio bundles an older plotly.js than the one that our figures are written for."""
        return FileResponse(str(files("plotly") / "package_data" / "plotly.min.js"))

    static = StaticFiles(packages=[("ui.page", "static"), ("research.exports", "static")])
    app.mount("/citecrew", GZipMiddleware(static))
    mount_page(app, settings)
    add_identity(app, settings)
    app.add_middleware(Guards, settings=settings)
    return app


def serve(port: int | None = None) -> None:
    settings = load_settings()
    services.web(settings)  # Refuses a misspelt source now, not at the first question.
    host = "0.0.0.0" if settings.shared else "127.0.0.1"
    if port is None:
        port = int(os.environ.get("GRADIO_SERVER_PORT", DEFAULT_PORT))
    try:
        listener = socket.create_server((host, port), backlog=512)
    except (OSError, OverflowError) as error:
        raise CitecrewError(f"Port {port} cannot be used ({error}); pass --port.") from None
    services.sandbox(settings).warm_up()
    app = create_app(settings)
    threading.Thread(target=services.warm_up, args=(settings,), daemon=True).start()
    print(f"Citecrew is at http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr)
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run(sockets=[listener])
