"""`anchilm translate`."""

import argparse
import functools
import os
import sys
import time
from pathlib import Path

from anchilm.cli.arguments import add_model_options
from anchilm.errors import AnchiLMError


def _path(text: str) -> Path | None:
    return None if text == "-" else Path(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "file", metavar="FILE", nargs="?", type=_path, help="text, TSV or Kanripo (default: stdin)"
    )
    source.add_argument("--text", help="translate this text")
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", type=_path, help="default: standard output")
    add("--format", choices=["text", "tsv", "jsonl", "html"], help="default: by the extension")
    add("--script", choices=["simplified", "traditional"], default="simplified")
    add_model_options(parser)


class _Progress:
    """A line on standard error, once a job has run long enough to need one."""

    def __init__(self) -> None:
        self.shown, self.due = False, time.monotonic() + 2

    def __call__(self, sentences: int, share: float | None) -> None:
        if time.monotonic() < self.due:
            return
        on_screen = sys.stderr.isatty()
        self.shown, self.due = True, time.monotonic() + (0.5 if on_screen else 10)
        line = f"{sentences:,} sentences" + ("" if share is None else f", {share:.0%}")
        print(line, end="\r" if on_screen else "\n", file=sys.stderr, flush=True)


def _decoded(argument: str) -> str:
    """Read an argument as UTF-8 where the locale could not decode it."""
    try:
        return argument.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise AnchiLMError("--text is not valid UTF-8: put the text in a file instead") from None


def run(args: argparse.Namespace) -> None:
    # numpy comes with CTranslate2 but does no work here, and its threads slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from anchilm.documents.job import translate_document
    from anchilm.translate.translator import Translator

    translator = Translator(args.model, beam=args.beam, device=args.device)
    progress = _Progress()
    interleaves = not args.output and (sys.stdout.isatty() or not args.file)
    counts = translate_document(
        functools.partial(translator.passages, script=args.script),
        args.file if args.text is None else _decoded(args.text),
        args.output,
        format=args.format,
        script=args.script,
        progress=None if interleaves and sys.stderr.isatty() else progress,
    )
    if progress.shown or counts["fallback"]:
        print(
            f"{counts['sentences']:,} sentences: {counts['doubtful']:,} doubtful, "
            f"{counts['fallback']:,} left partly as written (--format jsonl or html shows which)",
            file=sys.stderr,
        )
