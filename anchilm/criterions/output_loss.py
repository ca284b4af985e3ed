"""The output layer and its loss in one step, without ever holding all the logits."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

_CPU_CHUNK = 1024  # rows; a chunk's logits stay in the last-level cache


def output_loss(
    features: Tensor, embeddings: Tensor, target: Tensor, padding: int, smoothing: float
) -> tuple[Tensor, Tensor]:
    """Sum fairseq's label-smoothed loss, and the plain one, over features [N, width]."""
    device = features.device.type
    dtype = (
        torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else features.dtype
    )
    present = target.ne(padding)
    with torch.autocast(device, enabled=False):
        nll = _NegativeLogLikelihood.apply(
            features.to(dtype), embeddings, target, present, torch.is_grad_enabled()
        )
        if not smoothing:
            return nll, nll
        # Smoothing adds, per row, the target's logit less the mean logit: both are dot products.
        size, table = len(embeddings), embeddings.float()
        directions = (F.embedding(target, table) - table.mean(0)) * present[:, None]
        return nll + smoothing * size / (size - 1) * (features.float() * directions).sum(), nll


class _NegativeLogLikelihood(torch.autograd.Function):
    """Works out the gradients in the forward pass, while each chunk's probabilities are at hand."""

    @staticmethod
    def forward(
        ctx: Any, features: Tensor, embeddings: Tensor, target: Tensor, present: Tensor, train: bool
    ) -> Tensor:
        table = embeddings.to(features.dtype)
        total = torch.zeros((), device=features.device)
        by_features = torch.empty_like(features)
        by_table = torch.zeros_like(embeddings) if train else None
        step = _CPU_CHUNK if features.device.type == "cpu" else 8 * _CPU_CHUNK
        for start in range(0, len(features), step):
            rows = slice(start, start + step)
            weight, wanted = present[rows, None], target[rows, None]
            wide = torch.float32 if features.dtype == torch.float16 else None  # or it underflows
            probabilities = (features[rows] @ table.T).softmax(-1, dtype=wide)
            right = probabilities.gather(1, wanted)
            total -= (right.float().clamp(min=1e-37).log() * weight).sum()
            if by_table is not None:
                error = probabilities.scatter_(1, wanted, right - 1).to(features.dtype)
                by_features[rows] = (error @ table) * weight
                by_table += error.T @ (features[rows] * weight)
        ctx.gradients = by_features, by_table
        return total

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Any, ...]:
        by_features, by_table = ctx.gradients
        return by_features * scale, by_table * scale, None, None, None
