"""Safe repairs to a target, each justified by its source."""

import functools
import re
from collections.abc import Container

from anchilm.text import spans
from anchilm.text.characters import has_han, is_uncommon
from anchilm.text.words import modern_dictionary

_NOTE = re.compile("[（(][^（()）]*[)）]")
# What OCR makes of common characters. A misreading is trusted only where it forms no word.
_MISREAD = {
    "衹": "只",
    "裹": "里",
    "逭": "这",
    "遣": "这",
    "韶": "诏",
    "趟": "赵",
    "曰": "日",
    "束": "东",
}
_MISREAD_PATTERN = re.compile(f"[{''.join(_MISREAD)}]")
_STANDS_ALONE = 3000  # a count in jieba's dictionary above which a character is a word by itself


@functools.cache
def _common_words() -> dict[str, int]:
    return {word: count for word, count, _ in modern_dictionary() if count >= 10}


@functools.cache
def _word_bigrams() -> frozenset[str]:
    return frozenset(word[i : i + 2] for word in _common_words() for i in range(len(word) - 1))


def forms_word(text: str, index: int) -> bool:
    """Say whether a character and one of its neighbours are part of a Modern word."""
    bigrams = _word_bigrams()
    return text[max(index - 1, 0) : index + 1] in bigrams or text[index : index + 2] in bigrams


def _is_stray(target: str, index: int) -> bool:
    character = target[index]
    alone = _common_words().get(character, 0) > _STANDS_ALONE
    return character == " " or (has_han(character) and not alone and not forms_word(target, index))


def remove_notes(source: str, target: str) -> str:
    """Remove the translator's bracketed notes, such as the year by the Western calendar."""
    return target if "（" in source or "(" in source else _NOTE.sub("", target)


def restore_dates(source: str, target: str) -> str:
    """Put a sexagenary date back where the target has worked out the day of the month."""
    missing = [date for date in spans.DATE.findall(source) if date not in target]
    if not missing:
        return target
    days = spans.invented_days(source, target)
    if len(days) != len(missing):
        return target
    # A month that the source does not name was worked out too.
    if target.count("月") > source.count("月"):
        return target
    return spans.replace(target, [day.span() for day in days], missing)


def restore_titles(source: str, target: str) -> str:
    """Write each book title as the source does (《诗》, not 《诗经》)."""
    if "《" not in source:
        return target
    titles, found = spans.TITLE.findall(source), list(spans.TITLE.finditer(target))
    if len(titles) != len(found) or set(titles) == {match[1] for match in found}:
        return target
    if not all(set(title) & set(match[1]) for title, match in zip(titles, found, strict=True)):
        return target
    return spans.replace(target, [match.span(1) for match in found], titles)


def correct_misreadings(source: str, target: str) -> str:
    def correct(match: re.Match[str]) -> str:
        wrong, right, index = match[0], _MISREAD[match[0]], match.start()
        mended = target[:index] + right + target[index + 1 :]
        supported = is_uncommon(wrong) or right in source or forms_word(mended, index)
        return (
            right if wrong not in source and supported and not forms_word(target, index) else wrong
        )

    return _MISREAD_PATTERN.sub(correct, target)


def restore_characters(source: str, target: str, usually_kept: Container[str]) -> str:
    """Put back a character of a name where its neighbours show the gap or the garbled form."""
    for index, character in enumerate(source):
        if character in target or character not in usually_kept:
            continue
        left, right = source[max(index - 1, 0) : index], source[index + 1 : index + 2]
        after = {i + 1 for i in _places(target[:-1], left)} if left else {0}
        before = {i - 1 for i in _places(target, right) if i} if right else set()
        places = after & before
        if is_uncommon(character):  # one neighbour is enough where both characters are rare
            beside = (after if has_han(left) else set()) | (before if has_han(right) else set())
            places |= {i for i in beside if is_uncommon(target[i])}
        if garbled := {i for i in places if target[i] not in source and _is_stray(target, i)}:
            target = "".join(character if i in garbled else c for i, c in enumerate(target))
        elif is_uncommon(character) and has_han(left) and right and target.count(left + right) == 1:
            target = target.replace(left + right, left + character + right)
    return target


def _places(text: str, character: str) -> list[int]:
    places, index = [], text.find(character)
    while index >= 0:
        places.append(index)
        index = text.find(character, index + 1)
    return places
