from types import SimpleNamespace

import pytest

from anchilm.sentence import Sentence
from anchilm.translate import senses
from anchilm.translate.faithful import Outcome


def translate(source, write):
    model = SimpleNamespace(translate=lambda texts: [Outcome(write(text)) for text in texts])
    sentence = Sentence(source=source, start=0, end=len(source), source_script="traditional")
    (outcome,) = senses.translate(model, [sentence])
    return outcome.text


def sees_queens(text):
    """Take any 后 that opens a sentence for the queen, unless it is in 后来 or 后宫."""
    text = text.replace("中宫", "皇后")
    return "皇" + text if text[0] == "后" and text[1] not in "来宫" else text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("後生一子。", "此后，生一子。"),
        ("後生太子，立為皇后。", "此后，生太子，立为皇后。"),
        ("後，中宮不悅。", "此后，皇后不悦。"),
        ("後母卒。", "继母卒。"),
        ("後妻生子。", "继室生子。"),
        ("後宮怨，中宮不聽。", "后宫怨，皇后不听。"),
        ("太后臨朝，後趙遣使。", "太后临朝，后赵遣使。"),
        ("後怒，太後止之。", "皇后怒，太后止之。"),
    ],
)
def test_later_is_not_the_queen(source, expected):
    assert translate(source, sees_queens) == expected


@pytest.mark.parametrize(
    ("source", "written"),
    [("後，中宮不悅。", "后来，皇后不高兴。"), ("後數日，中宮有疾。", "过了几天，皇后有病。")],
)
def test_a_queen_that_comes_from_another_word_stays(source, written):
    assert translate(source, lambda _: written) == written


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("余闕守安慶。", "余阙守安庆。"),
        ("余深為相，餘皆罷。", "余深为相，其余皆罢。"),
        ("餘衆潰。", "其余众溃。"),
        ("斬三人，余勿問。", "斩三人，其余勿问。"),
    ],
)
def test_the_surname_yu_is_not_the_rest(source, expected):
    assert translate(source, lambda text: text.replace("余", "其余")) == expected


def test_a_cloud_with_a_variation_selector_keeps_its_base():
    assert translate("雲\U000e0100長守城。", str) == "雲\U000e0100长守城。"
