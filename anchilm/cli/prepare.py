"""`anchilm prepare`."""

import argparse
import dataclasses
from pathlib import Path

from anchilm.cli.arguments import add_corpus_options, whole_number
from anchilm.cores import usable_cores
from anchilm.errors import AnchiLMError
from anchilm.text.script import SCRIPTS
from anchilm.text.words import CUTTERS

_TEXT_OPTIONS = ("script", "source_words", "target_words", "kenlm")
_VOCABULARY_OPTIONS = (*_TEXT_OPTIONS, "characters", "merges", "alphabet")


def _probability(text: str) -> float:
    if not 0 <= float(text) < 1:
        raise argparse.ArgumentTypeError("expected a number from 0 to below 1")
    return float(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        metavar="INPUT",
        nargs="+",
        type=Path,
        help="TSV, CSV, xlsx, JSON Lines, a source file then its target file, "
        "or a folder or tar archive of source.txt and target.txt files",
    )
    add("--out", metavar="DIR", type=Path, required=True, help="the data folder to write")
    for split in ("valid", "test"):
        usage = f"{split} pairs (default: set aside from the inputs)"
        add(f"--{split}", metavar="FILE", nargs="+", type=Path, default=[], help=usage)
    usage = "untranslated Classical text: files, folders or tar archives"
    add("--monolingual", metavar="PATH", nargs="+", type=Path, default=[], help=usage)
    add_corpus_options(parser)
    add("--workers", type=whole_number(1, 256), default=usable_cores(), help="default: all cores")
    add = parser.add_argument_group("tokens (the defaults are the paper's)").add_argument
    add("--model", metavar="FOLDER", help="reuse this model's vocabulary and text settings")
    add("--characters", action="store_true", default=None, help="plain Simplified characters")
    add("--script", choices=SCRIPTS, help="the model's working script (default: traditional)")
    add("--source-words", choices=CUTTERS, help="default: jiayan")
    add("--target-words", choices=CUTTERS, help="default: jieba")
    add("--kenlm", metavar="FILE", help="cut with jiayan's HMM and this language model")
    add("--merges", type=whole_number(0, 200_000), help="BPE merges (default: 12000)")
    add("--alphabet", type=whole_number(1, 200_000), help="most characters (default: 8000)")
    add("--bpe-dropout", metavar="P", type=_probability, default=0.1, help="default: 0.1")
    add("--copies", type=whole_number(1, 20), default=3, help="under BPE-dropout (default: 3)")


def run(args: argparse.Namespace) -> None:
    from anchilm.corpus.prepare import REJECTED, REPAIRED, Recipe, prepare
    from anchilm.corpus.workers import Workers
    from anchilm.translate.folder import ModelFolder

    given = {name: vars(args)[name] for name in _VOCABULARY_OPTIONS if vars(args)[name] is not None}
    if args.model and given:
        option = next(iter(given)).replace("_", "-")
        raise AnchiLMError(f"--model brings its own vocabulary: leave out --{option}")
    if given.pop("characters", False):
        if clash := given.keys() & {"merges", "source_words", "target_words"}:
            option = min(clash).replace("_", "-")
            raise AnchiLMError(f"--characters cuts no words: leave out --{option}")
        plain = {"source_words": "characters", "target_words": "characters", "merges": 0}
        given |= plain | {"script": args.script or "simplified"}
    if args.kenlm and given.get("source_words", "jiayan") != "jiayan":
        raise AnchiLMError("--kenlm is for jiayan, which these options do not use")
    text = {name: given.pop(name) for name in _TEXT_OPTIONS if name in given}
    recipe = Recipe(
        text=dataclasses.replace(Recipe().text, **text),
        dropout=args.bpe_dropout,
        copies=args.copies,
        clean=args.clean,
        seed=args.seed,
        vocabulary=ModelFolder.open(args.model).codec if args.model else None,
        **given,
    )
    workers = Workers(count=args.workers, progress=True)
    report = prepare(
        args.inputs,
        args.out,
        recipe,
        valid=args.valid,
        test=args.test,
        monolingual=args.monolingual,
        columns=args.columns,
        workers=workers,
    )
    print(f"read {report.read:,} pairs")
    print("kept " + ", ".join(f"{count:,} for {split}" for split, count in report.kept.items()))
    if args.monolingual:
        print(f"added {report.monolingual:,} monolingual sentences")
    for title, counts in (("repaired", report.repaired), ("dropped", report.dropped)):
        print(f"{title} {sum(counts.values()):,}")
        for reason, count in counts.items():
            print(f"{count:>10,}  {reason}")
    copies = f"{report.copies} copies of the training data, " if report.copies > 1 else ""
    print(f"wrote {args.out}: {copies}{report.vocabulary:,} tokens")
    print(f"its {REPAIRED} and {REJECTED} list the pairs that were repaired and dropped")
