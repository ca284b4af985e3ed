"""Word cutters. Each takes Simplified text, and returns words that join to give it back."""

import functools
import logging
import re
import warnings
from collections.abc import Callable, Iterable
from typing import Any

Cutter = Callable[[str], list[str]]
CUTTERS = ("jiayan", "jieba", "characters")

_RUNS = re.compile("([\u4e00-\u9fa5]+)")  # all that jiayan and jieba take for Chinese


@functools.cache
def jieba_tokenizer() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its source has invalid escapes and uses pkg_resources
        import jieba
    jieba.setLogLevel(logging.WARNING)
    tokenizer = jieba.Tokenizer()
    # Left to itself, jieba loads whatever it finds at a fixed name in the shared temporary folder.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


def _jiayan_tokenizer(kenlm: str | None) -> Any:
    import jiayan

    if kenlm:
        return jiayan.CharHMMTokenizer(jiayan.load_lm(kenlm))
    # The constructor would write a cache into site-packages, which may be read-only.
    tokenizer = object.__new__(jiayan.WordNgramTokenizer)
    dictionary = jiayan.tokenizer.ngram_tokenizer.dict_path
    tokenizer.PREFIX, tokenizer.total = tokenizer.gen_prefix_dict(dictionary)
    return tokenizer


def _cut(cut_run: Callable[[str], Iterable[str]], text: str) -> list[str]:
    words: list[str] = []
    for index, part in enumerate(_RUNS.split(text)):
        words += cut_run(part) if index % 2 else part
    return words


@functools.cache
def cutter(name: str, kenlm: str | None = None) -> Cutter:
    """Load a cutter. jiayan uses its HMM when given a KenLM file, and otherwise its dictionary."""
    if name == "characters":
        return list
    cut_run = jieba_tokenizer().cut if name == "jieba" else _jiayan_tokenizer(kenlm).tokenize
    return functools.partial(_cut, cut_run)
