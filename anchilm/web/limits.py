"""What the server refuses before any work is done."""

import ipaddress
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_CHARACTERS = 1_000_000  # of text in one request or upload
MAX_TEXTS = 100_000  # items of a list, or lines of a document
MAX_BODY = 16 << 20  # bytes
MAX_DOWNLOAD_BODY = 64 << 20  # a whole book comes back, with its translation
MAX_REQUESTS = 256  # in progress at once
MAX_HELD = 128 << 20  # bytes of their bodies


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status, {"Retry-After": "1"} if status == 429 else None)


def _is_local(host_header: bytes) -> bool:
    try:
        return is_loopback(urlsplit("//" + host_header.decode("latin-1")).hostname or "")
    except ValueError:
        return False


class Limits:
    """Middleware. With `local_only`, it also refuses other host names, which is how a page on
    another site would reach this server after rebinding its own name to 127.0.0.1."""

    def __init__(self, app: ASGIApp, *, local_only: bool) -> None:
        self.app, self.local_only = app, local_only
        self.requests = self.held = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = dict(scope["headers"])
        if self.local_only and not _is_local(headers.get(b"host", b"")):
            return await refusal(400, "this server answers only to localhost")(scope, receive, send)
        if scope["method"] != "POST":
            return await self.app(scope, receive, send)
        limit = MAX_DOWNLOAD_BODY if scope["path"] == "/page/download" else MAX_BODY
        size = 0

        def check(declared: int) -> None:
            if declared > limit:
                raise HTTPException(413, f"the request is over {limit >> 20} MB")
            if self.requests > MAX_REQUESTS or self.held > MAX_HELD:
                raise HTTPException(429, "the server is busy: try again in a moment")

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            if body := message.get("body"):
                size += len(body)
                self.held += len(body)
                check(size)
            return message

        self.requests += 1
        try:
            check(int(headers.get(b"content-length", 0)))
            await self.app(scope, counted, send)
        except HTTPException as error:
            await refusal(error.status_code, error.detail)(scope, receive, send)
        finally:
            self.requests -= 1
            self.held -= size
