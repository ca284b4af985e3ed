"""Group passages into batches without ever waiting for input that has not come."""

import threading
from collections.abc import Generator, Iterable

from anchilm.documents.passage import Passage

BATCH = 100_000  # characters; enough to sort into even batches, and little to hold


def batches(passages: Iterable[Passage], *, live: bool) -> Generator[list[Passage], None, None]:
    """Read ahead in a thread. From `live` input, yield whatever has arrived when asked.

    Other input comes in full batches, so that timing never changes a translation.
    """
    changed = threading.Condition()
    arrived: list[Passage] = []
    size, ended, abandoned = 0, False, False
    failure: Exception | None = None

    def has_room() -> bool:
        return size < BATCH or abandoned

    def is_ready() -> bool:
        return ended or (bool(arrived) if live else size >= BATCH)

    def read() -> None:
        nonlocal size, ended, failure
        try:
            for passage in passages:
                with changed:
                    changed.wait_for(has_room)
                    if abandoned:
                        return
                    arrived.append(passage)
                    size += len(passage.text) + sum(len(note.text) for note in passage.notes) + 1
                    changed.notify()
        except Exception as error:
            failure = error
        finally:
            with changed:
                ended = True
                changed.notify()

    threading.Thread(target=read, daemon=True).start()
    try:
        while True:
            with changed:
                changed.wait_for(is_ready)
                batch, size = arrived.copy(), 0
                arrived.clear()
                changed.notify()
            if not batch:
                break
            yield batch
    finally:
        with changed:
            abandoned = True
            changed.notify()
    if failure:
        raise failure
