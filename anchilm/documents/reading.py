"""Tell what kind of document a stream holds, and read it."""

import io
import itertools
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import IO

from anchilm.documents import kanripo, table
from anchilm.documents.passage import Passage, Place
from anchilm.errors import AnchiLMError
from anchilm.files import peekable, read_lines
from anchilm.headers import PREAMBLE, has_header
from anchilm.tables import delimited_rows, tab_rows
from anchilm.text.script import ScriptSoFar

_REFUSED = {
    **dict.fromkeys([".doc", ".docx", ".rtf"], "a Word"),
    **dict.fromkeys([".xls", ".xlsx"], "an Excel"),
    **dict.fromkeys([".xml", ".tei", ".xhtml"], "an XML"),
    **dict.fromkeys([".html", ".htm"], "an HTML"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "a JSON"),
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
_EVAHAN = re.compile(r"(?=\S{0,40}[0-9A-Za-z])[\w.-]*\w\t+[^\t\s]")
_OTHER_SEPARATOR = re.compile(r"[\w.-]+[,;][^\t]*$", re.ASCII)


def read_document(binary: IO[bytes], name: str) -> Iterator[Passage]:
    """Read bytes as their name and first lines suggest."""
    buffered = peekable(binary)
    signed = (
        kind for sign, kind in _SIGNATURES.items() if re.match(sign, buffered.peek(), re.DOTALL)
    )
    if kind := _REFUSED.get(PurePath(name).suffix.lower()) or next(signed, None):
        raise _refusal(name, kind)
    look_ahead = PREAMBLE if buffered.seekable() else 1  # a pipe's first line wants its answer
    yield from _with_scripts(_read_lines(read_lines(buffered, name), name, look_ahead))


def _refusal(name: str, kind: str) -> AnchiLMError:
    return AnchiLMError(
        f"{name} is {kind} file, which AnchiLM does not read: save it as plain text"
    )


def read_string(text: str, name: str) -> Iterator[Passage]:
    lines = (line.rstrip("\n") for line in io.StringIO(text, newline=None))
    return _with_scripts(_read_lines(lines, name, PREAMBLE))


def _with_scripts(passages: Iterator[Passage]) -> Iterator[Passage]:
    script = ScriptSoFar()
    for passage in passages:
        for holder in (passage, *passage.notes):
            holder.script = script.of(holder.text)
        yield passage


def _read_lines(lines: Iterator[str], name: str, look_ahead: int) -> Iterator[Passage]:
    """Read lines as the first `look_ahead` that are not blank suggest."""
    head, filled = [], []
    for line in lines:
        head.append(line)
        filled += [line] if line.strip() else []
        if len(filled) == look_ahead:
            break
    suffix, lines = PurePath(name).suffix.lower(), itertools.chain(head, lines)

    def most_match(pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.match(line)) for line in filled) > len(filled)

    if filled and _MARKUP.match(filled[0]):
        raise _refusal(name, "an XML or HTML")
    if any(map(kanripo.SIGN.match, filled)) or most_match(kanripo.PRINTED_LINE):
        return kanripo.read(lines)
    # A bare column's own commas are text, so in a .tsv file only ids make them separators.
    if (
        suffix == ".csv"
        or has_header(filled, ",;")
        or (suffix == ".tsv" and most_match(_OTHER_SEPARATOR))
    ):
        return table.read(delimited_rows(lines, name), name, look_ahead=PREAMBLE, commas=True)
    if suffix == ".tsv" or has_header(filled, "\t") or most_match(_EVAHAN):
        return table.read(tab_rows(lines), name, look_ahead=look_ahead)
    return (Passage(text=line, places=[Place(0, number)]) for number, line in enumerate(lines, 1))
