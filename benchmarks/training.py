"""Run `fairseq-train` with the plugin beside stock fairseq, on the same data and model shape.

speed: tokens a second and memory, with the same batch size, dropout and optimiser.
parity: the fast path's loss against float32's. endurance: speed and memory over a long run.
race: the recommended recipe in a quarter of stock fairseq's time, each with the rate and warm-up
that did best in runs of a tenth of that length.
"""

import argparse
import contextlib
import itertools
import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

from anchilm.models.shapes import ARCHITECTURES
from benchmarks.common import PLUGIN, resident_megabytes, row, table

_SHARED = "--max-tokens 3000 --label-smoothing 0.1 --no-save --num-workers 0 --log-format json"
_ADAM = "--optimizer adam --adam-betas (0.9,0.98) --lr-scheduler inverse_sqrt"
_STEADY = f"{_ADAM} --lr 5e-4 --warmup-updates 100 --disable-validation"
_MUON = "--optimizer muon --weight-decay 0.05 --lr-scheduler hold_decay"
_TRIALS = list(itertools.product((1e-3, 3e-3), (0.1, 0.3)))

Trial = tuple[float, float]  # a rate, and the share of the updates that warm up


class Update(NamedTuple):
    time: float
    tokens: float
    loss: float
    peak: float  # megabytes


def _plugin(arch: str) -> list[str]:
    options = "--task anchilm_translation --criterion anchilm_cross_entropy --pretrained-bert none"
    return ["--user-dir", str(PLUGIN), "--arch", arch, *options.split()]


def _stock(arch: str) -> list[str]:
    shape, dropout = ARCHITECTURES[arch]
    options = "--task translation --criterion label_smoothed_cross_entropy --arch transformer"
    options += f" --share-all-embeddings --dropout {dropout} --activation-fn {shape.activation}"
    # The interleaved decoder's two feed-forward sublayers cost as much as one of twice the size.
    wide = shape.ffn * sum(name.endswith("ffn") for name in shape.decoder_sublayers)
    for side, layers, ffn in (
        ("encoder", shape.encoder_layers, shape.ffn),
        ("decoder", shape.decoder_layers, wide),
    ):
        options += f" --{side}-layers {layers} --{side}-ffn-embed-dim {ffn}"
        options += f" --{side}-embed-dim {shape.width} --{side}-attention-heads {shape.heads}"
        options += f" --{side}-normalize-before" * shape.pre_norm
    return options.split()


def _log(data: str, model: list[str], options: str) -> Generator[tuple[int, dict[str, Any]]]:
    """Yield the process's id and each record that it logs. Closing this ends the run."""
    command = ["fairseq-train", data, *model, *f"{_SHARED} --log-interval 1 {options}".split()]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([*command, "--save-dir", folder], stdout=subprocess.PIPE) as process,
    ):
        try:
            for line in process.stdout or ():
                if b'| {"epoch"' in line:
                    yield process.pid, json.loads(line[line.index(b"{") :])
            if process.wait():
                raise SystemExit("fairseq-train failed")
        finally:
            process.kill()


def _updates(data: str, model: list[str], options: str = _STEADY) -> Iterator[Update]:
    with contextlib.closing(_log(data, model, options)) as records:
        for pid, record in records:
            if "wpb" in record:
                peak = resident_megabytes(pid, "VmHWM")
                yield Update(time.monotonic(), float(record["wpb"]), float(record["loss"]), peak)


def _rate(updates: Iterator[Update], seconds: float) -> tuple[float, float]:
    """Give the target tokens a second over the next while, and the peak memory so far."""
    start, tokens = next(updates).time, 0.0
    while True:
        update = next(updates)
        tokens += update.tokens
        if update.time - start >= seconds:
            return tokens / (update.time - start), update.peak


