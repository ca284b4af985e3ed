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
# What may stand within running text: quotation marks, a note's number, characters of no width.
_WITHIN = r"[“”‘’「」『』①-⑳\u200b-\u200d\u2060\ufeff\u00ad]|[\[［〔]\d{1,3}[\]］〕]"
_TEXT = f"(?:{UNIT.pattern}|{TITLE.pattern})"
_RUN = re.compile(f"{_TEXT}(?:(?:{_WITHIN})*+{_TEXT})*")
_RUN_OF_WORDS = re.compile(f"{_TEXT}(?:(?:{_WITHIN}| )*+{_TEXT})*")
_BREAKS = "\n\r\t\v\f\x85\u2028\u2029"
LINE = re.compile(f"[^{_BREAKS}]+")  # or a cell of a pasted table
LINE_END = re.compile(rf"(?:{_WITHIN}|[^\S{_BREAKS}])*+(?:[{_BREAKS}]|\Z)")
GAP = re.compile(rf"(?<=[{HAN}])\s+(?=[{HAN}])")
# 学而第一 or 金楼子卷一, but not 功为第一.
HEADING = re.compile(
    r"\w{0,10}(?:[卷篇]|(?<![为為爲居称稱推功高甲皆士试試])第)之?[一二三四五六七八九十百上中下]+"
    "|第[一二三四五六七八九十百零〇]+[回章节節篇卷]"
)
_MARKED = re.compile(f"[{_WIDE}]|[{HAN}][{_NARROW}]")
_LONGEST_CLAUSE = 30  # characters; a longer run has lost its marks, even in a punctuated line


def is_punctuated(line: str) -> bool:
    return _MARKED.search(line) is not None


def is_cut_into_words(line: str) -> bool:
    return len(line) < 3.5 * (len(GAP.findall(line)) + 1)


def bare_runs(text: str, shortest: int) -> Iterator[Span]:
    """Find the runs that want marks: in a line that has none, those of `shortest` or more."""
    for line in LINE.finditer(text):
        least = _LONGEST_CLAUSE if is_punctuated(line[0]) else shortest
        if len(line[0]) >= least and not HEADING.fullmatch(line[0].strip()):
            pattern = _RUN_OF_WORDS if is_cut_into_words(line[0]) else _RUN
            for run in pattern.finditer(text, *line.span()):
                if len(run[0]) - run[0].count(" ") >= least:
                    yield run.span()
