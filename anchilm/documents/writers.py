"""Write translated passages as text, TSV or JSON Lines, and choose among the formats."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath

from anchilm.documents import html
from anchilm.documents.passage import Passage
from anchilm.errors import AnchiLMError
from anchilm.sentence import Sentence, joined
from anchilm.tables import tab_line
from anchilm.text import spans
from anchilm.text.script import Script


@dataclass(frozen=True, kw_only=True)
class About:
    title: str
    script: Script


def _translation(passage: Passage) -> str:
    sentences = [
        replace(sentence, translation=_annotated(passage, sentence, notes)) if notes else sentence
        for sentence, notes in passage.with_notes()
    ]
    text = joined(passage.text, sentences)
    return f"（{text}）" if passage.kind == "note" else text


def _annotated(passage: Passage, sentence: Sentence, notes: list[Passage]) -> str:
    """Put notes after a translated sentence, and where they stood in one that is as written."""
    if sentence.translation != sentence.source:
        return sentence.translation + "".join(map(_translation, notes))
    places = [(place := passage.offset_in(sentence, note), place) for note in notes]
    return spans.replace(sentence.source, places, map(_translation, notes))


def _source(passage: Passage) -> str:
    text = passage.text
    for note in reversed(passage.notes):
        text = f"{text[: note.anchor]}（{note.text}）{text[note.anchor :]}"
    return text


def _text(passages: Iterable[Passage], _: About) -> Iterator[str]:
    return (_translation(passage).replace("\n", " ") + "\n" for passage in passages)


def _tsv(passages: Iterable[Passage], _: About) -> Iterator[str]:
    rows = (passage for passage in passages if passage.id or passage.text.strip())
    for number, row in enumerate(rows, 1):
        yield tab_line([row.id or str(number), _source(row), _translation(row)]) + "\n"


def _jsonl(passages: Iterable[Passage], _: About) -> Iterator[str]:
    for passage in passages:
        for holder, sentence in passage.in_order():
            place = holder.place(sentence.start)
            record = {
                "sentence": sentence.source,
                "translation": sentence.translation,
                "confidence": sentence.confidence,
                "doubtful": sentence.doubtful,
                "fallback": sentence.fallback,
                "machine_punctuated": sentence.machine_punctuated,
                "kind": holder.kind,
                "line": place.line,
            }
            record |= {
                key: value for key, value in (("page", place.page), ("id", holder.id)) if value
            }
            yield json.dumps(record, ensure_ascii=False) + "\n"


def _html(passages: Iterable[Passage], about: About) -> Iterator[str]:
    return html.page(passages, about.title, about.script)


WRITERS: dict[str, Callable[[Iterable[Passage], About], Iterator[str]]] = {
    "text": _text,
    "tsv": _tsv,
    "jsonl": _jsonl,
    "html": _html,
}
EXTENSIONS = {"text": ".txt", "tsv": ".tsv", "jsonl": ".jsonl", "html": ".html"}
_ALSO = {".htm": "html", ".ndjson": "jsonl"}
_NOT_WRITTEN = {".doc", ".docx", ".pdf", ".epub", ".xml", ".xlsx", ".xls", ".csv", ".json", ".rtf"}


def choose_format(
    name: str | None, output: PurePath | None, offered: Iterable[str] = WRITERS
) -> str:
    """Give the named format, or else the one that the output's extension asks for."""
    suffix = output.suffix.lower() if output else ""
    known = {extension: name for name, extension in EXTENSIONS.items()} | _ALSO
    name = name or known.get(suffix, suffix if suffix in _NOT_WRITTEN else "text")
    if name not in offered:
        raise AnchiLMError(f"cannot write {name}: the formats are {', '.join(offered)}")
    return name
