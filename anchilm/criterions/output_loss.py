"""The output layer and its loss in one step, without ever holding all the logits."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

_CPU_CHUNK = 1024  # rows; a chunk's logits stay in the last-level cache


def output_loss(
    features: Tensor,
    embeddings: Tensor,
    target: Tensor,
    padding: int,
    smoothing: float,
    alpha: float,
) -> tuple[Tensor, Tensor, Tensor]:
    """Sum the loss, its plain cross-entropy and its KL term, over features [copies, N, width].

    The loss is fairseq's label-smoothed one, plus R-Drop's KL term if there are two copies.
    """
    device = features.device.type
    dtype = (
        torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else features.dtype
    )
    present = target.ne(padding)
    with torch.autocast(device, enabled=False):
        loss, nll, kl = _ChunkedLoss.apply(
            features.to(dtype), embeddings, target, present, alpha, torch.is_grad_enabled()
        )
        if smoothing:
            # It adds, per row, the target's logit less the mean logit: both are dot products.
            size, table = len(embeddings), embeddings.float()
            directions = (F.embedding(target, table) - table.mean(0)) * present[:, None]
            loss = loss + smoothing * size / (size - 1) * (features.float() * directions).sum()
        return loss, nll, kl


def _add_divergence(probabilities: Tensor, logits: Tensor, alpha: float) -> Tensor:
    """Give each row's (KL(p|q) + KL(q|p)) / 2, and add `alpha` times its gradient to p and q.

    The logarithms' normalisers cancel, so it is (p - q) · d / 2, where d is the logits' difference.
    """
    (p, q), difference = probabilities, logits[0].sub_(logits[1])
    weighted, gap = probabilities * difference, p - q
    means = weighted.sum(-1, keepdim=True)
    weighted.addcmul_(probabilities, means, value=-1).add_(gap)
    p.add_(weighted[0], alpha=alpha / 2)
    q.sub_(weighted[1], alpha=alpha / 2)
    return gap.mul_(difference).sum(-1, keepdim=True).float() / 2


class _ChunkedLoss(torch.autograd.Function):
    """Works out the gradients in the forward pass, while each chunk's probabilities are at hand."""

    @staticmethod
    def forward(
        ctx: Any,
        features: Tensor,
        embeddings: Tensor,
        target: Tensor,
        present: Tensor,
        alpha: float,
        train: bool,
    ) -> tuple[Tensor, Tensor, Tensor]:
        table, copies = embeddings.to(features.dtype), len(features)
        nll, kl = (torch.zeros((), device=features.device) for _ in range(2))
        by_features = torch.empty_like(features)
        by_table = torch.zeros_like(embeddings) if train else None
        step = (_CPU_CHUNK if features.device.type == "cpu" else 8 * _CPU_CHUNK) // copies
        wide = torch.float32 if features.dtype == torch.float16 else None  # or it underflows
        for start in range(0, len(target), step):
            rows = slice(start, start + step)
            chunk, weight = features[:, rows].contiguous(), present[rows, None]
            wanted = target[rows, None].expand(copies, -1, -1)
            logits = chunk @ table.T
            error = logits.softmax(-1, dtype=wide)  # the probabilities, then the logits' gradient
            nll -= (error.gather(2, wanted).float().clamp(min=1e-37).log() * weight).sum()
            if copies == 2:
                kl += (_add_divergence(error, logits, alpha) * weight).sum()
            if by_table is not None:
                error = error.scatter_(2, wanted, error.gather(2, wanted) - 1).to(features.dtype)
                by_features[:, rows] = (error @ table) * weight
                by_table += error.flatten(0, 1).T @ (chunk * weight).flatten(0, 1)
        ctx.gradients = by_features, by_table
        ctx.mark_non_differentiable(nll, kl)
        return nll + alpha * kl, nll, kl

    @staticmethod
    def backward(ctx: Any, scale: Tensor, *_: Tensor) -> tuple[Any, ...]:
        by_features, by_table = ctx.gradients
        return by_features * scale, by_table * scale, None, None, None, None
