"""What the page asks of the server. The server keeps nothing; the browser holds the document."""

import asyncio
import dataclasses
import io
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, TypeAdapter

from anchilm.documents.job import fill
from anchilm.documents.reading import read_document, read_string
from anchilm.documents.writers import WRITERS, About
from anchilm.sentence import Sentence, joined
from anchilm.text.characters import TO_CURLY
from anchilm.text.script import Script, simplify
from anchilm.translate.translator import Translator, in_traditional
from anchilm.web.batcher import check_size
from anchilm.web.limits import MAX_CHARACTERS, MAX_TEXTS
from anchilm.web.rows import Row, sentence_passages, to_passages, to_rows

router = APIRouter(prefix="/page")


class Download(BaseModel):
    rows: list[Row]
    format: Literal["text", "tsv", "jsonl", "html"]
    script: Script
    title: str


@router.post("/read")
async def read(request: Request, name: str | None = None) -> Response:
    """Cut a file's bytes, or with no name pasted text, into rows."""
    translator = request.app.state.batcher.translator
    content = await asyncio.to_thread(_read, translator, await request.body(), name)
    return Response(content, media_type="application/json")


def _read(translator: Translator, body: bytes, name: str | None) -> bytes:
    if name is None:
        reader = read_string(body.decode(errors="replace"), "the text")
    else:
        reader = read_document(io.BytesIO(body), name)
    passages, size = [], 0
    for passage in reader:
        passages.append(passage)
        size += len(passage.text)
        if size > MAX_CHARACTERS or len(passages) > MAX_TEXTS:
            break
    check_size([holder.text for passage in passages for holder in (passage, *passage.notes)])
    fill(passages, translator.split)
    return TypeAdapter(list[Row]).dump_json(list(to_rows(passages)), exclude_defaults=True)


@router.post("/translate")
async def translate(request: Request, rows: list[Row]) -> list[dict[str, Any]]:
    sources, scripts = [row.source for row in rows], [row.source_script for row in rows]
    batcher = request.app.state.batcher
    results = await batcher.passages(
        sources, request.is_disconnected, punctuate=False, source_scripts=scripts
    )
    return [
        _scripts(row, joined(row.source, sentences))
        | {
            "confidence": min((sentence.confidence for sentence in sentences), default=1.0),
            "fallback": any(sentence.fallback for sentence in sentences),
            "doubtful": any(sentence.doubtful for sentence in sentences),
        }
        for row, sentences in zip(rows, results, strict=True)
    ]


@router.post("/scripts")
def scripts(row: Row) -> dict[str, str]:
    """Give a reader's correction in both scripts."""
    check_size([row.source, row.translation])
    return _scripts(row, simplify(row.translation).translate(TO_CURLY))


def _scripts(row: Row, simplified: str) -> dict[str, Any]:
    sentence = Sentence(source=row.source, start=0, end=0, source_script=row.source_script)
    converted = in_traditional(dataclasses.replace(sentence, translation=simplified))
    return {"simplified": simplified, "traditional": converted.translation}


@router.post("/download")
async def download(request: Request) -> Response:
    content = await asyncio.to_thread(_write, await request.body())
    # As an attachment of no particular type, so that it is never shown as one of our own pages.
    headers = {"Content-Disposition": "attachment"}
    return Response(content, media_type="application/octet-stream", headers=headers)


def _write(body: bytes) -> str:
    wanted = Download.model_validate_json(body)
    passages = (sentence_passages if wanted.format == "tsv" else to_passages)(wanted.rows)
    return "".join(
        WRITERS[wanted.format](passages, About(title=wanted.title, script=wanted.script))
    )
