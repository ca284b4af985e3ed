"""Cut text at sentence ends, and a sentence at its clauses."""

import itertools
import re
from collections.abc import Iterator

from anchilm.text.characters import CLOSERS, HAN, PAUSES, SELECTORS, STOPS
from anchilm.text.marks import GAP, LINE, is_cut_into_words, is_punctuated
from anchilm.text.spans import TITLE, Span

_STOP = f"[{STOPS}｡﹒﹖﹗]|(?<=[{HAN}{SELECTORS}{CLOSERS}》])(?:[?!]|[.．](?![.A-Za-z]))"
_TAIL = f"(?: ?[{STOPS}?!{CLOSERS}﹂﹄｣〞])*(?:[\"')]+(?![{HAN}]))?"
# A title is matched so that a stop inside it is passed over. A wide gap ends a heading.
_END = re.compile(f"{TITLE.pattern}|(?P<end>(?:{_STOP}){_TAIL}|(?<![{PAUSES}\\s])\\s{{2,}})")
_CLAUSE_END = re.compile(f"{TITLE.pattern}|(?P<end>[{PAUSES}{STOPS}]+[{CLOSERS}]*)")
_RUN_ON = 500  # characters
_CUT_COST = {"；": 0.0, "：": 0.15, "、": 0.4}  # against 0.1 for a comma, as a share of the length


def sentence_spans(text: str) -> Iterator[Span]:
    """Yield where each sentence lies. Only white space lies between them."""
    for line in LINE.finditer(text):
        content = line[0]
        ends = _stops(content) if is_punctuated(content) else _gaps(content)
        for start, end in itertools.pairwise(_bounded(content, [0, *ends, len(content)])):
            if sentence := content[start:end].strip():
                start = line.start() + content.index(sentence[0], start)
                yield start, start + len(sentence)


def _stops(line: str) -> list[int]:
    """Find the ends of sentences. Every second straight quotation mark closes."""
    closing = {match.start() for match in list(re.finditer('["＂]', line))[1::2]}
    return [m.end() + (m.end() in closing) for m in _END.finditer(line) if m["end"]]


def _bounded(line: str, ends: list[int]) -> Iterator[int]:
    """End a sentence that runs on for pages at one of its pauses."""
    yield ends[0]
    for start, end in itertools.pairwise(ends):
        if end - start > _RUN_ON:
            for match in _CLAUSE_END.finditer(line, start, end - 1):
                if match["end"] and match.end() - start > _RUN_ON:
                    yield (start := match.end())
        yield end


def _gaps(line: str) -> list[int]:
    """With no punctuation, spaces part verses and headings, unless they part every word."""
    in_words = is_cut_into_words(line)
    return [gap.end() for gap in GAP.finditer(line) if gap[0] != " " or not in_words]


def clauses(sentence: str, longest: int) -> list[str]:
    """Cut a normalised sentence at pauses, into even parts near `longest`, and at least two."""
    ends = [m.end() for m in _CLAUSE_END.finditer(sentence) if m["end"] and m.end() < len(sentence)]
    count = max(2, -(-len(sentence) // longest))
    step = len(sentence) / count
    best: dict[int, tuple[float, int]] = {}
    for end in ends:
        nearest = min(max(round(end / step), 1), count - 1)
        cost = abs(end - nearest * step) / (2 * step) + _CUT_COST.get(sentence[end - 1], 0.1)
        best[nearest] = min(best.get(nearest, (cost, end)), (cost, end))
    cuts = sorted(end for _, end in best.values())
    return [sentence[start:end] for start, end in itertools.pairwise([0, *cuts, len(sentence)])]
