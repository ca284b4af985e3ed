"""Tell when a translation repeats what its source says once."""

import itertools
import re
from collections import Counter

from anchilm.text import spans
from anchilm.text.characters import HAN, PUNCTUATION, han_only

_STUTTER = re.compile(r"(.{1,12}?)\1{2,}")
_ECHO = re.compile(r"(.{4,24}?)\1")
_PARALLEL = re.compile(r"(..).{0,24}\1")  # a source that an echo may be true to
_DOUBLED_WORD = re.compile(rf"([{HAN}]{{2,3}})、?\1|、([{HAN}])、\2(?![{HAN}])")
_PAIRED_WITH_ITSELF = re.compile(r"(\w{2,3})[和与]\1\b")
_DOUBLED = re.compile(r"(.{1,3})\1")  # a source such as 世世, which 一代一代 is true to
# Modern Chinese doubles these: kin, adverbs and verbs, and those that end a name and begin a title.
_REDUPLICATED = (
    "弟妹哥姐舅叔伯姑嫂婆爷妈爸太娃星常渐稍每仅频屡纷默刚偷慢悄偏往连恰苦早久远深高重大小长层叠"
    "好快微轻静细紧满圆厚密隐白空遥迟徐飘恍惚匆茫悠人家世代年月日天夜时事处种件个样步一某等万千"
    "看试问听说笑想见谢王国县州郡府军山城河都侯"
)
_TWO_WORDS = "(?<=现)在在|原原[来本有]|学学习|工工程"
_CHARACTER_TWICE = re.compile(f"(?![{_REDUPLICATED}]|{_TWO_WORDS})([{HAN}])\\1")
_CLAUSE = re.compile(f"[^{re.escape(PUNCTUATION)}]{{2,}}")  # or an item in a list


def repeats(source: str, output: str) -> bool:
    old, new = han_only(source), han_only(output)
    return bool(
        ((stutter := _longest_stutter(new)) and stutter > _longest_stutter(old))
        or (_DOUBLED_WORD.search(output) and not _DOUBLED.search(old))
        or any(source.count(word) < 2 for word in _PAIRED_WITH_ITSELF.findall(output))
        or (_ECHO.search(new) and not _PARALLEL.search(old))
        or any(c in old and 2 * c not in old for c in _CHARACTER_TWICE.findall(output))
        or _repeats_clause(source, output)
        or _repeats_number(source, output)
    )


def _longest_stutter(text: str) -> int:
    return max((len(run[0]) // len(run[1]) for run in _STUTTER.finditer(text)), default=0)


def _repeats_number(source: str, output: str) -> bool:
    if "各" in source:  # "each" may well be spelt out
        return False
    if any(source.count(digit) < output.count(digit) for digit in spans.DIGIT.findall(source)):
        return True
    written = Counter(number[0] for number in spans.numbers(output))
    twice = [number for number, n in written.items() if n > 1]
    if not twice:
        return False
    own = spans.counts(source)
    return any(0 < own[spans.plain_numerals(number)] < written[number] for number in twice)


def _repeats_clause(source: str, output: str) -> bool:
    """A model loses its place in a list, or among parallel clauses, and writes one again."""
    clauses = _CLAUSE.findall(output)
    again = [clause for clause, n in Counter(clauses).items() if n > max(1, source.count(clause))]
    if not again:
        return False
    own = _CLAUSE.findall(source)
    if any(clause in own for clause in again):
        return True
    if len(set(own)) < len(own) or any(map(_DOUBLED.fullmatch, own)):
        return False
    in_a_row = {first for first, second in itertools.pairwise(clauses) if first == second}
    return any(clause in in_a_row or len(clause) > 3 for clause in again)  # 回答说 may well recur
