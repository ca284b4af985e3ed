"""Stretches that a translation must keep as written, and the placeholders that stand for them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from anchilm.text.characters import HAN, PUNCTUATION, SELECTORS

Span = tuple[int, int]

# Unicode's noncharacters, which exist for a program's inner use.
PLACEHOLDERS = "".join(chr(0xFDD0 + number) for number in range(16))

_STEMS, _BRANCHES = "甲乙丙丁戊己庚辛壬癸", "子丑寅卯辰巳午未申酉戌亥"
DATE = re.compile(f"[{_STEMS[::2]}][{_BRANCHES[::2]}]|[{_STEMS[1::2]}][{_BRANCHES[1::2]}]")
DAY_NUMBER = re.compile(
    "初[一二三四五六七八九十][日号]?|(?:二十|[十廿])?[一二三四五六七八九][日号]|[二三]?十[日号]"
    "|(?:(?<=[月，；。])|^)(?:(?:二十|[十廿])[一二三四五六七八九]|[二三]十)(?=[，。])"
)
# Days that are named by the moon, and the numbers that they may be given.
_MOON_DAYS = {"既望": "十六", "望": "十五", "朏": "三", "朔": "一", "晦": "晦"}
_MOON = re.compile(f"既望|(?<=月)[望朏朔晦]|(?<![{HAN}])[望朏朔晦](?=日?(?![{HAN}]))")
_DATED_MOON = re.compile(f"(?:{DATE.pattern})[朏朔晦望](?![{HAN}])")
_BARE_MOON = re.compile(f"(?:(?<=月)|(?<=月，)|^)(?:既望|[望朏朔晦])(?=日?(?![{HAN}]))")
_MONTH_END = re.compile("月[底末终]|最[后末]")
_LEAP_MONTH = re.compile("闰[正一二三四五六七八九十]{0,2}月")
TITLE = re.compile("《((?:[^《》]|《[^《》]{1,20}》){1,40})》")
_CHAPTER = re.compile(f"(?<=〈)[{HAN}]{{1,10}}(?=〉)")  # longer text in these marks is a note
_TITLE_MARK = re.compile(f"{TITLE.pattern}|(?P<lone>[《》])")
_DIGITS = "一二两三四五六七八九"
_NTH = rf"[第之]?[{_DIGITS}十廿卅百千〇]+(?:[上中下](?=[云曰载至]|\b))?"
# After a title, or as the subject of a citation; elsewhere 卷 may be "to roll up".
_VOLUME = re.compile(
    rf"(?:{TITLE.pattern}|\b(?=卷{_NTH}(?:[云曰载有至]|\b)))"
    f"(卷{_NTH}(?:[、至]卷{_NTH})*)"
)
_NUMERALS = re.compile(
    "[壹贰叁肆伍陆柒捌玖][拾佰仟][壹贰叁肆伍陆柒捌玖拾佰仟万零]*"
    f"|(?:[{_DIGITS}十廿卅卌百千万亿〇]|(?<=[十百千万])[有又零单](?=[{_DIGITS}十])"
    "|(?<=[十百千])[余多](?=[万亿]))+"
)
# After a number, or in it, these make it approximate.
_ABOUT = re.compile("[余多许几]|[^，。]{0,2}(?:有[余奇]|以上|左右)")
DIGIT = re.compile("[三四五六七八九]")  # 一 and 二 also stand for "a" and "both"
_NOT_NUMBERS = re.compile(f"[{_DIGITS}]+|[十百千万亿〇]两?|万一|万万|万千|百一|一十")
# 三百五 is 350 to today's reader, so 三百有五 needs its 有 or a 零.
_ODD_UNITS = re.compile(f"(?<=[百千万])[有又零单][{_DIGITS}]$")
_PLAIN_NUMERALS = str.maketrans(
    dict(zip("壹贰叁肆伍陆柒捌玖拾佰仟两", "一二三四五六七八九十百千二", strict=True))
    | {
        "廿": "二十",
        "卅": "三十",
        "卌": "四十",
    }
    | dict.fromkeys("零单有又余多", "")
)
# Latin, digits, symbols, private use and gaps; a selector keeps the character that it modifies.
_OTHER = f"[^{HAN}{re.escape(PUNCTUATION)}\\s]"
_FOREIGN = re.compile(f"(?:[{HAN}](?=[{SELECTORS}])|{_OTHER}| (?<={_OTHER} )(?={_OTHER}))+")


def numbers(text: str) -> list[re.Match[str]]:
    """Find numbers of two characters or more, but not idioms such as 万一 and 一一."""
    return [match for match in _NUMERALS.finditer(text) if not _NOT_NUMBERS.fullmatch(match[0])]


def counts(text: str) -> Counter[str]:
    """Count a text's numbers, each in one spelling."""
    return Counter(map(plain_numerals, _NUMERALS.findall(text)))


