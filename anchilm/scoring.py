"""Character BLEU, the paper's word BLEU and chrF2, through sacreBLEU."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sacrebleu.metrics import BLEU, CHRF

from anchilm.corpus.columns import scored_columns
from anchilm.corpus.pair import Pair
from anchilm.corpus.readers import WORKBOOKS, read_table
from anchilm.errors import AnchiLMError
from anchilm.files import file_lines, suffix_of
from anchilm.headers import has_header
from anchilm.text.characters import TO_CURLY, han_only
from anchilm.text.script import merge_scripts
from anchilm.text.subwords import JOINER
from anchilm.text.words import jieba_words

_QUOTES = re.compile("[“”‘’「」『』\"']")
_GENERATED = re.compile(r"([SHDT])-(\d+)\t(?:\S+\t)?([^\t]*)")
_UNKNOWN = re.compile("<<unk>>|<unk>")


@dataclass(frozen=True, kw_only=True)
class Score:
    score: float
    signature: str
    interval: float | None = None  # half the width of the 95% bootstrap interval
    p_value: float | None = None  # of the difference from the first system

    def written(self, places: int) -> str:
        """Give the score, with its interval and p-value if it has them."""
        interval = "" if self.interval is None else f" ± {self.interval:.{places}f}"
        chance = "" if self.p_value is None else f" (p = {self.p_value:.3f})"
        return f"{self.score:{places + 3}.{places}f}{interval}{chance}"


def _plain(lines: Sequence[str], keep_quotes: bool) -> list[str]:
    lines = [merge_scripts("".join(line.split())) for line in lines]
    return [line.translate(TO_CURLY) if keep_quotes else _QUOTES.sub("", line) for line in lines]


def _words(lines: Sequence[str]) -> list[str]:
    return [" ".join(jieba_words(line)) for line in lines]


def _has_quotes(references: Sequence[str]) -> bool:
    return any(map(_QUOTES.search, references))


def word_bleu(hypotheses: Sequence[str], references: Sequence[str]) -> Any:
    """Give sacreBLEU's result for one batch, whose counts can be summed with other batches'."""
    sides = [_words(_plain(side, keep_quotes=False)) for side in (hypotheses, references)]
    return BLEU(tokenize="none", force=True).corpus_score(sides[0], [sides[1]])


def score(systems: Sequence[Sequence[str]], references: Sequence[str]) -> list[dict[str, Score]]:
    """Score each system. Two or more are also compared with the first by paired bootstrap.

    Script and white space are ignored, and so are quotation marks if the references have none.
    """
    quotes = _has_quotes(references)
    characters = [_plain(lines, quotes) for lines in [references, *systems]]
    words = [_words(lines) for lines in characters]
    metrics = {
        "char_bleu": (BLEU(tokenize="char"), characters, ""),
        "word_bleu": (BLEU(tokenize="none", force=True), words, "|words:jieba"),
        "chrf2": (CHRF(), characters, ""),
    }
    results: list[dict[str, Score]] = [{} for _ in systems]
    for name, (metric, (wanted, *found), cutter) in metrics.items():
        suffix = f"{cutter}|script:either|quotes:{'yes' if quotes else 'no'}"
        for result, scored in zip(results, _measure(metric, found, wanted, suffix), strict=True):
            result[name] = scored
    return results


def _measure(metric: Any, systems: list[list[str]], wanted: list[str], suffix: str) -> list[Score]:
    if len(systems) == 1:
        value = metric.corpus_score(systems[0], [wanted]).score
        return [Score(score=value, signature=f"{metric.get_signature()}{suffix}")]
    from sacrebleu.significance import PairedTest

    named: Any = [(str(number), lines) for number, lines in enumerate(systems)]
    signatures, table = PairedTest(named, {"metric": metric}, [wanted], test_type="bs")()
    ((name, signature),) = signatures.items()
    rows: Any = table[name]
    # sacreBLEU gives a system that equals the first the smallest p-value that there is.
    chances = [None, *(1.0 if r.score == rows[0].score else r.p_value for r in rows[1:])]
    return [
        Score(score=r.score, signature=f"{signature}{suffix}", interval=float(r.ci), p_value=p)
        for r, p in zip(rows, chances, strict=True)
    ]


def read_texts(path: Path, *, references: bool) -> tuple[list[str], list[Pair]]:
    """Read plain lines, a table's translations, or fairseq-generate's hypotheses or references.

    A table's rows are given too.
    """
    if suffix_of(path) in {".csv", ".jsonl", *WORKBOOKS}:
        return _table(path, references)
    lines = list(file_lines(path))
    generated = [match for line in lines if (match := _GENERATED.fullmatch(line))]
    if any(match[1] in "HD" for match in generated):
        return _generated(generated, "T" if references else "DH", path), []
    filled = [line for line in lines if line.strip()]
    if has_header(filled, ",;") or 2 * sum("\t" in line.lstrip() for line in filled) > len(filled):
        return _table(path, references)
    return lines, []


def _table(path: Path, references: bool) -> tuple[list[str], list[Pair]]:
    pairs = read_table(path, choose=functools.partial(scored_columns, references=references))
    has_sources = any(pair.source != pair.target for pair in pairs)
    return [pair.target for pair in pairs], pairs if has_sources else []


def _check_order(found: list[Pair], wanted: list[Pair]) -> None:
    """Refuse rows that translate the references' sources, but in another order."""
    ours, theirs = ([han_only(merge_scripts(p.source)) for p in rows] for rows in (found, wanted))
    places = dict(zip(theirs, wanted, strict=True))
    for pair, source, expected in zip(found, ours, theirs, strict=False):
        if source and source != expected and (other := places.get(source)):
            raise AnchiLMError(
                f"{pair.origin}, line {pair.line}: this source is on line {other.line} of "
                f"{other.origin}; put both files in the same order"
            )


def _generated(matches: list[re.Match[str]], kinds: str, path: Path) -> list[str]:
    kind = next((kind for kind in kinds if any(match[1] == kind for match in matches)), None)
    if kind is None:
        raise AnchiLMError(f"{path} is fairseq output with no references (T- lines)")
    # Of an n-best list the first is kept.
    texts = {int(match[2]): match[3] for match in reversed(matches) if match[1] == kind}
    if missing := set(range(len(texts))) - set(texts):
        raise AnchiLMError(f"{path} has no {kind}-{min(missing)} line: fairseq skipped a sentence")
    unknown = "\ufffd" if kind == "T" else "□"  # an unknown character matches nothing
    return [_UNKNOWN.sub(unknown, texts[n].replace(f"{JOINER} ", "")) for n in range(len(texts))]


def score_files(systems: Sequence[Path], references: Path) -> list[dict[str, Score]]:
    wanted, wanted_rows = read_texts(references, references=True)
    while wanted and not wanted[-1].strip():
        wanted.pop()
    if not wanted:
        raise AnchiLMError(f"{references} holds no references")
    found = [read_texts(path, references=False) for path in systems]
    for path, (lines, rows) in zip(systems, found, strict=True):
        _check_order(rows, wanted_rows)
        if len(lines) < len(wanted) or any(line.strip() for line in lines[len(wanted) :]):
            raise AnchiLMError(
                f"{path} has {len(lines)} translations, but {references} has {len(wanted)}"
            )
    return score([lines[: len(wanted)] for lines, _ in found], wanted)
