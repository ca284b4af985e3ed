"""Argument types and options that several commands share."""

import argparse
from collections.abc import Callable


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"expected a whole number from {least} to {most}")
        return int(text)

    return parse


def add_model_options(parser: argparse.ArgumentParser, *, beam: bool = True) -> None:
    parser.add_argument("--model", metavar="FOLDER", help="a model folder (default: builtin)")
    if beam:
        parser.add_argument("--beam", type=whole_number(1, 32), help="beam width (default: 2)")
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")


def _columns(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if len(set(names)) != 2 or len(names) != 2 or not all(names):
        raise argparse.ArgumentTypeError("expected two columns, such as 2,3 or 原文,译文")
    return names


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--columns", metavar="SOURCE,TARGET", type=_columns, help="names, or numbers from 1")
    add("--no-clean", dest="clean", action="store_false", help="keep usable pairs as they are")
    add("--seed", type=whole_number(0, 2**32 - 1), default=1, help="default: 1")