def speed(args: argparse.Namespace) -> None:
    table("Architecture", "stock tokens/s", "plugin", "ratio", "stock peak MB", "plugin", "ratio")
    for arch in args.arch or ["anchilm_small", "anchilm_baseline", "anchilm"]:
        results = []
        for model in (_stock(arch), _plugin(arch)):
            updates = _updates(args.data, model)
            _rate(updates, (args.seconds or 60) / 4)  # kernels are compiled as shapes first appear
            results.append(_rate(updates, args.seconds or 60))
            del updates
        (slow, old), (fast, new) = results
        row(f"`{arch}`", slow, fast, f"{fast / slow:.2f}×", old, new, f"{new / old:.2f}×")


def parity(args: argparse.Namespace) -> None:
    table("Architecture", "updates", "float32 loss", "default loss", "difference")
    for arch in args.arch or ["anchilm_small"]:
        plain, fast = (
            [u.loss for u in itertools.islice(_updates(args.data, _plugin(arch) + more), 300)]
            for more in (["--precision", "float32"], [])
        )
        for start in range(0, 300, 50):
            a, b = (sum(losses[start : start + 50]) / 50 for losses in (plain, fast))
            row(f"`{arch}`", f"{start + 1}–{start + 50}", a, b, f"{b / a - 1:+.2%}")


def endurance(args: argparse.Namespace) -> None:
    table("Architecture", "minute", "tokens/s", "peak MB")
    for arch in args.arch or ["anchilm_small"]:
        updates, seconds = _updates(args.data, _plugin(arch)), (args.seconds or 1800) / 6
        for part in range(1, 7):
            row(f"`{arch}`", part * seconds / 60, *_rate(updates, seconds))


def _finish(data: str, model: list[str], recipe: str, count: int, trial: Trial) -> list[float]:
    """Train for so many updates, and give the validation loss and the seconds that they took."""
    rate, warmup = trial[0], max(1, round(trial[1] * count))
    options = f"{recipe} --clip-norm 1 --lr {rate} --warmup-updates {warmup} --max-update {count}"
    stamped = [(time.monotonic(), record) for _, record in _log(data, model, options)]
    times = [when for when, record in stamped if "wpb" in record]
    bits = [record["valid_nll_loss"] for _, record in stamped if "valid_loss" in record]
    return [float(bits[-1]) * math.log(2), times[-1] - times[0]]


def race(args: argparse.Namespace) -> None:
    table("System", "updates", "rate", "warm-up", "validation loss, nats a character", "seconds")
    stock, plugin, seconds = _stock("anchilm_small"), _plugin("anchilm_small"), args.seconds or 1800
    for name, model, recipe, allowed in (
        ("Stock fairseq", stock, _ADAM, seconds),
        ("Recommended recipe", plugin, _MUON, seconds / 4),
    ):
        probe = _updates(args.data, model, f"{recipe} --lr 1e-4 --warmup-updates 100")
        times = [update.time for update in itertools.islice(probe, 10, 41)]
        del probe
        count = round(allowed * 30 / (times[-1] - times[0]))
        tried = {t: _finish(args.data, model, recipe, count // 10, t) for t in _TRIALS}
        for (rate, share), result in tried.items():
            row(f"{name}, tuning", count // 10, str(rate), f"{share:.0%}", *result)
        best = min(tried, key=tried.__getitem__)
        result = _finish(args.data, model, recipe, count, best)
        row(name, count, str(best[0]), f"{best[1]:.0%}", *result)


def main() -> None:
    measures = {measure.__name__: measure for measure in (speed, parity, endurance, race)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="a folder from `anchilm prepare --characters`")
    parser.add_argument("measure", nargs="?", choices=measures, default="speed")
    parser.add_argument("--arch", nargs="+", choices=ARCHITECTURES)
    parser.add_argument("--seconds", type=float, help="of each run (default: 60, or 1800 if long)")
    args = parser.parse_args()
    os.environ["PYTHONWARNINGS"] = "ignore"  # fairseq's would break up the table
    measures[args.measure](args)


if __name__ == "__main__":
    main()
