"""The paper's prompt. Training and translation both get its tokens from here."""

from typing import Any

from tokenizers import Tokenizer


def _ids(backend: Tokenizer, text: str, *, start: bool) -> list[int]:
    backend.no_truncation()
    backend.no_padding()
    backend.encode_special_tokens = True  # a literal "</s>" in the text stays text
    return backend.encode(text, add_special_tokens=start).ids


def prompt_ids(backend: Tokenizer, source: str) -> list[int]:
    return _ids(backend, f"文言文: {source} 白话文: ", start=True)


def text_ids(tokenizer: Any, text: str, *, start: bool = False) -> list[int]:
    """Give a text's tokens and the end token; with `start`, the model's start token, if any."""
    return [*_ids(tokenizer.backend_tokenizer, text, start=start), tokenizer.eos_token_id]
