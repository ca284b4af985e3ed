"""Where a batch's tokens lie: as rows for the linear layers, as a grid for attention.

B is the batch size, T the length, N the number of rows, H the heads and D a head's width.
"""

import functools
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor


class Layout:
    """The plain layout, with a row for every place in the batch, padding included."""

    def __init__(self, present: Tensor, heads: int) -> None:
        self.present = present  # [B, T], false at padding
        self.heads = heads

    @functools.cached_property
    def key_bias(self) -> Tensor:
        """[B, 1, 1, T], to add to attention scores so that padding gets no weight."""
        bias = torch.zeros(self.present.shape, device=self.present.device)
        return bias.masked_fill_(~self.present, -1e4)[:, None, None, :]

    def rows(self, grid: Tensor, fill: int) -> Tensor:
        """[B, T] -> [N]."""
        return grid.reshape(-1)

    def split_heads(self, x: Tensor, parts: int) -> Tensor:
        """[N, parts * H * D] -> [parts, B, H, T, D]."""
        return x.view(*self.present.shape, parts, self.heads, -1).permute(2, 0, 3, 1, 4)

    def join_heads(self, x: Tensor) -> Tensor:
        """[B, H, T, D] -> [N, H * D]."""
        return x.transpose(1, 2).reshape(self.present.numel(), -1)


def _round_up(size: int, least_step: int, steps_per_doubling: int) -> int:
    step = max(least_step, (1 << size.bit_length()) // (2 * steps_per_doubling))
    return -(-size // step) * step


class PackedLayout(Layout):
    """The training layout: no rows for padding, and sizes rounded to a few fixed values.

    oneDNN compiles and keeps a kernel for every shape, so free shapes would slow a long run and
    exhaust its memory. Rounding also leaves at least one spare row and one spare place. Every
    spare row reads a spare place and the reverse; since the gradient at all of them is zero,
    the backward pass of each gather is just the opposite gather.
    """

    def __init__(self, present: Tensor, heads: int) -> None:
        batch, length = present.shape
        self._original = present
        padding = (0, _round_up(length + 1, 8, 4) - length, 0, _round_up(batch, 4, 4) - batch)
        super().__init__(F.pad(present, padding), heads)
        places = self.present.view(-1).nonzero().squeeze(1)
        count = len(places)
        size = _round_up(count + 1, 64, 16)
        self._place_of_row = F.pad(places, (0, size - count), value=self.present.numel() - 1)
        self._row_of_place = places.new_full((self.present.numel(),), size - 1)
        self._row_of_place[places] = torch.arange(count, device=places.device)
        self._indices: dict[int, tuple[Tensor, Tensor]] = {}

    def rows(self, grid: Tensor, fill: int) -> Tensor:
        values = grid[self._original]
        return F.pad(values, (0, len(self._place_of_row) - len(values)), value=fill)

    def split_heads(self, x: Tensor, parts: int) -> Tensor:
        batch, length = self.present.shape
        to_grid, to_rows = self._gathers(parts)
        vectors = x.view(len(to_rows), -1)
        return _Gather.apply(vectors, to_grid, to_rows).view(parts, batch, self.heads, length, -1)

    def join_heads(self, x: Tensor) -> Tensor:
        to_grid, to_rows = self._gathers(1)
        vectors = x.reshape(len(to_grid), -1)
        return _Gather.apply(vectors, to_rows, to_grid).view(len(self._place_of_row), -1)

    def _gathers(self, parts: int) -> tuple[Tensor, Tensor]:
        """Indices of D-vectors, from [N, parts, H] to [parts, B, H, T] and back."""
        if parts not in self._indices:
            (batch, length), heads = self.present.shape, self.heads
            part = torch.arange(parts, device=self.present.device)
            head = torch.arange(heads, device=self.present.device)
            row = self._row_of_place.view(1, batch, 1, length)
            to_grid = (row * parts + part.view(-1, 1, 1, 1)) * heads + head.view(-1, 1)
            place = self._place_of_row.view(-1, 1, 1)
            sentence = part.view(-1, 1) * batch + place // length
            to_rows = (sentence * heads + head) * length + place % length
            self._indices[parts] = to_grid.view(-1), to_rows.view(-1)
        return self._indices[parts]


class _Gather(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, vectors: Tensor, index: Tensor, inverse: Tensor) -> Tensor:
        ctx.inverse = inverse
        return vectors.index_select(0, index)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return gradient.index_select(0, ctx.inverse), None, None
