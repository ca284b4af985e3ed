"""Write into training pairs the placeholders and quotation marks that translation relies on."""

import random
import re
from collections.abc import Callable

from anchilm.text import spans
from anchilm.text.characters import PAUSES, STOPS, has_han, is_uncommon
from anchilm.text.codec import UNKNOWN

_PLACEHOLDER = re.compile(f"[{spans.PLACEHOLDERS}]")
_QUOTED_SHARE = 0.7  # of the pairs whose spaces could be quotation marks
_MASKED_SHARE = 0.15  # of all pairs, in which ordinary names are masked too


def without_placeholders(text: str) -> str:
    return _PLACEHOLDER.sub(UNKNOWN, text)


def teach(
    source: str, target: str, knows: Callable[[str], bool], rng: random.Random
) -> tuple[str, str]:
    """Return a normalised pair as a model should learn it."""
    source, target = without_placeholders(source), without_placeholders(target)
    if " " in source and rng.random() < _QUOTED_SHARE:
        source, target = spaces_to_quotes(source, target)
    texts = [source[start:end] for start, end in spans.unwritable(source, knows)]
    if rng.random() < _MASKED_SHARE:
        texts += _copied_stretches(source, target, rng)
    if not texts:
        return source, target
    # Any placeholder may stand anywhere, so that all are learnt equally well.
    unused = rng.sample(spans.PLACEHOLDERS, len(spans.PLACEHOLDERS))
    for text in sorted(dict.fromkeys(texts), key=len, reverse=True):
        before, after = ("《", "》") if f"《{text}》" in source else ("", "")
        whole = before + text + after
        if unused and whole in source and whole in target:
            masked = before + unused.pop() + after
            source, target = source.replace(whole, masked), target.replace(whole, masked)
    return source, target


def spaces_to_quotes(source: str, target: str) -> tuple[str, str]:
    """Scraped corpora have a space for each quotation mark. Restore those both sides agree on."""
    quoted = [_quoted(side.replace(" ：", "： ")) for side in (source, target)]
    marks = [re.findall("[“”]", side) for side in quoted]
    if marks[0] == marks[1] and len(marks[0]) <= max(2, len(source) // 4):
        return quoted[0], quoted[1]
    return source, target


def _quoted(text: str) -> str:
    first, *parts = text.split(" ")
    result, is_open = first, False
    for part in parts:
        if result.endswith("："):
            is_open = True
        else:
            is_open = not (is_open or result.endswith(tuple(STOPS)) or part[:1] in STOPS + PAUSES)
        result += ("“" if is_open else "”") + part
    return result


def _copied_stretches(source: str, target: str, rng: random.Random) -> list[str]:
    """Choose a few stretches that the target copies, preferring the likes of names and dates."""
    candidates = [match[0] for match in [*spans.DATE.finditer(source), *spans.numbers(source)]]
    weights = [20.0] * len(candidates)
    for start in range(len(source)):
        for end in range(start + 1, min(start + 3, len(source)) + 1):
            text = source[start:end]
            if not has_han(text[-1]) or text not in target:
                break
            if source.count(text) == 1:
                candidates.append(text)
                weights.append(10.0 if any(map(is_uncommon, text)) else 1.0)
    if not candidates:
        return []
    return rng.choices(candidates, weights, k=rng.choice([1, 1, 2, 3, 1 + len(source) // 6]))
