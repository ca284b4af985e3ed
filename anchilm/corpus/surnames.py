"""Take out the surnames that a translator has added.

Histories call a man by his given name alone, and translators supply the surname from the chapter.
A model that learns the habit can only guess, and is mostly wrong.
"""

import functools
import re

from anchilm.text.characters import has_han
from anchilm.text.surnames import SURNAME
from anchilm.text.words import modern_dictionary

# Words that jieba's dictionary takes for people's names; and 孔子, the usual sense of 子曰.
_ALSO_WORDS = """
    孔子 耿直 耿介 阎王 田野 田畴 田赋 高雅 高耸 高明 高悬 高攀 高寿 高飞 高扬 高昂 高升 许可
    许诺 石柱 石阶 王子 王后 王公 王府 王朝 王道 王妃 王储 王宫 王法 王侯 顾忌 顾全 顾惜 杜绝
    马鞍 马鞭 马驹 马夫 张开 张榜 张扬 张望 张大 张罗 元帅 元老 陈述 陈设 陈列 陈说 陈兵 严霜
    严正 严冬 岳父 何曾 罗致 罗绮 沈思 周全 周密 周详 周知 史传 史实 史官 钟爱 苏醒 殷勤 殷实
    林木 黄泉 黄铜 胡言 胡说 胡人 朱砂 温泉 温良 温顺 谢客 谢世 唐突 孙子 侯爵 诸侯 帝王 大王
    天王 圣王 子孙 师傅 容颜 玉石 师范 入寇 称王 陶醉 高峰 高僧 高超 王权 田园 田庄 元勋
    元宝 岳母 胡子 石洞 石屏 周旋 陈旧 张口 严令 杜鹃 寇贼
"""
_IDIOMS = ("i", "l")  # jieba's tags
# How far a word that holds the surname may reach to its left and right.
_REACHES = [(left, right) for left in range(4) for right in range(4 - left)]


@functools.cache
def _ordinary_words() -> frozenset[str]:
    words = {
        word
        for word, _, tag in modern_dictionary()
        if (2 <= len(word) <= 3 and tag[:2] != "nr") or (len(word) == 4 and tag in _IDIOMS)
    }
    return frozenset(words.union(_ALSO_WORDS.split()))


def remove_added_surnames(source: str, target: str) -> str:
    """Remove each surname that the source lacks and that stands before one of its characters."""

    def kept(match: re.Match[str]) -> str:
        (start, end), surname, given = match.span(), match[0], match[1]
        if surname[-1] in source or given not in source or not has_han(given):
            return surname
        words = {target[max(start - left, 0) : end + right] for left, right in _REACHES}
        return "" if _ordinary_words().isdisjoint(words - {surname}) else surname

    return SURNAME.sub(kept, target)
