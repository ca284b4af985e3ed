"""Tell when a translation keeps a count but changes what it measures: 一纪 is not 一年."""

import re

from anchilm.text import spans

_UNITS = "仞寻丈尺寸里步斛斗升石钟釜钧镒斤铢顷亩匹端年岁月日天"
_SAME = str.maketrans("两几岁天", "二数年日")
_NUMERAL = "[一二两三四五六七八九十百千万数几]"
_COUNT = f"(?<!{_NUMERAL}){_NUMERAL}+"
_MEASURE = re.compile(f"({_COUNT})[余多个]?([{_UNITS}])(?![夫人])")  # 一丈夫 is one man
_PERIOD = re.compile("(?<![第十百])([一二两三四五六七八九]|十[一二]?)([旬纪])")
# 年已八旬 is an age, but 今年已三旬 and 三年已三旬 count days.
_NEARLY = "[已届逾近将且过未满及方甫]{1,2}"
_REACHING = f"(?<![今去是明其次元一二三四五六七八九十])[寿年龄]{_NEARLY}"
_AGE = re.compile(
    f"(?:(?<=[寿年龄])|{_REACHING}){_COUNT}旬|{_COUNT}旬(?=之?[老翁叟妪母父人寿]|[高大]寿|高龄)"
    rf"|(?:年{_NEARLY}|(?<=[父母亲臣])(?:{_NEARLY})?)[六七八九]旬\b"  # 臣今年已八旬, 母八旬
)
_DAYS = re.compile("[十百][余多]?[天日]")
_LENGTHS = {"旬": 10, "纪": 12}  # in days or in years
_DIGITS = "一二三四五六七八九"


def changed_measures(source: str, translation: str) -> list[spans.Span]:
    """Find the measures that are given another unit, and the periods that are worked out wrong."""
    lost = [
        period
        for period in _PERIOD.finditer(source)
        if period[2] not in translation and _worked_out(period) not in spans.counts(translation)
    ]
    if "旬" in source and _DAYS.search(translation):
        lost += [age for age in _AGE.finditer(source) if age[0] not in translation]
    if measures := list(_MEASURE.finditer(source)):
        own, written = (set(map(_plain, _MEASURE.finditer(text))) for text in (source, translation))
        added = {count for count, _ in written - own}
        lost += [m for m in measures if _plain(m) not in written and _plain(m)[0] in added]
    return [match.span() for match in lost]


def _plain(measure: re.Match[str]) -> tuple[str, str]:
    return spans.plain_numerals(measure[1].translate(_SAME)), measure[2].translate(_SAME)


def _worked_out(period: re.Match[str]) -> str:
    """Give 三十六 for 三纪."""
    count = sum(f"{_DIGITS}十".index(c) + 1 for c in period[1].replace("两", "二"))
    digits = map(int, f"{count * _LENGTHS[period[2]]:03}")
    places = zip(digits, ("百", "十", ""), strict=True)
    return spans.plain_numerals("".join(_DIGITS[n - 1] + place for n, place in places if n))
