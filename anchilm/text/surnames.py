"""The common surnames, as parts of regular expressions."""

import re

_NEVER_WORDS = "刘冯彭潘袁董吕蒋沈卢汪崔廖姚邱谭韦邹郝邵倪俞翟聂龚裴窦庾荀苻褚卞阮嵇郗蔺晁"
_SELDOM_WORDS = "李张杨徐孙朱罗谢萧程苏杜姜范陆贾孟阎段贺尹陶樊乔庞葛耿冉郭骆"
# Not 和, 于, 方, 任 and the like, which are more often words by themselves.
_ALSO_STATES_OR_WORDS = (
    "王陈赵黄周吴马胡林何高梁郑宋唐韩曹许邓蔡魏田丁江傅钟夏石熊秦薛侯孔史顾严温殷颜鲁邢伍焦柳岳"
    "虞桓寇檀霍班房狄娄元毛"
)
_COMPOUND = (
    "司马|慕容|宇文|欧阳|诸葛|拓跋|完颜|耶律|尔朱|长孙|公孙|夏侯|皇甫|独孤|令狐|赫连|乞伏|秃发|沮渠|"
    "斛律|尉迟|贺拔|贺若|贺兰|哥舒|淳于|仆固|仆散|斛斯|叔孙|徒单|达奚|申屠|屈突|豆卢|鲜于|钟离|万俟|"
    "库狄|毌丘|毋丘|侯莫陈|阿史那|纥石烈"
)
# With these the list is nearly whole, but only their place in a roll tells them from words.
_RARER = (
    "钱卫尤施华金戚喻柏水章云奚郎昌苗凤花方任鲍费廉岑雷汤滕毕邬安常乐于时皮齐康余卜平和穆向叶白龙万武"
    "戴莫洪文牛易盛包符祝甘梅关童路席管尚翁单纪项屈辛虢凌景柯蒲成牟阳欧甄米贝臧茅麻季危柴蓝闵解"
)

ANY = f"(?:{_COMPOUND}|[{_NEVER_WORDS}{_SELDOM_WORDS}{_ALSO_STATES_OR_WORDS}])"
CERTAIN = f"[{_NEVER_WORDS}{_SELDOM_WORDS}]"  # seldom anything but a surname
POSSIBLE = f"(?:{ANY}|[{_RARER}])"
UNMISTAKABLE = f"(?:{_COMPOUND}|[{_NEVER_WORDS}])"  # even with no dictionary to ask
SURNAME = re.compile(f"{ANY}(?=(.))")  # its group is the next character
