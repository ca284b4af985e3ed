"""The punctuator: an encoder that labels each character with the mark after it."""

import argparse
from typing import Any

from fairseq.models import BaseFairseqModel, register_model
from torch import Tensor, nn

from anchilm.models.base import AnchiLMBase
from anchilm.models.layers import Dropouts
from anchilm.models.layout import Layout, PackedLayout
from anchilm.models.stacks import Encoder
from anchilm.models.start import Start, choose_tagger_start
from anchilm.shape import Shape
from anchilm.text.marks import MARKS


@register_model("anchilm_tagging")
class Tagger(AnchiLMBase, BaseFairseqModel):
    def __init__(self, dictionary: Any, shape: Shape, dropouts: Dropouts, precision: str) -> None:
        BaseFairseqModel.__init__(self)
        tokens = nn.Embedding(len(dictionary), shape.width, dictionary.pad())
        self.encoder = Encoder(dictionary, shape, dropouts, tokens)
        self.finish(shape, precision)
        self.head = nn.Linear(shape.width, len(MARKS))  # untagged, so Muon leaves it to AdamW
        nn.init.zeros_(self.head.weight)  # or its first, random gradients would harm the encoder

    @staticmethod
    def start(args: argparse.Namespace, tokens: list[str]) -> Start:
        return choose_tagger_start(args, tokens)

    def forward(self, src_tokens: Tensor, **_: Any) -> tuple[Tensor, Layout]:
        """Return logits [N, marks] and their layout."""
        with self.autocast():
            rows, layout = self.encoder.encode(src_tokens, PackedLayout)
            return self.head(rows), layout

    def max_positions(self) -> int:
        return self.shape.positions
