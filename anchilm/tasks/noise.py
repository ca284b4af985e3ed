"""T5's span corruption and BART's text infilling, on token ids without their end token."""

from collections.abc import Callable, Sequence

import numpy as np

from anchilm.text.spans import Span


def choose_spans(
    size: int, rate: float, draw_length: Callable[[], int], rng: np.random.Generator
) -> list[Span]:
    """Choose sorted spans that do not touch, and that cover `rate` of the tokens on average.

    They are laid on a circle that is then turned, so every place is as likely to be covered.
    """
    lengths: list[int] = []
    remaining = rate * size
    while remaining > 0:
        length = draw_length()
        # The last span is taken whole or not at all: cutting it short would lower the mean.
        if length > remaining and rng.random() > remaining / length:
            break
        if sum(lengths) + length + len(lengths) >= size:
            break
        lengths.append(length)
        remaining -= length
    gaps = np.sort(rng.choice(size - sum(lengths), len(lengths), replace=False)).tolist()
    spans, covered, turn = [], 0, int(rng.integers(max(size, 1)))
    for gap, length in zip(gaps, lengths, strict=True):
        start = (gap + covered + turn) % size
        spans.append((start, min(start + length, size)))
        if start + length > size:
            spans.append((0, start + length - size))
        covered += length
    return sorted(spans)


def corrupt_spans(
    tokens: list[int], sentinels: Sequence[int], rate: float, mean: float, rng: np.random.Generator
) -> tuple[list[int], list[int]]:
    """Put a sentinel in each span's place. The target is each sentinel followed by its span."""
    spans = choose_spans(len(tokens), rate, lambda: 1 + int(rng.poisson(mean - 1)), rng)
    source, target, done = [], [], 0
    for (start, end), sentinel in zip(spans, sentinels, strict=False):
        source += [*tokens[done:start], sentinel]
        target += [sentinel, *tokens[start:end]]
        done = end
    return source + tokens[done:], target


def infill(
    tokens: list[int],
    draw_mask: Callable[[], int],
    rate: float,
    mean: float,
    rng: np.random.Generator,
) -> tuple[list[int], list[int]]:
    """Put one mask in each span's place, even an empty span's. The target is the whole text."""
    source, done = [], 0
    for start, end in choose_spans(len(tokens), rate, lambda: int(rng.poisson(mean)), rng):
        source += [*tokens[done:start], draw_mask()]
        done = end
    return source + tokens[done:], tokens
