"""What the translator and the punctuator share: options, first weights and precision."""

import argparse
import contextlib
import dataclasses
import math
from typing import Any

import torch
from torch import Tensor, nn

from anchilm.compat import ROLE, user_errors
from anchilm.hardware import has_bfloat16, tune_cpu
from anchilm.models import options
from anchilm.models.layers import Dropouts
from anchilm.models.stacks import Encoder
from anchilm.models.start import Start
from anchilm.shape import Shape


class AnchiLMBase(nn.Module):
    """Subclasses are built from a dictionary, a Shape, Dropouts and a precision."""

    encoder: Encoder

    @staticmethod
    def start(args: argparse.Namespace, tokens: list[str]) -> Start:
        raise NotImplementedError

    @staticmethod
    def add_args(parser: argparse.ArgumentParser) -> None:
        options.add_arguments(parser)

    @classmethod
    def build_model(cls, args: argparse.Namespace, task: Any) -> "AnchiLMBase":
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
            shape, initialise = cls.start(args, dictionary.symbols)
            model = cls(dictionary, shape, dropouts, args.precision)
            initialise(model)
        if getattr(args, "cpu", False) or not torch.cuda.is_available():
            tune_cpu()
        args.anchilm_shape = dataclasses.asdict(shape)
        return model

    def finish(self, shape: Shape, precision: str) -> None:
        """Draw random weights, and tell the optimiser which are the layers' matrices."""
        self.shape, self.precision = shape, precision
        nn.init.normal_(self.embeddings, std=0.02 if shape.bert_style else shape.width**-0.5)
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

    @property
    def embeddings(self) -> Tensor:
        return self.encoder.embed_tokens.weight

    def autocast(self) -> contextlib.AbstractContextManager[Any]:
        """Train in bfloat16 where the hardware has it. Evaluation keeps the weights' own type."""
        device = self.embeddings.device.type
        wanted = self.precision == "bfloat16" or (self.precision == "auto" and has_bfloat16(device))
        if wanted and self.training and self.embeddings.dtype == torch.float32:
            return torch.autocast(device, torch.bfloat16)
        return contextlib.nullcontext()
