"""Register the names that `--arch` takes."""

import argparse
import functools

from fairseq.models import register_model_architecture

import anchilm.models.tagger
import anchilm.models.transformer  # noqa: F401
from anchilm.compat import bf16_to_autocast
from anchilm.models.shapes import ARCHITECTURES


def _set_defaults(name: str, args: argparse.Namespace) -> None:
    bf16_to_autocast(args)
    defaults = {
        "dropout": ARCHITECTURES[name][1],
        "attention_dropout": 0.0,
        "activation_dropout": 0.0,
        "embed_init": "first",
        "precision": "auto",
    }
    for option, value in defaults.items():
        if getattr(args, option, None) is None:
            setattr(args, option, value)


for _name, (_shape, _) in ARCHITECTURES.items():
    _model = "anchilm_transformer" if _shape.decoder_layers else "anchilm_tagging"
    register_model_architecture(_model, _name)(functools.partial(_set_defaults, _name))
