import gzip
import json
import tarfile

import openpyxl
import pytest

from anchilm import AnchiLMError
from anchilm.corpus.readers import read_pairs

PAIRS = [
    ("學而時習之，不亦說乎？", "學習了又按時溫習它，不也很愉快嗎？"),
    ("山不在高。", "山的好處不在於高。"),
]


def table(separator, quote=""):
    return "".join(separator.join(quote + cell + quote for cell in pair) + "\n" for pair in PAIRS)


def read(*paths, columns=None):
    return [pair[:2] for pair in read_pairs(paths, columns)]


def saved(folder, name, text, encoding="utf-8"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


FILES = {
    "bare.tsv": table("\t"),
    "bare.txt": table("\t"),
    "windows.tsv": table("\t").replace("\n", "\r\n"),
    "old-mac.tsv": table("\t").replace("\n", "\r"),
    "quoted.tsv": table("\t", '"'),
    "gaps.tsv": "\n\t\n" + table("\t").replace("\n", "\t\n\n"),
    "header.csv": "source,target\n" + table(","),
    "title.csv": "論語選讀,\n,\n原文,譯文\n" + table(","),
    "notes.csv": "古文\n書名,論語\n以下是原文。\n原文,譯文\n" + table(","),
    "one-known-name.csv": "選讀：論語\n原文,釋文\n" + table(","),
    "unknown-names.csv": "論語\ncol1,col2\n" + table(","),
    "title-alone.tsv": "論語選讀\n\n" + table("\t"),
    "semicolons.csv": "sep=;\n" + table(";", '"'),
    "evahan.tsv": "".join(f"{n}\t{s}\t{t}\n" for n, (s, t) in enumerate(PAIRS, 1)),
    "reversed.tsv": "zh\tlzh\n" + "".join(f"{t}\t{s}\n" for s, t in PAIRS),
    "flat.jsonl": "".join(json.dumps({"tgt": t, "src": s}) + "\n" for s, t in PAIRS),
    "meta.jsonl": "".join(
        json.dumps({"source": s, "target": [t], "meta": {"source": "論語", "tags": ["經", "子"]}})
        + "\n"
        for s, t in PAIRS
    ),
    "nested.jsonl": "".join(
        json.dumps({"translation": {"lzh": s, "zh": t}}) + "\n" for s, t in PAIRS
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_tables(tmp_path, name):
    assert read(saved(tmp_path, name, FILES[name])) == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030", "big5"])
def test_encodings(tmp_path, encoding):
    assert read(saved(tmp_path, "a.tsv", table("\t"), encoding)) == PAIRS


def test_quotes_that_are_text_stay_text(tmp_path):
    pairs = [('"善。', '"好的。'), ('遂行。"', '于是出发了。"')]
    assert read(saved(tmp_path, "a.tsv", "".join(f"{s}\t{t}\n" for s, t in pairs))) == pairs


def test_a_glossarys_row_is_no_header(tmp_path):
    pairs = [("山高", "山是很高的"), ("古文", "古代的文章"), *PAIRS]
    assert read(saved(tmp_path, "a.tsv", "".join(f"{s}\t{t}\n" for s, t in pairs))) == pairs


def test_workbook_with_chosen_columns(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [["選讀"], [], ["出處", "甲", "乙"], *(["論語", *pair] for pair in PAIRS)]:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx", columns=["甲", "乙"]) == PAIRS


@pytest.mark.parametrize("notes", [[["整理者", "張三"], ["用途", "教學。"]], [["僅供教學。"]]])
def test_a_sheet_of_notes_is_passed_over_and_named(tmp_path, capsys, notes):
    workbook = openpyxl.Workbook()
    for title, rows in {"一": [["原文", "譯文"], PAIRS[0]], "說明": notes, "二": PAIRS[1:]}.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == PAIRS
    assert "[說明] is passed over" in capsys.readouterr().err


def test_a_line_end_in_a_workbooks_cell(tmp_path):
    workbook = openpyxl.Workbook()
    for source, target in PAIRS:
        workbook.active.append([source + "_x000D_\n", target])
    workbook.save(tmp_path / "a.XLSM")
    assert read(tmp_path / "a.XLSM") == PAIRS


def test_a_compressed_table(tmp_path):
    (tmp_path / "a.CSV.gz").write_bytes(gzip.compress(table(",").encode("gb18030")))
    assert read(tmp_path / "a.CSV.gz") == PAIRS


def test_aligned_files_folders_and_archives(tmp_path):
    sources, targets = ("\n".join(side) for side in zip(*PAIRS, strict=True))
    first = saved(tmp_path, "書 [1]/一/source.txt", sources + "\n\n")
    second = saved(tmp_path, "書 [1]/一/target.txt", targets, "gb18030")
    with tarfile.open(tmp_path / "a.tar.xz", "w:xz") as archive:
        archive.add(tmp_path / "書 [1]", "書")
    assert read(first, second) == read(tmp_path / "書 [1]") == read(tmp_path / "a.tar.xz") == PAIRS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", table("\t") + "水不在深。\n", r"a\.tsv, line 3: one column"),
        ("a.tsv", "".join(f"{t}\t{s}\n" for s, t in PAIRS), r"a\.tsv, line 2: .*swapped"),
        ("a.csv", table(",") + "山,水,山和水。\n", r"a\.csv, line 3: 3 columns"),
        ("a.csv", table(",") + '"山,水\n', r"a\.csv, line 3: a quoted cell"),
        ("a.tsv", "論語\t山高。\t山很高。\n", "--columns"),
        ("a.jsonl", '{"src": "山"\n', r"a\.jsonl, line 1"),
        ("a.jsonl", '{"src": "山", "tgt": "山"}\n{"lzh": "水", "zh": "水"}', "line 2: has lzh, zh"),
        ("a.jsonl", '{"src": "山高", "tgt": ["山", "高"]}', "line 1: tgt holds several"),
        ("a.xlsx", "text", "not a readable xlsx"),
        ("a.tar.xz", "text", "damaged"),
        ("a.tsv.xz", "text", "damaged"),
        ("a.zip", "text", "unpack it"),
        ("a.xls", "text", "save it as .xlsx"),
        ("a.tsv", "", "no sentence pairs"),
    ],
)
def test_errors_name_the_file_and_line(tmp_path, name, text, message):
    with pytest.raises(AnchiLMError, match=message):
        read(saved(tmp_path, name, text))


def test_unequal_line_counts(tmp_path):
    sides = saved(tmp_path, "a.lzh", "山高。\n水深。\n"), saved(tmp_path, "a.zh", "山很高。\n")
    with pytest.raises(AnchiLMError, match=r"a\.lzh, line 2: .*has 2 lines.* has 1"):
        read(*sides)
