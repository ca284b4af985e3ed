"""Set validation and test text aside, and keep it out of the training data."""

import itertools
import random
from collections.abc import Iterator, Sequence

from anchilm.corpus.pair import Pair
from anchilm.text.characters import han_only
from anchilm.text.script import merge_scripts
from anchilm.text.sentences import sentence_spans

HELD_OUT = 1000  # pairs in each split that is set aside, or a twentieth of a small corpus
_TELLING = 8  # characters in a row that two texts seldom share by chance


def source_key(source: str) -> str:
    """Reduce a normalised source to what stays the same in any script or punctuation."""
    return merge_scripts(han_only(source))


class HeldOut:
    """Finds validation and test sources in running text, whose sentences may end elsewhere."""

    def __init__(self, sources: Sequence[str]) -> None:
        sentences = (text[start:end] for text in sources for start, end in sentence_spans(text))
        self._keys = set(map(source_key, [*sources, *sentences]))
        self._stretches = {stretch for key in self._keys for stretch in _stretches(key)}

    def is_in(self, sentence: str) -> bool:
        key = source_key(sentence)
        return key in self._keys or not self._stretches.isdisjoint(_stretches(key))


def _stretches(key: str) -> Iterator[str]:
    return (key[start : start + _TELLING] for start in range(len(key) - _TELLING + 1))


def set_aside(pairs: Sequence[Pair], splits: Sequence[str], seed: int) -> dict[str, list[Pair]]:
    """Give each split whole chapters, or blocks of a long file; "train" gets the rest.

    Neighbouring sentences share names and phrases, so single sentences would flatter a model.
    """
    size = max(1, min(HELD_OUT, len(pairs) // 20))
    chapters = [list(group) for _, group in itertools.groupby(pairs, lambda pair: pair.origin)]
    blocks = chapters
    if sum(len(chapter) for chapter in chapters if len(chapter) <= size) < 2 * size * len(splits):
        step = max(1, size // 5)
        blocks = [rows[i : i + step] for rows in chapters for i in range(0, len(rows), step)]
    order = [index for index, block in enumerate(blocks) if len(block) <= size]
    random.Random(seed).shuffle(order)
    owners = {}
    for split in splits:
        taken = 0
        while taken < size and order:
            index = order.pop()
            owners[index] = split
            taken += len(blocks[index])
    result: dict[str, list[Pair]] = {split: [] for split in ["train", *splits]}
    for index, block in enumerate(blocks):
        result[owners.get(index, "train")] += block
    return result
