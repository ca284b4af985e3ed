"""Tell when a translation has lost, invented or repeated something."""

import re

from anchilm.text import spans
from anchilm.text.characters import han_only
from anchilm.text.codec import UNKNOWN
from anchilm.text.spans import Span
from anchilm.translate.engine import longest_translation

_LOOP = re.compile(r"(.)\1{3}|(.{2,12}?)\2{2}|(.{5,24}?)\3")
_REPEAT = re.compile(r"(.)\1|(..).{0,24}\2")
# Whatever the source has of these is behind a placeholder, so the model has made them up.
_INVENTED = re.compile(f"[0-9A-Za-z０-９□{UNKNOWN}]")


def is_broken(source: str, output: str) -> bool:
    """Say whether a model's output for masked text loops, stops far short, or invents."""
    if not 0.8 * len(source) - 1 <= len(output) <= longest_translation(len(source)):
        return True
    if _INVENTED.search(output) or output.count("《") != output.count("》"):
        return True
    return bool(_LOOP.search(han_only(output))) and not _REPEAT.search(han_only(source))


def missing(source: str, translation: str, copied: frozenset[str]) -> list[Span]:
    """Find the source's dates, numbers and name characters that a translation does not keep."""
    lost = []
    if dates := list(spans.DATE.finditer(source)):
        invented = spans.invented_days(source, translation)
        lost += [date.span() for date in dates if invented or date[0] not in translation]
    lost += [n.span() for n in spans.numbers(source) if not spans.has_number(translation, n[0])]
    if absent := copied.intersection(source).difference(translation):
        lost += [(i, i + 1) for i, character in enumerate(source) if character in absent]
    return lost
