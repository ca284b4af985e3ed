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
