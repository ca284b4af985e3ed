"""Translate the sentences of many requests together, short requests first."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Iterator, Sequence

from starlette.requests import ClientDisconnect

from anchilm.errors import AnchiLMError
from anchilm.sentence import Sentence
from anchilm.translate.translator import Translator
from anchilm.web.limits import MAX_CHARACTERS, MAX_TEXTS

_SLICE = 3000  # characters that one request has in the queue at a time
_ROUND = 6000  # characters that are translated together
_QUICK = 200  # characters that are cut into sentences without leaving the event loop

_Waiting = tuple[list[Sentence], asyncio.Future[list[Sentence]]]


def _size(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.source) for sentence in sentences)


def _slices(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    totals = itertools.accumulate(len(sentence.source) for sentence in sentences)
    for _, group in itertools.groupby(sentences, lambda _: next(totals) // _SLICE):
        yield list(group)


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
    ) -> list[list[Sentence]]:
        """Translate into Simplified script, and stop soon after `has_left` says so."""
        check_size(texts)
        if sum(map(len, texts)) + len(texts) <= _QUICK:
            cut = self.translator.split(texts, punctuate=punctuate)
        else:
            cut = await asyncio.to_thread(self.translator.split, texts, punctuate=punctuate)
        done: list[Sentence] = []
        for part in _slices(list(itertools.chain(*cut))):
            if done and await has_left():
                raise ClientDisconnect
            future: asyncio.Future[list[Sentence]] = asyncio.get_running_loop().create_future()
            self._waiting.append((part, future))
            if self._worker is None or self._worker.done():
                self._worker = asyncio.create_task(self._work())
            done += await future
        results = iter(done)
        return [list(itertools.islice(results, len(sentences))) for sentences in cut]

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
