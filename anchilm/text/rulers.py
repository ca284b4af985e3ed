"""Take out the rulers' names that a translation has and its source has not.

Translators write 太宗 for 上 and 齐景公 for 齐侯 because they have the whole chapter. From one
sentence, such a name is a guess.
"""

import re

from anchilm.text.spans import Span

_CLAUSE_START = "(?<![^，。；：？！“ ])"
DYNASTY = f"(?:{_CLAUSE_START}后|[北南东西刘])?[秦汉魏晋宋齐梁陈周隋唐辽金元明清]"
_STATE = "[齐楚秦赵魏韩燕吴越晋周宋鲁郑卫陈蔡曹梁汉]"
_NO_STATE = "[守保护捍宿侍防拱]卫|[超穿逾翻僭跨]越|清楚|整齐|条陈"  # words that end as a state does
_POSTHUMOUS = "[文武景明宣元成哀平安顺桓灵献惠炀高昭章和冲质殇怀愍穆康恭庄襄僖闵隐定悼厉威简孝]"
_EARLY_KINGS = "喾尧舜辛乙颛挚"  # whose names follow their title
# Each look-ahead lists the ordinary words that the title would be the start of, such as 宗庙.
_TEMPLE_NAME = (
    "(?<!的)[太高世成显肃烈]祖(?![父母先辈业宗籍])"
    "|[太高世中睿玄肃代德顺宪穆敬文武宣懿僖昭真仁英神哲徽钦孝光宁理度章熙兴道圣成明庄显]宗"
    "(?![族室庙旨派法教师亲社伯耀])"
)
_EMPEROR = re.compile(
    f"(?:{DYNASTY})??(?:(?P<temple>{_TEMPLE_NAME})(?:皇帝)?"
    f"|[光太道神]?(?P<style>{_POSTHUMOUS}{{1,2}}|[黄尧舜])帝(?![王业位国室都京号师{_EARLY_KINGS}]))"
)
_LORD = re.compile(
    f"(?:(?P<state>{_STATE})(?<!{_NO_STATE})|{_CLAUSE_START}(?=[文武景桓灵惠昭穆康庄襄僖隐悼厉哀]))"
    f"(?P<style>{_POSTHUMOUS}{{0,2}})(?P<title>[王公])(?![子孙主后卿室府朝位国族道])"
)
# The surname of a ruling house, after a title. Those that are also words need a given name.
_HOUSE = re.compile(
    "(?:[太世皇]子|[国君后]主|皇[帝上]|王)(?P<surname>司马|拓跋|慕容|宇文|完颜|耶律|赫连|[刘李苻姚嬴]"
    "|赵(?!国)|朱(?![红笔批])|曹|萧(?![条瑟])|杨(?![柳树])|孙(?![子女儿])|高(?=[欢澄洋殷演湛纬])"
    "|陈(?=[霸蒨顼叔])|元(?=[宏恪诩])|石(?=[勒虎敬重]))(?=(?P<given>.))"
)
_CALLED = re.compile(f"[太世皇]子|{_STATE}?[主王]|[上帝]")
_TITLE = re.compile("[帝祖宗王公]")
_REIGN_YEAR = re.compile("(..)[元一二三四五六七八九十]{0,3}年")


def without_guessed_rulers(source: str, translation: str) -> str:
    """Call each ruler what the source calls him, or by a plain title."""
    if not _TITLE.search(translation):
        return translation
    translation = _EMPEROR.sub(lambda match: _emperor(match, source), translation)
    return _LORD.sub(lambda match: _lord(match, source), translation)


def given_names(source: str, translation: str) -> list[Span]:
    """Find a source's titles, if a translation gives one a personal name: 太子李世民 for 太子."""
    for name in _HOUSE.finditer(translation):
        if name["surname"][-1] not in source and name["given"] not in source:
            return [title.span() for title in _CALLED.finditer(source)]
    return []


def _emperor(match: re.Match[str], source: str) -> str:
    if temple := match["temple"]:
        # A 祖 or 宗 that is in no name may be what this one translates.
        given = temple in source or temple[1] in _EMPEROR.sub("", source)
    else:
        given = match["style"][-1] in source.replace("轩辕", "黄")
    reign = _REIGN_YEAR.match(match.string, match.end())
    if given or (reign and reign[1] in source):
        return match[0]
    lost = {name[0] for name in _EMPEROR.finditer(source) if name[0] not in match.string}
    return lost.pop() if len(lost) == 1 else "皇帝"


def _lord(match: re.Match[str], source: str) -> str:
    state, style, title = match["state"] or "", match["style"], match["title"]
    if (state + style)[-1:] in source:
        return match[0]
    if state and state in source:
        called = re.search(f"{state}[王公侯伯子君主]", source)
        return called[0] if called else match[0]
    if re.search(f"(?<!{_STATE}){title}", source):
        return "大王" if title == "王" else title
    return match[0]
