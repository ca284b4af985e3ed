"""Write and read CTranslate2's `model.bin`."""

import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from anchilm.export.names import tensor_names
from anchilm.shape import Shape
from anchilm.text.codec import EOS
from anchilm.translate.folder import HEAD, WEIGHTS, ModelFolder

State = Mapping[str, NDArray[np.float32]]

_TYPES = ("float32", "int8", "int16", "int32", "float16")  # in the order of CTranslate2's codes


def write_state(
    folder: Path, state: State, shape: Shape, tokens: Sequence[str], quantization: str
) -> None:
    spec = _empty_spec(shape)
    names = list(tensor_names(shape).items())
    if shape.decoder_layers:
        names.append(("decoder.embed_tokens.weight", "decoder/projection/weight"))
        spec.register_source_vocabulary(list(tokens))
        spec.register_target_vocabulary(list(tokens))
        spec.config.add_source_eos = True
        spec.config.decoder_start_token = EOS
    else:
        spec.register_vocabulary(list(tokens))
        np.save(folder / HEAD, np.vstack([state["head.weight"].T, state["head.bias"]]))
    for ours, theirs in names:
        *scopes, variable = theirs.split("/")
        module = spec
        for scope in scopes:
            name, _, number = scope.rpartition("_")
            module = getattr(module, scope, None) or getattr(module, name)[int(number)]
        setattr(module, variable, state[ours].copy())  # quantising works in place
    spec.config.layer_norm_epsilon = shape.epsilon
    spec.validate()
    spec.optimize(quantization)
    spec.save(str(folder))


def _empty_spec(shape: Shape) -> Any:
    from ctranslate2 import specs
    from ctranslate2.specs.attention_spec import MultiHeadAttentionSpec

    design = {
        "num_heads": shape.heads,
        "pre_norm": shape.pre_norm,
        "activation": specs.Activation[shape.activation.upper()],
        "layernorm_embedding": shape.bert_style,
    }
    encoder = specs.TransformerEncoderSpec(shape.encoder_layers, **design)
    encoder.scale_embeddings = not shape.bert_style
    if not shape.decoder_layers:
        return specs.TransformerEncoderModelSpec(encoder)
    layers = shape.decoder_layers * (2 if shape.bert_style else 1)
    spec = specs.TransformerSpec(encoder, specs.TransformerDecoderSpec(layers, **design))
    spec.decoder.scale_embeddings = not shape.bert_style
    if not shape.bert_style:
        return spec
    # See `names` for the null attentions and unit norms.
    heads, width = shape.heads, shape.width
    for number, layer in enumerate(spec.decoder.layer):
        is_self = bool(number % 2)
        null = MultiHeadAttentionSpec(self_attention=is_self, head_dim=1)
        inputs = [(3 * heads, width)] if is_self else [(heads, width), (2 * heads, width)]
        for linear, size in zip(null.linear, [*inputs, (width, heads)], strict=True):
            linear.weight = np.zeros(size, np.float32)
        setattr(layer, "self_attention" if is_self else "attention", null)
        for sublayer in (layer.self_attention, layer.attention, layer.ffn):
            sublayer.layer_norm.gamma = np.ones(width, np.float32)
            sublayer.layer_norm.beta = np.zeros(width, np.float32)
    return spec


def read_state(folder: ModelFolder) -> State:
    """Give a model folder's weights in float32, under the model's own names."""
    with (folder.path / WEIGHTS).open("rb") as stream:
        variables = _read_variables(stream)
    state = {}
    for ours, theirs in tensor_names(folder.shape).items():
        state[ours] = variables[theirs].astype(np.float32)
        if variables[theirs].dtype == np.int8:
            state[ours] /= variables[f"{theirs}_scale"][:, None]
    return state


def _read_variables(stream: BinaryIO) -> dict[str, NDArray[Any]]:
    """Undo CTranslate2's `ModelSpec._serialize`; it has no reader of its own in Python."""

    def number(code: str) -> int:
        return int(struct.unpack(code, stream.read(struct.calcsize(code)))[0])

    def string() -> str:
        return stream.read(number("H"))[:-1].decode()

    number("I"), string(), number("I")  # the file's version, the spec's name and its revision
    variables = {}
    for _ in range(number("I")):
        name = string()
        sizes = [number("I") for _ in range(number("B"))]
        dtype = _TYPES[number("B")]
        variables[name] = np.frombuffer(stream.read(number("I")), dtype).reshape(sizes)
    for _ in range(number("I")):
        alias, name = string(), string()
        variables[alias] = variables[name]
        if f"{name}_scale" in variables:  # the file has no alias for a shared tensor's scale
            variables[f"{alias}_scale"] = variables[f"{name}_scale"]
    return variables
