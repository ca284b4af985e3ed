"""What `translate` and `punctuate` share: their input, output and progress."""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

from anchilm.cores import keep_freed_memory
from anchilm.errors import AnchiLMError


def _path(text: str) -> Path | None:
    return None if text == "-" else Path(text)


def add_document_options(parser: argparse.ArgumentParser, formats: list[str]) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "file", metavar="FILE", nargs="?", type=_path, help="text, TSV or Kanripo (default: stdin)"
    )
    source.add_argument("--text", help="read this text instead")
    parser.add_argument("-o", "--output", metavar="FILE", type=_path, help="default: stdout")
    parser.add_argument("--format", choices=formats, help="default: by the output's extension")
    parser.set_defaults(formats=formats)


class _Progress:
    """A line on standard error, once a job has run long enough to need one."""

    def __init__(self, unit: str) -> None:
        self.unit, self.shown, self.due = unit, False, time.monotonic() + 2

    def __call__(self, done: int, share: float | None) -> None:
        if time.monotonic() < self.due:
            return
        on_screen = sys.stderr.isatty()
        self.shown, self.due = True, time.monotonic() + (0.5 if on_screen else 10)
        line = f"{done:,} {self.unit}" + ("" if share is None else f", {share:.0%}")
        print(line, end="\r" if on_screen else "\n", file=sys.stderr, flush=True)


def _decoded(argument: str) -> str:
    """Read an argument as UTF-8 where the locale could not decode it."""
    try:
        return argument.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise AnchiLMError("--text is not valid UTF-8: put the text in a file instead") from None


def run_document(args: argparse.Namespace, process: Any, *, unit: str, **options: Any) -> None:
    from anchilm.documents.job import translate_document
    from anchilm.documents.writers import choose_format

    keep_freed_memory()
    progress = _Progress(unit)
    shares_screen = not args.output and sys.stdout.isatty()
    counts = translate_document(
        process,
        args.file if args.text is None else _decoded(args.text),
        args.output,
        format=choose_format(args.format, args.output, args.formats),
        progress=None if shares_screen else progress,
        **options,
    )
    if progress.shown or counts["fallback"]:
        summary = f"{counts['sentences']:,} {unit} done"
        if counts["doubtful"]:
            summary += (
                f"; {counts['doubtful']:,} doubtful, {counts['fallback']:,} of them left partly "
                "as written (--format jsonl or html shows which)"
            )
        print(summary, file=sys.stderr)
