"""Byte-pair encoding, as subword-nmt does it."""

import functools
import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

JOINER = "@@"  # ends every piece of a word but the last
_END = "</w>"

_Pair = tuple[str, str]


def learn_merges(word_counts: Mapping[str, int], size: int) -> list[str]:
    """Learn up to `size` merges, as the lines of a subword-nmt codes file.

    They are subword-nmt's own. It searches every pair for each merge, where this keeps a heap.
    """
    words = [[*word[:-1], word[-1] + _END] for word in word_counts]
    weights = list(word_counts.values())
    counts: Counter[_Pair] = Counter()
    holders: defaultdict[_Pair, set[int]] = defaultdict(set)
    for number, word in enumerate(words):
        for pair in itertools.pairwise(word):
            counts[pair] += weights[number]
            holders[pair].add(number)
    # Of equally frequent pairs, the last in alphabetical order is merged first.
    backwards = functools.cache(lambda symbol: (*(-ord(c) for c in symbol), 1))
    heap: list[tuple[int, tuple[int, ...], tuple[int, ...], _Pair]] = []
    changed, merges = set(counts), list[str]()
    while len(merges) < size:
        for pair in changed:
            if counts[pair] > 1:
                heapq.heappush(heap, (-counts[pair], backwards(pair[0]), backwards(pair[1]), pair))
        while heap and -heap[0][0] != counts[heap[0][-1]]:  # its count has changed since
            heapq.heappop(heap)
        if not heap:
            break
        best, changed = heap[0][-1], set()
        merges.append(" ".join(best))
        for number in holders.pop(best):
            old, words[number] = words[number], _merged(words[number], best)
            for word, sign in ((old, -1), (words[number], 1)):
                for pair in itertools.pairwise(word):
                    counts[pair] += sign * weights[number]
                    holders[pair].add(number)
                    changed.add(pair)
    return merges


def _merged(word: list[str], pair: _Pair) -> list[str]:
    result: list[str] = []
    for symbol in word:
        if result and (result[-1], symbol) == pair:
            result[-1] += symbol
        else:
            result.append(symbol)
    return result


def merged_tokens(merges: Iterable[str]) -> list[str]:
    """List the token that each merge makes."""
    joined = (merge.replace(" ", "") for merge in merges)
    return [text.removesuffix(_END) if text.endswith(_END) else text + JOINER for text in joined]


def whole_words(tokens: Iterable[str]) -> list[str]:
    """Join subwords into their words again."""
    return " ".join(tokens).replace(f"{JOINER} <", " <").replace(f"{JOINER} ", "").split()


class Subwords:
    """Applies merges to words."""

    def __init__(self, merges: Sequence[str]) -> None:
        from subword_nmt.apply_bpe import encode

        self._encode = encode
        self._ranks = {tuple(merge.split(" ")): r for r, merge in reversed(list(enumerate(merges)))}
        self._cache: dict[str, tuple[str, ...]] = {}

    def split(self, words: Iterable[str], dropout: float = 0.0) -> list[str]:
        """Split words into tokens. Dropout draws from the global `random`, as subword-nmt does."""
        if len(self._cache) > 100_000:
            self._cache.clear()
        cache = {} if dropout else self._cache  # subword-nmt caches its dropped-out cuts too
        tokens = []
        for word in words:
            if len(word) > 1 and not word.startswith("<"):  # not a reserved token
                *first, word = self._encode(
                    word, self._ranks, None, None, JOINER, (0, 2), cache, None, dropout
                )
                tokens += [piece + JOINER for piece in first]
            tokens.append(word)
        return tokens
