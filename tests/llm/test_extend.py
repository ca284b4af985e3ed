import functools

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import anchilm, refusal

from anchilm.llm.loading import load_model, load_tokenizer

KINDS = ["bytes", "sentencepiece", "older"]
tokenizer_of = functools.cache(load_tokenizer)


def tables(folder):
    model = load_model(folder, "auto")
    return model.get_input_embeddings().weight, model.get_output_embeddings().weight


@pytest.mark.parametrize("kind", KINDS)
def test_new_rows_are_means_and_old_rows_are_untouched(llamas, extended, kind):
    old, new = tokenizer_of(llamas[kind]), tokenizer_of(extended[kind])
    for before, after in zip(tables(llamas[kind]), tables(extended[kind]), strict=True):
        assert torch.equal(after[: len(before)], before)
        for token in ("齐", "害怕", "，人民"):
            pieces = old.encode(token, add_special_tokens=False)[-len(token.encode()) :]
            (row,) = new.encode(token, add_special_tokens=False)
            torch.testing.assert_close(after[row], before[pieces].mean(0))


@pytest.mark.parametrize("kind", KINDS)
@given(
    text=st.text(
        st.sampled_from("齐害怕王，𠀾 the\n") | st.characters(codec="utf-8", exclude_characters="▁")
    )
)
def test_any_text_survives_and_english_is_cut_as_before(llamas, extended, kind, text):
    old, new = tokenizer_of(llamas[kind]), tokenizer_of(extended[kind])
    text = text.lstrip(" ")  # SentencePiece itself drops one leading space
    assert new.decode(new.encode(text, add_special_tokens=False)) == text
    english = "the “" + text.encode("ascii", "ignore").decode()
    assert new.encode(english) == old.encode(english)


def test_random_rows_for_comparison(llamas, extended, toy_corpus, tmp_path):
    options = ["--tokens", 90, "--init", "random", "--out", tmp_path]
    anchilm("llm", "extend", toy_corpus, "--model", llamas["bytes"], *options)
    size = len(tables(llamas["bytes"])[0])
    assert tables(tmp_path)[0][size:].std().item() == pytest.approx(0.02, rel=0.1)
    assert tables(extended["bytes"])[0][size:].std() < 0.015


def test_code_in_a_model_folder_is_never_run(toy_corpus, tmp_path):
    (model := tmp_path / "model").mkdir()
    (model / "config.json").write_text(
        '{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}'
    )
    (model / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "cannot load" in refusal(
        "llm", "extend", toy_corpus, "--model", model, "--out", tmp_path / "out"
    )
    assert not (tmp_path / "ran").exists()
