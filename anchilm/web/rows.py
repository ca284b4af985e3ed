"""A document as the page holds it: a flat list of rows, one for each sentence."""

import itertools
from collections.abc import Iterable, Iterator

from pydantic import BaseModel, Field

from anchilm.documents.passage import Kind, Passage, Place
from anchilm.sentence import Sentence
from anchilm.text.script import Script


class Row(BaseModel):
    source: str  # empty for a blank line
    source_script: Script = "simplified"
    passage: int = 0  # rows of one paragraph share this number
    kind: Kind = "text"
    note: int | None = None  # rows of one note share this: its offset in the sentence before them
    gap: str = ""  # the white space before it
    book: str | None = None
    id: str | None = None
    line: int = 1
    page: str | None = None
    machine_punctuated: bool = False
    translation: str = ""
    confidence: float = Field(default=1.0, ge=0, le=1)
    fallback: bool = False


def to_rows(passages: Iterable[Passage]) -> Iterator[Row]:
    for number, passage in enumerate(passages):
        if not passage.sentences:
            yield Row(source="", passage=number, id=passage.id, line=passage.place(0).line)
        done = 0
        for sentence, notes in passage.with_notes():
            yield _row(passage, sentence, number, passage.text[done : sentence.start], None)
            done = sentence.end
            for note in notes:
                offset = passage.offset_in(sentence, note)
                yield from (_row(note, inner, number, "", offset) for inner in note.sentences)


def _row(holder: Passage, sentence: Sentence, number: int, gap: str, note: int | None) -> Row:
    place = holder.place(sentence.start)
    return Row(
        source=sentence.source,
        source_script=sentence.source_script,
        passage=number,
        kind=holder.kind,
        note=note,
        gap=gap,
        book=holder.book,
        id=holder.id,
        line=place.line,
        page=place.page,
        machine_punctuated=sentence.machine_punctuated,
    )


def to_passages(rows: Iterable[Row]) -> Iterator[Passage]:
    for _, group in itertools.groupby(rows, lambda row: row.passage):
        first, *rest = group
        passage = Passage(text="", places=[], kind=first.kind, book=first.book, id=first.id)
        for row in [first, *rest]:
            holder = passage
            if row.note is not None and passage.sentences:
                last = passage.sentences[-1]
                anchor = min(last.start + row.note, last.end)
                if not passage.notes or passage.notes[-1].anchor < anchor:
                    passage.notes.append(Passage(text="", places=[], kind="note", anchor=anchor))
                holder = passage.notes[-1]
            _append(holder, row)
        yield passage


def sentence_passages(rows: Iterable[Row]) -> Iterator[Passage]:
    """Make each sentence a passage, as training wants. A table's own rows stay whole."""
    filled = [row for row in rows if row.source]
    if any(row.id for row in filled):
        return to_passages(filled)
    alone = {"note": None, "kind": "text", "gap": ""}
    return to_passages(
        row.model_copy(update=alone | {"passage": n}) for n, row in enumerate(filled)
    )


def _append(holder: Passage, row: Row) -> None:
    start = len(holder.text) + len(row.gap)
    holder.text += row.gap + row.source
    holder.places.append(Place(start, row.line, row.page))
    if row.source:
        fields = row.model_dump(
            include={"source", "translation", "confidence", "fallback", "machine_punctuated"}
        )
        holder.sentences.append(Sentence(start=start, end=len(holder.text), **fields))
