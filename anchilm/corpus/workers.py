"""Map a function over chunks of a corpus, with the same result for any number of workers."""

import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK = 2000  # items; fixed, because random numbers are seeded by the chunk's number

_function: Callable[..., Any]


def _start(function: Callable[..., Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _call(number: int, chunk: Sequence[Any]) -> Any:
    return _function(number, chunk)


@dataclass(frozen=True, kw_only=True)
class Workers:
    count: int
    progress: bool

    def map(
        self, function: Callable[[int, Sequence[Item]], Result], items: Sequence[Item], label: str
    ) -> Iterator[Result]:
        """Yield `function(number, chunk)` for each chunk in order."""
        chunks = [items[start : start + CHUNK] for start in range(0, len(items), CHUNK)]
        pool = None
        if self.count > 1 and len(chunks) > 4:
            pool = ProcessPoolExecutor(self.count, initializer=_start, initargs=(function,))
            results = pool.map(_call, range(len(chunks)), chunks)
        else:
            results = map(function, range(len(chunks)), chunks)
        quiet = not self.progress or len(chunks) < 2
        try:
            with tqdm(desc=label, total=len(items), disable=quiet, mininterval=1) as bar:
                for chunk, result in zip(chunks, results, strict=True):
                    bar.update(len(chunk))
                    yield result
        finally:
            if pool:
                pool.shutdown(cancel_futures=True)
