"""Train the AnchiLM paper's systems for the same updates, and compare them by paired bootstrap.

The defaults suit a CPU. The paper's size is `--pairs 0 --updates 60000 --full-size`.
"""

import math
import re
from pathlib import Path
from typing import NamedTuple

from anchilm.models.shapes import SIKUROBERTA
from anchilm.scoring import score_files
from benchmarks import experiment
from benchmarks.common import ROOT, row, table
from benchmarks.experiment import step

_SMALL = "--arch anchilm_small --dropout 0.1 --lr 2e-3"
_LOWER_LAYERS = "--encoder-layers 2 --decoder-layers 1"
_LOSS = re.compile(r"valid on 'valid' subset .*?nll_loss ([\d.]+) .*?num_updates (\d+)")


class System(NamedTuple):
    recipe: str
    options: str = ""
    data: str = "copies"
    noise: str = ""


def _systems(bert: str, full_size: bool) -> dict[str, System]:
    small, layers = ("", "") if full_size else (_SMALL, _LOWER_LAYERS)
    return {
        "three-copies": System("baseline", small),  # the others are compared with the first
        "baseline": System("baseline", small, "plain"),
        "fresh-bpe-dropout": System("baseline", f"{small} --bpe-dropout 0.1", "plain"),
        "r-drop": System("rdrop", small),
        "span": System("denoising", small, noise="span"),
        "bart": System("denoising", small, noise="bart"),
        "interleaved-random": System("anchilm", f"{layers} --pretrained-bert none"),
        "interleaved-first": System("anchilm", f"{layers} --pretrained-bert {bert}"),
        "interleaved-mean": System(
            "anchilm", f"{layers} --pretrained-bert {bert} --embed-init mean"
        ),
    }


def _curve(log: Path) -> dict[float, float]:
    """Read the validation losses of the translation stage, which comes last."""
    text = log.read_text("utf-8").rpartition("task: AnchiLMDenoisingTask")[2]
    found = _LOSS.findall(text.partition("task: AnchiLMTranslationTask")[2])
    return {int(update): float(bits) * math.log(2) for bits, update in found}


def main() -> None:
    parser = experiment.parser(__doc__)
    parser.add_argument("--updates", type=int, default=1200, help="of translation, per system")
    parser.add_argument("--bert", default=SIKUROBERTA)
    parser.add_argument("--full-size", action="store_true", help="the paper's shapes and batch")
    parser.add_argument("--only", nargs="+", choices=_systems("", False), help="default: all")
    args = parser.parse_args()
    prepare = "anchilm", "prepare", experiment.sample(args), "--valid", args.valid
    for name, dropout in (("plain", 0), ("copies", 0.1)):
        data = args.out / name
        step(data, *prepare, "--test", args.test, "--bpe-dropout", dropout, "--out", data)
    scaled = f"--warmup-updates {max(1, args.updates // 15)}"  # the paper's 4,000 in 60,000
    scaled += f" --max-update {args.updates} --save-interval-updates {max(1, args.updates // 6)}"
    scaled += "" if args.full_size else " --max-tokens 3000"
    curves, outputs = {}, {}
    for name, system in _systems(args.bert, args.full_size).items():
        if args.only and name not in args.only:
            continue
        data, run = args.out / system.data, args.out / name
        command = ROOT / f"examples/{system.recipe}.sh", data, run
        options = f"{system.options} {scaled}".split()
        pretrain = f"--max-update {max(1, args.updates // 2)}"
        curves[name] = _curve(step(run, *command, *options, NOISE=system.noise, PRETRAIN=pretrain))
        evaluate = ROOT / "scripts/evaluate.sh", data, run / "checkpoint_best.pt"
        step(args.out / f"{name}-test", *evaluate)
        outputs[name] = run / "checkpoint_best.test.log"
    table("System", "word BLEU", "char BLEU", "chrF2")
    for name, result in zip(outputs, score_files(list(outputs.values()), args.test), strict=True):
        scores = (result[metric] for metric in ("word_bleu", "char_bleu", "chrf2"))
        row(name, *map(experiment.with_interval, scores))
    experiment.plot(curves, "updates", "validation loss, nats a token", args.out / "curves.png")


if __name__ == "__main__":
    main()
