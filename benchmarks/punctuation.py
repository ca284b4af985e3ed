"""Take the marks out of punctuated paragraphs, and measure how well and how fast they return."""

import argparse
from pathlib import Path

from anchilm import Punctuator, Translator
from anchilm.text.marks import MARKS, UNIT
from benchmarks.common import char_bleu, row, seconds, sides, table

_REMOVE = str.maketrans("", "", "".join(MARKS) + " ")


def _marks(texts: list[str]) -> dict[tuple[int, int], str]:
    """Map each break within a text to its first mark. The last one is free, so it is left out."""
    found: dict[tuple[int, int], str] = {}
    for number, text in enumerate(texts):
        total, seen = len(UNIT.findall(text)), 0
        for character in text:
            seen += bool(UNIT.match(character))
            if character in MARKS and 0 < seen < total:
                found.setdefault((number, seen), character)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paragraphs", type=Path, help="pairs of punctuated paragraphs")
    sources, references = sides(parser.parse_args().paragraphs)
    bare = [source.translate(_REMOVE) for source in sources]
    punctuator, translator = Punctuator(), Translator()
    wanted, found = _marks(sources), _marks(punctuator.punctuate(bare))
    mean = (len(wanted) + len(found)) / 2
    table("Measure", "Result")
    row("F1 of break positions", 100 * len(wanted.keys() & found.keys()) / mean)
    row("F1 of position and mark", 100 * len(wanted.items() & found.items()) / mean)
    for name, texts in (("punctuated", sources), ("bare", bare)):
        row(f"char BLEU from {name} text", char_bleu(translator.translate(texts), references))
    punctuating = seconds(lambda: punctuator.punctuate(bare), 3)
    row("Characters punctuated a second", sum(map(len, bare)) / punctuating)
    share = punctuating / seconds(lambda: translator.translate(sources), 3)
    row("Time added to translation", f"{share:.0%}")


if __name__ == "__main__":
    main()
