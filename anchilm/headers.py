"""Tell a table's header, and any title above it, from its data."""

import re
from collections.abc import Iterable

from anchilm.tables import Row
from anchilm.text.characters import STOPS, han_only
from anchilm.text.marks import is_punctuated

SOURCE_NAMES = {
    *("source", "src", "lzh", "classical", "classicalchinese", "ancient", "input", "original"),
    *("sentence", "text", "原文", "古文", "文言", "文言文", "古汉语", "古漢語", "源文", "源语言"),
    *("content", "正文", "内容", "內容", "文本", "句子", "原句", "经文", "經文"),
}
TARGET_NAMES = {
    *("target", "tgt", "trg", "zh", "modern", "modernchinese", "translation", "output"),
    *("reference", "译文", "譯文", "白话", "白話", "白话文", "白話文", "现代文", "現代文"),
    *("现代汉语", "現代漢語", "翻译", "翻譯", "今译", "今譯", "目标语言", "ref", "参考译文"),
}
HYPOTHESIS_NAMES = {"hypothesis", "hyp", "prediction", "output", "system", "mt", "机器译文"}
ID_NAMES = {"id", "no", "编号", "編號", "序号", "序號"}
_NAMES = SOURCE_NAMES | TARGET_NAMES | HYPOTHESIS_NAMES | ID_NAMES

PREAMBLE = 10  # rows within which a header is looked for
TITLES = 2  # rows above a table that are passed over even though they could be text
LONGEST_NAME = 15  # Han characters in a title or a label


def column_name(cell: str) -> str:
    return re.sub(r"[\W_]+|(?<=.)text$", "", cell.strip().lower())


def known_names(cells: list[str], also: Iterable[str] = ()) -> int:
    return len(_NAMES.union(also).intersection(map(column_name, cells)))


def has_header(lines: list[str], separators: str) -> bool:
    """Say whether text begins as a table does, with two known names. No line may be blank."""
    return any(known_names(re.split(f"[{separators}]", line)) > 1 for line in lines[: TITLES + 1])


def _used(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def is_title(cells: list[str]) -> bool:
    """Say whether a row could be a title: one short cell, and no sentence in it."""
    used = _used(cells)
    return len(used) == 1 and not is_punctuated(used[0]) and len(han_only(used[0])) <= LONGEST_NAME


def split_header(rows: list[Row], also: Iterable[str] = ()) -> tuple[list[str], list[Row]]:
    """Give the header of several columns, if there is one, and the rows below it.

    It is known by the usual names for columns, and by those in `also`. No row may be empty.
    """
    above: list[list[str]] = []
    for index, (_, cells) in enumerate(rows[:PREAMBLE]):
        used = _used(cells)
        if len(used) > 1 and _is_header(used, above, known_names(used, also)):
            return [cell.strip() for cell in cells], rows[index + 1 :]
        above.append(used)
    return [], rows


def _is_header(cells: list[str], above: list[list[str]], known: int) -> bool:
    data = list(filter(_may_be_data, [*above, cells] if known < 2 else above))
    if known > 1:  # so sure a sign that a sentence above it is only a note
        return len(data) <= TITLES and all(len(row) == 1 for row in data)
    return known == 1 and not data and all(len(row) == 1 for row in above)


def _may_be_data(cells: list[str]) -> bool:
    is_numbered = len(cells) > 1 and cells[0].isdecimal()
    return is_numbered or not set(STOPS).isdisjoint("".join(cells))
