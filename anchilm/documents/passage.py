"""What readers give and writers take."""

import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from anchilm.sentence import Sentence
from anchilm.text.script import Script

Kind = Literal["text", "heading", "note"]


class Place(NamedTuple):
    """From this offset in a passage's text on, it stands on this line and page of the input."""

    offset: int
    line: int
    page: str | None = None


@dataclass(kw_only=True)
class Passage:
    """A line, a table's row, a paragraph, a heading or a note."""

    text: str
    places: list[Place]
    kind: Kind = "text"
    script: Script = "simplified"
    book: str | None = None  # the title that the input gives itself
    id: str | None = None  # of a table's row
    anchor: int = 0  # of a note: its offset in the passage that holds it
    notes: list["Passage"] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)  # filled in by translation

    def place(self, offset: int) -> Place:
        index = bisect.bisect_right(self.places, offset, key=lambda place: place.offset)
        return self.places[max(index - 1, 0)]

    def with_notes(self) -> Iterator[tuple[Sentence, list["Passage"]]]:
        """Yield each sentence with the notes that stand in it or directly after it."""
        taken = 0
        for number, sentence in enumerate(self.sentences, 1):
            upto = bisect.bisect_right(self.notes, sentence.end, key=lambda note: note.anchor)
            upto = len(self.notes) if number == len(self.sentences) else upto
            yield sentence, self.notes[taken:upto]
            taken = upto

    def offset_in(self, sentence: Sentence, note: "Passage") -> int:
        """Find where a note stands in a sentence's source, which may have gained marks."""
        place = 0
        for character in self.text[sentence.start : min(note.anchor, sentence.end)]:
            place = sentence.source.index(character, place) + 1
        return place

    def in_order(self) -> Iterator[tuple["Passage", Sentence]]:
        """Yield every sentence, those of the notes too, with the passage that it belongs to."""
        for sentence, notes in self.with_notes():
            yield self, sentence
            for note in notes:
                yield from note.in_order()
