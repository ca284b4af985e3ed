"""Tell what kind of document a stream holds, and read it."""

import io
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import IO

from anchilm.documents import kanripo, table
from anchilm.documents.passage import Passage, Place
from anchilm.errors import AnchiLMError
from anchilm.files import peekable, read_lines
from anchilm.tables import delimited_rows, tab_rows

_REFUSED = {
    **dict.fromkeys([".doc", ".docx", ".rtf"], "a Word"),
    **dict.fromkeys([".xls", ".xlsx"], "an Excel"),
    **dict.fromkeys([".xml", ".tei", ".xhtml"], "an XML"),
    **dict.fromkeys([".html", ".htm"], "an HTML"),
    ".odt": "an OpenDocument",
    ".pdf": "a PDF",
    ".epub": "an EPUB",
}
_SIGNATURES = {
    rb"%PDF-": "a PDF",
    rb"PK\x03\x04.{26}mimetypeapplication/epub": "an EPUB",
    rb"PK\x03\x04.*word/|{\\rtf|\xd0\xcf\x11\xe0": "a Word",
    rb"PK\x03\x04": "a zip",
}
_MARKUP = re.compile(r"\s*<(\?xml|!DOCTYPE|TEI\b|html\b)", re.IGNORECASE)
_EVAHAN = re.compile(r"[\w.-]+\t+[^\t\s]", re.ASCII)


def read_document(binary: IO[bytes], name: str) -> Iterator[Passage]:
    """Read bytes as their name and first line suggest."""
    buffered = peekable(binary)
    signed = (
        kind for sign, kind in _SIGNATURES.items() if re.match(sign, buffered.peek(), re.DOTALL)
    )
    if kind := _REFUSED.get(PurePath(name).suffix.lower()) or next(signed, None):
        raise _refusal(name, kind)
    yield from _read_lines(read_lines(buffered, name), name)


def _refusal(name: str, kind: str) -> AnchiLMError:
    return AnchiLMError(
        f"{name} is {kind} file, which AnchiLM does not read: save it as plain text"
    )


def read_string(text: str, name: str) -> Iterator[Passage]:
    return _read_lines((line.rstrip("\n") for line in io.StringIO(text, newline=None)), name)


def _read_lines(lines: Iterable[str], name: str) -> Iterator[Passage]:
    """Read lines. Only the first that is not blank is waited for, so that a pipe gets answers."""
    lines = iter(lines)
    head = []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    first, suffix = "".join(head[-1:]), PurePath(name).suffix.lower()
    lines = itertools.chain(head, lines)
    if _MARKUP.match(first):
        raise _refusal(name, "an XML or HTML")
    if kanripo.SIGN.match(first):
        return kanripo.read(lines)
    if suffix in (".tsv", ".csv"):
        rows = tab_rows(lines) if suffix == ".tsv" else delimited_rows(lines, name)
        return table.read(rows, name, look_ahead=10)
    if _EVAHAN.match(first):
        return table.read(tab_rows(lines), name, look_ahead=1)
    return (Passage(text=line, places=[Place(0, number)]) for number, line in enumerate(lines, 1))
