"""What a punctuator is taught, and where in a text it is needed."""

import re
from collections.abc import Iterator

from anchilm.text.characters import HAN, PAUSES, PRIVATE_USE, SELECTORS, STOPS
from anchilm.text.spans import TITLE, Span

MARKS = ("", "，", "。", "、", "；", "：", "？", "！")  # what may follow a character
_WIDE, _NARROW = STOPS + PAUSES + "｡､﹐﹑﹒﹔﹕﹖﹗︰", ",.．;:?!"
ANY_MARK = _WIDE + _NARROW
WINDOW = 160  # characters that the tagger reads at once

# One character of running text, however it is written.
UNIT = re.compile(f"[{HAN}{PRIVATE_USE}□○■々][{SELECTORS}]?|&[A-Za-z0-9-]+;")
_RUN = re.compile(f"(?:{UNIT.pattern}|{TITLE.pattern})+")
_LINE = re.compile("[^\n\r]+")
_MARKED = re.compile(f"[{_WIDE}]|[{HAN}][{_NARROW}]")
_LONGEST_CLAUSE = 30  # characters; a longer run has lost its marks, even in a punctuated line


def is_punctuated(line: str) -> bool:
    return _MARKED.search(line) is not None


def bare_runs(text: str, shortest: int) -> Iterator[Span]:
    """Find the runs that want marks: in a line that has none, those of `shortest` or more."""
    for line in _LINE.finditer(text):
        least = _LONGEST_CLAUSE if is_punctuated(line[0]) else shortest
        if len(line[0]) >= least:
            runs = _RUN.finditer(text, *line.span())
            yield from (run.span() for run in runs if len(run[0]) >= least)
