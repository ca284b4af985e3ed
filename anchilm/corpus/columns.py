"""Find the source and the target among a table's columns."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from anchilm.corpus.pair import Pair
from anchilm.errors import AnchiLMError
from anchilm.headers import (
    HYPOTHESIS_NAMES,
    SOURCE_NAMES,
    TARGET_NAMES,
    column_name,
    is_title,
    split_header,
)
from anchilm.tables import Row
from anchilm.text.characters import has_han
from anchilm.text.marks import is_punctuated

Columns = Sequence[str] | None  # the source's and the target's name, or number from 1
Places = tuple[int, int]  # of the source and the target, from 0


class Table(NamedTuple):
    name: str
    header: list[str]
    body: list[Row]

    @classmethod
    def of(cls, name: str, rows: Iterable[Row], columns: Columns) -> "Table":
        """Pass over empty rows, and any title above the header."""
        filled = [(line, cells) for line, cells in rows if any(cell.strip() for cell in cells)]
        return cls(name, *_without_header(filled, columns))

    def chinese(self) -> dict[int, str]:
        """Give the columns whose filled cells are mostly Chinese, each with its first text."""
        sample = itertools.zip_longest(*(cells for _, cells in self.body[:200]), fillvalue="")
        filled = enumerate([cell for cell in column if cell.strip()] for column in sample)
        return {n: "".join(c) for n, c in filled if 2 * sum(map(has_han, c)) >= len(c) > 0}

    def named(self, names: set[str]) -> list[int]:
        return [n for n, cell in enumerate(self.header) if column_name(cell) in names]

    def may_hold_pairs(self) -> bool:
        """Say whether it has a header or sentences, as a workbook's sheet of notes has not."""
        rows = ([cell for cell in cells if has_han(cell)] for _, cells in self.body)
        pairs = sum(len(cells) > 1 and any(map(is_punctuated, cells)) for cells in rows)
        return bool(self.header) or 2 * pairs > len(self.body)


def table_pairs(table: Table, columns: Columns, choose: Callable[[Table], Places]) -> list[Pair]:
    """Read the pairs in `columns`, or else in those that `choose` gives."""
    name, header, body = table
    if not body:
        return []
    source, target = (_find(column, table) for column in columns) if columns else choose(table)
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


def pair_columns(table: Table) -> Places:
    sources, targets = table.named(SOURCE_NAMES), table.named(TARGET_NAMES)
    if len(sources) == len(targets) == 1:
        return sources[0], targets[0]
    sample = [cells for _, cells in table.body[:200]]
    chinese = [
        column
        for column in table.chinese()
        if 2 * sum(any(cells[column : column + 1]) for cells in sample) >= len(sample)
    ]
    if len(chinese) == 2:
        first, second = chinese
        return (second, first) if second in sources or first in targets else (first, second)
    if len(chinese) > 2:
        raise AnchiLMError(
            f"{table.name}, line {table.body[0][0]}: {len(chinese)} columns hold Chinese; "
            "choose the source and the target with --columns"
        )
    return 0, 1


def scored_columns(table: Table, *, references: bool) -> Places:
    """Find the translations to score, and their sources; with no sources, give the first twice.

    Among three texts only a name decides: a wrong guess would score references against themselves.
    """
    chinese, sources = table.chinese(), table.named(SOURCE_NAMES)
    texts = list(chinese) or [len(table.body[0][1]) - 1]
    if len(texts) > 2:
        texts = [n for n in texts if n in sources or is_punctuated(chinese[n])] or texts
    found = table.named(TARGET_NAMES - HYPOTHESIS_NAMES if references else HYPOTHESIS_NAMES)
    if len(found) != 1 and len(texts) > 2:
        raise AnchiLMError(
            f"{table.name}, line {table.body[0][0]}: {len(texts)} columns hold Chinese; head the "
            f"one to score `{'reference' if references else 'hypothesis'}`, and the first `source`"
        )
    target = found[0] if len(found) == 1 else ([n for n in texts if n not in sources] or texts)[-1]
    return next((n for n in [*sources, *texts] if n != target), target), target


def _find(column: str, table: Table) -> int:
    if column.isdigit() and int(column) > 0:
        return int(column) - 1
    if not (found := table.named({column_name(column)})):
        header = ", ".join(table.header)
        reason = f"its header has {header}" if header else "no header names it"
        raise AnchiLMError(f"{table.name} has no column {column!r}: {reason}")
    return found[0]
