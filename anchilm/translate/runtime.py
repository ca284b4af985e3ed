"""Run a model folder on CTranslate2."""

import contextlib
import ctypes
import functools
import os
from collections.abc import Callable, Iterator, Sequence, Sized
from pathlib import Path
from typing import Any, NamedTuple

from anchilm.cores import in_threads, usable_cores
from anchilm.errors import AnchiLMError

_BATCH_TOKENS = 800  # source tokens times the beam, on a CPU
_GPU_BATCHES = 20  # times as large


class Hypothesis(NamedTuple):
    tokens: list[str]
    score: float  # the mean log-probability of its tokens


def longest_translation(source_length: int) -> int:
    """Give a length beyond which a translation is taken to have run away."""
    return 3 * source_length + 10


def usable_gpus(device: str, count: Callable[[], int]) -> int:
    if device not in ("auto", "cpu", "cuda"):
        raise AnchiLMError(f"device must be auto, cpu or cuda, not {device!r}")
    gpus = 0 if device == "cpu" else count()
    if device == "cuda" and not gpus:
        raise AnchiLMError("no CUDA device is available: use the CPU")
    return gpus


@functools.cache
def _use_wide_vectors() -> None:
    """CTranslate2 leaves AVX-512 off, for the sake of early CPUs that it slows down."""
    with contextlib.suppress(OSError):
        if " avx512_vbmi2 " in Path("/proc/cpuinfo").read_text():  # Ice Lake, Zen 4 and later
            os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")


def _has_cublas() -> bool:
    """CTranslate2 counts a GPU by its driver alone, and fails later if this library is missing."""
    try:
        ctypes.CDLL("cublas64_12.dll" if os.name == "nt" else "libcublas.so.12", winmode=0)
    except OSError:
        return False
    return True


class Runtime:
    """One single-threaded replica per core, which is twice as fast as threads within one."""

    def __init__(self, path: Path, device: str, kind: str = "Translator") -> None:
        import ctranslate2

        _use_wide_vectors()
        self._gpus = usable_gpus(device, ctranslate2.get_cuda_device_count)
        if device == "auto" and self._gpus and not _has_cublas():
            self._gpus = 0
        self.workers = self._gpus or usable_cores()
        self.appetite = 128 * self.workers * (_GPU_BATCHES if self._gpus else 1)  # sentences
        try:
            self.model = getattr(ctranslate2, kind)(
                os.fspath(path),
                device="cuda" if self._gpus else "cpu",
                device_index=list(range(self._gpus or 1)),
                inter_threads=1 if self._gpus else self.workers,
                intra_threads=1,
                max_queued_batches=-1,
            )
        except (RuntimeError, ValueError) as error:
            raise AnchiLMError(f"cannot load the model folder {path}: {error}") from None

    def batches(self, items: Sequence[Sized], tokens: int) -> Iterator[list[int]]:
        """Group the items' indices by length, longest first."""
        order = sorted(range(len(items)), key=lambda index: -len(items[index]))
        share = sum(map(len, items)) // self.workers + 1  # a small job still uses every core
        budget, start = min(tokens * (_GPU_BATCHES if self._gpus else 1), share), 0
        while start < len(order):
            count = max(1, budget // max(len(items[order[start]]), 1))
            yield order[start : start + count]
            start += count

    def each(self, work: Callable[[list[int]], None], batches: Sequence[list[int]]) -> None:
        """Do blocking work on each batch, with every replica kept busy."""
        in_threads(work, batches, self.workers)

    def encode(self, ids: list[list[int]]) -> Any:
        """Give an encoder's last states, as an array [batch, length, width]."""
        import ctranslate2
        import numpy as np

        states = self.model.forward_batch(ids).last_hidden_state
        return np.array(states.to_device(ctranslate2.Device.cpu) if self._gpus else states)

    def decode(
        self,
        sources: Sequence[list[str]],
        *,
        beam: int,
        positions: int,
        hypotheses: int = 1,
        shortlist: bool = False,
    ) -> list[list[Hypothesis]]:
        """Give each source's best hypotheses. Sources must fit the model's positions."""
        results: list[list[Hypothesis]] = [[] for _ in sources]

        def search(batch: list[int]) -> None:
            longest = longest_translation(len(sources[batch[0]]))
            try:
                found = self.model.translate_batch(
                    [sources[index] for index in batch],
                    beam_size=beam,
                    num_hypotheses=hypotheses,
                    max_input_length=0,
                    max_decoding_length=min(longest + 1, positions - 1),
                    disable_unk=True,
                    use_vmap=shortlist,
                    return_scores=True,
                )
            except RuntimeError as error:
                raise AnchiLMError(f"CTranslate2 failed: {error}") from None
            for index, result in zip(batch, found, strict=True):
                results[index] = list(map(Hypothesis, result.hypotheses, result.scores))

        self.each(search, list(self.batches(sources, _BATCH_TOKENS // beam)))
        return results
