"""The model's options, under fairseq's usual names, and the shape that they ask for."""

import argparse
import dataclasses
from typing import Any

from anchilm.errors import AnchiLMError
from anchilm.shape import Shape

# Each option, and the field of Shape that it sets.
SIZES = {
    "encoder_layers": "encoder_layers",
    "decoder_layers": "decoder_layers",
    "encoder_embed_dim": "width",
    "decoder_embed_dim": "width",
    "encoder_ffn_embed_dim": "ffn",
    "decoder_ffn_embed_dim": "ffn",
    "encoder_attention_heads": "heads",
    "decoder_attention_heads": "heads",
}
_OPTIONS = SIZES | {
    "activation_fn": "activation",
    "encoder_normalize_before": "pre_norm",
    "decoder_normalize_before": "pre_norm",
}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    for name in SIZES:
        add(flag(name), type=int, metavar="N")
    add("--activation-fn", choices=["relu", "gelu"])
    for name in ("--encoder-normalize-before", "--decoder-normalize-before"):
        add(name, action="store_true", help="pre-norm, on both sides")
    for name in ("--dropout", "--attention-dropout", "--activation-dropout"):
        add(name, type=float, metavar="P")
    for name in ("--share-all-embeddings", "--share-decoder-input-output-embed"):
        add(name, action="store_true", help="always on")
    add("--pretrained-bert", metavar="NAME_OR_FOLDER", help="start from this BERT, or 'none'")
    add("--embed-init", choices=["first", "mean"], help="which characters give a subword's row")
    add("--init-model", metavar="FOLDER", help="start from a model folder, or 'builtin'")
    add(
        "--precision",
        choices=["auto", "bfloat16", "float32"],
        help="of training's arithmetic (default: bfloat16 where the hardware has it)",
    )


def requested(args: argparse.Namespace) -> dict[str, tuple[str, Any]]:
    """Map each field of Shape that the command line sets to its option and value."""
    fields: dict[str, tuple[str, Any]] = {}
    for name, field in _OPTIONS.items():
        value = getattr(args, name, None)
        if value is None:
            continue
        if name in SIZES and value < 1:
            raise AnchiLMError(f"{flag(name)} must be at least 1")
        if field in fields and fields[field][1] != value:
            raise AnchiLMError(f"{fields[field][0]} and {flag(name)} must be equal")
        fields[field] = flag(name), value
    return fields


def overridden(shape: Shape, args: argparse.Namespace) -> Shape:
    shape = dataclasses.replace(shape, **{f: value for f, (_, value) in requested(args).items()})
    if shape.width % shape.heads:
        raise AnchiLMError(f"a width of {shape.width} does not divide into {shape.heads} heads")
    return shape


def refuse_changes(shape: Shape, args: argparse.Namespace, origin: str, free: set[str]) -> None:
    """Refuse options that contradict pretrained weights, but for the `free` fields."""
    for field, (option, value) in requested(args).items():
        if field not in free and value != getattr(shape, field):
            raise AnchiLMError(
                f"{option} {value} does not match {origin}, which has {getattr(shape, field)}"
            )


def check_task(task: Any) -> None:
    if task.source_dictionary != task.target_dictionary:
        raise AnchiLMError("AnchiLM's models share one dictionary: use --task anchilm_translation")
