"""A model's design and sizes, as a checkpoint and a model folder record them."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Shape:
    encoder_layers: int
    decoder_layers: int  # 0 for a punctuator
    width: int
    ffn: int
    heads: int
    positions: int  # the longest sequence, with its end token
    activation: str  # "relu" or "gelu"
    pre_norm: bool  # normalise before each sublayer, and once more at the end
    bert_style: bool  # interleaved decoder; learned positions; embeddings normalised, not scaled
    epsilon: float  # of LayerNorm

    @property
    def sides(self) -> tuple[str, ...]:
        return ("encoder", "decoder") if self.decoder_layers else ("encoder",)

    @property
    def decoder_sublayers(self) -> tuple[str, ...]:
        if self.bert_style:
            return ("self_attention", "self_ffn", "cross_attention", "ffn")
        return ("self_attention", "cross_attention", "ffn")
