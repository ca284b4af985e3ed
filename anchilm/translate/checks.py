"""Tell when a translation has lost, invented or repeated something."""

import itertools
import re
from collections import Counter

from anchilm.text import rulers, spans
from anchilm.text.characters import HAN, PUNCTUATION, character_pairs, han_only
from anchilm.text.codec import UNKNOWN
from anchilm.text.measures import changed_measures
from anchilm.text.names import after_surnames
from anchilm.text.spans import Span
from anchilm.translate.model import Model
from anchilm.translate.runtime import longest_translation

_STUTTER = re.compile(r"(.{1,12}?)\1{2}")
_ECHO = re.compile(r"(.{4,24}?)\1")
_PARALLEL = re.compile(r"(..).{0,24}\1")  # a source that an echo may be true to
_DOUBLED_WORD = re.compile(rf"([{HAN}]{{2,3}})、?\1|、([{HAN}])、\2(?![{HAN}])")
_DOUBLED = re.compile(r"(.{1,3})\1")  # a source such as 世世, which 一代一代 is true to
# Modern Chinese doubles these: kin, adverbs and verbs, and those that end a name and begin a title.
_REDUPLICATED = (
    "弟妹哥姐舅叔伯姑嫂婆爷妈爸太娃星常渐稍每仅频屡纷默刚偷慢悄偏往连恰苦早久远深高重大小长层叠"
    "好快微轻静细紧满圆厚密隐白空遥迟徐飘恍惚匆茫悠人家世代年月日天夜时事处种件个样步一某等万千"
    "看试问听说笑想见谢王国县州郡府军山城河都侯"
)
_CHARACTER_TWICE = re.compile(f"(?![{_REDUPLICATED}])([{HAN}])\\1")
_CLAUSE = re.compile(f"[^{re.escape(PUNCTUATION)}]{{2,}}")  # or an item in a list
# 金彦攻元攻 for 金彦元攻: a character is copied early, splitting a name, and again in place.
_COPIED_EARLY = re.compile(f"(?=([{HAN}])([{HAN}])([{HAN}])\\2)")
# Whatever the source has of these is behind a placeholder, so the model has made them up.
_INVENTED = re.compile(f"[0-9A-Za-z０-９□{UNKNOWN}]")

_NOT_SIMPLIFIED = {"乾": "干", "徵": "征"}  # a model has seen corpora that simplify these blindly


def is_broken(source: str, output: str) -> bool:
    """Say whether a model's output for masked text loops, stops far short, or invents."""
    if not 0.8 * len(source) - 1 <= len(output) <= longest_translation(len(source)):
        return True
    added_titles = {output.count(mark) - source.count(mark) for mark in "《》"}
    if _INVENTED.search(output) or len(added_titles) > 1 or min(added_titles) < 0:
        return True
    old, new = han_only(source), han_only(output)
    if _STUTTER.search(new) and not _STUTTER.search(old):
        return True
    if _DOUBLED_WORD.search(output) and not _DOUBLED.search(old):
        return True
    if _ECHO.search(new) and not _PARALLEL.search(old):
        return True
    if any(c in old and 2 * c not in old for c in _CHARACTER_TWICE.findall(output)):
        return True
    return _repeats_clause(source, output)


def _repeats_clause(source: str, output: str) -> bool:
    """A model loses its place in a list, or among parallel clauses, and writes one again."""
    clauses = _CLAUSE.findall(output)
    if len(set(clauses)) == len(clauses):
        return False
    own = _CLAUSE.findall(source)
    is_repetitive = len(set(own)) < len(own) or any(map(_DOUBLED.fullmatch, own))
    in_a_row = {first for first, second in itertools.pairwise(clauses) if first == second}
    for clause, count in Counter(clauses).items():
        if clause in own:
            if count > source.count(clause):
                return True
        elif count > max(1, source.count(clause)) and not is_repetitive:
            if clause in in_a_row or len(clause) > 3:  # a short one may well be 于是 or 回答说
                return True
    return False


def splits_name(source: str, translation: str) -> bool:
    early = _COPIED_EARLY.findall(translation)
    return any(a + c + b in source and a + b not in source for a, b, c in early)


def missing(source: str, translation: str, model: Model) -> list[Span]:
    """Find the source's dates, numbers and names that a translation does not keep."""
    lost = spans.changed_dates(source, translation) + spans.changed_numbers(source, translation)
    lost += spans.blurred(source, translation) + rulers.given_names(source, translation)
    lost += changed_measures(source, translation)
    copied = model.copied.intersection([*source, *character_pairs(source)])
    for kept in copied | model.copied_in_names.intersection(after_surnames(source)):
        if kept not in translation:
            lost += [match.span() for match in re.finditer(re.escape(kept), source)]
    for own, other in _NOT_SIMPLIFIED.items():
        if source.count(own) > translation.count(own) and translation.count(other) > source.count(
            other
        ):
            lost += [match.span() for match in re.finditer(own, source)]
    return lost
