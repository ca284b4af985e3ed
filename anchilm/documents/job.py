"""Translate a document from end to end, a batch at a time."""

import contextlib
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Protocol

from anchilm.documents.batching import batches
from anchilm.documents.passage import Passage
from anchilm.documents.reading import read_document, read_string
from anchilm.documents.writers import WRITERS, About, choose_format
from anchilm.files import refuse_overwrite, writing_file
from anchilm.sentence import Sentence
from anchilm.text.script import Script

Progress = Callable[[int, float | None], None]  # sentences done, and the share of the input read


class Translate(Protocol):
    def __call__(
        self, texts: Sequence[str], *, punctuate: bool, source_scripts: Sequence[Script]
    ) -> list[list[Sentence]]: ...


def fill(passages: Iterable[Passage], translate: Translate) -> list[Sentence]:
    """Give passages and their notes their sentences, and return them all."""
    holders = [holder for passage in passages for holder in (passage, *passage.notes)]
    for is_heading in (False, True):
        group = [holder for holder in holders if (holder.kind == "heading") == is_heading]
        texts, scripts = [holder.text for holder in group], [holder.script for holder in group]
        results = translate(texts, punctuate=not is_heading, source_scripts=scripts)
        for holder, sentences in zip(group, results, strict=True):
            holder.sentences = sentences
    return [sentence for holder in holders for sentence in holder.sentences]


def translate_document(
    translate: Translate,
    source: Path | str | None,
    output: Path | None,
    *,
    format: str | None = None,
    script: Script = "simplified",
    progress: Progress | None = None,
) -> Counter[str]:
    """Translate a file, a string or standard input (None), to a file or standard output (None).

    Returns the numbers of "sentences", and of those "doubtful" and left as written ("fallback").
    """
    write = WRITERS[choose_format(format, output)]
    counts: Counter[str] = Counter()
    with contextlib.ExitStack() as stack:
        binary: IO[bytes] | None = None
        if isinstance(source, str):
            passages = read_string(source, "--text")
        else:
            binary = stack.enter_context(open(source or 0, "rb", buffering=0, closefd=bool(source)))
            passages = read_document(binary, str(source or "standard input"))
            if output:
                refuse_overwrite(output, [source or Path("/dev/stdin")])
        size = source.stat().st_size if isinstance(source, Path) and source.is_file() else 0
        stream = stack.enter_context(writing_file(output)) if output else sys.stdout

        def translated() -> Iterator[Passage]:
            live = binary is not None and not binary.seekable()
            for batch in stack.enter_context(contextlib.closing(batches(passages, live=live))):
                share = binary.tell() / size if binary and size and not binary.closed else None
                sentences = fill(batch, translate)
                counts["sentences"] += len(sentences)
                counts["doubtful"] += sum(sentence.doubtful for sentence in sentences)
                counts["fallback"] += sum(sentence.fallback for sentence in sentences)
                yield from batch
                stream.flush()
                if progress:
                    progress(counts["sentences"], share)

        title = source.stem if isinstance(source, Path) else "AnchiLM"
        title = title.encode(errors="surrogateescape").decode(errors="replace")
        for text in write(translated(), About(title=title, script=script)):
            stream.write(text)
    return counts
