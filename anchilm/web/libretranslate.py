"""An API in LibreTranslate's shape, so that its clients work unchanged."""

import asyncio
import itertools
import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from fastapi import Request
from fastapi.responses import JSONResponse
from starlette.datastructures import QueryParams
from starlette.routing import Route

from anchilm.errors import AnchiLMError
from anchilm.sentence import Sentence, joined
from anchilm.translate.translator import in_traditional
from anchilm.web.limits import MAX_BODY

_SIMPLIFIED, _TRADITIONAL = "Chinese (Simplified)", "Chinese (Traditional)"
_TARGETS = {"zh": _SIMPLIFIED, "zh-Hans": _SIMPLIFIED, "zt": _TRADITIONAL, "zh-Hant": _TRADITIONAL}
_CODE = (rf"<{name}\b.*?(?:</{name}>|\Z)" for name in ("script", "style", "rt"))
_TAG = re.compile(rf"({'|'.join(_CODE)}|<[A-Za-z/!][^<>]*>)", re.DOTALL | re.IGNORECASE)


async def _fields(request: Request) -> Mapping[str, Any]:
    if "json" in request.headers.get("content-type", ""):
        try:
            fields = json.loads(await request.body())
        except (ValueError, RecursionError):
            raise AnchiLMError("the body is not valid JSON") from None
        if not isinstance(fields, dict):
            raise AnchiLMError("the body must be a JSON object")
        return fields
    given: Any
    if "multipart" in request.headers.get("content-type", ""):
        given = await request.form(max_files=0, max_part_size=MAX_BODY)
    else:  # Starlette would read the raw UTF-8 that `curl -d` sends as Latin-1
        try:
            form = parse_qsl((await request.body()).decode(), True, errors="strict")
        except UnicodeError:
            raise AnchiLMError("the form is not valid UTF-8") from None
        given = QueryParams(form) or request.query_params
    several = given.getlist("q")
    return {**given, "q": several} if len(several) > 1 else dict(given)


def _choice(fields: Mapping[str, Any], name: str, choices: list[str], default: str = "") -> str:
    value = fields.get(name) or default
    for choice in choices:
        if isinstance(value, str) and value.lower() == choice.lower():
            return choice
    raise AnchiLMError(f"{name} must be one of {', '.join(choices)}")


def _texts(texts: list[str], results: list[list[Sentence]], target: str) -> list[str]:
    if _TARGETS[target] == _TRADITIONAL:
        results = [list(map(in_traditional, sentences)) for sentences in results]
    return list(map(joined, texts, results))


async def translate(request: Request) -> JSONResponse:
    fields = await _fields(request)
    q = fields.get("q")
    texts: Any = [q] if isinstance(q, str) else q
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise AnchiLMError("q must be a string or a list of strings")
    _choice(fields, "source", ["lzh", "auto"], "auto")
    target = _choice(fields, "target", list(_TARGETS))
    is_html = _choice(fields, "format", ["text", "html"], "text") == "html"
    parts = [_TAG.split(text) if is_html else [text] for text in texts]  # tags at the odd places
    between = [text for pieces in parts for text in pieces[::2]]
    results = await request.app.state.batcher.passages(between, request.is_disconnected)
    if sum(map(len, results)) < 100:
        translated = iter(_texts(between, results, target))
    else:
        translated = iter(await asyncio.to_thread(_texts, between, results, target))
    for pieces in parts:
        pieces[::2] = itertools.islice(translated, len(pieces[::2]))
    answers = ["".join(pieces) for pieces in parts]
    return JSONResponse({"translatedText": answers[0] if isinstance(q, str) else answers})


async def languages(_: Request) -> JSONResponse:
    classical = {"code": "lzh", "name": "Classical Chinese", "targets": list(_TARGETS)}
    modern = [{"code": code, "name": name, "targets": []} for code, name in _TARGETS.items()]
    return JSONResponse([classical, *modern])


async def health(_: Request) -> JSONResponse:
    return JSONResponse({"status": "ok"})


ROUTES = [
    Route("/translate", translate, methods=["POST"]),
    Route("/languages", languages, methods=["GET", "POST"]),
    Route("/health", health),
]
