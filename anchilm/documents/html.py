"""Write a self-contained page with source and translation side by side."""

import itertools
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from anchilm.documents.passage import Passage
from anchilm.sentence import Sentence
from anchilm.text.script import Script, traditional

STYLE = Path(__file__).with_name("book.css")

_LEGEND = "机器翻译，引用前请核对原文。带 ? 的句子把握较低；带 ! 的句子未能译出，照录原文。"
_LABEL = "机器标点"
_LEGEND_ENGLISH = "Machine translation. ? marks a doubtful sentence, ! one left as written."


def page(passages: Iterable[Passage], title: str, script: Script) -> Iterator[str]:
    passages = iter(passages)
    first = list(itertools.islice(passages, 1))
    title = (first and first[0].book) or title
    language, legend, label = "zh-Hans", _LEGEND, _LABEL
    if script == "traditional":
        language, legend, label = "zh-Hant", traditional(_LEGEND), traditional(_LABEL)
    yield (
        f'<!DOCTYPE html>\n<html lang="{language}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{STYLE.read_text(encoding='utf-8')}</style>\n"
        f'</head>\n<body>\n<header>\n<h1>{escape(title)}</h1>\n<p class="legend">{legend}<br>'
        f'<span lang="en">{_LEGEND_ENGLISH}</span></p>\n</header>\n<main>\n'
    )
    shown = None
    for passage in itertools.chain(first, passages):
        rows = []
        for sentence, notes in passage.with_notes():
            reference = passage.place(sentence.start).page or passage.id
            rows.append(_row(passage, sentence, notes, reference if reference != shown else None))
            shown = reference
        if not rows:
            continue
        role = ' role="heading" aria-level="2"' if passage.kind == "heading" else ""
        yield f'<section class="passage {escape(passage.kind)}"{role}>\n'
        if any(sentence.machine_punctuated for _, sentence in passage.in_order()):
            yield f'<p class="label">{label} · <span lang="en">machine-punctuated</span></p>\n'
        yield "".join(rows) + "</section>\n"
    yield "</main>\n</body>\n</html>\n"


def _row(passage: Passage, sentence: Sentence, notes: list[Passage], reference: str | None) -> str:
    source, translation, done = "", _translation(sentence), 0
    for note in notes:
        place = passage.offset_in(sentence, note)
        text = "".join(inner.source for inner in note.sentences)
        source += f'{escape(sentence.source[done:place])}<small class="note">{escape(text)}</small>'
        translation += f'<small class="note">{"".join(map(_translation, note.sentences))}</small>'
        done = place
    return (
        f'<div class="pair"><span class="reference">{escape(reference or "")}</span>'
        f'<p class="source" lang="lzh">{source}{escape(sentence.source[done:])}</p>'
        f'<p class="translation">{translation}</p></div>\n'
    )


def _translation(sentence: Sentence) -> str:
    if not sentence.doubtful:
        return escape(sentence.translation)
    classes = "doubtful fallback" if sentence.fallback else "doubtful"
    return (
        f'<span class="{classes}" title="confidence {sentence.confidence:.2f}">'
        f"{escape(sentence.translation)}</span>"
    )
