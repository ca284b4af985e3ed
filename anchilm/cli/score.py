"""`anchilm score`."""

import argparse
import dataclasses
import json
from pathlib import Path

_LABELS = {"char_bleu": "char BLEU", "word_bleu": "word BLEU", "chrf2": "chrF2"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hypotheses",
        metavar="HYPOTHESES",
        nargs="+",
        type=Path,
        help="plain lines, a table or fairseq-generate's output; several are compared",
    )
    parser.add_argument("references", metavar="REFERENCES", type=Path, help="in the same forms")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    from anchilm.scoring import score_files

    results = score_files(args.hypotheses, args.references)
    if args.json:
        systems = [
            {"system": str(path)}
            | {name: round(result[name].score, 2) for name in _LABELS}
            | {"details": {name: dataclasses.asdict(score) for name, score in result.items()}}
            for path, result in zip(args.hypotheses, results, strict=True)
        ]
        print(json.dumps(systems if len(systems) > 1 else systems[0], indent=1))
        return
    for path, result in zip(args.hypotheses, results, strict=True):
        if len(results) > 1:
            print(path)
        for name, score in result.items():
            print(f"{_LABELS[name]:<11}{score.written(2)}  {score.signature}")
