"""Restore punctuation, with a character tagger on CTranslate2."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import NDArray

from anchilm.sentence import Sentence
from anchilm.stored import PUNCTUATOR_FOLDER
from anchilm.text import spans
from anchilm.text.codec import PLACEHOLDER_TOKENS, UNK
from anchilm.text.marks import ANY_MARK, LINE_END, MARKS, UNIT, WINDOW, bare_runs
from anchilm.text.script import simplify
from anchilm.translate.folder import HEAD, ModelFolder
from anchilm.translate.runtime import Runtime

BUILTIN = Path(__file__).parent / "builtin_punctuator"
_MARGIN = 16  # characters at a window's inner edges, whose marks come from the next window
_BATCH = 1024  # characters
_BREAK_ABOVE = 0.45  # the probability of any mark at all

Insertions = list[tuple[int, str]]  # marks, each with the offset that it goes in at


class Punctuator:
    """Inserts ，。、；：？！ into unpunctuated text, and changes nothing else."""

    def __init__(
        self, model: str | os.PathLike[str] | None = None, *, device: str = "auto"
    ) -> None:
        folder = ModelFolder.open(model, builtin=BUILTIN, manifest=PUNCTUATOR_FOLDER)
        self._runtime = Runtime(folder.path, device, "Encoder")
        self._head = np.load(folder.path / HEAD, allow_pickle=False)  # [width + 1, marks]
        self._index = folder.codec.index
        self._unknown = self._index.get(PLACEHOLDER_TOKENS[0], self._index[UNK])

    @overload
    def punctuate(self, text: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def punctuate(self, text: Iterable[str]) -> list[str]: ...
    def punctuate(self, text: str | Iterable[str]) -> str | list[str]:
        """Give a string for a string and a list for a list."""
        texts = [text] if isinstance(text, str) else list(text)
        results = list(map(inserted, texts, self.insertions(texts, shortest=1)))
        return results[0] if isinstance(text, str) else results

    def passages(
        self, texts: Sequence[str], *, punctuate: bool = True, **_: object
    ) -> list[list[Sentence]]:
        """Give each text whole, with its punctuated form where a translation would be."""
        return [
            [Sentence(source=result, start=0, end=len(text), translation=result)] if text else []
            for text, result in zip(
                texts, self.punctuate(texts) if punctuate else texts, strict=True
            )
        ]

    def insertions(self, texts: Sequence[str], *, shortest: int) -> list[Insertions]:
        runs = [(n, span) for n, text in enumerate(texts) for span in bare_runs(text, shortest)]
        units = [list(UNIT.finditer(texts[n], *span)) for n, span in runs]
        characters = (simplify("".join([unit[0][0] for unit in run])) for run in units)
        ids = [[self._index.get(c, self._unknown) for c in run] for run in characters]
        results: list[Insertions] = [[] for _ in texts]
        for (n, (start, end)), run, labels in zip(runs, units, self._labels(ids), strict=True):
            text = texts[n]
            titles = [match.span() for match in spans.TITLE.finditer(text, start, end)]
            inside = {place for first, last in titles for place in range(first, last - 1)}
            for i in np.flatnonzero(labels[:-1]).tolist():
                if (place := run[i].end()) not in inside:
                    results[n].append((place + (text[place] == "》"), MARKS[labels[i]]))
            if run and LINE_END.match(text, end):
                mark = MARKS[labels[-1]]
                results[n].append((end, mark if mark in ("？", "！") else "。"))
            elif run and text[end] not in ANY_MARK and labels[-1]:
                results[n].append((end, MARKS[labels[-1]]))
        return results

    def _labels(self, runs: list[list[int]]) -> list[NDArray[np.int8]]:
        """Label each character with the index of the mark after it."""
        labels = [np.zeros(len(run), np.int8) for run in runs]
        step = WINDOW - 2 * _MARGIN
        windows = [
            (n, start, run[start : start + WINDOW])
            for n, run in enumerate(runs)
            for start in range(0, max(len(run) - 2 * _MARGIN, 1), step)
            if run
        ]
        batches = list(self._runtime.batches([ids for _, _, ids in windows], _BATCH))

        def label(batch: list[int]) -> None:
            states = self._runtime.encode([windows[index][2] for index in batch])
            logits = np.einsum("btw,wm->btm", states, self._head[:-1]) + self._head[-1]
            odds = np.exp(logits - logits.max(-1, keepdims=True))
            breaks = 1 - odds[..., 0] / odds.sum(-1) > _BREAK_ABOVE
            for index, row in zip(batch, (odds[..., 1:].argmax(-1) + 1) * breaks, strict=True):
                n, start, ids = windows[index]
                first = _MARGIN if start else 0
                last = len(ids) if start + WINDOW >= len(runs[n]) else WINDOW - _MARGIN
                labels[n][start + first : start + last] = row[first:last]

        self._runtime.each(label, batches)
        return labels


def inserted(text: str, insertions: Insertions) -> str:
    places = [(place, place) for place, _ in insertions]
    return spans.replace(text, places, (mark for _, mark in insertions))
