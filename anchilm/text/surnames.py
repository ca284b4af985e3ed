"""The common surnames, as parts of regular expressions."""

import re

_ONLY_NAMES = (
    "李张刘杨徐孙朱郭罗谢萧冯程彭潘袁董苏吕蒋杜沈姜范卢汪崔陆廖姚邱谭韦贾邹孟阎段郝邵贺尹陶樊乔"
    "倪庞俞翟聂葛骆耿龚裴窦庾荀苻褚卞冉阮嵇郗蔺晁"
)
# Not 和, 于, 方, 任 and the like, which are more often words by themselves.
_ALSO_STATES_OR_WORDS = (
    "王陈赵黄周吴马胡林何高梁郑宋唐韩曹许邓蔡魏田丁江傅钟夏石熊秦薛侯孔史顾严温殷颜鲁邢伍焦柳岳"
    "虞桓寇檀霍班房狄娄元毛"
)
_DOUBLE = (
    "司马|慕容|宇文|欧阳|诸葛|拓跋|完颜|耶律|尔朱|长孙|公孙|"
    "夏侯|皇甫|独孤|令狐|赫连|乞伏|秃发|沮渠|斛律|尉迟"
)

ANY = f"(?:{_DOUBLE}|[{_ONLY_NAMES}{_ALSO_STATES_OR_WORDS}])"
CERTAIN = f"[{_ONLY_NAMES}]"  # seldom anything but a surname
SURNAME = re.compile(f"{ANY}(?=(.))")  # its group is the next character
