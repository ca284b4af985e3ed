"""What the two papers' experiments share: a sample of pairs, resumable steps, and a plot."""

import argparse
import os
import random
import subprocess
from collections.abc import Mapping
from pathlib import Path

from anchilm.corpus.readers import read_pairs
from anchilm.files import checksum
from anchilm.tables import tab_line
from benchmarks.common import ROOT, write_lines

Curves = Mapping[str, Mapping[float, float]]  # each system's points


def parser(description: str | None) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(description=description)
    result.add_argument("corpus", type=Path, help="training pairs")
    result.add_argument("--valid", type=Path, required=True)
    result.add_argument("--test", type=Path, required=True)
    result.add_argument("--out", type=Path, required=True, help="the same folder resumes")
    result.add_argument("--pairs", type=int, default=50_000, help="to train on; 0 for all")
    return result


def _claim(name: Path, settings: str) -> None:
    """Record what a result is made with, and refuse to go on from one made otherwise."""
    record = Path(f"{name}.settings")
    if record.exists() and record.read_text("utf-8") != settings:
        raise SystemExit(f"{name} was begun with other settings: choose a new --out")
    record.write_text(settings, "utf-8")


def sample(args: argparse.Namespace) -> Path:
    args.out.mkdir(parents=True, exist_ok=True)
    if not args.pairs:
        return args.corpus
    path = args.out / "pairs.tsv"
    _claim(path, f"{checksum(args.corpus) if args.corpus.is_file() else args.corpus} {args.pairs}")
    if not path.exists():
        pairs = list(read_pairs([args.corpus], None))
        chosen = random.Random(1).sample(pairs, min(args.pairs, len(pairs)))
        write_lines(path, (tab_line(pair[:2]) for pair in chosen))
    return path


def step(name: Path, *command: object, **environment: str) -> Path:
    """Run a command unless it has finished before, and give the path of its log."""
    log, done = Path(f"{name}.log"), Path(f"{name}.done")
    _claim(name, " ".join([*map(str, command), *environment.values()]).replace(f"{ROOT}/", ""))
    if not done.exists():
        print(f"{name.name}: see {log}", flush=True)
        with log.open("ab") as stream:
            arguments, variables = list(map(str, command)), os.environ | environment
            if subprocess.call(arguments, stdout=stream, stderr=stream, env=variables):
                raise SystemExit(f"{name.name} failed: see {log}")
        done.touch()
    return log


def plot(curves: Curves, x: str, y: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 5), layout="constrained")
    axes = figure.subplots()
    for name, points in curves.items():
        axes.plot(*zip(*sorted(points.items()), strict=True), marker=".", label=name)
    axes.set(xlabel=x, ylabel=y)
    axes.legend()
    figure.savefig(path)
    print(f"\nwrote {path}")
