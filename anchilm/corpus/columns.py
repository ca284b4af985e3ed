"""Find the source and the target among a table's columns."""

import itertools
from collections.abc import Iterable, Sequence

from anchilm.corpus.pair import Pair
from anchilm.errors import AnchiLMError
from anchilm.headers import SOURCE_NAMES, TARGET_NAMES, column_name, is_title, split_header
from anchilm.tables import Row
from anchilm.text.characters import has_han

Columns = Sequence[str] | None  # the source's and the target's name, or number from 1


def table_pairs(rows: Iterable[Row], name: str, columns: Columns) -> list[Pair]:
    """Read a table's pairs, passing over empty rows, a header and any title above it."""
    filled = [(line, cells) for line, cells in rows if any(cell.strip() for cell in cells)]
    header, body = _without_header(filled, columns)
    if not body:
        return []
    source, target = _choose(header, body, name, columns)
    usual = len(header) or max((len(cells) for _, cells in body[:1]), default=0)
    pairs = []
    for line, cells in body:
        if header and [cell.strip() for cell in cells] == header:  # files joined end to end
            continue
        if len(cells) <= max(source, target):
            raise _too_few(name, line, len(cells))
        if not columns and any(has_han(cell) for cell in cells[usual:]):
            raise AnchiLMError(
                f"{name}, line {line}: {len(cells)} columns where the first row has {usual}; "
                "quote a cell that holds the separator, or choose two with --columns"
            )
        pairs.append(Pair(cells[source].strip(), cells[target].strip(), name, line))
    return pairs


def _too_few(name: str, line: int, count: int) -> AnchiLMError:
    found = "one column" if count == 1 else f"only {count} columns"
    return AnchiLMError(f"{name}, line {line}: {found}; each row needs a source and a target")


def _without_header(rows: list[Row], columns: Columns) -> tuple[list[str], list[Row]]:
    """A row with one cell, or with no Chinese, is no pair: so it needs no known name to go."""
    header, body = split_header(rows, [column_name(c) for c in columns or () if not c.isdigit()])
    if header or not rows:
        return header, body
    body = list(itertools.dropwhile(lambda row: is_title(row[1]), rows)) or rows
    first = [cell.strip() for cell in body[0][1]]
    if len(first) > 1 and all(cell[0].isalpha() and not has_han(cell) for cell in first if cell):
        return first, body[1:]
    return [], body


def _choose(header: list[str], body: list[Row], name: str, columns: Columns) -> tuple[int, int]:
    names = [column_name(cell) for cell in header]
    if columns:
        source, target = (_find(column, names, name) for column in columns)
        return source, target
    sample = [cells for _, cells in body[:200]]
    chinese = [
        column
        for column in range(max(map(len, sample)))
        if 2 * sum(has_han("".join(cells[column : column + 1])) for cells in sample) >= len(sample)
    ]
    sources = [column for column, label in enumerate(names) if label in SOURCE_NAMES]
    targets = [column for column, label in enumerate(names) if label in TARGET_NAMES]
    if len(sources) == len(targets) == 1:
        return sources[0], targets[0]
    if len(chinese) == 2:
        first, second = chinese
        return (second, first) if second in sources or first in targets else (first, second)
    if len(chinese) > 2:
        raise AnchiLMError(
            f"{name}, line {body[0][0]}: {len(chinese)} columns hold Chinese; "
            "choose the source and the target with --columns"
        )
    return 0, 1


def _find(column: str, names: list[str], name: str) -> int:
    if column.isdigit() and int(column) > 0:
        return int(column) - 1
    if column_name(column) not in names:
        found = f"its header has {', '.join(names)}" if names else "no header names it"
        raise AnchiLMError(f"{name} has no column {column!r}: {found}")
    return names.index(column_name(column))
