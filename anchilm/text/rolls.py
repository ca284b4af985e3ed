"""Find the names in a roll, whose clauses each say who does what: 钱邦恭屯长安，尤远景攻襄阳."""

import re

from anchilm.text.characters import PRIVATE_USE
from anchilm.text.spans import Span, replace
from anchilm.text.surnames import POSSIBLE

# Here \w stands for a Han character, whose ranges take a millisecond to compile at each use.
_IN_NAME = rf"(?![以不之而则乃遂皆并其所者无未亦又欲可能使遣罢复兵军师人])[\w{PRIVATE_USE}□]"
_VERB = "[守屯镇驻据保戍居攻取救伐击讨围战出入奔徙引率将领督为知拜迁]"
_NAME = rf"(?<!\w)(?={POSSIBLE})(?:{_IN_NAME}){{2,3}}"
_BEFORE_VERB = re.compile(rf"{_NAME}(?<!太)(?!将军)(?={_VERB}\w)")
_BEFORE_THREE = re.compile(rf"{_NAME}(?=\w{{3}}\b)")  # any verb, and a place


def _names(text: str) -> list[Span]:
    """Two clauses with known verbs make a roll, and so do three of one shape."""
    known = [name.span() for name in _BEFORE_VERB.finditer(text)]
    shaped = [name.span() for name in _BEFORE_THREE.finditer(text)]
    if len(shaped) > max(2, len(known)) and len({end - start for start, end in shaped}) == 1:
        return shaped
    return known if len(known) > 1 else []


def changed_rolls(source: str, translation: str) -> list[Span]:
    """Find all the names of a roll that loses or repeats one, lest the retry spoil another."""
    names = _names(source)
    written = (source[start:end] for start, end in names)
    return names if any(translation.count(name) != source.count(name) for name in written) else []


def without_verbs(text: str) -> str:
    """Part a roll at its verbs, since 元攻 in 金彦元攻洛阳 is no part of a name."""
    verbs = [(end, end + 1) for _, end in _names(text)]
    return replace(text, verbs, "，" * len(verbs))
