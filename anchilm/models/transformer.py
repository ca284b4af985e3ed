"""The one model class behind every AnchiLM architecture."""

import argparse
import contextlib
import dataclasses
import math
from typing import Any

import torch
from fairseq.models import FairseqEncoderDecoderModel, register_model
from torch import Tensor, nn

from anchilm.compat import ROLE, user_errors
from anchilm.hardware import has_bfloat16, tune_cpu
from anchilm.models import options
from anchilm.models.layers import Dropouts
from anchilm.models.layout import Layout, PackedLayout
from anchilm.models.stacks import Decoder, Encoder
from anchilm.models.start import choose_start
from anchilm.shape import Shape


@register_model("anchilm_transformer")
class AnchiLMModel(FairseqEncoderDecoderModel):
    """A Transformer whose encoder, decoder and output layer share one embedding table."""

    def __init__(
        self, dictionary: Any, shape: Shape, dropouts: Dropouts, precision: str = "auto"
    ) -> None:
        tokens = nn.Embedding(len(dictionary), shape.width, dictionary.pad())
        super().__init__(
            Encoder(dictionary, shape, dropouts, tokens),
            Decoder(dictionary, shape, dropouts, tokens),
        )
        self.shape, self.precision = shape, precision
        nn.init.normal_(tokens.weight, std=0.02 if shape.bert_style else shape.width**-0.5)
        for parameter in self.parameters():
            setattr(parameter, ROLE, "other")
        for name, module in self.named_modules():
            if isinstance(module, nn.Linear):
                setattr(module.weight, ROLE, "matrix")
                spread = math.sqrt(2 / (module.in_features + module.out_features))
                if shape.pre_norm and name.endswith("output"):
                    spread /= 2
                nn.init.normal_(module.weight, std=0.02 if shape.bert_style else spread)
                nn.init.zeros_(module.bias)

    @staticmethod
    def add_args(parser: argparse.ArgumentParser) -> None:
        options.add_arguments(parser)

    @classmethod
    def build_model(cls, args: argparse.Namespace, task: Any) -> "AnchiLMModel":
        dictionary = task.target_dictionary
        dropouts = Dropouts(
            residual=args.dropout,
            attention=args.attention_dropout,
            activation=args.activation_dropout,
        )
        # fairseq stores `args` in each checkpoint. One that has its shape needs no BERT or folder.
        if hasattr(args, "anchilm_shape"):
            return cls(dictionary, Shape(**args.anchilm_shape), dropouts, args.precision)
        with user_errors():
            options.check_task(task)
            shape, initialise = choose_start(args, dictionary.symbols)
            model = cls(dictionary, shape, dropouts, args.precision)
            initialise(model)
        if getattr(args, "cpu", False) or not torch.cuda.is_available():
            tune_cpu()
        args.anchilm_shape = dataclasses.asdict(shape)
        return model

    @property
    def embeddings(self) -> Tensor:
        return self.decoder.embed_tokens.weight

    def autocast(self) -> contextlib.AbstractContextManager[Any]:
        """Train in bfloat16 where the hardware has it. Evaluation keeps the weights' own type."""
        device = self.embeddings.device.type
        if not self.training or self.embeddings.dtype != torch.float32:
            return contextlib.nullcontext()
        if self.precision == "bfloat16" or (self.precision == "auto" and has_bfloat16(device)):
            return torch.autocast(device, torch.bfloat16)
        return contextlib.nullcontext()

    def forward(
        self,
        src_tokens: Tensor,
        src_lengths: Tensor,
        prev_output_tokens: Tensor,
        packed: bool = False,
        **kwargs: Any,
    ) -> tuple[Tensor, Any]:
        """Return logits [B, T, vocabulary], or if `packed`, features [N, width] and their layout."""
        with self.autocast():
            if not packed:
                return super().forward(src_tokens, src_lengths, prev_output_tokens, **kwargs)
            memory, memory_layout = self.encoder.encode(src_tokens, PackedLayout)
            present = prev_output_tokens.ne(self.decoder.dictionary.pad())
            layout: Layout = PackedLayout(present, self.shape.heads)
            return self.decoder.decode(prev_output_tokens, layout, memory, memory_layout), layout