def changed_numbers(source: str, translation: str) -> list[Span]:
    """Find the numbers that a translation lacks, letting 二百 be 两百 and 百四 be 一百零四.

    Bare digits are often idioms, as in 再三, so one is lost only if another takes its place.
    """
    if not _NUMERALS.search(source):
        return []
    found = numbers(source)
    wanted = [(number.span(), plain_numerals(number[0])) for number in found]
    lacking = Counter(plain for _, plain in wanted) - counts(translation)
    lost = [span for span, plain in wanted if plain in lacking]
    if odd := _with_odd_units(found):
        kept = set(_with_odd_units(numbers(translation)).values())
        lost += [span for span, plain in odd.items() if plain not in kept and span not in lost]
    if any(digit not in source for digit in DIGIT.findall(translation)):
        lost += [digit.span() for digit in DIGIT.finditer(source) if digit[0] not in translation]
    return lost


def _with_odd_units(found: list[re.Match[str]]) -> dict[Span, str]:
    return {n.span(): plain_numerals(n[0]) for n in found if _ODD_UNITS.search(n[0])}


def blurred(source: str, translation: str) -> list[Span]:
    """Find the numbers that gain or lose their "more than", and the dates that lose their 朔."""
    lost = [day.span() for day in _DATED_MOON.finditer(source) if day[0][-1] not in translation]
    for day in _BARE_MOON.finditer(source):
        written = _MONTH_END.sub("晦", translation)
        if day[0] not in written and _MOON_DAYS[day[0]] not in written:
            lost.append(day.span())
    if wanted := _with_exactness(source):
        changed = set(_with_exactness(translation).values()).difference(wanted.values())
        lost += [span for span, (plain, exact) in wanted.items() if (plain, not exact) in changed]
    return lost


def _with_exactness(text: str) -> dict[Span, tuple[str, bool]]:
    found = {}
    for number in numbers(text):
        about = _ABOUT.match(text, number.end())
        is_exact = not about and not _ABOUT.search(number[0])
        found[number.start(), (about or number).end()] = plain_numerals(number[0]), is_exact
    return found


def changed_dates(source: str, translation: str) -> list[Span]:
    """Find the sexagenary dates that a translation lacks; all, if it adds a day of the month.

    A day that is named by the moon, or a leap month, is found too if it gets a wrong number.
    """
    dates, moons = list(DATE.finditer(source)), list(_MOON.finditer(source))
    invented = invented_days(source, translation) if dates or moons else []
    days = {day[0].strip("初日号") for day in invented}
    misnumbered = days - {_MOON_DAYS[moon[0]] for moon in moons}
    lost = [date for date in dates if days or date[0] not in translation]
    months = list(_LEAP_MONTH.finditer(source))
    if months and set(_LEAP_MONTH.findall(translation)).difference(month[0] for month in months):
        lost += months
    return [match.span() for match in (lost + moons if misnumbered else lost)]


def parted_citations(source: str, translation: str) -> list[Span]:
    """Find each title that a translation parts from its volume, as in 《汉书》卷二."""
    return [cited.span() for cited in _VOLUME.finditer(source) if cited[0] not in translation]


def plain_numerals(text: str) -> str:
    plain = text.removesuffix("两").translate(_PLAIN_NUMERALS)  # a last 两 is the weight
    return re.sub("(?<!十)一(?=[十百千万])", "", plain)


def invented_days(source: str, translation: str) -> list[re.Match[str]]:
    """Find the days of the month that a translation names and its source does not."""
    days = DAY_NUMBER.finditer(translation)
    return [
        day for day in days if day[0].strip("初日号") + "日" not in source and day[0] not in source
    ]


def unwritable(text: str, knows: Callable[[str], bool]) -> list[Span]:
    """Find what is never shown to a model: citations, non-Chinese text, unknown characters."""
    spans = [match.span() for match in (*_FOREIGN.finditer(text), *_CHAPTER.finditer(text))]
    spans += [match.span(1) for match in TITLE.finditer(text)]
    spans += [match.span(2) for match in _VOLUME.finditer(text)]
    if text.count("《") != text.count("》"):
        spans += [match.span() for match in _TITLE_MARK.finditer(text) if match["lone"]]
    if unknown := {c for c in set(text) if not knows(c) and c not in PUNCTUATION and c != " "}:
        spans += [(i, i + 1) for i, character in enumerate(text) if character in unknown]
    return merge(spans)


def merge(spans: Iterable[Span]) -> list[Span]:
    """Sort spans, and join those that touch."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def replace(text: str, spans: Sequence[Span], replacements: Iterable[str]) -> str:
    """Put one replacement in the place of each of the sorted spans."""
    parts, done = [], 0
    for (start, end), replacement in zip(spans, replacements, strict=False):
        parts += [text[done:start], replacement]
        done = end
    return "".join(parts) + text[done:]
