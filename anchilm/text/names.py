"""Find people's names: after a surname, and where a biography introduces them."""

import re

from anchilm.text.characters import HAN
from anchilm.text.rulers import DYNASTY
from anchilm.text.spans import Span

# Not 和, 于, 方, 任 and the like, which are more often words by themselves.
_SINGLE = (
    "李王张刘陈杨赵黄周吴徐孙朱马胡郭林何高梁郑罗宋谢唐韩曹许邓萧冯程蔡彭潘袁董苏吕魏蒋田杜丁沈"
    "姜范江傅钟卢汪崔陆廖姚邱夏谭韦贾邹石熊孟秦阎薛侯段郝孔邵史顾贺严尹陶温樊乔殷颜鲁倪庞邢俞翟"
    "聂葛伍骆焦柳耿岳龚裴窦虞庾桓荀苻褚卞寇檀冉阮嵇郗蔺晁霍班房狄娄元"
)
_DOUBLE = (
    "司马|慕容|宇文|欧阳|诸葛|拓跋|完颜|耶律|尔朱|长孙|公孙|"
    "夏侯|皇甫|独孤|令狐|赫连|乞伏|秃发|沮渠|斛律|尉迟"
)

SURNAME = re.compile(f"(?:{_DOUBLE}|[{_SINGLE}])(?=(.))")  # its group is the next character
# A name and a courtesy name, as in 文同，字与可. Words such as 文字 and 三字 introduce nobody.
_INTRODUCTION = re.compile(
    f"(?P<head>[{HAN}]{{1,7}}?)者?(?:，|(?<![文书名新小正写识数几一二三四五六七八九十百千万]))"
    f"字(?![之者也以曰为而不]|[书学]，)(?P<courtesy>[{HAN}]{{1,2}})(?=，|$)"
)
# Kin, a title or a dynasty; or else all but the last two characters of a long head.
_BEFORE_NAME = re.compile(
    f".*[父祖考兄弟子孙生名讳](?=..?$)|.+[王公侯](?=..?$)|(?:{DYNASTY}|吴|.{{2,}})(?=..$)"
)


def lost_introductions(source: str, translation: str) -> list[Span]:
    """Find the names that a sentence introduces and its translation lacks."""
    if not (match := _INTRODUCTION.match(source)):
        return []
    before = _BEFORE_NAME.match(match["head"])
    names = (before.end() if before else 0, match.end("head")), match.span("courtesy")
    return [(start, end) for start, end in names if source[start:end] not in translation]


def after_surnames(text: str) -> list[str]:
    """List the characters that may each begin a given name."""
    return [match[1] for match in SURNAME.finditer(text)]
