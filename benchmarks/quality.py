"""Score a model on test sets, and check that its quality holds however the text arrives."""

import argparse
import statistics
from pathlib import Path

from anchilm import Sentence, Translator
from anchilm.scoring import score
from anchilm.text.script import traditional
from benchmarks.common import char_bleu, row, sides, table


def _texts(passages: list[list[Sentence]]) -> list[str]:
    return ["".join(sentence.translation for sentence in passage) for passage in passages]


def _in_eights(lines: list[str]) -> list[str]:
    return ["".join(lines[start : start + 8]) for start in range(0, len(lines), 8)]


def _scores(translator: Translator, paths: list[Path]) -> None:
    table("Test set", "char BLEU", "word BLEU", "chrF2", "source copied", "doubtful", "fallback")
    for path in paths:
        sources, references = sides(path)
        passages = translator.passages(sources)
        scores = (s.score for s in score([_texts(passages)], references)[0].values())
        doubtful = statistics.mean(any(s.doubtful for s in passage) for passage in passages)
        fallback = statistics.mean(any(s.fallback for s in passage) for passage in passages)
        copied = char_bleu(sources, references)
        row(path.name, *scores, copied, f"{doubtful:.1%}", f"{fallback:.1%}")


def _steadiness(translator: Translator, wide: Translator, path: Path) -> None:
    sources, references = sides(path)
    passages = translator.passages(sources)
    plain, joined = _texts(passages), _in_eights(references)
    table(path.name, "char BLEU")
    row("Default settings", char_bleu(plain, references))
    row("Beam 5, no shortlist", char_bleu(wide.translate(sources), references))
    converted = list(map(traditional, sources))
    row("In Traditional script", char_bleu(translator.translate(converted), references))
    row("Translated by line, scored in eights", char_bleu(_in_eights(plain), joined))
    row("Joined in eights", char_bleu(translator.translate(_in_eights(sources)), joined))
    order = sorted(range(len(plain)), key=lambda n: min(s.confidence for s in passages[n]))
    fifth = len(order) // 5
    for name, part in (("The least confident fifth", order[:fifth]), ("The rest", order[fifth:])):
        row(name, char_bleu([plain[n] for n in part], [references[n] for n in part]))
    both = [
        (batched, alone)
        for source, passage in zip(sources, passages, strict=True)
        for batched, alone in zip(passage, translator.sentences(source), strict=True)
    ]
    changed = statistics.mean(a.translation != b.translation for a, b in both)
    moves = [abs(a.confidence - b.confidence) for a, b in both]
    print(
        f"\nAlone against batched: {changed:.2%} of sentences change; confidence moves by "
        f"{statistics.mean(moves):.4f} on average, and by {max(moves):.3f} at most."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", nargs="+", type=Path, help="pairs; the first gets every check")
    parser.add_argument("--model")
    args = parser.parse_args()
    translator = Translator(args.model)
    _scores(translator, args.tests)
    _steadiness(translator, Translator(args.model, beam=5), args.tests[0])


if __name__ == "__main__":
    main()
