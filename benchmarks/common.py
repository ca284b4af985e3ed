"""Read test sets, time processes and print tables."""

import os
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from anchilm.corpus.readers import read_table
from anchilm.files import writing_file

ROOT = Path(__file__).resolve().parent.parent
PLUGIN = ROOT / "anchilm"

Item = TypeVar("Item")


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak resident size of its largest process
    output: str


def sides(path: Path) -> tuple[list[str], list[str]]:
    pairs = list(read_table(path))
    return [pair.source for pair in pairs], [pair.target for pair in pairs]


def spaced(items: Sequence[Item], count: int) -> Sequence[Item]:
    """Take evenly spaced items, since a test set may be in the order of its books."""
    return items[:: max(1, len(items) // count)][:count]


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    with writing_file(path) as stream:
        stream.writelines(line + "\n" for line in lines)
    return path


def timed(*command: object) -> Run:
    """Run a whole process, start-up included."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if status:
            raise SystemExit(f"{command[0]} failed:\n{errors.read().decode()[-2000:]}")
        return Run(seconds, usage.ru_maxrss / 1024, output.read().decode())


def seconds(work: Callable[[], object], rounds: int = 1) -> float:
    """Time a call in this process, and give its fastest round."""
    return min(timeit.repeat(work, "gc.enable()", repeat=rounds, number=1))


def resident_megabytes(pid: int, field: str = "VmRSS") -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) / 1024


def table(*header: str) -> None:
    print()
    row(*header)
    print("|" + "---|" * len(header))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(_cell, cells)) + " |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.2f}"
    return str(value)


def char_bleu(hypotheses: Sequence[str], references: Sequence[str]) -> float:
    from anchilm.scoring import score

    return score([hypotheses], references)[0]["char_bleu"].score
