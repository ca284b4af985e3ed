"""From the user's files to normalised, cleaned training, validation and test pairs."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from anchilm.corpus import cleaning
from anchilm.corpus.columns import Columns
from anchilm.corpus.habits import CopyCounts
from anchilm.corpus.pair import Pair
from anchilm.corpus.readers import read_pairs
from anchilm.corpus.splitting import set_aside, source_key
from anchilm.corpus.workers import Workers
from anchilm.errors import AnchiLMError
from anchilm.text.characters import has_han, is_rare, normalise

MAX_CHARACTERS = 500  # on either side: BERT has 512 positions
# With fewer pairs, counts cannot tell a damaged name from a word that happens to be seldom changed.
_ENOUGH = 100_000

Texts = Sequence[tuple[str, str]]


@dataclass(kw_only=True)
class Selection:
    """The pairs of each split, and an account of every pair that is in none."""

    read: int
    splits: dict[str, list[Pair]] = field(default_factory=dict)
    held_out_sources: list[str] = field(default_factory=list)
    repaired: list[tuple[Pair, list[str], str]] = field(default_factory=list)  # how, and into what
    rejected: list[tuple[Pair, str]] = field(default_factory=list)

    def sift(self, pairs: Iterable[Pair], reasons: Iterable[str | None]) -> list[Pair]:
        kept = []
        for pair, reason in zip(pairs, reasons, strict=True):
            if reason:
                self.rejected.append((pair, reason))
            else:
                kept.append(pair)
        return kept


def select(
    inputs: Sequence[Path],
    held_out: dict[str, Sequence[Path]],
    *,
    columns: Columns,
    clean: bool,
    seed: int,
    workers: Workers,
) -> Selection:
    """Read and clean the inputs. A split of `held_out` with no files is set aside from them.

    Validation and test files are normalised, and never cleaned.
    """
    given = {
        split: _normalised(read_pairs(paths, columns), workers)
        for split, paths in held_out.items()
        if paths
    }
    pairs = _normalised(read_pairs(inputs, columns), workers)
    selection = Selection(read=len(pairs))
    pairs = selection.sift(pairs, map(_unusable, pairs))
    if clean:
        pairs = _cleaned(pairs, selection, workers)
    splits = set_aside(pairs, [split for split in held_out if split not in given], seed) | given
    selection.held_out_sources = [pair.source for split in held_out for pair in splits[split]]
    keys = set(map(source_key, selection.held_out_sources))
    # fairseq would stop at such a pair, and only once training had reached its first validation.
    too_long = ("too long to validate on" if _is_long(pair) else None for pair in splits["valid"])
    splits["valid"] = selection.sift(splits["valid"], too_long)
    leaks = (source_key(pair.source) in keys for pair in splits["train"])
    reasons = ("source is in the validation or test data" if leak else None for leak in leaks)
    splits["train"] = selection.sift(splits["train"], reasons)
    if not all(splits.values()):
        dropped = Counter(reason for _, reason in selection.rejected)
        account = "".join(f"; {count} dropped: {reason}" for reason, count in dropped.items())
        raise AnchiLMError(f"too few pairs to train on ({selection.read} read{account})")
    selection.splits = splits
    return selection


def texts(pairs: Iterable[Pair]) -> Texts:
    return [pair[:2] for pair in pairs]


def copy_counts(pairs: Iterable[Pair], workers: Workers) -> CopyCounts:
    return sum(workers.map(_count, texts(pairs), "counting"), CopyCounts())


def _unusable(pair: Pair) -> str | None:
    if not pair.source or not pair.target:
        return "empty side"
    if not has_han(pair.source) or not has_han(pair.target):
        return "no Chinese"
    return "too long" if _is_long(pair) else None


def _is_long(pair: Pair) -> bool:
    return max(len(pair.source), len(pair.target)) > MAX_CHARACTERS


def _normalised(pairs: list[Pair], workers: Workers) -> list[Pair]:
    results = itertools.chain.from_iterable(workers.map(_normalise, texts(pairs), "normalising"))
    return [Pair(*text, *pair[2:]) for text, pair in zip(results, pairs, strict=True)]


def _cleaned(pairs: list[Pair], selection: Selection, workers: Workers) -> list[Pair]:
    counts = copy_counts(pairs, workers)
    damage = sum(workers.map(_count_damage, texts(pairs), "finding damage"), Counter[str]())
    damaged = cleaning.damaged_characters(damage, counts)
    usually = damaged | counts.kept_characters(common=0.7, uncommon=0.5)
    always = damaged | counts.kept_characters(common=0.95, uncommon=0.7)
    if len(pairs) < _ENOUGH:
        usually, always = (frozenset(filter(is_rare, found)) for found in (usually, always))
    chunks = workers.map(functools.partial(_repair, usually), texts(pairs), "repairing")
    repaired = []
    for pair, (target, made) in zip(pairs, itertools.chain.from_iterable(chunks), strict=True):
        repaired.append(pair._replace(target=target) if made else pair)
        if made:
            selection.repaired.append((pair, made, target))
    faults = workers.map(functools.partial(_faults, always), texts(repaired), "checking")
    seen: set[tuple[str, str]] = set()
    kept = []
    for pair, mended, reason in zip(pairs, repaired, itertools.chain(*faults), strict=True):
        if reason or mended[:2] in seen:
            selection.rejected.append((pair, reason or "duplicate"))
        else:
            seen.add(mended[:2])
            kept.append(mended)
    return kept


def _normalise(_: int, chunk: Texts) -> Texts:
    return [(normalise(source), normalise(target)) for source, target in chunk]


def _count(_: int, chunk: Texts) -> CopyCounts:
    return CopyCounts.count(chunk)


def _count_damage(_: int, chunk: Texts) -> Counter[str]:
    return cleaning.count_damage(chunk)


def _repair(usually_kept: frozenset[str], _: int, chunk: Texts) -> list[tuple[str, list[str]]]:
    return [cleaning.repair(source, target, usually_kept) for source, target in chunk]


def _faults(always_kept: frozenset[str], _: int, chunk: Texts) -> list[str | None]:
    return [cleaning.fault(source, target, always_kept) for source, target in chunk]
