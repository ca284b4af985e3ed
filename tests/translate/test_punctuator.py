import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, anchilm

from anchilm import Punctuator

MARKS = "[，。、；：？！]"
PUNCTUATOR = Punctuator()
PROSE = "十年春齊師伐我公將戰曹劌請見其鄉人曰肉食者謀之又何間焉"
PIECES = [*"曰也之隂扵𠀾□，。 \nA1《》「", "&KR0008;", "葛\U000e0100", PROSE, PROSE * 7]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_it_only_ever_inserts_marks(pieces):
    text = "".join(pieces)
    result = PUNCTUATOR.punctuate(text)
    assert re.sub(MARKS, "", result) == re.sub(MARKS, "", text)
    remaining = iter(result)
    assert all(character in remaining for character in text)
    for whole in ("&KR0008;", "葛\U000e0100"):
        assert result.count(whole) == text.count(whole)


def breaks(text):
    return {len(re.sub(MARKS, "", text[: match.start()])) for match in re.finditer(MARKS, text)}


def test_it_finds_most_breaks_wherever_the_windows_fall():
    lines = (ROOT / "examples/sample.tsv").read_text("utf-8").splitlines()
    text = re.sub("[“”]", "", "".join(line.split("\t")[0] for line in lines))
    bare = re.sub(MARKS, "", text)
    wanted, found = breaks(text), breaks(PUNCTUATOR.punctuate(bare))
    assert 2 * len(wanted & found) / (len(wanted) + len(found)) > 0.75
    # One shift moves 4% to 13% of the breaks, and a few more or fewer with the CPU's rounding.
    moved = []
    for shift in range(10, 80, 10):
        shifted = {place + shift for place in breaks(PUNCTUATOR.punctuate(bare[shift:]))}
        moved.append(sum(place > shift + 10 for place in found ^ shifted))
    assert sum(moved) / len(moved) < 0.1 * len(found)


@pytest.mark.parametrize(
    "text", ["金樓子卷一", "白日依山盡黃河入海流", "王曰善哉斯言也吾將從之，遂行。"]
)
def test_translation_leaves_titles_verse_and_punctuated_text_alone(translator, text):
    assert [sentence.source for sentence in translator.sentences(text)] == [text]


def test_translation_punctuates_prose_and_says_so(translator):
    text = PROSE * 3
    sentences = translator.sentences(text)
    assert "".join(s.source for s in sentences) == anchilm("punctuate", "--text", text).strip()
    assert len(sentences) > 1 and all(sentence.machine_punctuated for sentence in sentences)
    assert all(text[s.start : s.end] == re.sub(MARKS, "", s.source) for s in sentences)


def test_marks_of_other_widths_are_not_doubled_and_a_last_stop_is_added():
    assert PUNCTUATOR.punctuate("齊師伐我﹐公將戰．") == "齊師伐我﹐公將戰．"
    assert PUNCTUATOR.punctuate("齊師伐我 ").endswith("。 ")


def test_a_note_stays_where_it_stood():
    result = anchilm("punctuate", "--text", f"#+TITLE: 試\n{PROSE[:7]}(一作/魯){PROSE[7:]}¶")
    assert re.sub(MARKS, "", result) == f"{PROSE[:7]}（一作魯）{PROSE[7:]}\n"


@pytest.mark.parametrize("between", ["\u200b", " ", "[1]", "」"])
def test_what_stands_within_running_text_changes_no_mark(translator, between):
    text = between.join(PROSE)
    assert PUNCTUATOR.punctuate(text).replace(between, "") == PUNCTUATOR.punctuate(PROSE)
    assert translator.sentences(text)[0].machine_punctuated


def test_a_numbered_heading_gets_no_mark():
    assert PUNCTUATOR.punctuate("　學而篇第一") == "　學而篇第一"


@pytest.mark.parametrize("end", ["\t", "\v", "\u2028"])
def test_a_line_is_punctuated_alike_however_it_ends(end):
    lines = ["王大怒，遂行。", PROSE[:15], PROSE[15:]]
    assert PUNCTUATOR.punctuate(end.join(lines)) == end.join(PUNCTUATOR.punctuate(lines))
