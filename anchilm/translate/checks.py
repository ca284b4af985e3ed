"""Tell when a translation has lost, invented or repeated something."""

import re

from anchilm.text import names, rolls, rulers, spans
from anchilm.text.characters import HAN, character_pairs
from anchilm.text.codec import UNKNOWN
from anchilm.text.measures import changed_measures
from anchilm.text.omissions import miscounts_refrain, omits
from anchilm.text.repeats import repeats
from anchilm.text.spans import Span
from anchilm.text.surnames import ANY
from anchilm.translate.model import Model
from anchilm.translate.runtime import longest_translation

# 金彦攻元攻 for 金彦元攻: a character is copied early, splitting a name, and again in place.
_COPIED_EARLY = re.compile(
    f"(?![一二两三四五六七八九十百千万数])(?=([{HAN}])([{HAN}])([{HAN}])\\2)"
)
# 孙德邦恭 for 孙德邦: a name runs on into the end of another, 钱邦恭.
_RUN_ON = re.compile(f"(?=({ANY}[{HAN}]{{3}})(?<!人))")
# Whatever the source has of these is behind a placeholder, so the model has made them up.
_INVENTED = re.compile(f"[0-9A-Za-z０-９□{UNKNOWN}]")

_NOT_SIMPLIFIED = {"乾": "干", "徵": "征"}  # a model has seen corpora that simplify these blindly
# Corpora vary these too often for `model.copied` to list them.
_MISREAD = ("汨罗", "邱", "子子孙孙")


def is_broken(source: str, output: str) -> bool:
    """Say whether a model's output for masked text loops, falls short, or invents."""
    if not 0.8 * len(source) - 1 <= len(output) <= longest_translation(len(source)):
        return True
    added_titles = {output.count(mark) - source.count(mark) for mark in "《》"}
    if _INVENTED.search(output) or len(added_titles) > 1 or min(added_titles) < 0:
        return True
    return repeats(source, output) or omits(source, output) or miscounts_refrain(source, output)


def garbles_name(source: str, translation: str) -> bool:
    return _splits_name(source, translation) or _joins_names(source, translation)


def _splits_name(source: str, translation: str) -> bool:
    early = _COPIED_EARLY.findall(translation)
    return any(a + c + b in source and a + b not in source for a, b, c in early)


def _joins_names(source: str, translation: str) -> bool:
    return any(
        name[:-1] in source
        and name not in source
        and 0 < source.count(name[-2:]) < translation.count(name[-2:])
        for name in _RUN_ON.findall(translation)
    )


def missing(source: str, translation: str, model: Model) -> list[Span]:
    """Find the source's dates, numbers and names that a translation does not keep."""
    lost = spans.changed_dates(source, translation) + spans.changed_numbers(source, translation)
    lost += spans.blurred(source, translation) + rulers.given_names(source, translation)
    lost += changed_measures(source, translation) + names.lost_introductions(source, translation)
    lost += names.guessed_given_names(source, translation) + names.halved(source, translation)
    lost += names.changed_lists(source, translation) + rolls.changed_rolls(source, translation)
    lost += spans.parted_citations(source, translation)
    for name in _uncopied(source, translation, model):
        lost += [match.span() for match in re.finditer(re.escape(name), source)]
    for own, other in _NOT_SIMPLIFIED.items():
        is_lost = source.count(own) > translation.count(own)
        if is_lost and translation.count(other) > source.count(other):
            lost += [match.span() for match in re.finditer(own, source)]
    return lost


def _uncopied(source: str, translation: str, model: Model) -> list[str]:
    copied = model.copied.intersection([*source, *character_pairs(rolls.without_verbs(source))])
    copied |= {name for name in _MISREAD if name in source}
    copied |= model.copied_in_names.intersection(names.after_surnames(source))
    lost = {name for name in copied if name not in translation}
    # With 皝 lost, so is 皝为; but hiding both would hide the verb from the model.
    return [name for name in lost if len(name) == 1 or lost.isdisjoint(name)]
