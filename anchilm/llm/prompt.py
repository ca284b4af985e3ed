"""The paper's prompt. Training and translation both get its tokens from here."""

from typing import Any


def prompt_ids(tokenizer: Any, source: str) -> list[int]:
    return tokenizer(f"文言文: {source} 白话文: ", split_special_tokens=True)["input_ids"]


def text_ids(tokenizer: Any, text: str, *, start: bool = False) -> list[int]:
    """Give a text's tokens and the end token; with `start`, any start token that the model has.

    A literal "</s>" in the text stays text.
    """
    ids = tokenizer(text, add_special_tokens=start, split_special_tokens=True)["input_ids"]
    return [*ids, tokenizer.eos_token_id]
