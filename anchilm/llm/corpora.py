"""Read the LLM route's inputs: parallel text, and plain text in any language."""

import functools
import itertools
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from anchilm.cores import usable_cores
from anchilm.corpus.columns import Columns
from anchilm.corpus.readers import SIDES, is_one_side, is_tree, text_files
from anchilm.corpus.selection import Selection, select
from anchilm.corpus.teaching import spaces_to_quotes
from anchilm.corpus.workers import Workers
from anchilm.files import file_lines
from anchilm.text.characters import HAN, PUNCTUATION, has_han, normalise

Corpus = Callable[[], Iterator[str]]  # each call starts its documents anew

_SPACE = re.compile(f"(?<=[{HAN}{PUNCTUATION}]) | (?=[{HAN}{PUNCTUATION}])")
_SENTENCES = 8  # of parallel text, joined into one document


def read_parallel(
    inputs: Sequence[Path], valid: Sequence[Path], *, columns: Columns, clean: bool, seed: int
) -> Selection:
    workers = Workers(count=usable_cores(), progress=True)
    selection = select(
        inputs, {"valid": valid}, columns=columns, clean=clean, seed=seed, workers=workers
    )
    for reason, count in Counter(reason for _, reason in selection.rejected).most_common():
        print(f"dropped {count:,}: {reason}", file=sys.stderr)
    for pairs in selection.splits.values():
        for number, pair in enumerate(pairs):
            if " " in pair.source or " " in pair.target:
                source, target = map(unspaced, spaces_to_quotes(pair.source, pair.target))
                pairs[number] = pair._replace(source=source, target=target)
    return selection


def unspaced(text: str) -> str:
    """Drop the spaces beside Chinese text, which a model is never shown when it translates."""
    return _SPACE.sub("", text)


def as_shown(text: str) -> str:
    """Give Chinese text in the form that translation uses. Other text stays as it is."""
    return unspaced(normalise(text)) if has_han(text) else text


def read_corpora(path: Path, *, columns: Columns, clean: bool, seed: int) -> dict[str, Corpus]:
    """Give a plain text as one corpus, and parallel text as a Classical and a Modern one."""
    name = path.name.partition(".")[0]
    if is_tree(path):
        files = text_files(path)
        if not any(file.endswith(f"/{SIDES[0]}") for file in files):
            return {name: _shuffled(list(map(as_shown, itertools.chain(*files.values()))), seed)}
        del files
    elif is_one_side(path):
        return {name: lambda: map(as_shown, filter(str.strip, file_lines(path)))}
    pairs = read_parallel([path], [], columns=columns, clean=clean, seed=seed).splits["train"]
    runs = [pairs[start : start + _SENTENCES] for start in range(0, len(pairs), _SENTENCES)]
    return {
        f"{name}-classical": _shuffled(
            ["".join(pair.source for pair in run) for run in runs], seed
        ),
        f"{name}-modern": _shuffled(["".join(pair.target for pair in run) for run in runs], seed),
    }


def _shuffled(documents: list[str], seed: int) -> Corpus:
    random.Random(seed).shuffle(documents)
    return functools.partial(filter, str.strip, documents)


def read_all(
    paths: Sequence[Path], *, columns: Columns, clean: bool, seed: int
) -> dict[str, Corpus]:
    corpora: dict[str, Corpus] = {}
    for path in paths:
        for name, corpus in read_corpora(path, columns=columns, clean=clean, seed=seed).items():
            corpora[f"{name}-{len(corpora) + 1}" if name in corpora else name] = corpus
    return corpora
