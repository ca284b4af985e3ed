import io
import time
import zipfile

import pytest

from anchilm import AnchiLMError, files
from anchilm.documents.batching import batches
from anchilm.documents.reading import read_document

LINES = ["學而時習之，不亦說乎？", "有朋自遠方來，不亦樂乎？"]
SIKU = """# -*- mode: mandoku-view; -*-
#+TITLE: 試
<pb:KR9z0001_WYG_001-1a>¶
　　山水篇一¶
山不在髙有仙則名水不¶
在深有龍則靈(案一本/靈作神)斯(案/斯)¶
<pb:KR9z0001_WYG_001-1b>¶
(此/也)是陋室惟吾徳馨苔痕&KR0001;¶
階緑¶
草色入簾青談笑有鴻儒¶
"""
PUNCTUATED = """#+TITLE: 試
<pb:KR9z0002_X_001-1a>¶
** 1 《學而》

1.1子曰：¶
「學而時習之，¶
# src: a comment
不亦說乎？」<pb:KR9z0002_X_001-2a>¶
人不知而不慍。¶
"""


def read(content, name="a.txt"):
    content = content.encode() if isinstance(content, str) else content
    return list(read_document(io.BytesIO(content), name))


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030", "big5"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, end):
    lines = [LINES[0], "", LINES[1]]
    assert [passage.text for passage in read(end.join(lines).encode(encoding))] == lines


@pytest.mark.parametrize(
    ("name", "template", "ids"),
    [
        ("a.tsv", "{}\n{}\n", [None, None]),
        ("a.tsv", "{}\t學習。\n\n{}\t朋友。\n", [None, None]),
        ("a.txt", "7\t{}\n8\t{}\n", ["7", "8"]),
        ("a.tsv", '論語\n\nid\tsource\n7\t"{}"\n8\t{}\n', ["7", "8"]),
        ("a.tsv", "論語\t\n7\t{}\n8\t{}\n", ["7", "8"]),
        ("a.tsv", "7,{}\n8,{}\n", ["7", "8"]),
        ("a.tsv", "7\t{}\n{}\n", ["7", None]),
        ("a.txt", "學而1\t{}\n學而2\t{}\n", ["學而1", "學而2"]),
        ("a.tsv", "學而\t{}\n學而\t{}\n", ["學而", "學而"]),
        ("a.tsv", "id\t篇名\t正文\n7\t學而\t{}\n8\t為政\t{}\n", ["7", "8"]),
        ("a.tsv", "7\t學而\t{}\n8\t為政\t{}\n", ["7", "8"]),
        ("a.tsv", "7\t{}\n8\t\t{}\n", ["7", "8"]),
        ("a.tsv", "7\t{}\n{}\t\n", ["7", None]),
        ("a.tsv", "選讀：論語\nid\tsource\n7\t{}\n8\t{}\n", ["7", "8"]),
        ("a.csv", "2024\n編號,篇名,原文\n7,學而,{}\n8,為政,{}\n", ["7", "8"]),
        ("a.csv", "id,source,text\n7,論語,{}\n8,論語,{}\n", ["7", "8"]),
        ("a.csv", "id,內容,原文\n7,這是說學習的。,{}\n8,這是說朋友的。,{}\n", ["7", "8"]),
        ("a.csv", "title,content\n學而,{}\n為政,{}\n", ["學而", "為政"]),
        ("a.tsv", "7\t有若、曾參\t{}\n8\t孔子\t{}\n", ["7", "8"]),
        ("a.tsv", "7\t論語：學而\t{}\n8\t論語：學而\t{}\n", ["7", "8"]),
        ("a.tsv", "7\t學而時習之不亦說乎\t{}\n8\t有朋自遠方來不亦樂乎\t{}\n", ["7", "8"]),
        ("a.txt", "原文\t譯文\n{}\t學習。\n{}\t朋友。\n", [None, None]),
        ("a.csv", "古文\nid,原文\n7,{}\n8,{}\n", ["7", "8"]),
        ("a.csv", "書名,論語\n以下是原文。\nid,原文\n7,{}\n8,{}\n", ["7", "8"]),
        ("a.tsv", "論語\n原文\n{}\n{}\n", [None, None]),
        ("standard input", "id,source\n7,{}\n8,{}\n", ["7", "8"]),
        ("a.csv", "原文,篇名,編號\n{},學而,7\n{},為政,8\n", ["7", "8"]),
        ("a.csv", "編號;原文\n7;{}\n8;{}\n", ["7", "8"]),
    ],
)
def test_tables(name, template, ids):
    assert [(p.id, p.text) for p in read(template.format(*LINES), name)] == list(
        zip(ids, LINES, strict=True)
    )


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", "王怒。\n廉颇者,良将也。\n善。,好。", ["王怒。", "廉颇者,良将也。", "善。"]),
        ("a.tsv", "王怒\n岁旱\n帝问\t待查", ["王怒", "岁旱", "帝问"]),
        ("a.tsv", "1\t王怒\n2\t古文\n3\t帝问", ["王怒", "古文", "帝问"]),
        ("a.tsv", "1\t王怒。\n2\t帝崩，\t群臣哭。\n3\t善。", ["王怒。", "帝崩，群臣哭。", "善。"]),
        ("a.tsv", '1\t"王怒。\t遂杀之。"\n2\t善。', ["王怒。\t遂杀之。", "善。"]),
        ("a.tsv", '善。\t好。\n"王怒。\t王生气了。"', ["善。", '"王怒。']),
        ("a.tsv", '1\t"王怒。\n帝崩。"\t王生气了。\n2\t善。\t好。', ["王怒。\n帝崩。", "善。"]),
        ("a.tsv", '1\t善。\t好。\n2\t"王怒。\n\t帝崩。"\t王生气了。', ["善。", "王怒。\n\t帝崩。"]),
        ("a.tsv", '善。\t"好。\n王怒。\t王生气了。"', ["善。", "王怒。"]),
        ("a.csv", "廉颇者,良将也\n是岁旱,帝问群臣", ["廉颇者,良将也", "是岁旱,帝问群臣"]),
        ("a.csv", "id,书名,原文\n1,史记,王怒。\n2,汉书,\n3,善。", ["王怒。", "", "善。"]),
        ("a.tsv", "王怒\t大王很生气了。\n岁旱\t这一年很干旱。", ["王怒", "岁旱"]),
        ("a.csv", "1,王怒;遂杀之。\n2,帝崩;子立。", ["王怒;遂杀之。", "帝崩;子立。"]),
        (
            "a.tsv",
            "1\t秦始皇本紀\t王大怒，斬之。\n2\t項羽本紀\t籍，楚人也。",
            ["王大怒，斬之。", "籍，楚人也。"],
        ),
        ("a.csv", "id,source,text\n1,史記,王大怒。\n2,漢書,帝崩。", ["王大怒。", "帝崩。"]),
        ("a.tsv", "王怒\t大王发怒。\n岁旱\t当年干旱。", ["王怒", "岁旱"]),
        ("a.csv", "原文\n善哉!,王曰,可。", ["善哉!,王曰,可。"]),
        ("a.txt", f"{'王怒' * 9}\n1\t岁旱。\n2\t帝崩。", ["王怒" * 9, "岁旱。", "帝崩。"]),
        ("a.csv", "1,王怒,史记\n2,帝崩,汉书", ["王怒", "帝崩"]),
        ("a.txt", "列传\n1.\t王怒。\n\n2.\t帝崩。", ["列传", "1.\t王怒。", "", "2.\t帝崩。"]),
        ("a.txt", "王怒。¶\n# 二\n帝崩。", ["王怒。¶", "# 二", "帝崩。"]),
        ("a.txt", "1\t学而篇\n\n子曰：善。", ["1\t学而篇", "", "子曰：善。"]),
        (
            "a.txt",
            "四庫\n\n<pb:K_W_001-1a>** 學而¶\n子曰：善。¶\n王怒。¶",
            ["四庫", "學而", "子曰：善。王怒。"],
        ),
        ("a.txt", "#+TITLE: 試\n　　學而第一¶\n　　為政第二¶", ["學而第一", "為政第二"]),
    ],
)
def test_no_row_is_lost_or_merged(name, content, texts):
    assert [passage.text for passage in read(content, name)] == texts


