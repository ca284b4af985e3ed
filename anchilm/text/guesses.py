"""Take out of a translation the names, reigns and ranks that only a guess could have put there."""

import re

from anchilm.text import spans
from anchilm.text.rulers import DYNASTY, without_guessed_rulers
from anchilm.text.surnames import UNMISTAKABLE

_NO_SPEAKER = re.compile("[对答问又]?曰")
_VERB = "又?(?:回答|[问答])?[说道]?："
_SPEAKER = re.compile(f"(?!.?{_VERB})[^曰]{{2,3}}?(?=[又回说问答])(?={_VERB})")
_RANK = re.compile("[，、][正从]?[一二三四五六七八九]品(?=[，。；]|$)")
# Later historians' names for states that called themselves 秦 or 魏; but not 以后 or 河南.
_DYNASTY = re.compile(
    "(?<![从以先之此目])前[秦燕赵凉蜀]"
    "|(?<![以之此随然其最而年日月久事死亡灭来入前太皇王])后[秦燕赵凉蜀汉魏梁唐晋周]"
    "|(?<![河江山陕淮岭湖关辽东西南北])(?:北[魏齐周汉燕凉宋]|南[齐梁陈唐汉燕凉宋]|东[汉晋魏吴周]|西[汉晋魏秦燕凉周])"
)
_TOLD_APART = re.compile(f"{_DYNASTY.pattern}|元魏|刘宋|萧[齐梁]")
_IN_REIGN_NAMES = (
    "万上业中丰久义乌乐乾云五亨仁仪会保元先光兴册凤凰初功化升历同启和咸唐嗣嘉国圣地垂复大天太如始孝宁"
    "宅安定宝宣寿封崇常干平广庆应康延建开弘征德徽总意成承拱授政文昌明昭显普景更朔本正武永汉河治泰洪淳清"
    "灵炎熙熹爵狩玺瑞甘登皇监真君眷祐佑神祥祯福禧禾竟章端符纪绍统绥绪耀至致节衡观视证调象贞赐赤足载辅运"
    "通道重长阳隆雍露青靖顺鸿麟黄鼎龙龟"
)
_REIGN = re.compile(
    rf"\b(?:{DYNASTY}[朝代]?)??([{_IN_REIGN_NAMES}]{{2,4}})"
    "((?:元|[一二三四五六七八九十]+)年)"
)
# Before a given name, but not before a title: 高后 is 吕后. 东方朔 and 太史慈 begin as words do.
_SURNAME = re.compile(rf"(?:{UNMISTAKABLE}|东方(?=朔)|太史(?=慈))(?![氏家姓后皇太帝王公])(?=(\w))")
_CLASSIC = re.compile("[书诗易礼传](?=[曰云称])")


def without_guessed_speaker(source: str, translation: str) -> str:
    """Where a sentence opens with a bare 曰, do not say that 孟子 speaks."""
    speaker = _SPEAKER.match(translation) if _NO_SPEAKER.match(source) else None
    if speaker and translation.count(speaker[0]) > source.count(speaker[0]):
        return translation[speaker.end() :]
    return translation


def without_guessed_rank(source: str, translation: str) -> str:
    """The corpus's translators took the ranks of offices from notes that its sources lack."""
    return translation if "品" in source else _RANK.sub("", translation)


def without_guessed_dynasty(source: str, translation: str) -> str:
    """Leave 秦 as 秦: one sentence does not tell 前秦 from 后秦, or from a prince of 秦."""

    def called(name: re.Match[str]) -> str:
        which, state = name[0][0], name[0][1]
        is_bare = name[0] not in source and state in _TOLD_APART.sub("", source)
        return state if is_bare and translation.count(which) > source.count(which) else name[0]

    return _DYNASTY.sub(called, translation)


def without_guessed_reign(source: str, translation: str) -> str:
    """Leave 十三年 as it is: only the chapter tells whether it is of 贞观 or of 万历."""

    def dated(year: re.Match[str]) -> str:
        is_bare = re.search(rf"\b{year[2]}", source) and year[1][-2:] not in source
        return year[2] if is_bare else year[0]

    return _REIGN.sub(dated, translation) if "年" in source else translation


def without_guessed_surname(source: str, translation: str) -> str:
    """Leave 弼 as 弼, who need not be the famous 贺若弼."""

    def kept(surname: re.Match[str]) -> str:
        return "" if surname[1] in source and set(surname[0]).isdisjoint(source) else surname[0]

    return _SURNAME.sub(kept, translation)


def guessed_titles(source: str, translation: str) -> list[spans.Span]:
    """Find the titles with no character from the source: 书 may be 《尚书》, but not 《春秋》."""
    titles = spans.TITLE.finditer(translation)
    return [title.span(1) for title in titles if set(title[1]).isdisjoint(source)]


def without_guesses(source: str, translation: str) -> str:
    """Call people, states, years, offices and a classic what the source calls them."""
    translation = without_guessed_reign(source, without_guessed_rank(source, translation))
    translation = without_guessed_surname(source, without_guessed_dynasty(source, translation))
    if len(classics := set(_CLASSIC.findall(source))) == 1:
        guessed = guessed_titles(source, translation)
        translation = spans.replace(translation, guessed, [*classics] * len(guessed))
    return without_guessed_speaker(source, without_guessed_rulers(source, translation))
