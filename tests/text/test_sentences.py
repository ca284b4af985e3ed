import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchilm.text.sentences import clauses, sentence_spans

TEXT = st.text('子曰学之，。？：、“”《》 　\n\tA."', max_size=60)


def cut(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("王曰：“善。”遂行。", ["王曰：“善。”", "遂行。"]),
        ("王曰：﹁善。﹂遂行。", ["王曰：﹁善。﹂", "遂行。"]),
        ('王曰："善。"遂行。"可。"', ['王曰："善。"', "遂行。", '"可。"']),
        ("曰 ： 「 善 。 」 行 。", ["曰 ： 「 善 。 」", "行 。"]),
        ("作《天问？》。又作赋", ["作《天问？》。", "又作赋"]),
        ("汝何人也?臣齐人也.", ["汝何人也?", "臣齐人也."]),
        ("率3.14，可也。", ["率3.14，可也。"]),
        ("白日依山尽 黄河入海流", ["白日依山尽", "黄河入海流"]),
        ("学 而 时 习 之", ["学 而 时 习 之"]),
        ("学而第一　　子曰：善。", ["学而第一", "子曰：善。"]),
    ],
)
def test_sentences(text, expected):
    assert cut(text) == expected


@given(TEXT)
def test_only_white_space_lies_between_sentences(text):
    assert "".join("".join(cut(text)).split()) == "".join(text.split())


@given(TEXT, st.integers(2, 30))
def test_clauses_join_to_the_sentence(text, longest):
    assert "".join(clauses(text, longest)) == text


def test_a_sentence_of_many_pages_is_ended_at_a_pause():
    assert max(map(len, cut("赵安守洛阳，" * 1000))) < 520
