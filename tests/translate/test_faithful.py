"""The guarantees hold whatever the model writes, so these models are scripted."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchilm.text.characters import normalise
from anchilm.text.codec import RESERVED, SPECIALS, Codec, TextSettings
from anchilm.text.spans import PLACEHOLDERS
from anchilm.translate.faithful import Faithful
from anchilm.translate.model import LONGEST, EncoderDecoder
from anchilm.translate.runtime import Hypothesis

KNOWN = "王曰说善之城守攻高烨颎三千百初四月辛巳，。？：、“”《》"
SETTINGS = TextSettings(
    source_words="characters",
    target_words="characters",
    copied="颎",
    copied_pairs="王善",
    copied_in_names="烨",
)
PIECES = [
    *"王曰善之城守，。：“”‘’（）",
    "𠀾",
    "□",
    "\ue000",
    "AD 220",
    "<unk>",
    "葛\U000e0100",
    "《易》",
]


class Scripted:
    appetite = 2

    def __init__(self, codec, write):
        self.codec, self.write, self.seen = codec, write, []

    def decode(self, sources, **search):
        texts = [self.codec.decode(tokens) for tokens in sources]
        self.seen += texts
        return [[Hypothesis(self.codec.encode(self.write(text), "target"), -0.5)] for text in texts]


def translate(text, write, reserved=RESERVED, beam=2):
    codec = Codec(SETTINGS, [*reserved, *KNOWN])
    model = Scripted(codec, write)
    (outcome,) = Faithful(EncoderDecoder(codec, model, beam=beam, positions=512)).translate(
        [normalise(text)]
    )
    assert all(len(seen) <= LONGEST and "\ufffd" not in seen for seen in model.seen)
    return outcome


def modern(text):
    return text.replace("曰", "说")


def careless(text):
    rng = random.Random(text)
    return "".join(character * rng.choice([0, 1, 1, 1, 1, 1, 1, 2]) for character in text)


@pytest.mark.parametrize("reserved", [RESERVED, SPECIALS])
@pytest.mark.parametrize("write", [modern, careless, lambda text: "", lambda text: "之城" * 99])
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=90))
def test_nothing_unknown_and_no_mark_is_ever_lost(reserved, write, pieces):
    text = "".join(pieces)
    result = translate(text, write, reserved).text
    assert [c for c in result if c in "“”‘’（）"] == [c for c in text if c in "“”‘’（）"]
    for piece in PIECES[-7:]:
        assert result.count(piece) >= text.count(piece)


@given(
    st.lists(st.sampled_from(["王曰", "善", "守城", "，", "𠀾", "“攻”"]), min_size=1, max_size=90)
)
def test_a_sound_model_is_left_to_translate_text_of_any_length(pieces):
    text = "王" + "".join(pieces) + "。"
    outcome = translate(text, modern)
    assert (outcome.text, outcome.fallback) == (modern(text), False)


@pytest.mark.parametrize(
    ("kept", "written"), [("辛巳", "初四"), ("三千", "三百"), ("高颎", "高"), ("王善", "王之善")]
)
@pytest.mark.parametrize("reserved", [RESERVED, SPECIALS])
def test_a_changed_date_number_or_name_is_redone(kept, written, reserved):
    outcome = translate(
        f"王曰{kept}攻城。", lambda text: modern(text).replace(kept, written), reserved
    )
    assert (outcome.text, outcome.fallback) == (f"王说{kept}攻城。", False)


@pytest.mark.parametrize(
    ("text", "expected"), [("王烨攻城。", "王烨攻城。"), ("城烨。", "城善。"), ("高烨。", "高烨。")]
)
def test_a_seldom_seen_word_is_a_name_only_after_a_surname(text, expected):
    outcome = translate(text, lambda text: text.replace("烨", "善"))
    assert (outcome.text, outcome.fallback) == (expected, False)


def test_a_name_that_makes_the_model_loop_goes_behind_a_placeholder():
    outcome = translate("高颎曰善。", lambda text: modern(text).replace("颎", "城城城"))
    assert (outcome.text, outcome.fallback) == ("高颎说善。", False)


@pytest.mark.parametrize("hidden", ["𠀾", "《易》"])
def test_what_is_behind_a_placeholder_is_never_written_twice(hidden):
    outcome = translate(f"{hidden}攻之。", lambda text: text.replace("之", text.partition("攻")[0]))
    assert outcome.text.count(hidden) == 1


@pytest.mark.parametrize(
    "fault",
    [
        "王说善善善善之城。",
        "王说。",
        "王说《高》善，王守城。",
        "王说善，王守城守城。",
        "王说善，王守城、守城。",
        "王说善，王、守、守，城。",
        "王说善，王城守城。",
    ],
)
def test_a_loop_or_an_early_stop_is_redone_by_clauses(fault):
    outcome = translate("王曰善，王守城。", lambda text: fault if "，" in text else modern(text))
    assert (outcome.text, outcome.fallback) == ("王说善，王守城。", False)


def test_what_cannot_be_translated_stands_as_written_and_says_so():
    outcome = translate("王曰善，王守城。", lambda text: "" if "守" in text else modern(text))
    assert (outcome.text, outcome.fallback) == ("王说善，王守城。", True)


def test_a_character_that_the_model_makes_a_placeholder_of_is_put_behind_one():
    def write(text):
        return modern(text).replace("颎", PLACEHOLDERS[-1]) if text[0] == "高" else "王"

    outcome = translate("高颎曰善。", write)
    assert (outcome.text, outcome.fallback) == ("高颎说善。", False)


def test_a_commentarys_label_stays_whatever_the_model_writes():
    outcome = translate("注：王曰善。", lambda text: text.split("：")[-1].replace("曰", "说"))
    assert outcome.text == "注：王说善。"


def test_a_word_in_straight_quotation_marks_stays_as_written():
    outcome = translate('"曰"之曰"城"。', lambda text: text.replace("曰", "说"))
    assert outcome.text == '"曰"之说"城"。'


def test_a_note_mark_before_a_colon_does_not_double_it():
    outcome = translate("王曰①：守城。", lambda text: text.replace("曰", "说："))
    assert outcome.text == "王说①：守城。"


def test_a_placeholder_is_tried_before_a_wider_beam(monkeypatch):
    beams, decode = [], Scripted.decode

    def noted(self, sources, **search):
        beams.extend(search["beam"] for _ in sources)
        return decode(self, sources, **search)

    monkeypatch.setattr(Scripted, "decode", noted)
    assert translate("高颎守城。", lambda text: text.replace("颎", "说")).text == "高颎守城。"
    assert beams == [2, 2]


def test_a_beam_that_is_wide_already_is_not_searched_again():
    seen = []

    def stop_short(text):
        seen.append(text)
        return "王。"

    assert translate("王守城攻高。", stop_short, beam=5).fallback
    assert seen == ["王守城攻高。"]
