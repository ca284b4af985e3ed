"""Repair the pairs that can be repaired, and name what is wrong with the rest."""

import re
from collections import Counter
from collections.abc import Iterable

from anchilm.corpus import repairs
from anchilm.corpus.habits import CopyCounts
from anchilm.corpus.surnames import remove_added_surnames
from anchilm.text import spans
from anchilm.text.characters import PRIVATE_USE, han_only, is_uncommon
from anchilm.text.guesses import (
    without_guessed_dynasty,
    without_guessed_rank,
    without_guessed_reign,
    without_guessed_speaker,
)
from anchilm.text.omissions import omits
from anchilm.text.rulers import without_guessed_rulers

_PRIVATE = re.compile(f"[{PRIVATE_USE}]")
_ALPHANUMERIC = re.compile("[0-9A-Za-z０-９Ａ-Ｚａ-ｚ]")
# Parts of a character that was typed as two, and what OCR makes of an underlined name.
_FRAGMENTS = re.compile("[氵亻钅扌忄纟讠犭礻衤阝饣辶艹]")
_GARBLED = re.compile("[塑堕型茎垩尘玺圭堑堡壅垄坚望皇丕亘旦]")


def count_damage(pairs: Iterable[tuple[str, str]]) -> Counter[str]:
    """Count the pairs in which each uncommon character seems garbled or left out of a name."""
    counts: Counter[str] = Counter()
    for source, target in pairs:
        if missing := set(filter(is_uncommon, set(source).difference(target))):
            counts.update(missing.intersection(repairs.restore_characters(source, target, missing)))
    return counts


def damaged_characters(damage: Counter[str], counts: CopyCounts) -> frozenset[str]:
    """List the characters of names that the targets' makers could not type, such as 颎 and 皝.

    Targets lack these as they lack an old word like 遽, but a word is translated, and so seldom
    leaves a gap or a stray character between the same two neighbours. A name that is typed as two
    characters (日方 for 昉) or as a common one (跳 for 朓) leaves neither, so its surname tells.
    """
    gaps = (c for c, n in damage.items() if n >= 2 and n >= 0.1 * counts.seen[c])
    return counts.rare_names().union(gaps)


def repair(source: str, target: str, usually_kept: frozenset[str]) -> tuple[str, list[str]]:
    """Return the repaired target of a normalised pair, and the names of the repairs made."""
    made = []
    for name, mend in (
        ("translator's note", repairs.remove_notes),
        ("date", repairs.restore_dates),
        ("book title", repairs.restore_titles),
        ("ruler's name", without_guessed_rulers),
        ("added speaker", without_guessed_speaker),
        ("added rank", without_guessed_rank),
        ("added reign", without_guessed_reign),
        ("added dynasty", without_guessed_dynasty),
        ("misread character", repairs.correct_misreadings),
        ("lost character", lambda s, t: repairs.restore_characters(s, t, usually_kept)),
        ("added surname", remove_added_surnames),
    ):
        if (mended := mend(source, target)) != target:
            made.append(name)
            target = mended
    return target, made


def fault(source: str, target: str, always_kept: frozenset[str]) -> str | None:
    """Name the reason not to train on a repaired pair, if there is one."""
    old, new = han_only(source), han_only(target)
    characters, written = set(old), set(new)
    if old == new:
        return "untranslated"
    if not 0.75 * len(old) - 2 <= len(new) <= 3 * len(old) + 10:
        return "length mismatch"
    if len(characters) >= 6 and 6 * len(characters & written) < len(characters):
        return "misaligned"
    if spans.changed_dates(source, target):
        return "date changed"
    if spans.changed_numbers(source, target):
        return "number changed"
    if any(character not in source for character in _ALPHANUMERIC.findall(target)):
        return "added digits or Latin"
    if set(_PRIVATE.findall(source)) != set(_PRIVATE.findall(target)):
        return "private-use character"
    if _FRAGMENTS.search(source) or _FRAGMENTS.search(target):
        return "character split into parts"
    for match in _GARBLED.finditer(target):
        if match[0] not in source and not repairs.forms_word(target, match.start()):
            return "garbled name"
    if not always_kept.isdisjoint(characters - written):
        return "lost character"
    if len(new) < 1.5 * len(old) and omits(source, target):  # a longer one has reworded it
        return "lost clause"
    return None
