"""Learn which runs of two characters translators copy. Most are names, or parts of names."""

import numpy as np
from numpy.typing import NDArray

from anchilm.corpus.selection import Texts
from anchilm.corpus.workers import Workers
from anchilm.text.characters import character_pairs, han_only, in_twos, is_rare

_EVIDENCE = 4  # sources that a pair must be seen in
_KEPT = 0.9  # the share of their targets that must keep it
_CODE = "utf-32-le"  # in which a pair is one 64-bit number


def copied_pairs(pairs: Texts, workers: Workers) -> str:
    """Give those pairs of Han characters, one after another."""
    kept, lost = map(
        np.concatenate, zip(*workers.map(_kept_and_lost, pairs, "finding names"), strict=True)
    )
    codes, keeping = np.unique(kept, return_counts=True)
    lost.sort()
    seen = keeping + np.searchsorted(lost, codes, "right") - np.searchsorted(lost, codes)
    often = seen >= _EVIDENCE
    shares = zip(
        in_twos(codes[often].tobytes().decode(_CODE)), (keeping / seen)[often], strict=True
    )
    return "".join(pair for pair, share in shares if _is_name(pair, share))


def _is_name(pair: str, kept: float) -> bool:
    # Targets often lack two rare characters, such as 靺鞨, which their makers could not type.
    return (kept >= _KEPT and han_only(pair) == pair) or all(map(is_rare, pair))


def _kept_and_lost(_: int, chunk: Texts) -> list[NDArray[np.uint64]]:
    kept: list[str] = []
    lost: list[str] = []
    for source, target in chunk:
        for pair in set(character_pairs(source)):
            (kept if pair in target else lost).append(pair)
    return [np.frombuffer("".join(found).encode(_CODE, "replace"), "<u8") for found in (kept, lost)]
