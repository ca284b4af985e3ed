"""Word cutters. Each takes Simplified text, and returns words that join to give it back."""

import functools
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

Cutter = Callable[[str], list[str]]
CUTTERS = ("jiayan", "jieba", "characters")

_RUNS = re.compile("([\u4e00-\u9fa5]+)")  # all that jiayan and jieba take for Chinese
# What jieba may join. Its port would also join rarer characters, and words across a hyphen.
_JIEBA_RUNS = re.compile(r"((?:[\u4e00-\u9fd5a-zA-Z0-9+#&%]|\.(?<=\w.)(?=\d))+|[._-]+)")


def modern_dictionary() -> Iterator[tuple[str, int, str]]:
    """Give jieba's words, each with its count and its part of speech."""
    import importlib.metadata  # too slow for every command's start

    path = importlib.metadata.distribution("jieba").locate_file("jieba/dict.txt")
    entries = map(str.split, Path(str(path)).read_text("utf-8").splitlines())
    return ((word, int(count), tag) for word, count, tag in entries)


def jieba_words(text: str) -> list[str]:
    """Cut as `jieba.cut` does, Latin and digits included, by its ten times faster Rust port."""
    import rjieba

    return _cut(rjieba.cut, text, _JIEBA_RUNS)


def _jiayan_tokenizer(kenlm: str | None) -> Any:
    import jiayan

    if kenlm:
        return jiayan.CharHMMTokenizer(jiayan.load_lm(kenlm))
    # The constructor would write a cache into site-packages, which may be read-only.
    tokenizer = object.__new__(jiayan.WordNgramTokenizer)
    dictionary = jiayan.tokenizer.ngram_tokenizer.dict_path
    tokenizer.PREFIX, tokenizer.total = tokenizer.gen_prefix_dict(dictionary)
    return tokenizer


def _cut(
    cut_run: Callable[[str], Iterable[str]], text: str, runs: re.Pattern[str] = _RUNS
) -> list[str]:
    words: list[str] = []
    for index, part in enumerate(runs.split(text)):
        words += cut_run(part) if index % 2 else part
    return words


@functools.cache
def cutter(name: str, kenlm: str | None = None) -> Cutter:
    """Load a cutter. jiayan uses its HMM when given a KenLM file, and otherwise its dictionary."""
    if name == "characters":
        return list
    import rjieba

    cut_run = rjieba.cut if name == "jieba" else _jiayan_tokenizer(kenlm).tokenize
    return functools.partial(_cut, cut_run)
