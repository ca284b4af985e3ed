"""The Translator."""

import bisect
import dataclasses
import functools
import itertools
import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import overload

from anchilm.errors import AnchiLMError, missing_extra
from anchilm.sentence import Sentence, joined
from anchilm.text.characters import TO_CORNER, has_han
from anchilm.text.marks import bare_runs
from anchilm.text.script import SCRIPTS, Script, script_of
from anchilm.text.sentences import sentence_spans
from anchilm.text.traditional import traditional_like
from anchilm.translate import senses
from anchilm.translate.faithful import Faithful
from anchilm.translate.folder import ModelFolder, is_llm
from anchilm.translate.model import EncoderDecoder, Model
from anchilm.translate.punctuator import Insertions, Punctuator, inserted
from anchilm.translate.runtime import Runtime

BEAM = 2
_SHORTEST_PROSE = 15  # characters; a shorter bare line is a title, or a line or couplet of verse
_CHUNK = 4096  # sentences that are sorted by length together

FilePath = str | os.PathLike[str]


class Translator:
    """Translates Classical Chinese into Modern Chinese. One may be shared between threads.

    `model` is a folder made by `anchilm export`, or None for the built-in model. `device` is
    "cpu", "cuda", or "auto" for CUDA where there is one.
    """

    def __init__(
        self, model: FilePath | None = None, *, beam: int | None = None, device: str = "auto"
    ) -> None:
        if beam is not None and not 1 <= beam <= 32:
            raise AnchiLMError(f"beam must be from 1 to 32, not {beam}")
        self._device = device
        self._faithful = Faithful(_load(model, beam, device))

    @overload
    def translate(self, text: str, *, script: Script = ...) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def translate(self, text: Iterable[str], *, script: Script = ...) -> list[str]: ...
    def translate(
        self, text: str | Iterable[str], *, script: Script = "simplified"
    ) -> str | list[str]:
        """Give a string for a string and a list for a list. Lines and indents are kept."""
        texts = [text] if isinstance(text, str) else list(text)
        results = list(map(joined, texts, self.passages(texts, script=script)))
        return results[0] if isinstance(text, str) else results

    def sentences(self, text: str, *, script: Script = "simplified") -> list[Sentence]:
        """Translate a text, and give each sentence with its place and confidence."""
        return self.passages([text], script=script)[0]

    def passages(
        self,
        texts: Sequence[str],
        *,
        script: Script = "simplified",
        punctuate: bool = True,
        source_scripts: Sequence[Script] = (),
    ) -> list[list[Sentence]]:
        """Do as `sentences` for many texts, which is much faster than one at a time."""
        cut = self.split(texts, punctuate=punctuate, source_scripts=source_scripts)
        results = iter(self.complete(list(itertools.chain(*cut)), script=script))
        return [list(itertools.islice(results, len(sentences))) for sentences in cut]

    def translate_file(
        self,
        source: FilePath,
        output: FilePath,
        *,
        format: str | None = None,
        script: Script = "simplified",
    ) -> None:
        """Translate a file as `anchilm translate SOURCE -o OUTPUT` does."""
        from anchilm.documents.job import translate_document

        translate = functools.partial(self.passages, script=script)
        translate_document(translate, Path(source), Path(output), format=format, script=script)

    def split(
        self, texts: Sequence[str], *, punctuate: bool = True, source_scripts: Sequence[Script] = ()
    ) -> list[list[Sentence]]:
        """Cut texts into sentences that are yet to be translated, punctuating them if need be.

        Without `source_scripts`, the script of each text is judged from that text alone.
        """
        if isinstance(texts, str):
            raise TypeError("expected a list of strings: `sentences` takes a single one")
        if wrong := [text for text in texts if not isinstance(text, str)]:
            raise TypeError(f"expected a string to translate, not {type(wrong[0]).__name__}")
        insertions: list[Insertions] = [[] for _ in texts]
        if punctuate and any(next(bare_runs(text, _SHORTEST_PROSE), None) for text in texts):
            insertions = self._punctuator.insertions(texts, shortest=_SHORTEST_PROSE)
        return list(map(_sentences, texts, insertions, source_scripts or map(script_of, texts)))

    @functools.cached_property
    def _punctuator(self) -> Punctuator:
        return Punctuator(device=self._device)

    def complete(
        self, sentences: Sequence[Sentence], *, script: Script = "simplified"
    ) -> list[Sentence]:
        """Translate sentences from `split`."""
        if script not in SCRIPTS:
            raise AnchiLMError(f"script must be simplified or traditional, not {script!r}")
        results = []
        for first in range(0, len(sentences), _CHUNK):
            chunk = sentences[first : first + _CHUNK]
            outcomes = senses.translate(self._faithful, chunk)
            for sentence, outcome in zip(chunk, outcomes, strict=True):
                sentence = dataclasses.replace(
                    sentence,
                    translation=outcome.text if has_han(sentence.source) else sentence.source,
                    confidence=0.0 if outcome.fallback else round(math.exp(outcome.score), 3),
                    fallback=outcome.fallback,
                )
                results.append(in_traditional(sentence) if script == "traditional" else sentence)
        return results


def _load(name: FilePath | None, beam: int | None, device: str) -> Model:
    if name not in (None, "builtin") and is_llm(path := Path(name or "").expanduser()):
        try:
            from anchilm.translate.llm import Llm

            return Llm(path, beam=beam, device=device)
        except ModuleNotFoundError as error:
            raise missing_extra(str(path), "llm", error) from None
    folder = ModelFolder.open(name)
    runtime = Runtime(folder.path, device)
    return EncoderDecoder(
        folder.codec, runtime, beam=beam or BEAM, positions=folder.shape.positions
    )


def _sentences(text: str, insertions: Insertions, script: Script) -> list[Sentence]:
    marked = inserted(text, insertions)
    added = [place + number for number, (place, _) in enumerate(insertions)]  # in `marked`
    sentences = []
    for start, end in sentence_spans(marked):
        before, through = bisect.bisect_left(added, start), bisect.bisect_left(added, end)
        sentences.append(
            Sentence(
                source=marked[start:end],
                start=start - before,
                end=end - through,
                source_script=script,
                machine_punctuated=through > before,
            )
        )
    return sentences


def in_traditional(sentence: Sentence) -> Sentence:
    """Convert a Simplified translation, following its source's characters and quotation marks."""
    text = traditional_like(sentence.translation, sentence.source, sentence.source_script)
    if any(mark in sentence.source for mark in "「」『』"):
        text = text.translate(TO_CORNER)
    return dataclasses.replace(sentence, translation=text)
