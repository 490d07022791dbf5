"""The whole application: its routes, behind the gate."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from fastsim._scoring.model import Model
from fastsim._serving import store_routes
from fastsim._serving.cohere_routes import add_cohere_routes
from fastsim._serving.errors import Refusal
from fastsim._serving.gate import Gate
from fastsim._serving.monitor import Monitor
from fastsim._serving.openai_routes import add_openai_routes
from fastsim._serving.scoring_routes import add_scoring_routes
from fastsim._serving.service import Service
from fastsim._serving.settings import Settings
from fastsim._serving.store import SavedIndex, Store
from fastsim._version import __version__

_PAGE = Path(__file__).with_name("page")
_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; form-action 'none'"
)


def make_app(model: Model, settings: Settings, store: Store | SavedIndex | None) -> ASGIApp:
    app = FastAPIOffline(
        title="fastsim",
        version=__version__,
        description=(
            f"A request may hold {settings.max_body:,} bytes, {settings.max_batch:,} rows and "
            f"{settings.max_values:,} JSON values, and compare {settings.max_characters:,} "
            "characters; more gets 413. "
            f"With {settings.max_queue:,} requests of its size in the queue, it gets 429."
        ),
        redoc_url=None,
        static_url="/swagger",
        swagger_ui_parameters={"validatorUrl": None},
        redirect_slashes=False,
        exception_handlers={Refusal: _refuse, HTTPException: _no_such_route},
    )
    service, monitor = Service(app, model, settings), Monitor()
    _add_status_routes(app, model, monitor)
    add_scoring_routes(service)
    add_openai_routes(service)
    add_cohere_routes(service)
    monitor.watch("fastsim_requests_held", "Requests that run or wait", service.lanes.held)
    if store:
        store_routes.add_store_routes(service, store)
        monitor.watch("fastsim_stored_texts", "Texts in the store", lambda: len(store.index))
    _add_page(app)
    monitor.routes = {getattr(route, "path", "") for route in app.routes}
    if settings.api_key:
        _describe_key(app.openapi())
    return Gate(service, monitor)


def _add_status_routes(app: FastAPI, model: Model, monitor: Monitor) -> None:
    status = {"status": "ok", "model": model.signature}

    @app.get("/health", tags=["Status"])
    async def health() -> dict[str, str]:
        return status

    @app.get("/metrics", tags=["Status"], response_class=Response)
    async def metrics() -> Response:
        """In Prometheus's text format."""
        return Response(monitor.report(), media_type="text/plain; version=0.0.4")


def _add_page(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html", headers={"Content-Security-Policy": _PAGE_POLICY})

    app.mount("/page", StaticFiles(directory=_PAGE))


def _describe_key(spec: dict[str, Any]) -> None:
    """So that /docs asks for it. The gate checks it."""
    spec["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    spec["security"] = [{"key": []}]
    spec["paths"]["/health"]["get"]["security"] = []


async def _refuse(request: Request, refusal: Refusal) -> Response:
    return refusal.response(request.scope["path"])


async def _no_such_route(request: Request, error: HTTPException) -> Response:
    path, message = request.scope["path"], f"{error.detail}; /docs lists the routes"
    if error.status_code == 404 and path in store_routes.PATHS:
        message = "this server has no store: start it with --index FILE"
    return Refusal(error.status_code, message).response(path, error.headers)
