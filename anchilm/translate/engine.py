"""Beam search over tokens, on CTranslate2."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from anchilm.cores import usable_cores
from anchilm.errors import AnchiLMError
from anchilm.translate.folder import ModelFolder

_BATCH_TOKENS = {"cpu": 1536, "cuda": 32_768}  # source tokens times the beam


class Hypothesis(NamedTuple):
    tokens: list[str]
    score: float  # the mean log-probability of its tokens


def longest_translation(source_length: int) -> int:
    """Give a length beyond which a translation is taken to have run away."""
    return 3 * source_length + 10


class Engine:
    """One single-threaded translator per core, which is twice as fast as threads within one."""

    def __init__(self, folder: ModelFolder, device: str) -> None:
        import ctranslate2

        gpus = 0 if device == "cpu" else ctranslate2.get_cuda_device_count()
        if device == "cuda" and not gpus:
            raise AnchiLMError("no CUDA device is available: use the CPU")
        self._positions = folder.shape.positions
        self._device = "cuda" if gpus else "cpu"
        self._workers = gpus or usable_cores()
        try:
            self._translator = ctranslate2.Translator(
                os.fspath(folder.path),
                device=self._device,
                device_index=list(range(gpus or 1)),
                inter_threads=1 if gpus else self._workers,
                intra_threads=1,
                max_queued_batches=-1,
            )
        except (RuntimeError, ValueError) as error:
            raise AnchiLMError(f"cannot load the model folder {folder.path}: {error}") from None

    def decode(
        self, sources: Sequence[list[str]], *, beam: int, hypotheses: int = 1
    ) -> list[list[Hypothesis]]:
        """Give each source's best hypotheses. Sources must fit the model's positions."""
        order = sorted(range(len(sources)), key=lambda index: -len(sources[index]))
        share = sum(map(len, sources)) // self._workers + 1  # a small job still uses every core
        budget = min(_BATCH_TOKENS[self._device] // beam, share)
        pending, start = [], 0
        while start < len(order):
            longest = len(sources[order[start]])
            batch = order[start : start + max(1, budget // max(longest, 1))]
            start += len(batch)
            pending += self._translator.translate_batch(
                [sources[index] for index in batch],
                asynchronous=True,
                beam_size=beam,
                num_hypotheses=hypotheses,
                max_input_length=0,
                max_decoding_length=min(longest_translation(longest) + 1, self._positions - 1),
                disable_unk=True,
                return_scores=True,
            )
        results: list[list[Hypothesis]] = [[] for _ in sources]
        for index, future in zip(order, pending, strict=True):
            try:
                result = future.result()
            except RuntimeError as error:
                raise AnchiLMError(f"translation failed on {self._device}: {error}") from None
            results[index] = list(map(Hypothesis, result.hypotheses, result.scores))
        return results
