"""Tell when a translation leaves out a part of its source."""

import re

from anchilm.text.characters import PAUSES, STOPS, han_only

_CLAUSE = re.compile(f"[^{PAUSES}{STOPS}]+")


def omits(source: str, output: str) -> bool:
    """A translation with fewer clauses than its source may have joined two, or dropped one."""
    clauses = _CLAUSE.findall(source)
    if len(_CLAUSE.findall(output)) >= len(clauses):
        return False
    # Given 本注曰：郑玄曰：, a model writes only one of the two.
    if source.count("：") > max(1, output.count("：")):
        return True
    return any(_leaves_no_trace(han_only(clause), source, output) for clause in clauses)


def miscounts_refrain(source: str, output: str) -> bool:
    """A model loses count where half of the clauses are copies, and each passes for another."""
    clauses = _CLAUSE.findall(source)
    return 2 * len(set(clauses)) <= len(clauses) != len(_CLAUSE.findall(output))


def _leaves_no_trace(clause: str, source: str, output: str) -> bool:
    """A clause of a word or two may well be reworded whole, as 须臾 is. A longer one seldom is."""
    if len(clause) < 3:
        return False
    traces = sum(output.count(c) > source.count(c) - clause.count(c) for c in clause)
    return 5 * traces <= len(clause)
