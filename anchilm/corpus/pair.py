"""A sentence pair, with where it came from."""

from typing import NamedTuple


class Pair(NamedTuple):
    source: str
    target: str
    origin: str  # a file or a chapter
    line: int
