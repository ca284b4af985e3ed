"""From parallel text to a data folder that fairseq reads."""

import dataclasses
import functools
import itertools
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from anchilm.corpus.binary import Encoded, write_dataset
from anchilm.corpus.columns import Columns
from anchilm.corpus.monolingual import read_sentences
from anchilm.corpus.names import copied_pairs
from anchilm.corpus.selection import Selection, Texts, copy_counts, select, texts
from anchilm.corpus.splitting import HeldOut
from anchilm.corpus.teaching import teach, without_placeholders
from anchilm.corpus.workers import Workers
from anchilm.errors import AnchiLMError
from anchilm.files import refuse_overwrite, writing_folder
from anchilm.stored import DATA_FOLDER, KENLM
from anchilm.tables import tab_line
from anchilm.text.characters import has_han, normalise
from anchilm.text.codec import EOS, RESERVED, SPECIALS, UNKNOWN, Codec, TextSettings
from anchilm.text.script import traditional
from anchilm.text.spans import PLACEHOLDERS
from anchilm.text.subwords import JOINER, learn_merges, merged_tokens
from anchilm.text.words import cutter

LANGUAGES = ("lzh", "zh")
REJECTED, REPAIRED = "rejected.tsv", "repaired.tsv"
_OWN_FILES = ["dict.*.txt", "*.lzh-zh.*", "valid.tsv", "test.tsv", REJECTED, REPAIRED, KENLM]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to prepare a corpus. The defaults are the paper's."""

    text: TextSettings = field(default_factory=lambda: TextSettings(script="traditional"))
    merges: int = 12_000  # BPE merges to learn; 0 keeps characters
    alphabet: int = 8_000  # the most distinct characters; rarer ones pass by placeholder
    dropout: float = 0.1  # BPE-dropout
    copies: int = 3  # of the training data, each under its own dropout
    clean: bool = True
    seed: int = 1
    vocabulary: Codec | None = None  # a model's, used in place of text, merges and alphabet


@dataclass(frozen=True, kw_only=True)
class Report:
    read: int  # pairs in the inputs, apart from validation and test files
    kept: dict[str, int]  # by split, before copies are made
    copies: int
    monolingual: int  # sentences
    repaired: dict[str, int]  # by kind
    dropped: dict[str, int]  # by reason
    vocabulary: int


def prepare(
    inputs: Sequence[Path],
    out: Path,
    recipe: Recipe,
    *,
    valid: Sequence[Path] = (),
    test: Sequence[Path] = (),
    monolingual: Sequence[Path] = (),
    columns: Columns = None,
    workers: Workers,
) -> Report:
    refuse_overwrite(out, [*inputs, *valid, *test, *monolingual])
    if recipe.text.kenlm:
        try:
            cutter("jiayan", recipe.text.kenlm)
        except OSError:
            raise AnchiLMError(f"{recipe.text.kenlm} is missing, or is not a KenLM model") from None
    with writing_folder(out, marker=DATA_FOLDER.name, own=_OWN_FILES) as folder:
        untranslated = list(read_sentences(monolingual))
        held_out = {"valid": valid, "test": test}
        selection = select(
            inputs, held_out, columns=columns, clean=recipe.clean, seed=recipe.seed, workers=workers
        )
        codec, words = _cut_training_text(selection, recipe, workers)
        copies = recipe.copies if codec.settings.merges and recipe.dropout else 1
        for side, language in enumerate(LANGUAGES):
            encode = functools.partial(_encode, codec, recipe.dropout, f"{recipe.seed} {language}")
            lines = [pair[side] for pair in words] * copies
            chunks = workers.map(encode, lines, f"encoding {language}")
            counts = write_dataset(folder / f"train.lzh-zh.{language}", chunks, len(codec.tokens))
            entries = list(zip(codec.tokens, counts, strict=True))[len(SPECIALS) :]
            _write_lines(folder / f"dict.{language}.txt", (f"{t} {n}" for t, n in entries))
        for split in held_out:
            _write_held_out(folder, split, texts(selection.splits[split]), codec)
        extra = _write_monolingual(folder, untranslated, selection, codec, workers)
        _write_account(folder, selection)
        report = Report(
            read=selection.read,
            kept={split: len(selection.splits[split]) for split in ["train", *held_out]},
            copies=copies,
            monolingual=extra,
            repaired=dict(
                Counter(n for _, made, _ in selection.repaired for n in made).most_common()
            ),
            dropped=dict(Counter(reason for _, reason in selection.rejected).most_common()),
            vocabulary=len(codec.tokens),
        )
        DATA_FOLDER.write(folder, codec.settings, report=dataclasses.asdict(report))
    return report


