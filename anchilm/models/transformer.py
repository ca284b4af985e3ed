"""The one model class behind every translation architecture."""

import argparse
from typing import Any

from fairseq.models import FairseqEncoderDecoderModel, register_model
from torch import Tensor, nn

from anchilm.models.base import AnchiLMBase
from anchilm.models.layers import Dropouts
from anchilm.models.layout import PackedLayout
from anchilm.models.stacks import Decoder, Encoder
from anchilm.models.start import Start, choose_start
from anchilm.shape import Shape


@register_model("anchilm_transformer")
class AnchiLMModel(AnchiLMBase, FairseqEncoderDecoderModel):
    """A Transformer whose encoder, decoder and output layer share one embedding table."""

    decoder: Decoder

    def __init__(self, dictionary: Any, shape: Shape, dropouts: Dropouts, precision: str) -> None:
        tokens = nn.Embedding(len(dictionary), shape.width, dictionary.pad())
        stacks = (stack(dictionary, shape, dropouts, tokens) for stack in (Encoder, Decoder))
        FairseqEncoderDecoderModel.__init__(self, *stacks)
        self.finish(shape, precision)

    @staticmethod
    def start(args: argparse.Namespace, tokens: list[str]) -> Start:
        return choose_start(args, tokens)

    def forward(
        self,
        src_tokens: Tensor,
        src_lengths: Tensor,
        prev_output_tokens: Tensor,
        packed: bool = False,
        **options: Any,
    ) -> tuple[Tensor, Any]:
        """Return logits [B, T, tokens], or if `packed`, features [N, width] and their layout."""
        with self.autocast():
            if not packed:
                return self.decoder(prev_output_tokens, self.encoder(src_tokens), **options)
            memory, memory_layout = self.encoder.encode(src_tokens, PackedLayout)
            present = prev_output_tokens.ne(self.decoder.dictionary.pad())
            layout = PackedLayout(present, self.shape.heads)
            return self.decoder.decode(prev_output_tokens, layout, memory, memory_layout), layout
