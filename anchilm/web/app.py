"""Put the page and the API together, and serve them."""

import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from anchilm.documents.html import STYLE
from anchilm.errors import AnchiLMError
from anchilm.translate.translator import Translator
from anchilm.web import libretranslate, page
from anchilm.web.batcher import Batcher
from anchilm.web.limits import Limits, is_loopback, refusal

_STATIC = Path(__file__).with_name("static")
_POLICY = {"Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'"}


async def _refuse(_: Request, error: Any) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        return refusal(400, f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
    return refusal(400, str(error))


def create_app(translator: Translator, *, local_only: bool = True) -> FastAPI:
    app = FastAPI(routes=list(libretranslate.ROUTES), openapi_url=None)
    app.state.batcher = Batcher(translator)
    app.include_router(page.router)
    app.add_route("/", lambda _: FileResponse(_STATIC / "index.html", headers=_POLICY))
    app.add_route("/book.css", lambda _: FileResponse(STYLE))
    app.mount("/static", StaticFiles(directory=_STATIC))
    refused = (AnchiLMError, HTTPException, RequestValidationError, ValidationError)
    for kind in (*refused, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Limits, local_only=local_only)
    return app


def serve(translator: Translator, host: str, port: int, ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `ready` gets the address as soon as connections are accepted."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=1024)
    except OSError as error:
        raise AnchiLMError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    bound, port = listener.getsockname()[:2]
    app = create_app(translator, local_only=is_loopback(bound))
    ready(f"http://[{bound}]:{port}" if ":" in bound else f"http://{bound}:{port}")
    # No access log: a query string can hold a user's text.
    config = uvicorn.Config(app, access_log=False, log_level="warning", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run([listener])
