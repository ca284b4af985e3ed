"""One piece of text as a model sees it, and the way back from the model's output."""

import re
from collections.abc import Callable, Sequence

from anchilm.text import spans
from anchilm.text.characters import CLOSERS, HAN, OPENERS, PAUSES, STOPS, has_han
from anchilm.text.spans import PLACEHOLDERS, Span

_NARROW_MARKS = "\"'()[]"
_MARKS = re.escape(OPENERS + CLOSERS + _NARROW_MARKS)
_MARK = re.compile(f"[{_MARKS}]")
_NUMERALS = "一二三四五六七八九十百"
# What a model need not see: marks at the edges, a paragraph's number, and a commentary's label.
_LEAD = re.compile(
    rf"(?:\d+(?:\.\d+)+|\d+[.、)）]|[{_NUMERALS}]+、(?![{_NUMERALS}][月日年])"
    "|(?:[注疏笺按案]|集解|索隐|正义)：)?"
    rf"[{STOPS}{PAUSES}{re.escape(OPENERS + CLOSERS)}\"' ]*"
)
_TRAIL = OPENERS + CLOSERS + "\"' "
# A character or two in quotation marks, unless they are speech, are a word that is being discussed.
_CITED = re.compile(f'(?<!：)[“‘"]([{HAN}]{{1,2}})[”’"]')
_PLACEHOLDER = re.compile(f"[{PLACEHOLDERS}]")
_EARLY_COLON = re.compile(f"：(?=[{PLACEHOLDERS}](?:：|。?$))")  # 说：①： for 曰①：


class Draft:
    """Normalised text as `lead`, `core`, `ending` and `trail`. Only the core is translated.

    In `masked`, placeholders stand for what must come through as written, and a plain pair of
    quotation marks stands for every kind of quote and bracket.
    """

    def __init__(self, text: str, knows: Callable[[str], bool], also: Sequence[Span] = ()) -> None:
        self.text = text
        lead = _LEAD.match(text)
        self.lead = lead[0] if lead else ""
        body = text[len(self.lead) :].rstrip(_TRAIL)
        self.trail = text[len(self.lead) + len(body) :]
        self.core = body.rstrip(STOPS + PAUSES + " ")
        self.ending = body[len(self.core) :].replace(" ", "")
        found = spans.unwritable(self.core, knows)
        wanted = [span for span in found if self.core[slice(*span)].strip(_NARROW_MARKS + " ")]
        cited = (match.span(1) for match in _CITED.finditer(text) if _opens(match))
        wanted += [(start - len(self.lead), end - len(self.lead)) for start, end in cited]
        self.spans = spans.merge([*map(self._with_brackets, wanted), *also])
        self.hidden = [self.core[start:end] for start, end in self.spans]
        masked = spans.replace(self.core, self.spans, PLACEHOLDERS).replace(" ", "")
        self.marks = _MARK.findall(masked)
        # A model has only ever seen whole sentences.
        stop = self.ending[0] if self.ending and self.ending[0] in STOPS else "。"
        self.masked = _MARK.sub(_plain_mark, masked) + stop

    def _with_brackets(self, span: Span) -> Span:
        start, end = span
        before, after = self.core[start - 1 : start], self.core[end : end + 1]
        enclosed = start and ((before in OPENERS and after in CLOSERS) or before == after == '"')
        return (start - 1, end + 1) if enclosed and end < len(self.core) else span

    def restore(self, output: str) -> str | None:
        """Give the translation of `core`, or None if a placeholder or a mark went astray."""
        body = (
            output.lstrip(OPENERS + CLOSERS).rstrip(_TRAIL) if self.marks else _MARK.sub("", output)
        )
        core = body.rstrip(STOPS + PAUSES)
        if self.marks:
            # A mark may have moved to the edge, where those that a model adds are found too.
            whole = output.rstrip(STOPS + PAUSES)
            choices = [
                text for text in (core, whole) if len(_MARK.findall(text)) == len(self.marks)
            ]
            if not choices:
                return None
            marks = iter(self.marks)
            core = _MARK.sub(lambda _: next(marks), choices[0])
        if sorted(_PLACEHOLDER.findall(core)) != list(PLACEHOLDERS[: len(self.hidden)]):
            return None
        for placeholder in PLACEHOLDERS[: len(self.hidden)]:
            if f"《{placeholder}》" in self.masked and f"《{placeholder}》" not in core:
                return None
        if not _EARLY_COLON.search(self.masked):
            core = _EARLY_COLON.sub("", core)
        return self.unmasked(core)

    def unmasked(self, output: str) -> str:
        """Put back what each placeholder stands for. A made-up one stands for nothing."""
        hidden = dict(zip(PLACEHOLDERS, self.hidden, strict=False))
        return _PLACEHOLDER.sub(lambda match: hidden.get(match[0], ""), output)

    def whole(self, core: str, output: str = "") -> str:
        """Put the edges back. A model may turn a plain stop into a question or an exclamation."""
        stop = output.rstrip(_TRAIL)[-1:]
        ending = stop if self.ending == "。" and stop and stop in STOPS else self.ending
        return self.lead + core + ending + self.trail


def _plain_mark(match: re.Match[str]) -> str:
    return "“" if _opens(match) else "”"


def _opens(match: re.Match[str]) -> bool:
    """Say whether a match begins with an opening mark. A straight one is judged by its place."""
    mark, text = match[0][0], match.string
    if mark in "\"'":
        after_colon = text[: match.start()].endswith(("：", '："'))
        is_open = text.count(mark, 0, match.start()) % 2 == 1
        return after_colon or (not is_open and has_han(text[match.start() + 1 :][:1]))
    return mark in OPENERS + "(["
