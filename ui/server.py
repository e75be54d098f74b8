"""The web server: the page, the API and what stands in front of them."""

import asyncio
import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files

import anyio
import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from sqlalchemy.exc import DBAPIError

from research import services
from research.hosting import on_duty
from research.own_keys import keyring
from research.owners import LOCAL_OWNER
from research.remembered_model import recall_model
from research.running.admission import Busy
from research.scratch import scratch_folder
from research.settings import Settings, load_settings
from tools.errors import DISK_FULL, CitecrewError, NotFound, is_disk_full
from ui import cited_pages, downloads
from ui.api import routes, schedules
from ui.api.mcp_tools import mcp_server
from ui.guards import Guards
from ui.identity import API, add_identity
from ui.incoming import IncomingLimit
from ui.page.gate import Gate
from ui.zero_gpu import report_to_zero_gpu

DEFAULT_PORT = 7860
# The page is drawn first; libraries load while the person types.
FIRST_DRAWING_SECONDS = 2
# Each open event stream, and each request that waits for a report, holds one.
THREADS = 400
# A proxy at one of these is believed about the visitor's address.
PRIVATE_NETWORKS = "127.0.0.0/8,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,::1,fc00::/7"


def create_app(settings: Settings) -> FastAPI:
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    # Gradio would keep uploads where every account can read them.
    os.environ["GRADIO_TEMP_DIR"] = str(scratch_folder(settings))
    from ui.page.layout import mount_page

    tools = mcp_server()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        anyio.to_thread.current_default_thread_limiter().total_tokens = THREADS
        async with tools.session_manager.run():
            yield

    app = FastAPI(
        title="Citecrew",
        version="1",
        openapi_url=f"{API}/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        exception_handlers={
            CitecrewError: _explain,
            OSError: _explain_disk,
            DBAPIError: _explain_disk,
        },
    )
    app.state.settings = settings
    app.include_router(routes.router)
    app.include_router(schedules.router)
    app.include_router(downloads.router)
    app.include_router(cited_pages.router)
    app.router.routes.extend(tools.streamable_http_app().routes)
    if settings.oidc_issuer or settings.oauth_client_id:
        from ui.signin import sign_in_routes

        app.include_router(sign_in_routes(settings))
    app.add_api_route("/citecrew/plotly.js", _plotly_script, include_in_schema=False)
    packages = [("ui.page", "static"), ("research.exports", "static")]
    app.mount("/citecrew", StaticFiles(packages=list(packages)))
    mount_page(app, settings, THREADS)

    # A request passes these in the opposite order.
    app.add_middleware(Gate)
    if settings.shared:
        app.add_middleware(IncomingLimit, settings=settings)
    add_identity(app, settings)
    app.add_middleware(Guards, settings=settings)
    return app


def serve(port: int | None = None) -> None:
    settings = load_settings()
    host = os.environ.get("GRADIO_SERVER_NAME", "0.0.0.0") if settings.shared else "127.0.0.1"
    if port is None:
        port = int(os.environ.get("GRADIO_SERVER_PORT", DEFAULT_PORT))
    try:
        listener = socket.create_server((host, port), backlog=512)
    except (OSError, OverflowError) as error:
        raise CitecrewError(f"Port {port} cannot be used ({error}); pass --port.") from None
    # Uvicorn raises the signal again once it has closed, which would skip our own shutdown.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with on_duty(settings, "web"):
        report_to_zero_gpu()
        app = create_app(settings)
        if not settings.shared:
            keyring.put(LOCAL_OWNER, own := recall_model(settings), lasts=True)
            settings = own.applied_to(settings) if own else settings
        warm_up = threading.Timer(FIRST_DRAWING_SECONDS, services.warm_up, [settings])
        warm_up.daemon = True
        warm_up.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        print(f"Citecrew is at {address}", file=sys.stderr)
        if not settings.shared:
            with_token = f"{address}/?token={app.state.start_token}"
            print(f"From another account, or from outside WSL: {with_token}", file=sys.stderr)
        config = uvicorn.Config(
            app,
            log_level="warning",
            timeout_graceful_shutdown=2,
            proxy_headers=settings.shared,
            forwarded_allow_ips=os.environ.get("FORWARDED_ALLOW_IPS", PRIVATE_NETWORKS),
        )
        server = uvicorn.Server(config)
        logging.getLogger("uvicorn.error").addFilter(
            lambda record: not (server.should_exit and _tells_of_cancelling(record))
        )
        server.run(sockets=[listener])


def _tells_of_cancelling(record: logging.LogRecord) -> bool:
    """An open page's streams never end, so stopping cancels them. Uvicorn calls that an error."""
    error = record.exc_info[1] if record.exc_info else None
    return isinstance(error, asyncio.CancelledError) or record.funcName == "shutdown"


async def _explain(_: Request, error: CitecrewError) -> JSONResponse:
    body = {"detail": str(error)}
    if isinstance(error, Busy):
        return JSONResponse(body, 429, {"Retry-After": str(error.retry_after)})
    if str(error) == DISK_FULL:
        return JSONResponse(body, 507)
    return JSONResponse(body, 404 if isinstance(error, NotFound) else 400)


async def _explain_disk(_: Request, error: Exception) -> JSONResponse:
    if not is_disk_full(error):
        raise error
    return JSONResponse({"detail": DISK_FULL}, 507)


def _plotly_script() -> FileResponse:
    """Gradio bundles an older plotly.js than the one that our figures are written for."""
    return FileResponse(str(files("plotly") / "package_data" / "plotly.min.js"))
