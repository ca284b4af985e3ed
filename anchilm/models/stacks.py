"""The encoder and the decoder, with the interfaces that fairseq's generators use."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from fairseq.data import Dictionary
from fairseq.models import FairseqEncoder, FairseqIncrementalDecoder
from torch import Tensor, nn

from anchilm.models.dropout import dropout
from anchilm.models.layers import SUBLAYERS, Context, Dropouts, Norm
from anchilm.models.layout import Layout
from anchilm.shape import Shape

EncoderOut = dict[str, list[Tensor]]


def _sinusoids(positions: int, width: int) -> Tensor:
    rates = torch.exp(torch.arange(width // 2) * (-math.log(10_000) / (width // 2)))
    angles = torch.arange(positions)[:, None] * rates
    return F.pad(torch.cat([angles.sin(), angles.cos()], dim=1), (0, width % 2))


class Stack(nn.Module):
    """Embeddings and layers, run on rows."""

    dictionary: Dictionary
    positions: Tensor  # [positions, width]; row p is position p, as in BERT

    def build(
        self,
        shape: Shape,
        dropouts: Dropouts,
        tokens: nn.Embedding,
        layers: int,
        names: Sequence[str],
    ) -> None:
        self.shape, self.dropouts, self.embed_tokens = shape, dropouts, tokens
        if shape.bert_style:
            self.positions = nn.Parameter(0.02 * torch.randn(shape.positions, shape.width))
            self.embedding_norm = Norm(shape.width, eps=shape.epsilon)
        else:
            self.register_buffer("positions", _sinusoids(shape.positions, shape.width))
        self.layers = nn.ModuleList(
            nn.ModuleDict({name: SUBLAYERS[name](shape, dropouts) for name in names})
            for _ in range(layers)
        )
        if shape.pre_norm:
            self.final_norm = Norm(shape.width, eps=shape.epsilon)

    def run(self, tokens: Tensor, positions: Tensor, context: Context) -> Tensor:
        """Tokens and their positions, [B, T] -> [N, width]."""
        x = self.embed_tokens(context.layout.rows(tokens, self.embed_tokens.padding_idx or 0))
        where = F.embedding(context.layout.rows(positions, 0), self.positions)
        drop = functools.partial(
            dropout, probability=self.dropouts.residual, training=self.training
        )
        if self.shape.bert_style:
            x = drop(self.embedding_norm(x + where))
        elif self.shape.pre_norm:  # its positions lie in too few dimensions to lose any
            x = torch.add(where, drop(x), alpha=math.sqrt(self.shape.width))
        else:
            x = drop(torch.add(where, x, alpha=math.sqrt(self.shape.width)))
        if torch.is_autocast_enabled(x.device.type):
            # Or every residual sum would cast to float32 and back.
            x = x.to(torch.get_autocast_dtype(x.device.type))
        for layer in self.layers:
            for sublayer in layer.children():
                x = sublayer(x, context)
        return self.final_norm(x) if self.shape.pre_norm else x

    def max_positions(self) -> int:
        return self.shape.positions


class Encoder(Stack, FairseqEncoder):
    def __init__(
        self, dictionary: Dictionary, shape: Shape, dropouts: Dropouts, tokens: nn.Embedding
    ) -> None:
        FairseqEncoder.__init__(self, dictionary)
        self.build(shape, dropouts, tokens, shape.encoder_layers, ("self_attention", "ffn"))

    def encode(self, tokens: Tensor, layout_type: type[Layout]) -> tuple[Tensor, Layout]:
        present = tokens.ne(self.dictionary.pad())
        layout = layout_type(present, self.shape.heads)
        positions = (present.cumsum(1) - 1).clamp_(min=0)  # padding may be on either side
        return self.run(tokens, positions, Context(layout=layout, bias=layout.key_bias)), layout

    def forward(
        self, src_tokens: Tensor, src_lengths: Tensor | None = None, **_: Any
    ) -> EncoderOut:
        rows, layout = self.encode(src_tokens, Layout)
        states = rows.view(*src_tokens.shape, -1).transpose(0, 1)  # [T, B, width]
        return {"encoder_out": [states], "encoder_padding_mask": [~layout.present]}

    def reorder_encoder_out(self, encoder_out: EncoderOut, new_order: Tensor) -> EncoderOut:
        return {
            "encoder_out": [encoder_out["encoder_out"][0].index_select(1, new_order)],
            "encoder_padding_mask": [encoder_out["encoder_padding_mask"][0][new_order]],
        }


class Decoder(Stack, FairseqIncrementalDecoder):
    def __init__(
        self, dictionary: Dictionary, shape: Shape, dropouts: Dropouts, tokens: nn.Embedding
    ) -> None:
        FairseqIncrementalDecoder.__init__(self, dictionary)
        self.build(shape, dropouts, tokens, shape.decoder_layers, shape.decoder_sublayers)

    def decode(
        self,
        tokens: Tensor,
        layout: Layout,
        memory: Tensor | None,
        memory_layout: Layout,
        cache: dict[int, Tensor] | None = None,
        start: int = 0,
    ) -> Tensor:
        """Run `tokens`, padded on the right, which follow `start` cached ones."""
        length = layout.present.size(1)
        future = torch.full((length, start + length), -1e4, device=tokens.device).triu(start + 1)
        context = Context(
            layout=layout, bias=future, memory=memory, memory_layout=memory_layout, cache=cache
        )
        positions = torch.arange(start, start + tokens.size(1), device=tokens.device)
        return self.run(tokens, positions.expand_as(tokens), context)

    def extract_features(
        self,
        prev_output_tokens: Tensor,
        encoder_out: EncoderOut,
        incremental_state: dict[str, Any] | None = None,
        **_: Any,
    ) -> tuple[Tensor, dict[str, Any]]:
        cache = None if incremental_state is None else incremental_state.setdefault("anchilm", {})
        start = prev_output_tokens.size(1) - 1 if cache else 0
        tokens = prev_output_tokens[:, start:]
        memory = None if cache else encoder_out["encoder_out"][0].transpose(0, 1).flatten(0, 1)
        layout = Layout(tokens.ne(self.dictionary.pad()), self.shape.heads)
        memory_layout = Layout(~encoder_out["encoder_padding_mask"][0], self.shape.heads)
        rows = self.decode(tokens, layout, memory, memory_layout, cache, start)
        return rows.view(*tokens.shape, -1), {"attn": [None]}

    def output_layer(self, features: Tensor, **_: Any) -> Tensor:
        return F.linear(features, self.embed_tokens.weight)

    def forward(
        self, prev_output_tokens: Tensor, encoder_out: EncoderOut, **options: Any
    ) -> tuple[Tensor, dict[str, Any]]:
        features, extra = self.extract_features(prev_output_tokens, encoder_out, **options)
        return features if options.get("features_only") else self.output_layer(features), extra

    def reorder_incremental_state_scripting(
        self, incremental_state: dict[str, Any], new_order: Tensor
    ) -> None:
        cache = incremental_state.get("anchilm", {})
        for key, keys_and_values in cache.items():
            cache[key] = keys_and_values.index_select(1, new_order)

    reorder_incremental_state = reorder_incremental_state_scripting
