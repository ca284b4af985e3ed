"""Time whole `anchilm translate` processes beside their peers, on the same weights."""

import argparse
import itertools
import os
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.common import (
    PLUGIN,
    ROOT,
    char_bleu,
    row,
    seconds,
    sides,
    table,
    timed,
    write_lines,
)

_SENTENCE = "太祖闻之，大怒，遣使者召之。"


def as_checkpoint(model: str, test: Path, scratch: Path) -> Path:
    """Write a model folder's weights as a checkpoint, by one update at a rate of zero."""
    data = scratch / "data"
    filler = ROOT / "examples/sample.tsv"
    timed("anchilm", "prepare", filler, "--test", test, "--model", model, "--out", data)
    options = "--task anchilm_translation --criterion anchilm_cross_entropy --arch anchilm_small"
    options += " --optimizer sgd --lr 0 --max-update 1 --max-tokens 600 --no-epoch-checkpoints"
    folders = "--user-dir", PLUGIN, "--init-model", model, "--save-dir", scratch
    timed("fairseq-train", data, *options.split(), *folders)
    return scratch / "checkpoint_last.pt"


def _peers(model: str, test: Path, scratch: Path, rounds: int) -> None:
    from anchilm.scoring import read_texts
    from anchilm.translate.folder import ModelFolder

    folder, (sources, references) = ModelFolder.open(model), sides(test)
    text = write_lines(scratch / "test.txt", sources)
    ours = "anchilm", "translate", text, "--model", model
    plain = sys.executable, "-m", "benchmarks.plain_ctranslate2", folder.path, text
    commands = {"`anchilm translate`": ours, "`anchilm translate --beam 5`": (*ours, "--beam", 5)}
    if not folder.codec.settings.merges:
        commands |= {f"Plain CTranslate2, beam {beam}": (*plain, beam) for beam in (5, 2)}
    runs = [[timed(*command) for command in commands.values()] for _ in range(rounds)]
    best = {name: min(found) for name, *found in zip(commands, *runs, strict=True)}
    best["`fairseq-generate`, beam 5"] = timed(
        *("fairseq-generate", scratch / "data", "--path", as_checkpoint(model, test, scratch)),
        *("--user-dir", PLUGIN, "--task", "anchilm_translation", "--max-tokens", 1500),
    )
    table("Command", "sentences/s", "time, against the first", "char BLEU")
    for name, run in best.items():
        (scratch / "output").write_text(run.output, encoding="utf-8")
        bleu = char_bleu(read_texts(scratch / "output", references=False)[0], references)
        ratio = run.seconds / best["`anchilm translate`"].seconds
        row(name, len(sources) / run.seconds, f"{ratio:.2f}×", bleu)


def _latency(model: str) -> None:
    from anchilm import Translator

    one = "anchilm", "translate", "--model", model, "--text", _SENTENCE
    table("Median of 9", "milliseconds")
    for name, command in (("`anchilm --help`", ("anchilm", "--help")), ("One sentence, cold", one)):
        row(name, 1000 * statistics.median(timed(*command).seconds for _ in range(9)))
    translator = Translator(model)
    times = [seconds(lambda: translator.translate(_SENTENCE)) for _ in range(9)]
    row("One sentence, model loaded", 1000 * statistics.median(times))


def _books(model: str, book: Path, sizes: list[int], scratch: Path) -> None:
    table("Characters", "seconds", "peak MB")
    for size in sizes:
        # A child's peak starts at its parent's size, so this process never holds the book.
        with book.open(encoding="utf-8") as whole, (scratch / "book.txt").open("wb") as part:
            lines, written = itertools.cycle(whole), 0
            while written < size:
                written += len(line := next(lines))
                part.write(line.encode())
        run = timed("anchilm", "translate", part.name, "--model", model, "-o", os.devnull)
        row(f"{size:,}", run.seconds, run.megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", type=Path, help="sentence pairs")
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--rounds", type=int, default=3, help="the fastest is reported")
    parser.add_argument("--book", type=Path, help="UTF-8 text, repeated if it is too short")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.book:
            _books(args.model, args.book, args.sizes, Path(scratch))
        _peers(args.model, args.test, Path(scratch), args.rounds)
    _latency(args.model)


if __name__ == "__main__":
    main()
