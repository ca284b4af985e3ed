import dataclasses
import json

import pytest

from anchilm import AnchiLMError
from anchilm.documents.job import translate_document

KANRIPO = """#+TITLE: 試
<pb:KR9_X_001-1a>¶
** 篇一
王曰(案一/作云)善。<pb:KR9_X_001-1b>¶
遂<b>&KR01;行。¶
"""


@pytest.fixture
def write(translator, tmp_path):
    """Run the real job with a translator that brackets each sentence and doubts 遂."""

    def bracket(texts, punctuate, **_):
        return [
            [
                dataclasses.replace(
                    s, translation=f"[{s.source}]", confidence=0.1 if "遂" in s.source else 1
                )
                for s in sentences
            ]
            for sentences in translator.split(texts, punctuate=punctuate)
        ]

    def write(text, name, **options):
        translate_document(bracket, text, tmp_path / name, **options)
        return (tmp_path / name).read_text(encoding="utf-8")

    return write


def test_text_keeps_lines_and_puts_notes_after_their_sentence(write):
    assert write("　王曰善。遂行。\n\n\n止。", "a.txt") == "　[王曰善。][遂行。]\n\n\n[止。]\n"
    assert write(KANRIPO, "a.txt") == "[篇一]\n[王曰善。]（[案一作云]）[遂<b>&KR01;行。]\n"


def test_tsv_is_evahans_and_holds_no_formula(write):
    assert write("王曰善。\n\n=1+1", "a.tsv") == "1\t王曰善。\t[王曰善。]\n2\t'=1+1\t[=1+1]\n"
    assert write("a7\t王曰善。", "a.out", format="tsv") == "a7\t王曰善。\t[王曰善。]\n"


def test_json_lines_give_each_sentence_its_place(write):
    records = [json.loads(line) for line in write(KANRIPO, "a.jsonl").splitlines()]
    assert [(r["sentence"], r["kind"], r["line"], r["page"], r["doubtful"]) for r in records] == [
        ("篇一", "heading", 3, "001-1a", False),
        ("王曰善。", "text", 4, "001-1a", False),
        ("案一作云", "note", 4, "001-1a", False),
        ("遂<b>&KR01;行。", "text", 5, "001-1b", True),
    ]


def test_html_stands_alone_and_keeps_text_as_text(write):
    page = write(KANRIPO, "a.html")
    assert '王曰<small class="note">案一作云</small>善。' in page
    assert '"doubtful" title="confidence 0.10">[遂&lt;b&gt;&amp;KR01;行。]' in page
    assert page.count(">001-1a<") == page.count(">001-1b<") == 1
    assert not any(
        sign in page for sign in ("<b>", "<script", "<link", "http", "machine-punctuated")
    )
    assert "machine-punctuated" in write("十年春齊師伐我公將戰曹劌請見其鄉人曰肉食者謀之", "a.html")


def test_an_extension_that_would_lie_is_refused(write):
    with pytest.raises(AnchiLMError, match=r"cannot write \.docx"):
        write("王曰善。", "a.docx")


def test_a_page_takes_the_books_own_title(write):
    assert "<h1>試</h1>" in write(KANRIPO, "a.html")
    assert "<h1>AnchiLM</h1>" in write("", "a.html")
