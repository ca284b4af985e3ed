"""Read parallel text from the files and folders that people keep it in."""

import io
import itertools
import lzma
import posixpath
import sys
import tarfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from anchilm.corpus.columns import Columns, Places, Table, pair_columns, table_pairs
from anchilm.corpus.pair import Pair
from anchilm.corpus.records import json_rows
from anchilm.errors import AnchiLMError
from anchilm.files import file_lines, read_lines, suffix_of
from anchilm.tables import delimited_rows, sheets

MAX_PAIRS = 5_000_000
SIDES = ("source.txt", "target.txt")
_TABLES = {".tsv", ".tab", ".csv"}
_JSON = {".jsonl", ".ndjson", ".json"}
WORKBOOKS = {".xlsx", ".xlsm"}
_ARCHIVES = {".tar", ".tgz", ".txz", ".tbz2"}
_NOT_READ = {
    **dict.fromkeys([".zip", ".rar", ".7z"], "unpack it, and give its folder or files"),
    **dict.fromkeys([".xls", ".ods", ".et", ".numbers"], "save it as .xlsx or .csv"),
}
_MODERN_WORDS = "的了们們这這说說是个個"


def read_pairs(paths: Sequence[Path], columns: Columns = None) -> list[Pair]:
    """Read every input. Two one-column files in a row are a source file and its target file."""
    pairs: list[Pair] = []
    remaining = iter(paths)
    for path in remaining:
        if not path.exists():
            raise AnchiLMError(f"{path}: no such file or folder")
        if is_one_side(path):
            other = next(remaining, None)
            if other is None:
                raise AnchiLMError(
                    f"{path}, line 1: one column; give the file of its translations after it, "
                    "or part source and target with a tab"
                )
            found = _aligned(list(file_lines(path)), list(file_lines(other)), str(path), str(other))
        else:
            found = _tree_pairs(path) if is_tree(path) else read_table(path, columns)
        if not found:
            raise AnchiLMError(f"{path} holds no sentence pairs")
        _refuse_swapped(found)
        pairs += found
        if len(pairs) > MAX_PAIRS:
            raise AnchiLMError(f"{path}: over {MAX_PAIRS:,} pairs in all; prepare them in parts")
    return pairs


def is_tree(path: Path) -> bool:
    return path.is_dir() or suffix_of(path) in _ARCHIVES


def is_one_side(path: Path) -> bool:
    if mend := path.is_file() and _NOT_READ.get(suffix_of(path)):
        raise AnchiLMError(f"{path}: AnchiLM does not read {path.suffix} files; {mend}")
    if is_tree(path) or suffix_of(path) in _TABLES | _JSON | WORKBOOKS:
        return False
    head = [line.strip() for line in itertools.islice(file_lines(path), 50) if line.strip()]
    return 2 * sum("\t" in line for line in head) < len(head)


def read_table(
    path: Path, columns: Columns = None, choose: Callable[[Table], Places] = pair_columns
) -> list[Pair]:
    if (suffix := suffix_of(path)) in WORKBOOKS:
        tables = [Table.of(f"{path} [{title}]", rows, columns) for title, rows in sheets(path)]
        notes = [table for table in tables if not table.may_hold_pairs()]
        for table in notes if len(notes) < len(tables) else ():
            tables.remove(table)
            if table.body:
                print(f"{table.name} is passed over: no header, and no pairs", file=sys.stderr)
    else:
        read_rows = json_rows if suffix in _JSON else delimited_rows
        tables = [Table.of(str(path), read_rows(file_lines(path), path), columns)]
    return [pair for table in tables for pair in table_pairs(table, columns, choose)]


def tree_files(path: Path, wanted: Callable[[str], bool]) -> dict[str, list[str]]:
    """Read the lines of each wanted file in a folder or a tar archive, in the order of names."""
    if path.is_dir():
        found = {str(p): list(file_lines(p)) for p in path.rglob("*") if wanted(p.name)}
        return {Path(name).as_posix(): found[name] for name in sorted(found)}
    found = {}
    try:
        with tarfile.open(path, encoding="utf-8") as archive:
            for member in archive:
                if member.isfile() and wanted(posixpath.basename(member.name)):
                    name, content = f"{path}/{member.name}", archive.extractfile(member)
                    assert content is not None
                    found[name] = list(read_lines(io.BytesIO(content.read()), name))
    except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error):
        raise AnchiLMError(f"{path} is damaged, or is not a tar archive") from None
    return dict(sorted(found.items()))


def text_files(path: Path) -> dict[str, list[str]]:
    return tree_files(path, lambda name: name.endswith(".txt") and not name.startswith("."))


def _tree_pairs(path: Path) -> list[Pair]:
    files = tree_files(path, SIDES.__contains__)
    if not files:
        raise AnchiLMError(f"{path} holds no source.txt with a target.txt beside it")
    pairs = []
    for chapter in dict.fromkeys(map(posixpath.dirname, files)):
        source, target = (posixpath.join(chapter, side) for side in SIDES)
        if missing := [name for name in (source, target) if name not in files]:
            raise AnchiLMError(f"{missing[0]} is missing")
        pairs += _aligned(files.pop(source), files.pop(target), source, target)
    return pairs


def _aligned(sources: list[str], targets: list[str], name: str, other: str) -> list[Pair]:
    sides = [[(n, s.strip()) for n, s in enumerate(side, 1)] for side in (sources, targets)]
    for side in sides:
        while side and not side[-1][1]:
            side.pop()
    if len(sides[0]) != len(sides[1]) and len(sources) == len(targets):
        sides = [list(enumerate(map(str.strip, side), 1)) for side in (sources, targets)]
    if len(sides[0]) != len(sides[1]):
        longer = name if len(sides[0]) > len(sides[1]) else other
        raise AnchiLMError(
            f"{longer}, line {min(map(len, sides)) + 1}: no partner; "
            f"{name} has {len(sides[0])} lines and {other} has {len(sides[1])}"
        )
    return [Pair(s, t, name, n) for (n, s), (_, t) in zip(*sides, strict=True) if s or t]


def _refuse_swapped(pairs: list[Pair]) -> None:
    """Modern Chinese is longer than its source, and has words that Classical Chinese lacks."""

    def more_modern(first: str, second: str) -> bool:
        counts = [sum(map(text.count, _MODERN_WORDS)) for text in (first, second)]
        return len(first) > len(second) > 0 and counts[0] > counts[1]

    sample = pairs[:: len(pairs) // 2000 + 1]
    swapped = [pair for pair in sample if more_modern(pair.source, pair.target)]
    straight = sum(more_modern(pair.target, pair.source) for pair in sample)
    if len(swapped) > max(2 * straight, len(sample) / 10):
        raise AnchiLMError(
            f"{swapped[0].origin}, line {swapped[0].line}: source and target look swapped; "
            "put Classical Chinese first, or choose the columns with --columns"
        )
