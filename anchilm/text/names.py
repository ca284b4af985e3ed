"""Find people's names: after a surname, before a title, in a list, and at a biography's start."""

import re

from anchilm.text.characters import HAN, han_only
from anchilm.text.rulers import DYNASTY
from anchilm.text.spans import Span
from anchilm.text.surnames import ANY, CERTAIN, SURNAME

# A name and a courtesy name, as in 文同，字与可. Words such as 文字 and 三字 introduce nobody.
_INTRODUCTION = re.compile(
    f"(?P<head>[{HAN}]{{1,7}}?)者?(?:，|(?<![其此每某题碑文书名新小正写识数几一二三四五六七八九十百千万]))"
    f"字(?![之者也以曰为而不画迹皆甚]|[书学]，)(?P<courtesy>[{HAN}]{{1,2}})(?=，|$)"
)
# Kin, a title or a dynasty; or else all but the last two characters of a long head.
_BEFORE_NAME = re.compile(
    f".*[父祖考兄弟子孙生名讳](?=..?$)|.+[王公侯](?=..?$)|(?:{DYNASTY}|吴|.{{2,}})(?=..$)"
)
_TITLE = "太[尉傅守保]|丞相|[右中将]军|尚书|侍[郎中御]|司[徒空马]|先生|夫人|大夫"
# 王 is a king after a state's name, and 陈 or 周 may be a word before 君, 生 or 氏.
_TITLED = re.compile(
    f"({CERTAIN}|(?<![{HAN}])王|(?<![齐楚燕韩赵魏秦梁吴越晋汉代诸]){ANY}(?=公|{_TITLE}))"
    f"([公君生氏]|{_TITLE})"
)
# Two names or more, each with the 、 that shows where it ends. 宋人、秦兵、 are not names.
_LIST = re.compile(
    f"(?<![{HAN}])(?:{ANY}[{HAN}]{{1,2}}(?<![人国州郡县地侯公伯王师兵军将卒骑使])、){{2,}}"
)
_ITEM = re.compile("[^、]+")
_AND = "[公王帝侯]?(?:[、，和与及]|以及)"  # 秦穆 may well become 秦穆公
_TWICE = re.compile(
    f"({CERTAIN}|[陈赵毛])?(?![使将有之以为不所相自其者子世人一事日年时处家户往稍])([{HAN}])\\2"
)


def lost_introductions(source: str, translation: str) -> list[Span]:
    """Find the names that a sentence introduces and its translation lacks."""
    if not (match := _INTRODUCTION.match(source)):
        return []
    before = _BEFORE_NAME.match(match["head"])
    names = (before.end() if before else 0, match.end("head")), match.span("courtesy")
    return [(start, end) for start, end in names if source[start:end] not in translation]


def guessed_given_names(source: str, translation: str) -> list[Span]:
    """Find each surname with a title that a translation makes a full name: 李林甫 for 李公."""
    return [
        titled.span()
        for titled in _TITLED.finditer(source)
        if translation.count(titled[2] + titled[0]) > source.count(titled[2] + titled[0])
        or (titled[0] not in translation and _is_named(titled[1], source, translation))
    ]


def _is_named(surname: str, source: str, translation: str) -> bool:
    after = re.findall(f"(?<![大君国]){surname}(?![国朝军人的])([{HAN}])", translation)
    return not set(after).issubset(source)


def changed_lists(source: str, translation: str) -> list[Span]:
    """Find the names of each list that a translation does not give whole and in order."""
    lost = []
    for names in _LIST.finditer(source) if "、" in source else ():
        if not re.search(names[0].replace("、", _AND), translation):
            lost += [name.span() for name in _ITEM.finditer(source, *names.span())]
    return lost


def halved(source: str, translation: str) -> list[Span]:
    """Find each doubled character that a translation writes once, or parts from its surname."""
    return [
        twice.span()
        for twice in _TWICE.finditer(source)
        if (twice[0] not in translation if twice[1] else _is_written_once(twice, translation))
    ]


def _is_written_once(twice: re.Match[str], translation: str) -> bool:
    source, (start, end), once = twice.string, twice.span(), twice[2]
    beside = source[max(start - 1, 0) : start] + once, once + source[end : end + 1]
    is_copied = any(len(han_only(pair)) == 2 and pair in translation for pair in beside)
    return is_copied and translation.count(once) < source.count(once)


def after_surnames(text: str) -> list[str]:
    """List the characters that may each begin a given name."""
    return [match[1] for match in SURNAME.finditer(text)]
