"""Read the sources of a table: a bare column, EvaHan's id and source, or sentence pairs."""

import itertools
from collections.abc import Iterable, Iterator

from anchilm.documents.passage import Passage, Place
from anchilm.errors import AnchiLMError
from anchilm.tables import SOURCE_NAMES, TARGET_NAMES, Row, column_name
from anchilm.text.characters import has_han
from anchilm.text.marks import is_punctuated

_ID_NAMES = {"id", "no", "编号", "編號", "序号", "序號"}
_NAMES = SOURCE_NAMES | TARGET_NAMES | _ID_NAMES


def read(rows: Iterable[Row], name: object, *, look_ahead: int) -> Iterator[Passage]:
    """Read rows. A header, and any title above it, is looked for in the first `look_ahead`."""
    filled = ((line, cells) for line, cells in rows if any(cell.strip() for cell in cells))
    head = list(itertools.islice(filled, look_ahead))
    names: list[str] = []
    for index, (_, cells) in enumerate(head):
        labels = [column_name(cell) for cell in cells]
        if _NAMES.intersection(labels):
            names, head = labels, head[index + 1 :]
            break
    head = head or list(itertools.islice(filled, 1))
    if not head:
        return
    width = max(_used(cells) for _, cells in head)
    while _used(head[0][1]) == 1 < width and not is_punctuated("".join(head[0][1])):
        del head[0]  # a title
    full = [cells for _, cells in head if _used(cells) == width]
    chinese = [c for c in range(width) if 2 * sum(has_han(cells[c]) for cells in full) >= len(full)]
    named = [column for column, label in enumerate(names) if label in SOURCE_NAMES]
    column = (named or chinese or [min(1, width - 1)])[0]
    for line, cells in itertools.chain(head, filled):
        if len(cells) <= column:
            raise AnchiLMError(
                f"{name}, line {line}: no column {column + 1}, which holds the source"
            )
        row_id = cells[0].strip() if column else None
        yield Passage(text=cells[column].strip(), places=[Place(0, line)], id=row_id)


def _used(cells: list[str]) -> int:
    return max(number for number, cell in enumerate(cells, 1) if cell.strip())
