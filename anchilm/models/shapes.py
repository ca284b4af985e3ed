"""Each architecture's shape and dropout."""

from dataclasses import replace

from anchilm.shape import Shape

SIKUROBERTA = "SIKU-BERT/sikuroberta"

_PAPER = Shape(
    encoder_layers=12,
    decoder_layers=6,
    width=768,
    ffn=3072,
    heads=12,
    positions=512,
    activation="gelu",
    pre_norm=False,
    bert_style=True,
    epsilon=1e-12,
)
_BASE = Shape(
    encoder_layers=6,
    decoder_layers=6,
    width=512,
    ffn=2048,
    heads=8,
    positions=1024,
    activation="relu",
    pre_norm=False,
    bert_style=False,
    epsilon=1e-5,
)
_SMALL = replace(_BASE, decoder_layers=2, width=256, ffn=1024, heads=4, pre_norm=True)
_TINY = replace(_PAPER, encoder_layers=2, decoder_layers=1, width=64, ffn=128, heads=2)

ARCHITECTURES = {
    "anchilm": (_PAPER, 0.1),
    "anchilm_baseline": (_BASE, 0.2),
    "anchilm_small": (_SMALL, 0.0),
    "anchilm_tiny": (_TINY, 0.0),
    "anchilm_punctuator": (replace(_SMALL, decoder_layers=0), 0.0),
}
