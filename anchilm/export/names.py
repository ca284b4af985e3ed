"""Where each of the model's modules lies in a CTranslate2 model.

CTranslate2 has no interleaved decoder, but runs one exactly as two of its own layers, each with
one "null" attention of zero weights:

    layer   self-attention   cross-attention   FFN
    2i      real             null              first
    2i + 1  null             real              second

Under post-norm a null attention still normalises. So it takes over the norm of the sublayer
before it, which gets a unit norm instead: normalising twice changes nothing.
"""

from anchilm.shape import Shape

_SELF = {"query_key_value": "linear_0", "output": "linear_1"}
_CROSS = {"query": "linear_0", "key_value": "linear_1", "output": "linear_2"}
_FFN = {"expand": "linear_0", "output": "linear_1"}


def module_names(shape: Shape) -> dict[str, str]:
    """Map each module that has a weight and a bias to its CTranslate2 scope."""
    names = {}

    def add(ours: str, theirs: str, linears: dict[str, str], norm_in: str | None = None) -> None:
        names.update({f"{ours}.{a}": f"{theirs}/{b}" for a, b in linears.items()})
        names[f"{ours}.norm"] = f"{theirs if shape.pre_norm else norm_in or theirs}/layer_norm"

    for side in shape.sides:
        if shape.bert_style:
            names[f"{side}.embedding_norm"] = f"{side}/layernorm_embedding"
        if shape.pre_norm:
            names[f"{side}.final_norm"] = f"{side}/layer_norm"
    for i in range(shape.encoder_layers):
        add(f"encoder.layers.{i}.self_attention", f"encoder/layer_{i}/self_attention", _SELF)
        add(f"encoder.layers.{i}.ffn", f"encoder/layer_{i}/ffn", _FFN)
    for i in range(shape.decoder_layers):
        ours = f"decoder.layers.{i}"
        if shape.bert_style:
            first, last = f"decoder/layer_{2 * i}", f"decoder/layer_{2 * i + 1}"
            add(f"{ours}.self_attention", f"{first}/self_attention", _SELF, f"{first}/attention")
            add(f"{ours}.self_ffn", f"{first}/ffn", _FFN, f"{last}/self_attention")
        else:
            last = f"decoder/layer_{i}"
            add(f"{ours}.self_attention", f"{last}/self_attention", _SELF)
        add(f"{ours}.cross_attention", f"{last}/attention", _CROSS)
        add(f"{ours}.ffn", f"{last}/ffn", _FFN)
    return names


def tensor_names(shape: Shape) -> dict[str, str]:
    """Map each tensor of the model's state to its CTranslate2 variable."""
    names = {}
    for side in shape.sides:
        table = "embeddings_0" if side == "encoder" else "embeddings"
        names[f"{side}.embed_tokens.weight"] = f"{side}/{table}/weight"
        names[f"{side}.positions"] = f"{side}/position_encodings/encodings"
    for ours, theirs in module_names(shape).items():
        weight, bias = ("gamma", "beta") if ours.endswith("norm") else ("weight", "bias")
        names |= {f"{ours}.weight": f"{theirs}/{weight}", f"{ours}.bias": f"{theirs}/{bias}"}
    return names
