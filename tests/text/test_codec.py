import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchilm.text.codec import RESERVED, Codec, TextSettings
from anchilm.text.spans import PLACEHOLDERS
from anchilm.text.subwords import learn_merges, merged_tokens
from anchilm.text.words import CUTTERS, cutter

ALPHABET = "天下国家将军之，。"
MERGES = learn_merges({"天下": 9, "国家": 7, "将军": 5}, 10)
TOKENS = [*RESERVED, *ALPHABET, *(c + "@@" for c in ALPHABET), *merged_tokens(MERGES)]
CODEC = Codec(TextSettings(source_words="jieba", merges=MERGES), TOKENS)


@pytest.mark.parametrize("name", CUTTERS)
@given(text=st.text("天下大乱𠀾，。A1@"))
def test_words_join_to_the_text(name, text):
    assert "".join(cutter(name)(text)) == text


def test_jiayan_does_not_glue_rare_characters_to_punctuation():
    assert cutter("jiayan")("天下𠀾，") == ["天下", "𠀾", "，"]


@given(st.text(ALPHABET + PLACEHOLDERS[:2]), st.sampled_from([0, 0.5]))
def test_decoding_undoes_encoding(text, dropout):
    (tokens,) = CODEC.encode_many([CODEC.settings.words(text, "source")], dropout, "seed")
    assert CODEC.decode(tokens) == text


def test_dropout_depends_on_its_seed_and_leaves_plain_cuts_alone():
    sentence = [["天下", "国家", "将军"] * 9]
    first = CODEC.encode_many(sentence, 0.5, "a")
    assert first == CODEC.encode_many(sentence, 0.5, "a") != CODEC.encode_many(sentence, 0.5, "b")
    assert CODEC.encode("天下国家", "source") == ["天下", "国家"]


def test_a_traditional_vocabulary_reads_and_writes_simplified_text():
    codec = Codec(
        TextSettings(script="traditional", source_words="characters"), [*RESERVED, *"國后後"]
    )
    assert codec.encode("国", "source") == ["國"]
    assert codec.decode(["國", "後"]) == "国后"
    assert codec.knows("国") and not codec.knows("家") and not codec.knows(PLACEHOLDERS[0])
