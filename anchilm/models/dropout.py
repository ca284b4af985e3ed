"""Dropout that spends no time on random numbers."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

_OFFSETS = 1 << 21
_pools: dict[tuple[float, torch.dtype], Tensor] = {}


def dropout(x: Tensor, probability: float, training: bool) -> Tensor:
    """On a CPU, take the mask from a fixed pool of random values, at a random offset.

    Drawing a fresh mask there costs more than the matrix product before it. The offset comes
    from torch's generator, which fairseq seeds at each update, so a resumed run repeats it.
    """
    if not training or not probability:
        return x
    if x.device.type != "cpu" or probability >= 1:
        return F.dropout(x, probability)
    key, size = (probability, x.dtype), x.numel() + _OFFSETS
    if key not in _pools or len(_pools[key]) < size:
        # A longer pool begins with the shorter one, so its growth changes no mask.
        kept = np.random.default_rng(0).random(size * 5 // 4, dtype=np.float32) >= probability
        _pools[key] = torch.from_numpy(kept).to(x.dtype) / (1 - probability)
    offset = int(torch.randint(_OFFSETS, ()))
    return x * _pools[key][offset : offset + x.numel()].view(x.shape)
