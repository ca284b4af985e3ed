"""Read JSON Lines as a table whose header is the first record's keys."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from anchilm.errors import AnchiLMError
from anchilm.headers import known_names
from anchilm.tables import Row
from anchilm.text.characters import has_han


def json_rows(lines: Iterable[str], name: object) -> Iterator[Row]:
    first: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{name}, line {number}"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise AnchiLMError(f"{place}: not one JSON record ({error})") from None
        if isinstance(record, dict):
            cells = {key: _cell(value, key, place) for key, value in _flat(record).items()}
            if not first:
                first = cells
                yield number, list(first)
            if (new := _texts_only_in(cells, first)) and (old := _texts_only_in(first, cells)):
                raise AnchiLMError(f"{place}: has {new}, where the first record has {old}")
            yield number, [cells.get(key, "") for key in first]
        elif isinstance(record, list) and not any(isinstance(c, dict | list) for c in record):
            yield number, [_cell(value, "", place) for value in record]
        else:
            raise AnchiLMError(f"{place}: expected JSON Lines, with one pair a line")


def _texts_only_in(record: dict[str, str], other: dict[str, str]) -> str:
    return ", ".join(key for key in record if key not in other and has_han(record[key]))


def _cell(value: Any, key: str, place: str) -> str:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if not isinstance(value, dict | list):
        return "" if value is None else str(value)
    if value and known_names([key]):
        raise AnchiLMError(f"{place}: {key} holds several values, and should hold one text")
    return ""


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """Lift nested fields, as in Hugging Face's {"translation": {"lzh": ..., "zh": ...}}.

    One whose name is not its alone becomes outer.inner.
    """
    nested = {key: value for key, value in record.items() if isinstance(value, dict)}
    if not nested:
        return record
    uses = Counter(name for key in record for name in nested.get(key, [key]))
    return {
        f"{key}.{name}" if key in nested and uses[name] > 1 else name: value
        for key in record
        for name, value in nested.get(key, {key: record[key]}).items()
    }
