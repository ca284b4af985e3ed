"""Classes of characters, and the normal form in which a model sees text."""

import functools
import operator
import re

from anchilm.text.script import simplify

# Bodies of regular-expression classes.
HAN = "〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
PRIVATE_USE = "\ue000-\uf8ff\U000f0000-\U0010ffff"

STOPS = "。！？"
PAUSES = "，、；："
OPENERS = "“‘「『（【〔［〈｛〖"
CLOSERS = "”’」』）】〕］〉｝〗"
PUNCTUATION = STOPS + PAUSES + OPENERS + CLOSERS + "《》"

# Tables for `str.translate`, between the two styles of quotation mark.
TO_CURLY = str.maketrans("「」『』", "“”‘’")
TO_CORNER = {curly: corner for corner, curly in TO_CURLY.items()}

_HAN = re.compile(f"[{HAN}]")
_NOT_HAN = re.compile(f"[^{HAN}]+")
_FORMS = TO_CURLY | str.maketrans(
    "﹁﹂﹃﹄｢｣｡､﹐﹑﹒﹔﹕﹖﹗∶︰",
    "“”‘’“”。、，、。；：？！：：",
    "\u200b\ufeff\u00ad",
)
_WIDE = str.maketrans(",.．;:?!", "，。。；：？！")
# ASCII punctuation is Chinese punctuation after Chinese text, and itself in "3.14" or "&KR01;".
_NARROW = re.compile(
    f"(?<=[{HAN}{SELECTORS}{PRIVATE_USE}□{CLOSERS}》\"')]) ?(?:[,;:?!]|[.．](?![.A-Za-z]))[?!]*"
)


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


def han_only(text: str) -> str:
    return _NOT_HAN.sub("", text)


def character_pairs(text: str) -> list[str]:
    """List each character with the one after it."""
    return list(map(operator.add, text, text[1:]))


def in_twos(text: str) -> list[str]:
    """Cut text that is pairs of characters, one after another, into those pairs."""
    return list(map(operator.add, text[::2], text[1::2]))


def normalise(text: str) -> str:
    """Give Simplified script, curly quotes, full-width punctuation and single spaces."""
    text = " ".join(simplify(text).translate(_FORMS).split())
    return _NARROW.sub(lambda match: match[0].lstrip().translate(_WIDE), text)


@functools.cache
def is_uncommon(character: str) -> bool:
    """Say whether this is a Han character outside the 3,755 of GB 2312's first level."""
    return has_han(character) and not b"\xb0" <= character.encode("gb2312", "ignore") < b"\xd8"


def is_rare(character: str) -> bool:
    """Say whether this is a Han character outside GB 2312, which older software could not type."""
    return has_han(character) and not character.encode("gb2312", "ignore")
