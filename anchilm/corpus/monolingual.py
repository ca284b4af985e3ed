"""Read untranslated Classical text, for denoising and for the punctuator."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from anchilm.corpus.readers import is_tree, text_files
from anchilm.errors import AnchiLMError
from anchilm.files import file_lines
from anchilm.text.characters import has_han
from anchilm.text.sentences import sentence_spans


def read_sentences(paths: Sequence[Path]) -> Iterator[str]:
    """Yield, in order, the sentences of text files and of the .txt files in folders or archives."""
    for path in paths:
        files = text_files(path) if is_tree(path) else {str(path): list(file_lines(path))}
        lines = [line for lines in files.values() for line in lines if has_han(line)]
        if not lines:
            raise AnchiLMError(f"{path} holds no Chinese text")
        for line in lines:
            sentences = (line[start:end] for start, end in sentence_spans(line))
            yield from filter(has_han, sentences)
