"""Find surnames, and the given names that follow them."""

import re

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


def after_surnames(text: str) -> list[str]:
    """List the characters that may each begin a given name."""
    return [match[1] for match in SURNAME.finditer(text)]
