"""Find the names in a roll, whose clauses each say who does what: 钱邦恭屯长安，尤远景攻襄阳."""

import re

from anchilm.text.characters import PRIVATE_USE
from anchilm.text.spans import Span, replace
from anchilm.text.surnames import CERTAIN, POSSIBLE

# Here \w stands for a Han character, whose ranges take a millisecond to compile at each use.
_IN_NAME = rf"(?![曰以而乃皆并其所者亦又欲遣罢兵军人])[\w{PRIVATE_USE}□]"
_VERB = "[守屯镇驻据保戍居攻取救伐击讨围战出入奔徙引率将领督为知拜迁]"
_NAME = rf"(?<!\w)(?={POSSIBLE})(?:{_IN_NAME}){{2,3}}(?<![入出居])"
_BEFORE_VERB = re.compile(rf"{_NAME}(?<!太)(?!将军)(?={_VERB}\w)")
_BEFORE_THREE = re.compile(rf"{_NAME}(?=\w{{3}}\b)")  # any verb, and a place
# A clause that opens with one of these, or has one of those before its verb, seldom names a person.
_SUBJECT = re.compile("[王齐秦魏赵韩吴宋郑卫鲁周胡何安常方时于余水]")
_WORD = re.compile("[不之则遂无未可能使复师必数既已敢自多与若唯今急怒惧喜故得分用颇或]")


def _names(text: str) -> list[Span]:
    """Two clauses with known verbs make a roll, and so do three of one shape."""
    known = _roll(list(_BEFORE_VERB.finditer(text)), 2)
    shaped = _roll(list(_BEFORE_THREE.finditer(text)), 3)
    is_even = len({end - start for start, end in shaped}) == 1
    return shaped if is_even and len(shaped) > len(known) else known


def _roll(found: list[re.Match[str]], fewest: int) -> list[Span]:
    """Plain names make a roll, and then vouch for those of their length, such as 常无之."""
    plain = [name[0] for name in found if not _WORD.search(name[0])]
    if len(plain) < fewest or all(len(name) == 2 and _SUBJECT.match(name) for name in plain):
        return []
    lengths = set(map(len, plain))
    return [
        name.span()
        for name in found
        if name[0] in plain
        or (len(name[0]) in lengths and (len(name[0]) == 3 or re.match(CERTAIN, name[0])))
    ]


def changed_rolls(source: str, translation: str) -> list[Span]:
    """Find all the names of a roll that loses or repeats one, lest the retry spoil another."""
    names = _names(source)
    written = (source[start:end] for start, end in names)
    return names if any(translation.count(name) != source.count(name) for name in written) else []


def without_verbs(text: str) -> str:
    """Part a roll at its verbs, since 元攻 in 金彦元攻洛阳 is no part of a name."""
    verbs = [(end, end + 1) for _, end in _names(text)]
    return replace(text, verbs, "，" * len(verbs))
