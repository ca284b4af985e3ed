"""Byte-pair encoding, through subword-nmt."""

import contextlib
import io
from collections.abc import Iterable, Mapping, Sequence

JOINER = "@@"  # ends every piece of a word but the last
_END = "</w>"


def learn_merges(word_counts: Mapping[str, int], size: int) -> list[str]:
    """Learn up to `size` merges, each written as a line of a subword-nmt codes file."""
    from subword_nmt.learn_bpe import learn_bpe

    entries = [f"{word} {count}" for word, count in sorted(word_counts.items()) if len(word) > 1]
    if not entries or not size:
        return []
    codes = io.StringIO()
    with contextlib.redirect_stderr(io.StringIO()):
        learn_bpe(entries, codes, size, is_dict=True)
    return codes.getvalue().split("\n")[1:-1]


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
