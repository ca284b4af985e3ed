"""Read the Kanseki Repository's text format."""

import itertools
import re
from collections.abc import Iterable, Iterator

from anchilm.documents.passage import Passage, Place
from anchilm.text.characters import STOPS
from anchilm.text.marks import is_punctuated

SIGN = re.compile(r"\s*(#\s*-\*-.*mandoku|#\+[A-Z]+:|<pb:)")
PRINTED_LINE = re.compile(r".*¶\s*$")

_MARKUP = re.compile(r"<(?:pb|md|img)[: ][^<>]*>|\([^()]*\)")
_ENTITY = re.compile(r"&[A-Za-z0-9-]+;")
_HEADING = re.compile(r"((?:<[^<>]*>¶?)*)\*+\s+")
_NUMBERED = re.compile(r"\d+(\.\d+)+")
_TITLE = "#+TITLE:"
_INDENT = "\u3000"
_LOOK_AHEAD = 200  # lines, from which the width of a full printed line is learnt
_NARROWEST = 10  # characters in a full printed line
_LONGEST = 20_000  # characters, after which a paragraph is closed at the next chance


def _width(line: str) -> int:
    """Measure a printed line in characters. A note's two columns lie side by side."""

    def shown(match: re.Match[str]) -> str:
        return "" if match[0][0] == "<" else max(match[0][1:-1].split("/"), key=len)

    return len(_MARKUP.sub(shown, _ENTITY.sub("□", line)).replace("¶", "").rstrip())


class _Reader:
    """Gathers printed lines into paragraphs."""

    def __init__(self) -> None:
        self.full_width = 0
        self.book: str | None = None
        self.page: str | None = None
        self.is_indented = False
        self.passage = Passage(text="", places=[])

    def close(self) -> Iterator[Passage]:
        passage, self.passage = self.passage, Passage(text="", places=[])
        passage.book = self.book
        if passage.text.strip():
            passage.text = passage.text.rstrip()
            yield passage
        else:
            yield from passage.notes

    def read(self, number: int, line: str) -> Iterator[Passage]:
        if line.startswith("#"):
            if line.startswith(_TITLE):
                self.book = line.removeprefix(_TITLE).strip()
            return
        if not line.strip():
            yield from self.close()
            return
        visible = re.sub("<[^<>]*>|¶", "", line).rstrip()
        heading = _HEADING.match(line)
        is_short = _width(line) < self.full_width and not is_punctuated(visible)
        # In Siku editions a whole passage may be indented too, but its lines run to the foot.
        is_indented = visible.startswith(_INDENT)
        changes_indent = visible and (is_indented != self.is_indented or not self.passage.text)
        if heading or changes_indent or _NUMBERED.match(visible):
            if self.passage.text:
                yield from self.close()
            self.is_indented = is_indented
            if heading or (is_indented and (is_short or _INDENT * 2 in visible.strip())):
                self.passage.kind = "heading"
        line = heading[1] + line[heading.end() :] if heading else line
        self._add(number, line.replace("¶", "").strip())
        text = self.passage.text
        is_full = len(text) > _LONGEST and (text[-1] in STOPS or len(text) > 2 * _LONGEST)
        if visible and (self.passage.kind == "heading" or is_short or is_full):
            yield from self.close()

    def _add(self, number: int, line: str) -> None:
        done = 0
        for match in _MARKUP.finditer(line):
            self._append(self.passage, line[done : match.start()], number)
            done = match.end()
            if match[0].startswith("<pb:"):
                self.page = match[0][4:-1].rpartition("_")[2]
            elif match[0].startswith("("):
                self._add_note(match[0][1:-1].replace("/", "").strip(), number)
        self._append(self.passage, line[done:], number)

    def _add_note(self, text: str, number: int) -> None:
        notes, anchor = self.passage.notes, len(self.passage.text)
        if text and (not notes or notes[-1].anchor != anchor):
            notes.append(Passage(text="", places=[], kind="note", anchor=anchor))
        if text:
            self._append(notes[-1], text, number)

    def _append(self, passage: Passage, text: str, number: int) -> None:
        if text:
            passage.places.append(Place(len(passage.text), number, self.page))
            passage.text += text


def read(lines: Iterable[str]) -> Iterator[Passage]:
    numbered, reader = enumerate(lines, 1), _Reader()
    while block := list(itertools.islice(numbered, _LOOK_AHEAD)):
        # A book may open with pages of short lines, such as its contents.
        if block[0][0] == 1 or reader.full_width:
            reader.full_width = max(reader.full_width, _full_width([line for _, line in block]))
        for number, line in block:
            yield from reader.read(number, line)
    yield from reader.close()


def _full_width(lines: list[str]) -> int:
    """Give the width below which a line ends its paragraph; 0 for a punctuated edition."""
    printed = [line for line in lines if not line.startswith("#") and _width(line)]
    if 2 * sum(map(is_punctuated, printed)) >= len(printed):
        return 0
    widths = sorted(map(_width, printed))
    # Cutters squeezed in a character now and then, or left one out around a note.
    return max(_NARROWEST, widths[len(widths) * 4 // 5]) - 1