def test_japanese_text_is_not_read_as_gb18030():
    line = "廉頗者、趙之良将也。これは漢文である。"
    assert [passage.text for passage in read(line.encode("euc-jp"))] == [line]


def test_a_siku_edition():
    heading, first, second = read(SIKU)
    assert (heading.kind, heading.text) == ("heading", "山水篇一")
    assert first.text == "山不在髙有仙則名水不在深有龍則靈斯是陋室惟吾徳馨苔痕&KR0001;階緑"
    assert [(note.text, note.anchor) for note in first.notes] == [
        ("案一本靈作神", 16),
        ("案斯此也", 17),
    ]
    assert [first.place(offset)[1:] for offset in (0, 17)] == [(5, "001-1a"), (8, "001-1b")]
    assert second.text == "草色入簾青談笑有鴻儒"


def test_a_punctuated_edition():
    heading, text = read(PUNCTUATED)
    assert (heading.kind, heading.text) == ("heading", "1 《學而》")
    assert text.text == "1.1子曰：「學而時習之，不亦說乎？」人不知而不慍。"
    assert [text.place(text.text.index(c)).page for c in "子人"] == ["001-1a", "001-2a"]


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.docx", "王曰", "a Word file"),
        ("a.txt", zipped("word/document.xml", ""), "a Word file"),
        ("a.txt", zipped("mimetype", "application/epub+zip"), "an EPUB file"),
        ("a.jsonl", '{"source": "王怒。"}', "a JSON file"),
        ("a", "%PDF-1.7", "a PDF file"),
        ("a.txt", '<?xml version="1.0"?><TEI/>'.encode("utf-16"), "an XML"),
        ("a.txt", bytes(range(256)) * 9, "binary"),
        ("a.txt", "王曰善。\n".encode() * 9000 + b"\xff\n", "line 9001: not valid utf-8"),
        ("a.txt", LINES[0].encode("big5") * 50 + "€".encode("cp950"), "save it as UTF-8"),
        ("a.csv", "id,source,note\n1,王怒,命斬之。,ok", "line 2: 4 columns"),
    ],
    ids=range(10),
)
def test_refusals(name, content, message):
    with pytest.raises(AnchiLMError, match=message):
        read(content, name)


def test_an_endless_line_is_refused():
    with pytest.raises(AnchiLMError, match="line 1: over 2,000,000 characters"):
        read("之" * (files.MAX_LINE + 1))


def test_a_files_batches_do_not_depend_on_how_fast_it_is_read():
    def slowly():
        for passage in read("\n".join(LINES)):
            time.sleep(0.02)
            yield passage

    assert list(map(len, batches(slowly(), live=False))) == [2]
