"""Count how a corpus's translators treat each character."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from anchilm.text.characters import has_han, is_rare, is_uncommon
from anchilm.text.names import after_surnames

_EVIDENCE = 10  # sources that a character must be seen in before its habits count
_MOSTLY = 0.5  # of its sources' targets; a model garbles an uncommon character that they copy
_NAMED = 0.15  # of its sources; a word follows a surname in a few in a hundred
_SELDOM = 1 / 2000  # of all sources; a commoner character after 王 or 郑 is mostly a verb
_UNLEARNT = 1 / 25_000  # of all sources; a rarer word is mistranslated more often than not


@dataclass
class CopyCounts:
    """For each character, how many sources hold it, and how many of their targets keep it."""

    pairs: int = 0
    seen: Counter[str] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)
    named: Counter[str] = field(default_factory=Counter)  # sources where it follows a surname

    @classmethod
    def count(cls, pairs: Iterable[tuple[str, str]]) -> "CopyCounts":
        total = 0
        seen: list[str] = []
        kept: list[str] = []
        named: list[str] = []
        for source, target in pairs:
            characters = set(source)
            total += 1
            seen += characters
            kept += characters.intersection(target)
            named += set(after_surnames(source))
        return cls(total, Counter(seen), Counter(kept), Counter(named))

    def __add__(self, other: "CopyCounts") -> "CopyCounts":
        counts = self.seen + other.seen, self.kept + other.kept, self.named + other.named
        return CopyCounts(self.pairs + other.pairs, *counts)

    def kept_characters(self, *, common: float, uncommon: float) -> frozenset[str]:
        """List the Han characters that targets keep at least this often."""
        return frozenset(
            character
            for character, seen in self.seen.items()
            if seen >= _EVIDENCE
            and has_han(character)
            and self.kept[character] >= seen * (uncommon if is_uncommon(character) else common)
        )

    def rare_names(self) -> frozenset[str]:
        """List the rare characters that are names, whatever the targets make of them."""
        return frozenset(
            character
            for character, named in self.named.items()
            if named >= max(3, _NAMED * self.seen[character]) and is_rare(character)
        )

    def to_copy(self, alphabet: Iterable[str]) -> tuple[str, str]:
        """Give the characters that a translation must keep: always, and after a surname.

        A model drops or garbles a character that it has hardly seen, even one that is a word.
        """
        always = set(self.kept_characters(common=1, uncommon=_MOSTLY) | self.rare_names())
        in_names = set()
        for character in filter(has_han, alphabet):
            seen, kept = self.seen[character], self.kept[character]
            if seen <= _UNLEARNT * self.pairs or (
                is_uncommon(character) and kept >= _MOSTLY * seen
            ):
                always.add(character)
            elif seen < _SELDOM * self.pairs:
                in_names.add(character)
        return "".join(sorted(always)), "".join(sorted(in_names - always))