def _cut_training_text(
    selection: Selection, recipe: Recipe, workers: Workers
) -> tuple[Codec, Texts]:
    """Return the vocabulary, and the training pairs as words parted by spaces."""
    pairs = texts(selection.splits["train"])
    codec = recipe.vocabulary
    if codec:
        settings, alphabet = codec.settings, list(filter(codec.knows, _frequent(pairs, workers)))
    else:
        alphabet = _frequent(pairs, workers)[: recipe.alphabet]
        always, in_names = copy_counts(selection.splits["train"], workers).to_copy(alphabet)
        settings = dataclasses.replace(
            recipe.text,
            copied=always,
            copied_pairs=copied_pairs(pairs, workers),
            copied_in_names=in_names,
        )
    teaching = codec is None or codec.has_placeholders
    cut = functools.partial(_cut, settings, frozenset(alphabet), recipe.seed, teaching)
    words: list[tuple[str, str]] = []
    counts: Counter[str] = Counter()
    for chunk, chunk_counts in workers.map(cut, pairs, "cutting words"):
        words += chunk
        counts.update(chunk_counts)
    return codec or _learn(settings, alphabet, counts, recipe.merges), words


def _frequent(pairs: Texts, workers: Workers) -> list[str]:
    counts: Counter[str] = Counter()
    for chunk_counts in workers.map(_count_characters, pairs, "choosing characters"):
        counts.update(chunk_counts)
    usable = set(counts) - {" ", UNKNOWN, *PLACEHOLDERS}
    return sorted(usable, key=lambda character: (-counts[character], character))


def _learn(settings: TextSettings, alphabet: list[str], words: Counter[str], size: int) -> Codec:
    # Punctuation that translation depends on is there even if the corpus has none.
    characters = [*"，。、；：？！“”《》", *alphabet]
    if settings.script == "traditional":
        frequent = (c for word, count in words.most_common() if count >= 10 for c in word)
        characters = [*map(traditional, characters), *filter(has_han, frequent)]
    known = set(characters)
    merges = learn_merges({w: n for w, n in words.items() if known.issuperset(w)}, size)
    inner = [character + JOINER for character in characters if merges and has_han(character)]
    tokens = dict.fromkeys([*RESERVED, *characters, *inner, *merged_tokens(merges)])
    return Codec(dataclasses.replace(settings, merges=merges), list(tokens))


def _count_characters(_: int, chunk: Texts) -> Counter[str]:
    return Counter("".join(itertools.chain.from_iterable(chunk)))


def _cut(
    settings: TextSettings, known: frozenset[str], seed: int, teaching: bool, n: int, chunk: Texts
) -> tuple[Texts, Counter[str]]:
    rng = random.Random(f"{seed} {n}")
    pairs, seen = [], []
    for source, target in chunk:
        if teaching:
            source, target = teach(source, target, known.__contains__, rng)
        sides = settings.words(source, "source"), settings.words(target, "target")
        seen += sides[0] + sides[1]
        pairs.append((" ".join(sides[0]), " ".join(sides[1])))
    return pairs, Counter(seen)


def _encode(codec: Codec, dropout: float, seed: str, number: int, lines: Sequence[str]) -> Encoded:
    return _ids(
        codec, codec.encode_many((line.split() for line in lines), dropout, f"{seed} {number}")
    )


def _ids(codec: Codec, sentences: Sequence[list[str]]) -> Encoded:
    ids = [codec.index[token] for tokens in sentences for token in (*tokens, EOS)]
    return np.array(ids, np.int32), np.array([len(tokens) + 1 for tokens in sentences], np.int32)


def _write_held_out(folder: Path, split: str, pairs: Texts, codec: Codec) -> None:
    sources = [codec.encode(without_placeholders(source), "source") for source, _ in pairs]
    targets = [codec.encode(without_placeholders(target), "target") for _, target in pairs]
    for language, sentences in zip(LANGUAGES, (sources, targets), strict=True):
        prefix = folder / f"{split}.lzh-zh.{language}"
        write_dataset(prefix, [_ids(codec, sentences)], len(codec.tokens))
    _write_lines(folder / f"{split}.tsv", map(tab_line, pairs))


def _write_monolingual(
    folder: Path, sentences: list[str], selection: Selection, codec: Codec, workers: Workers
) -> int:
    held_out = HeldOut(selection.held_out_sources)
    encode = functools.partial(_encode_monolingual, codec, held_out)
    chunks = list(workers.map(encode, sentences, "encoding monolingual text"))
    count = sum(len(sizes) for _, sizes in chunks)
    if count:
        write_dataset(folder / "monolingual.lzh-zh.lzh", chunks, len(codec.tokens))
    return count


def _encode_monolingual(codec: Codec, held_out: HeldOut, _: int, chunk: Sequence[str]) -> Encoded:
    sentences = (without_placeholders(normalise(sentence)) for sentence in chunk)
    return _ids(codec, [codec.encode(s, "source") for s in sentences if not held_out.is_in(s)])


def _write_account(folder: Path, selection: Selection) -> None:
    header = ["reason", "origin", "source", "target"]
    rejected = ([why, f"{p.origin}:{p.line}", *p[:2]] for p, why in selection.rejected)
    _write_lines(folder / REJECTED, map(tab_line, itertools.chain([header], rejected)))
    repaired = (
        [", ".join(made), f"{p.origin}:{p.line}", *p[:2], new]
        for p, made, new in selection.repaired
    )
    lines = map(tab_line, itertools.chain([[*header, "repaired"]], repaired))
    _write_lines(folder / REPAIRED, lines)


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
        stream.writelines(line + "\n" for line in lines)
