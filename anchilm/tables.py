"""Rows of cells, from delimited text and spreadsheets."""

import csv
import itertools
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from anchilm.errors import AnchiLMError
from anchilm.text.characters import HAN, has_han

Row = tuple[int, list[str]]  # the line that it starts on, and its cells

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_OPEN_QUOTE = re.compile(r'"(?:[^"]|"")*')
_CELL = re.compile(r'("(?:[^"]|"")*+"|[^\t]*)\t')  # a quoted one may hold tabs
_SNIFFED = 50  # lines


def delimited_rows(lines: Iterable[str], name: object) -> Iterator[Row]:
    """Read rows whose cells are parted by tabs, commas, semicolons or bars, whichever fits."""
    lines = iter(lines)
    head = list(itertools.islice(lines, _SNIFFED))
    if head and re.fullmatch("sep=.", head[0]):  # Excel's own note of the separator
        head[0] = ""
    filled = [line for line in head if line.strip()]
    shares = {mark: sum(mark in line for line in filled) for mark in "\t|;,"}
    # A mark with Chinese on both sides may be the text's own.
    outside = re.sub(f"(?<=[{HAN}])[;,](?=[{HAN}])", "", "\n".join(filled))
    delimiter = max(shares, key=lambda mark: (shares[mark], mark == "\t", mark in outside))
    lines = itertools.chain(head, lines)
    if delimiter == "\t" or 2 * shares["\t"] > len(filled):
        yield from tab_rows(lines)
        return
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise AnchiLMError(f"{name}, line {start}: a quoted cell is broken ({error})") from None


def tab_rows(lines: Iterable[str]) -> Iterator[Row]:
    """Read tab-separated rows. A spreadsheet's quoting is undone; other quotes are text.

    A quoted cell whose lines look like whole rows cannot be told from a quotation that runs over
    rows, and is read as one of those.
    """
    held: list[Row] = []  # a row that may end in an unfinished quoted cell, and the lines since
    width = 0  # of the last whole row
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        if held:
            start, first = held[0]
            before, opened = _at_open_quote(first)
            text = "\n".join([opened, *("\t".join(row) for _, row in held[1:]), line])
            joined, *after = _CELL.findall(text + "\t")
            if _QUOTED.fullmatch(joined) and not _are_two_rows(first, cells, width):
                number, cells = start, [*before, joined, *after]
            elif "\t" not in line.strip() and _OPEN_QUOTE.fullmatch(text) and len(held) < _SNIFFED:
                held.append((number, cells))
                continue
            else:
                yield from map(_unquoted, held)
            held = []
        if len(cells) != width:  # otherwise all its tabs are needed as separators
            cells = _CELL.findall("\t".join(cells) + "\t")
        if '"' in line and _at_open_quote(cells)[1]:
            held = [(number, cells)]
        else:
            width = len(cells) if line.strip() else width
            yield _unquoted((number, cells))
    yield from map(_unquoted, held)


def _at_open_quote(cells: list[str]) -> tuple[list[str], str]:
    """Part a line's whole cells from a quoted one, tabs and all, that it leaves unfinished."""
    opening = (n for n, cell in enumerate(cells) if _OPEN_QUOTE.fullmatch(cell))
    start = max(opening, default=len(cells))
    rest = "\t".join(cells[start:])
    return (cells[:start], rest) if _OPEN_QUOTE.fullmatch(rest) else (cells, "")


def _are_two_rows(first: list[str], second: list[str], width: int) -> bool:
    """Say whether a quotation merely runs from one whole row into another."""
    if len(second) == 1 or not second[0].strip():  # the rest of a cell, perhaps indented
        return False
    if not _OPEN_QUOTE.fullmatch(first[-1]):  # the tabs within the quotation may part cells
        return len(second) >= width or has_han(first[0]) == has_han(second[0])
    is_whole = len(first) == width if width > 1 else has_han(first[0]) == has_han(second[0])
    return len(first) == len(second) and is_whole


def _unquoted(row: Row) -> Row:
    number, cells = row
    return number, [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]


def tab_line(cells: Iterable[str]) -> str:
    """Write a row on one line, so that a spreadsheet takes every cell for text."""

    def safe(cell: str) -> str:
        cell = re.sub("[\t\r\n]+", " ", cell).strip()
        if cell.startswith('"'):
            return '"' + cell.replace('"', '""') + '"'
        return "'" + cell if cell.startswith(tuple("=+-@")) else cell

    return "\t".join(map(safe, cells))


def sheets(path: Path) -> Iterator[tuple[str, list[Row]]]:
    """Read each visible sheet of a workbook: its title and its rows."""
    import openpyxl
    from openpyxl.utils.escape import unescape  # Excel writes a carriage return as _x000D_

    try:
        with path.open("rb") as binary:
            for sheet in openpyxl.load_workbook(binary, read_only=True, data_only=True):
                if sheet.sheet_state != "visible":
                    continue
                sheet.reset_dimensions()  # some programs record a size that is too small
                values = sheet.iter_rows(values_only=True)
                rows = [["" if c is None else unescape(str(c)) for c in row] for row in values]
                yield sheet.title, list(enumerate(rows, 1))
    except (zipfile.BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise AnchiLMError(f"{path} is not a readable xlsx workbook ({error})") from None
