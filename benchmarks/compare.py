"""Train the AnchiLM paper's systems for the same updates, and compare them by paired bootstrap.

The defaults suit a CPU. The paper's size is `--pairs 0 --updates 60000 --full-size`.
"""

import argparse
import itertools
import math
import re
from pathlib import Path
from typing import NamedTuple

from anchilm.models.shapes import SIKUROBERTA
from anchilm.scoring import score_files
from anchilm.text.characters import normalise
from anchilm.translate.folder import ModelFolder
from anchilm.translate.runtime import Runtime
from benchmarks import experiment
from benchmarks.common import ROOT, row, sides, table, write_lines
from benchmarks.experiment import step

_DATA = {"plain": "--bpe-dropout 0", "copies": "--bpe-dropout 0.1", "characters": "--characters"}
_SHORT_RUN = "--max-tokens 2000 --lr-scheduler hold_decay --clip-norm 1"
# Muon, because Adam learns far less in so short a run: see `benchmarks.training race`.
_SMALL = f"{_SHORT_RUN} --arch anchilm_small --dropout 0.1 --optimizer muon --lr 2.5e-3"
_LOWER_LAYERS = f"{_SHORT_RUN} --max-tokens 1000 --encoder-layers 2 --decoder-layers 1"
# Validating this one would take as long as 50 updates.
_ALL_LAYERS = f"{_SHORT_RUN} --max-tokens 1000 --lr 2e-4 --disable-validation"
_LOSS = re.compile(r"valid on 'valid' subset .*?nll_loss ([\d.]+) .*?num_updates (\d+)")


class System(NamedTuple):
    recipe: str
    options: str = ""
    data: str = "copies"
    noise: str = ""
    checked: bool = False  # also score it as a reader would use it, through `anchilm translate`


def _systems(bert: str, full_size: bool) -> dict[str, System]:
    small, lower, whole = ("", "", "") if full_size else (_SMALL, _LOWER_LAYERS, _ALL_LAYERS)
    start = f"--pretrained-bert {bert} --embed-init"
    return {
        "three-copies": System("baseline", small),  # the others are compared with the first
        "baseline": System("baseline", small, "plain"),
        "fresh-bpe-dropout": System("baseline", f"{small} --bpe-dropout 0.1", "plain"),
        "r-drop": System("rdrop", small),
        "span": System("denoising", small, noise="span"),
        "bart": System("denoising", small, noise="bart"),
        "interleaved-random": System("anchilm", f"{lower} --pretrained-bert none"),
        "interleaved-first": System("anchilm", f"{lower} {start} first"),
        "interleaved-mean": System("anchilm", f"{lower} {start} mean"),
        "whole-bert": System("anchilm", f"{whole} {start} first", "characters", checked=True),
    }


def _train(name: str, system: System, pairs: Path, args: argparse.Namespace) -> Path:
    """Prepare a system's data and train it, and give the path of its log."""
    data = args.out / system.data
    splits = pairs, "--valid", args.valid, "--test", args.test
    step(data, "anchilm", "prepare", *splits, *_DATA[system.data].split(), "--out", data)
    scaled = f"--warmup-updates {max(1, args.updates // 15)}"  # the paper's 4,000 in 60,000
    interval = min(1000, max(1, args.updates // 6))
    scaled += f" --max-update {args.updates} --save-interval-updates {interval}"
    return step(
        args.out / name,
        *(ROOT / f"examples/{system.recipe}.sh", data, args.out / name),
        *f"{system.options} {scaled} --keep-interval-updates 1".split(),
        NOISE=system.noise,
        PRETRAIN=f"--max-update {max(1, args.updates // 2)}",
        BEST="bleu" if args.full_size else "loss",
    )


def _search(model: Path, test: Path) -> list[str]:
    """Give a model's own output at beam 5. The Translator's checks would hide a weak system."""
    folder = ModelFolder.open(model)
    codec, positions = folder.codec, folder.shape.positions
    sources = [codec.encode(normalise(source), "source") for source in sides(test)[0]]
    found = Runtime(folder.path, "auto").decode(sources, beam=5, positions=positions)
    return [codec.decode(hypotheses[0].tokens) for hypotheses in found]


def _translate(name: str, system: System, args: argparse.Namespace) -> dict[str, Path]:
    """Export a system and translate the test set, and give the translations by their row."""
    run = args.out / name
    model, output, checked = run / "model", run / "search.txt", run / "checked.txt"
    checkpoint = run / f"checkpoint_{'best' if args.full_size else 'last'}.pt"
    step(args.out / f"{name}-export", "anchilm", "export", checkpoint, "--out", model)
    if not output.exists():
        write_lines(output, _search(model, args.test))
    if not system.checked:
        return {name: output}
    translate = "anchilm", "translate", args.test, "--model", model, "-o", checked
    step(args.out / f"{name}-test", *translate)
    return {name: output, f"{name}, by `anchilm translate`": checked}


def _curve(log: Path) -> dict[float, float]:
    """Read the validation losses of the translation stage, however often it was resumed."""
    stages = log.read_text("utf-8").split("task: AnchiLM")
    found = (_LOSS.findall(stage) for stage in stages if stage.startswith("TranslationTask"))
    return {int(update): float(bits) * math.log(2) for bits, update in itertools.chain(*found)}


def _print_scores(outputs: dict[str, Path], test: Path) -> None:
    table(f"System, with p against {next(iter(outputs))}", "word BLEU", "char BLEU", "chrF2")
    for name, result in zip(outputs, score_files(list(outputs.values()), test), strict=True):
        row(name, *(result[metric].written(1) for metric in ("word_bleu", "char_bleu", "chrf2")))


def main() -> None:
    parser = experiment.parser(__doc__)
    parser.add_argument("--updates", type=int, default=1200, help="of translation, per system")
    parser.add_argument("--bert", default=SIKUROBERTA)
    parser.add_argument("--full-size", action="store_true", help="the paper's shapes and batch")
    parser.add_argument("--only", nargs="+", choices=_systems("", False), help="default: all")
    args = parser.parse_args()
    pairs, curves = experiment.sample(args), {}
    outputs: dict[str, Path] = {}
    for name, system in _systems(args.bert, args.full_size).items():
        if args.only and name not in args.only:
            continue
        log = _train(name, system, pairs, args)
        if system.data != "characters":  # a loss per character is on another scale
            curves[name] = _curve(log)
        outputs |= _translate(name, system, args)
    _print_scores(outputs, args.test)
    if starts := {name: path for name, path in outputs.items() if name.startswith("interleaved")}:
        _print_scores(starts, args.test)
    if curves:
        experiment.plot(curves, "updates", "validation loss, nats a token", args.out / "curves.png")


if __name__ == "__main__":
    main()
