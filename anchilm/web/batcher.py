"""Translate the sentences of many requests together, short requests first."""

import asyncio
import dataclasses
import functools
import itertools
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from starlette.requests import ClientDisconnect

from anchilm.errors import AnchiLMError
from anchilm.sentence import Sentence
from anchilm.text.script import Script
from anchilm.translate.translator import Translator
from anchilm.web.limits import MAX_CHARACTERS, MAX_TEXTS

_PIECE = 20_000  # characters that are punctuated and cut into sentences at a time
_SLICE = 3000  # characters that one request has in the queue at a time
_ROUND = 6000  # characters that are translated together
_QUICK = 200  # characters that are cut into sentences without leaving the event loop

_Waiting = tuple[list[Sentence], asyncio.Future[list[Sentence]]]
_Item = TypeVar("_Item")


class _Piece(NamedTuple):
    number: int  # of the text that it is from
    offset: int
    text: str


def _size(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.source) for sentence in sentences)


def _grouped(items: list[_Item], size: Callable[[_Item], int], most: int) -> Iterator[list[_Item]]:
    totals = itertools.accumulate(map(size, items))
    for _, group in itertools.groupby(items, lambda _: next(totals) // most):
        yield list(group)


def _pieces(texts: Sequence[str]) -> Iterator[_Piece]:
    """Cut long texts at line ends."""
    for number, text in enumerate(texts):
        start = 0
        while start < len(text):
            end = text.find("\n", start + _PIECE) + 1 or len(text)
            yield _Piece(number, start, text[start:end])
            start = end


def check_size(texts: Sequence[str]) -> None:
    if len(texts) > MAX_TEXTS or sum(map(len, texts)) > MAX_CHARACTERS:
        raise AnchiLMError(
            f"the text is over {MAX_CHARACTERS:,} characters or {MAX_TEXTS:,} lines: "
            "send it in parts, or use `anchilm translate`"
        )
    try:
        "".join(texts).encode()
    except UnicodeError:
        raise AnchiLMError("the text is not valid Unicode") from None


class Batcher:
    def __init__(self, translator: Translator) -> None:
        self.translator = translator
        self._waiting: list[_Waiting] = []
        self._worker: asyncio.Task[None] | None = None

    async def passages(
        self,
        texts: Sequence[str],
        has_left: Callable[[], Awaitable[bool]],
        *,
        punctuate: bool = True,
        source_scripts: Sequence[Script] = (),
    ) -> list[list[Sentence]]:
        """Translate into Simplified script, and stop soon after `has_left` says so."""
        check_size(texts)
        results: list[list[Sentence]] = [[] for _ in texts]
        is_long = sum(map(len, texts)) + len(texts) > _QUICK
        for group in _grouped(list(_pieces(texts)), lambda piece: len(piece.text) + 1, _PIECE):
            scripts = source_scripts and [source_scripts[piece.number] for piece in group]
            split = functools.partial(
                self.translator.split,
                [piece.text for piece in group],
                punctuate=punctuate,
                source_scripts=scripts,
            )
            cut = await asyncio.to_thread(split) if is_long else split()
            done: list[Sentence] = []
            for part in _grouped(list(itertools.chain(*cut)), lambda s: len(s.source), _SLICE):
                if is_long and await has_left():
                    raise ClientDisconnect
                done += await self._complete(part)
            finished = iter(done)
            for (number, offset, _), sentences in zip(group, cut, strict=True):
                results[number] += (
                    dataclasses.replace(s, start=s.start + offset, end=s.end + offset)
                    for s in itertools.islice(finished, len(sentences))
                )
        return results

    async def _complete(self, sentences: list[Sentence]) -> list[Sentence]:
        future: asyncio.Future[list[Sentence]] = asyncio.get_running_loop().create_future()
        self._waiting.append((sentences, future))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await future

    async def _work(self) -> None:
        while self._waiting:
            self._waiting.sort(key=lambda entry: _size(entry[0]) > _QUICK)
            totals = itertools.accumulate(_size(part) for part, _ in self._waiting)
            count = max(1, sum(total <= _ROUND for total in totals))
            taken, self._waiting = self._waiting[:count], self._waiting[count:]
            sentences = [sentence for part, _ in taken for sentence in part]
            outcome = asyncio.ensure_future(asyncio.to_thread(self.translator.complete, sentences))
            await asyncio.wait([outcome])
            failure, start = outcome.exception(), 0
            for part, future in taken:
                if failure and not future.done():
                    future.set_exception(failure)
                elif not future.done():
                    future.set_result(outcome.result()[start : start + len(part)])
                start += len(part)
