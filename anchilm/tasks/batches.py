"""Sentence pairs, batched by the tokens that they really hold."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from fairseq.data import LanguagePairDataset
from numpy.typing import NDArray

Indices = NDArray[np.int64]

_MOST_PADDING = 3  # a batch's attention grid may be this many times --max-tokens
_MISALIGNED = 0.04  # the share of targets that are long because they hold another sentence too


def fullest(sources: Indices, targets: Indices, share: float) -> Indices:
    """Choose, among sources of each length, the share that has the longest targets."""
    order = np.lexsort((np.random.random(len(sources)), targets, sources))
    lengths = sources[order]
    first, end = np.searchsorted(lengths, lengths), np.searchsorted(lengths, lengths, "right")
    longer = (end - np.arange(len(order)) - 1) / (end - first)  # the share above each pair
    skipped = np.floor(_MISALIGNED * (end - first)) / (end - first)
    return order[(skipped <= longer) & (longer < skipped + share)]


class PackedPairs(LanguagePairDataset):
    """Training pairs for a model that spends nothing on padding outside attention.

    Pairs are sorted by source length, and only roughly by target length: an exact sort would
    save little, and would give every sentence of a batch the same place to end.
    """

    share = 1.0  # of the pairs that are trained on; see `fullest`

    def ordered_indices(self) -> Indices:
        rough = self.num_tokens_vec(np.arange(len(self))) * np.random.uniform(0.8, 1.2, len(self))
        order = np.lexsort((rough, self.src_sizes))
        if self.share == 1:
            return order
        return order[np.isin(order, fullest(self.src_sizes, self.tgt_sizes, self.share))]

    def batch_by_size(
        self,
        indices: Indices,
        max_tokens: int | None = None,
        max_sentences: int | None = None,
        **_: Any,
    ) -> list[Indices]:
        budget, most = max_tokens or np.inf, max_sentences or np.inf
        starts, total, longest, count = [], 0, 0, 0
        for position, size in enumerate(self.num_tokens_vec(indices).tolist()):
            total, longest, count = total + size, max(longest, size), count + 1
            if count > 1 and (
                total > budget or count > most or count * longest > _MOST_PADDING * budget
            ):
                starts.append(position)
                total, longest, count = size, size, 1
        return np.split(indices, starts) if len(indices) else []


class RedrawnPairs(PackedPairs):
    """Pairs that `redraw(source, target, key)` changes anew in each epoch.

    The key is (epoch, index) and nothing else may be random, so that a resumed run, or one with
    other loader workers, sees the same examples.
    """

    redraw: Callable[[list[int], list[int], tuple[int, int]], tuple[list[int], list[int]]]
    epoch = 0

    @property
    def can_reuse_epoch_itr_across_epochs(self) -> bool:
        return False  # persistent loader workers would never see `set_epoch`

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __getitem__(self, index: int) -> dict[str, Any]:
        sides = (side[index][:-1].tolist() for side in (self.src, self.tgt))
        source, target = self.redraw(next(sides), next(sides), (self.epoch, int(index)))
        ended = [torch.tensor([*tokens, self.eos]) for tokens in (source, target)]
        return {"id": index, "source": ended[0], "target": ended[1]}
