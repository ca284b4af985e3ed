"""Choose what a new model starts from: random weights, a BERT, or a model folder."""

import argparse
import dataclasses
from collections.abc import Callable, Sequence

import torch
from torch import nn

from anchilm.errors import AnchiLMError
from anchilm.export.weights import read_state
from anchilm.models import options
from anchilm.models.bert import Bert
from anchilm.models.neighbours import look_at_neighbours
from anchilm.models.shapes import ARCHITECTURES, SIKUROBERTA
from anchilm.shape import Shape
from anchilm.translate.folder import ModelFolder

Start = tuple[Shape, Callable[[nn.Module], object]]


def choose_start(args: argparse.Namespace, tokens: Sequence[str]) -> Start:
    """Return the model's shape, and a function that gives it its first weights."""
    shape = ARCHITECTURES[args.arch][0]
    bert, folder = getattr(args, "pretrained_bert", None), getattr(args, "init_model", None)
    if folder:
        if bert not in (None, "none"):
            raise AnchiLMError("give --init-model or --pretrained-bert, not both")
        shape, state = _read_folder(args, tokens, free=set())
        return shape, lambda model: model.load_state_dict(state)
    if bert is None and args.arch == "anchilm":
        bert = SIKUROBERTA
    if bert in (None, "none"):
        return _afresh(options.overridden(shape, args))
    if shape.bert_style:
        return _from_bert(args, Bert(bert), tokens)
    # The layers are not BERT's, so only the embeddings carry over.
    shape = options.overridden(shape, args)
    return _afresh(shape, Bert(bert).projected_embeddings(tokens, args.embed_init, shape.width))


def _afresh(shape: Shape, embeddings: torch.Tensor | None = None) -> Start:
    def initialise(model: nn.Module) -> None:
        if embeddings is not None:
            model.get_parameter("encoder.embed_tokens.weight").data.copy_(embeddings)
        if shape.pre_norm and not shape.bert_style:  # the paper's models keep the paper's start
            look_at_neighbours(model)

    return shape, initialise


def _from_bert(args: argparse.Namespace, bert: Bert, tokens: Sequence[str]) -> Start:
    options.refuse_changes(bert.shape, args, bert.name, {"encoder_layers", "decoder_layers"})
    shape, available = options.overridden(bert.shape, args), bert.shape.encoder_layers
    if "decoder_layers" not in options.requested(args):
        shape = dataclasses.replace(shape, decoder_layers=max(1, shape.encoder_layers // 2))
    if max(shape.encoder_layers, 2 * shape.decoder_layers) > available:
        raise AnchiLMError(
            f"{bert.name} has {available} layers, too few for {shape.encoder_layers} encoder and "
            f"{shape.decoder_layers} decoder layers (a decoder layer takes two)"
        )
    return shape, lambda model: model.load_state_dict(bert.state(shape, tokens, args.embed_init))


def choose_tagger_start(args: argparse.Namespace, tokens: Sequence[str]) -> Start:
    """Start at random, or from the lowest layers of a translator's encoder."""
    shape = options.overridden(ARCHITECTURES[args.arch][0], args)
    if not getattr(args, "init_model", None):
        return _afresh(shape)
    translator, state = _read_folder(args, tokens, free={"encoder_layers"})
    layers = min(shape.encoder_layers, translator.encoder_layers)
    shape = dataclasses.replace(translator, encoder_layers=layers, decoder_layers=0)
    return shape, lambda model: model.load_state_dict(state, strict=False)


def _read_folder(
    args: argparse.Namespace, tokens: Sequence[str], free: set[str]
) -> tuple[Shape, dict[str, torch.Tensor]]:
    folder = ModelFolder.open(args.init_model)
    options.refuse_changes(folder.shape, args, f"the model {args.init_model}", free)
    if list(tokens) != folder.codec.tokens:
        raise AnchiLMError(
            f"the data's vocabulary is not that of the model {args.init_model}: "
            f"make the data folder with `anchilm prepare --model {args.init_model}`"
        )
    state = {name: torch.from_numpy(value) for name, value in read_state(folder).items()}
    return folder.shape, state
