"""Read the Kanseki Repository's text format."""

import re
from collections.abc import Iterable, Iterator

from anchilm.documents.passage import Passage, Place
from anchilm.text.characters import PAUSES, STOPS

SIGN = re.compile(r"\s*(#\s*-\*-.*mandoku|#\+[A-Z]+:|<pb:)|.*¶\s*$")

_MARKUP = re.compile(r"<(?:pb|md|img)[: ][^<>]*>|\([^()]*\)")
_ENTITY = re.compile(r"&[A-Za-z0-9-]+;")
_HEADING = re.compile(r"\*+\s+")
_NUMBERED = re.compile(r"\d+(\.\d+)+")
_PUNCTUATED = re.compile(f"[{STOPS}{PAUSES}]")
_INDENT = "\u3000"
_LOOK_AHEAD = 200  # lines, from which the width of a full printed line is learnt
_LONGEST = 20_000  # characters, after which a paragraph is closed at the next chance


def _width(line: str) -> int:
    """Measure a printed line in characters. A note's two columns lie side by side."""

    def shown(match: re.Match[str]) -> str:
        return "" if match[0][0] == "<" else max(match[0][1:-1].split("/"), key=len)

    return len(_MARKUP.sub(shown, _ENTITY.sub("□", line)).replace("¶", "").rstrip())


class _Reader:
    """Gathers printed lines into paragraphs."""

    def __init__(self, full_width: int) -> None:
        self.full_width = full_width
        self.page: str | None = None
        self.passage = Passage(text="", places=[])

    def close(self) -> Iterator[Passage]:
        passage, self.passage = self.passage, Passage(text="", places=[])
        if passage.text.strip():
            passage.text = passage.text.rstrip()
            yield passage
        else:
            yield from passage.notes

    def read(self, number: int, line: str) -> Iterator[Passage]:
        if line.startswith("#"):
            return
        if not line.strip():
            yield from self.close()
            return
        visible = re.sub("<[^<>]*>|¶", "", line).rstrip()
        heading = _HEADING.match(line)
        is_short = _width(line) < self.full_width and not _PUNCTUATED.search(visible)
        # In Siku editions a whole passage may be indented too, but its lines run to the foot.
        is_indented = visible.startswith(_INDENT)
        goes_on = is_indented and self.passage.text and self.passage.kind == "indented"
        if heading or (is_indented and not goes_on) or _NUMBERED.match(visible):
            yield from self.close()
            spaced = _INDENT * 2 in visible.strip()
            is_title = heading or (is_indented and (is_short or spaced))
            self.passage.kind = "heading" if is_title else "indented" if is_indented else "text"
        elif visible and not is_indented and self.passage.kind == "indented":
            yield from self.close()
        self._add(number, line[heading.end() if heading else 0 :].replace("¶", "").strip())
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
    numbered = enumerate(lines, 1)
    head = [entry for _, entry in zip(range(_LOOK_AHEAD), numbered, strict=False)]
    reader = _Reader(_full_width([line for _, line in head]))
    for source in (head, numbered):
        for number, line in source:
            yield from map(_plain_kind, reader.read(number, line))
    yield from map(_plain_kind, reader.close())


def _plain_kind(passage: Passage) -> Passage:
    if passage.kind == "indented":
        passage.kind = "text"
    return passage


def _full_width(lines: list[str]) -> int:
    """Give the width below which a line ends its paragraph; 0 for a punctuated edition."""
    printed = [line for line in lines if not line.startswith("#") and _width(line)]
    if 2 * sum(bool(_PUNCTUATED.search(line)) for line in printed) >= len(printed):
        return 0
    widths = sorted(map(_width, printed))
    # Cutters squeezed in a character now and then, or left one out around a note.
    return widths[len(widths) * 4 // 5] - 1
