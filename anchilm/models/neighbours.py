"""Start a small model with attention heads that already look at their neighbours.

Sinusoids spread over the whole width drown in the token embeddings: the lowest layers never learn
to tell a neighbour from any other character, and the rest are slow to. So positions get a few
dimensions to themselves, and queries and keys start as rotations of those. It is only a choice of
first weights, and costs nothing in training or in translation.
"""

import torch
from torch import nn

from anchilm.models.layers import SelfAttention
from anchilm.models.stacks import Decoder, Stack

_WAVES = 16  # at most; each takes two dimensions
_AMPLITUDE = 2.5  # beside scaled embeddings of unit variance
_FASTEST, _RATIO = 2.6, 0.7  # radians a position, and from one wave to the next
# For the first heads of each layer: where it looks, and how sharply.
_ENCODER_HEADS = ((-1, 1.0), (1, 1.0), (0, 0.5))
_DECODER_HEADS = ((-1, 1.0), (-2, 0.7))


@torch.no_grad()
def look_at_neighbours(model: nn.Module) -> None:
    for stack in model.children():
        if isinstance(stack, Stack):
            _start_stack(stack)


def _start_stack(stack: Stack) -> None:
    width, heads = stack.shape.width, stack.shape.heads
    waves = min(_WAVES, width // 16, width // heads // 2)
    rates, own = _FASTEST * _RATIO ** torch.arange(waves), slice(width - 2 * waves, width)
    angles = torch.arange(len(stack.positions))[:, None] * rates
    stack.positions.zero_()[:, own] = _AMPLITUDE * torch.cat([angles.sin(), angles.cos()], dim=1)
    stack.embed_tokens.weight[:, own] = 0
    wanted = _DECODER_HEADS if isinstance(stack, Decoder) else _ENCODER_HEADS
    for name, module in stack.layers.named_modules():
        if isinstance(module, nn.Linear) and name.endswith("output"):
            module.weight[own] = 0  # so that positions reach the upper layers clean
        if isinstance(module, SelfAttention):
            queries, keys, _ = module.query_key_value.weight.view(3, heads, -1, width)
            for query, key, (offset, gain) in zip(queries, keys, wanted, strict=False):
                cos, sin = (offset * rates).cos().diag(), (offset * rates).sin().diag()
                rotation = torch.cat([torch.cat([cos, sin], 1), torch.cat([-sin, cos], 1)])
                query[: 2 * waves].zero_()[:, own] = gain * rotation
                key[: 2 * waves].zero_()[:, own] = gain * torch.eye(2 * waves)
