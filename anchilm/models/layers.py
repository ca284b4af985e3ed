"""Transformer sublayers. They take tokens as rows, [N, width]; see `layout` for the letters."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from anchilm.models.dropout import dropout
from anchilm.models.layout import Layout
from anchilm.shape import Shape


@dataclass(frozen=True, kw_only=True)
class Dropouts:
    residual: float = 0.0
    attention: float = 0.0
    activation: float = 0.0


@dataclass(kw_only=True)
class Context:
    """What a stack's sublayers need besides their input."""

    layout: Layout
    bias: Tensor  # added to self-attention scores: padding or the causal mask
    memory: Tensor | None = None  # the encoder's rows
    memory_layout: Layout | None = None
    cache: dict[int, Tensor] | None = None  # keys and values by sublayer, [2, B, H, T, D]


class Norm(nn.LayerNorm):
    """Keeps its input's type, which CUDA's autocast would widen to float32."""

    def forward(self, x: Tensor) -> Tensor:
        if x.device.type == "cpu":
            return super().forward(x)
        weight, bias = self.weight.to(x.dtype), self.bias.to(x.dtype)
        with torch.autocast(x.device.type, enabled=False):
            return F.layer_norm(x, self.normalized_shape, weight, bias, self.eps)


class Sublayer(nn.Module):
    """A transformation with its residual connection and its norm."""

    def __init__(self, shape: Shape, dropouts: Dropouts) -> None:
        super().__init__()
        self.shape, self.dropouts = shape, dropouts
        self.norm = Norm(shape.width, eps=shape.epsilon)

    def transform(self, x: Tensor, context: Context) -> Tensor:
        raise NotImplementedError

    def forward(self, x: Tensor, context: Context) -> Tensor:
        y = self.transform(self.norm(x) if self.shape.pre_norm else x, context)
        y = x + dropout(y, self.dropouts.residual, self.training)
        return y if self.shape.pre_norm else self.norm(y)

    def attend(self, query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
        """[B, H, T, D] each."""
        bias = bias.to(query.dtype)
        probability = self.dropouts.attention if self.training else 0.0
        if query.device.type != "cpu" or not self.training:
            return F.scaled_dot_product_attention(query, key, value, bias, probability)
        # On sentences this is five times as fast as the CPU's fused kernel in bfloat16.
        scores = torch.add(bias, query @ key.mT, alpha=query.size(-1) ** -0.5)
        return dropout(scores.softmax(-1), probability, self.training) @ value


class SelfAttention(Sublayer):
    def __init__(self, shape: Shape, dropouts: Dropouts) -> None:
        super().__init__(shape, dropouts)
        self.query_key_value = nn.Linear(shape.width, 3 * shape.width)
        self.output = nn.Linear(shape.width, shape.width)

    def transform(self, x: Tensor, context: Context) -> Tensor:
        heads = context.layout.split_heads(self.query_key_value(x), 3)
        query, key, value = heads.unbind()
        if context.cache is not None:
            earlier = context.cache.get(id(self))
            known = heads[1:] if earlier is None else torch.cat([earlier, heads[1:]], dim=3)
            key, value = context.cache[id(self)] = known
        return self.output(context.layout.join_heads(self.attend(query, key, value, context.bias)))


class CrossAttention(Sublayer):
    def __init__(self, shape: Shape, dropouts: Dropouts) -> None:
        super().__init__(shape, dropouts)
        self.query = nn.Linear(shape.width, shape.width)
        self.key_value = nn.Linear(shape.width, 2 * shape.width)
        self.output = nn.Linear(shape.width, shape.width)

    def transform(self, x: Tensor, context: Context) -> Tensor:
        assert context.memory_layout is not None
        cache = {} if context.cache is None else context.cache
        if id(self) not in cache:
            cache[id(self)] = context.memory_layout.split_heads(self.key_value(context.memory), 2)
        key, value = cache[id(self)].unbind()
        query = context.layout.split_heads(self.query(x), 1).squeeze(0)
        attended = self.attend(query, key, value, context.memory_layout.key_bias)
        return self.output(context.layout.join_heads(attended))


class FeedForward(Sublayer):
    def __init__(self, shape: Shape, dropouts: Dropouts) -> None:
        super().__init__(shape, dropouts)
        self.expand = nn.Linear(shape.width, shape.ffn)
        self.output = nn.Linear(shape.ffn, shape.width)

    def transform(self, x: Tensor, context: Context) -> Tensor:
        x = self.expand(x)
        x = F.gelu(x) if self.shape.activation == "gelu" else F.relu_(x)
        return self.output(dropout(x, self.dropouts.activation, self.training))


SUBLAYERS = {
    "self_attention": SelfAttention,
    "self_ffn": FeedForward,
    "cross_attention": CrossAttention,
    "ffn": FeedForward,
}
