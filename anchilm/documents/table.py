"""Read the sources of a table: a bare column, EvaHan's id and source, or sentence pairs."""

import itertools
import re
import statistics
from collections.abc import Iterable, Iterator

from anchilm.documents.passage import Passage, Place
from anchilm.errors import AnchiLMError
from anchilm.headers import (
    ID_NAMES,
    LONGEST_NAME,
    SOURCE_NAMES,
    TITLES,
    column_name,
    is_title,
    known_names,
    split_header,
)
from anchilm.tables import Row
from anchilm.text.characters import CLOSERS, PAUSES, STOPS, han_only, has_han
from anchilm.text.marks import is_punctuated
from anchilm.text.script import merge_scripts

_MODERN = re.compile("[们們这這]|[的了][，。]")
_WITHIN_NAMES = str.maketrans("", "", "、：:")  # as in 班固、班昭 and 史记：本纪
_ENDED = re.compile(f"[{STOPS}.?!][{CLOSERS}\"']*$")


def read(
    rows: Iterable[Row], name: str, *, look_ahead: int, commas: bool = False
) -> Iterator[Passage]:
    """Read rows. A header, and any title above it, is looked for in the first `look_ahead`.

    With `commas`, a sentence's own unquoted comma may have cut it into several cells.
    """
    filled = ((line, cells) for line, cells in rows if any(cell.strip() for cell in cells))
    names, head = _without_header(list(itertools.islice(filled, look_ahead)))
    if not (head := head or list(itertools.islice(filled, 1))):
        return
    column = _source_column(names, [_trimmed(cells) for _, cells in head])
    ids = next((n for n, label in enumerate(names) if label in ID_NAMES), 0)
    widths = [len(_trimmed(cells)) for _, cells in head]
    is_last = column >= (len(names) or statistics.mode(widths)) - 1
    # Rows of one width that end in no sentence have a further column, such as a book's name.
    last = "".join(cells[-1] for _, cells in head)
    has_labels = len(widths) > len(set(widths)) == 1 and not is_punctuated(last)
    is_bare = not column and not _MODERN.search(last)  # with no ids, it may be a second clause
    rejoin = commas and column >= len(names) - 1 and (is_bare or not has_labels)
    for line, row in itertools.chain(head, filled):
        cells = _trimmed(row)
        is_short = len(row) <= column or (len(cells) <= column and has_han(cells[0]))
        if is_short and has_han(cells[-1]):  # it lacks its id or its label
            yield Passage(text=cells[-1].strip(), places=[Place(0, line)])
            continue
        text, *rest = [cell.strip() for cell in cells[column:]] or [""]
        is_wide = commas and 0 < len(names) < len(cells)
        if is_wide and not is_last and not _ENDED.search(text):
            raise AnchiLMError(
                f"{name}, line {line}: {len(cells)} columns where the header has {len(names)}; "
                "quote a cell that holds the separator"
            )
        for cell in rest:
            if is_last and text[-1:] in PAUSES:  # a stray separator, before or within it
                text += cell
            elif rejoin and has_han(cell) and (is_wide or not _ENDED.search(text)):
                text += "," + cell
            else:
                break
        key = None if ids == column else "".join(cells[ids : ids + 1]).strip()
        yield Passage(text=text, places=[Place(0, line)], id=key)


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max(n for n, cell in enumerate(cells, 1) if cell.strip())]


def _without_header(head: list[Row]) -> tuple[list[str], list[Row]]:
    """Give the columns' names, and the rows below them. Nothing that may be data is dropped."""
    header, body = split_header(head)
    if header:
        return list(map(column_name, header)), body
    titles = list(itertools.takewhile(is_title, (cells for _, cells in head)))
    for index, cells in enumerate(titles[:TITLES]):
        if known_names(cells):  # of a single column
            return list(map(column_name, cells)), head[index + 1 :]
    body = head[len(titles) :]
    is_table = len(body) > len(titles) and all(len(cells) > 1 for _, cells in body)
    return [], body if is_table and len(titles) <= TITLES else head


def _source_column(names: list[str], rows: list[list[str]]) -> int:
    """Choose by name; and by content where no column has a source's name, or several do."""
    named = [column for column, name in enumerate(names) if name in SOURCE_NAMES]
    if len(named) == 1:
        return named[0]
    rows = [cells for cells in rows if len(cells) > 1 or not has_han(cells[0])] or rows
    columns = list(itertools.zip_longest(*rows, fillvalue=""))
    chinese = [n for n, cells in enumerate(columns) if 2 * sum(map(has_han, cells)) >= len(cells)]
    chinese = [n for n in chinese if n in named] or chinese
    whole = list(map("".join, columns))
    classical = [n for n in chinese if not _MODERN.search(whole[n])]
    longest = max((len(han_only(whole[n])) for n in classical), default=0)
    texts = [n for n in chinese if not _are_labels(columns[n], longest)]
    prose = [columns[n] for n in texts if n in classical and _has_clauses(columns[n])]
    texts = [n for n in texts if not (prose and _are_names_beside(columns[n], prose[0]))]
    if named:
        texts.sort(key=lambda n: n not in classical)
    first = (texts or chinese[::-1] or named or [min(1, len(columns) - 1)])[0]
    # `anchilm punctuate` writes a text, and then the same text with its marks.
    if first + 1 in texts and han_only(whole[first]) == han_only(whole[first + 1]):
        return first + 1
    return first


def _are_labels(cells: tuple[str, ...], longest: int) -> bool:
    """Say whether cells are names such as 学而1: numbered, repeated, or short beside the text."""
    numbered = all(re.search(r"\d", cell) for cell in cells)
    is_short = 2.5 * len("".join(cells)) < longest
    repeated = 2 * len(set(cells)) <= len(cells)
    return not _has_clauses(cells) and (numbered or repeated or is_short)


def _are_names_beside(cells: tuple[str, ...], sentences: tuple[str, ...]) -> bool:
    """Say whether cells are names such as 项羽本纪, and not what the sentences translate."""
    rows = [[han_only(merge_scripts(c)) for c in row] for row in zip(cells, sentences, strict=True)]
    kept = [character in sentence for cell, sentence in rows for character in cell]
    is_short = len(kept) <= LONGEST_NAME * len(cells)
    return is_short and not _has_clauses(cells) and 3 * sum(kept) < len(kept)


def _has_clauses(cells: tuple[str, ...]) -> bool:
    return any(is_punctuated(cell.translate(_WITHIN_NAMES)) for cell in cells)
