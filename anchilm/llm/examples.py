"""Training examples: packed blocks for pre-training, and prompts with targets for fine-tuning."""

import itertools
import math
import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import torch

from anchilm.corpus.pair import Pair
from anchilm.errors import AnchiLMError
from anchilm.llm.corpora import Corpus
from anchilm.llm.prompt import prompt_ids, text_ids

Example = dict[str, list[int]]

NO_LOSS = -100
_HELD_OUT_EVERY, _HELD_OUT_AMONG = 20, 2000  # documents
# A longer line is several documents, or a book on one line could be held out whole.
_DOCUMENT = re.compile(r".{1,2000}$|.{1000,2000}[。！？.]|.{2000}", re.DOTALL)
_VALIDATED = 8192  # tokens of each corpus
_SHUFFLED = 10_000  # documents held at once


def translation_examples(
    tokenizer: Any, pairs: Iterable[Pair], longest: int
) -> tuple[list[Example], list[Pair]]:
    """Give examples whose loss is on the target and its end token, and the over-long pairs."""
    examples, too_long = [], []
    for pair in pairs:
        prompt = prompt_ids(tokenizer.backend_tokenizer, pair.source)
        target = text_ids(tokenizer, pair.target)
        if len(prompt) + len(target) > longest:
            too_long.append(pair)
        else:
            examples.append(
                {"input_ids": prompt + target, "labels": [NO_LOSS] * len(prompt) + target}
            )
    return examples, too_long


def collate(examples: Sequence[Example]) -> dict[str, torch.Tensor]:
    """Pad on the right, which needs no mask: attention is causal and padding has no loss."""
    width = -(-max(len(example["labels"]) for example in examples) // 8) * 8
    return {
        name: torch.tensor([e[name] + [fill] * (width - len(e[name])) for e in examples])
        for name, fill in (("input_ids", 0), ("labels", NO_LOSS))
    }


def _documents(corpus: Corpus, *, held_out: bool) -> Iterator[str]:
    documents = itertools.chain.from_iterable(map(_DOCUMENT.findall, corpus()))
    for n, text in enumerate(itertools.islice(documents, _HELD_OUT_AMONG if held_out else None)):
        if held_out == (n < _HELD_OUT_AMONG and n % _HELD_OUT_EVERY == 1):
            yield text


def _blocks(tokenizer: Any, documents: Iterable[str], length: int) -> Iterator[Example]:
    """Pack documents end to end. A long one goes on in the next block, so nothing is cut off."""
    ids = itertools.chain.from_iterable(text_ids(tokenizer, text, start=True) for text in documents)
    while len(block := list(itertools.islice(ids, length))) > 1:
        yield {"input_ids": block, "labels": block}


def validation_blocks(tokenizer: Any, name: str, corpus: Corpus, length: int) -> list[Example]:
    held = _blocks(tokenizer, _documents(corpus, held_out=True), length)
    blocks = list(itertools.islice(held, math.ceil(_VALIDATED / length)))
    if not blocks:
        raise AnchiLMError(f"{name} has too little text to train on: it needs two lines or more")
    return blocks


class Mixture(torch.utils.data.IterableDataset):
    """Endless blocks, each from one corpus, drawn by weight."""

    def __init__(
        self,
        tokenizer: Any,
        corpora: Mapping[str, Corpus],
        weights: Sequence[float],
        length: int,
        seed: int,
    ) -> None:
        self.tokenizer, self.corpora, self.weights = tokenizer, corpora, weights
        self.length, self.seed = length, seed

    def __iter__(self) -> Iterator[Example]:
        rng = random.Random(self.seed)
        documents = (_endless(corpus, rng) for corpus in self.corpora.values())
        streams = [_blocks(self.tokenizer, texts, self.length) for texts in documents]
        while True:
            yield next(rng.choices(streams, self.weights)[0])


def _endless(corpus: Corpus, rng: random.Random) -> Iterator[str]:
    while True:
        documents = _documents(corpus, held_out=False)
        while held := list(itertools.islice(documents, _SHUFFLED)):
            rng.shuffle(held)
            yield from held
