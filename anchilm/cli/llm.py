"""`anchilm llm`."""

import argparse
import dataclasses
import sys
from pathlib import Path
from typing import Any

from anchilm.cli.arguments import add_corpus_options, whole_number
from anchilm.errors import AnchiLMError
from anchilm.files import refuse_overwrite

_STEPS = {
    "extend": "add frequent characters and words to a model's vocabulary",
    "pretrain": "go on training on weighted plain or parallel text",
    "finetune": "train on sentence pairs with the paper's prompt",
}
_COUNT = whole_number(1, 10**9)


def _positive(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError("expected a number above 0")
    return float(text)


def _weights(text: str) -> list[float]:
    weights = [float(weight) for weight in text.split(",")]
    if not all(0 <= weight < float("inf") for weight in weights) or not any(weights):
        raise argparse.ArgumentTypeError("expected numbers such as 2,2,1")
    return weights


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="step", metavar="STEP", required=True)
    steps = {name: commands.add_parser(name, help=summary) for name, summary in _STEPS.items()}
    for step in steps.values():
        step.add_argument("inputs", metavar="INPUT", nargs="+", type=Path)
        step.add_argument("--model", metavar="NAME", required=True, help="a hub name or a folder")
        step.add_argument("--out", metavar="DIR", type=Path, required=True)
        add_corpus_options(step)
    add = steps["extend"].add_argument
    add("--tokens", type=_COUNT, default=9180, help="how many to add (default: 9180)")
    add("--init", choices=["decomp", "random"], default="decomp", help="default: DecompInit")
    add = steps["pretrain"].add_argument
    add("--weights", type=_weights, help="one per corpus; parallel text is two (default: equal)")
    add = steps["finetune"].add_argument
    add("--valid", metavar="FILE", nargs="+", type=Path, default=[], help="default: set aside")
    add("--epochs", type=_positive, help="default: 5; --steps overrides it")
    for name in ("pretrain", "finetune"):
        add = steps[name].add_argument
        add("--steps", type=_COUNT, default=1000 if name == "pretrain" else None, help="updates")
        add("--length", type=whole_number(8, 10**6), default=512, help="tokens (default: 512)")
        add("--lr", type=_positive, help="default: 2e-5")
        add("--batch-size", type=_COUNT, help="per process (default: 8)")
        add("--accumulate", type=_COUNT, help="batches per update (default: 1)")
        add("--lora", metavar="RANK", type=_COUNT, help="train adapters and the new rows only")
        add("--save-steps", type=_COUNT, help="updates between checkpoints (default: 200)")
        add("--gradient-checkpointing", action="store_true")


def run(args: argparse.Namespace) -> None:
    refuse_overwrite(args.out, [*args.inputs, Path(args.model)])
    (_extend if args.step == "extend" else _train)(args)


def _extend(args: argparse.Namespace) -> None:
    from anchilm.llm.corpora import read_all
    from anchilm.llm.extend import extend

    corpora = read_all(args.inputs, columns=args.columns, clean=args.clean, seed=args.seed)
    added = extend(
        args.model, corpora.values(), args.out, size=args.tokens, init=args.init, seed=args.seed
    )
    print(f"wrote {args.out}: {len(added):,} new tokens")


def _train(args: argparse.Namespace) -> None:
    from anchilm.llm.loading import load_tokenizer
    from anchilm.llm.runs import Settings, claim_out, is_finished
    from anchilm.llm.training import train

    given = ((field.name, vars(args).get(field.name)) for field in dataclasses.fields(Settings))
    settings = Settings(**{name: value for name, value in given if value is not None})
    tokenizer = load_tokenizer(args.model)
    data = {name: vars(args).get(name) for name in ("weights", "length", "columns", "clean")}
    inputs = [*args.inputs, *vars(args).get("valid", [])]
    claim_out(settings, args.step, inputs, tokenizer, **data)
    if is_finished(settings):
        print(f"{args.out} is trained already", file=sys.stderr)
        return
    examples = (_blocks if args.step == "pretrain" else _pairs)(args, tokenizer)
    for name, loss in train(settings, tokenizer, *examples).items():
        print(f"{name} {loss:.4f}")


def _blocks(args: argparse.Namespace, tokenizer: Any) -> list[Any]:
    from anchilm.llm.corpora import read_all
    from anchilm.llm.examples import Mixture, validation_blocks

    corpora = read_all(args.inputs, columns=args.columns, clean=args.clean, seed=args.seed)
    weights = args.weights or [1] * len(corpora)
    if len(weights) != len(corpora):
        raise AnchiLMError(f"--weights needs one number for each of {', '.join(corpora)}")
    validation = {n: validation_blocks(tokenizer, n, c, args.length) for n, c in corpora.items()}
    return [Mixture(tokenizer, corpora, weights, args.length, args.seed), validation]


def _pairs(args: argparse.Namespace, tokenizer: Any) -> list[Any]:
    from anchilm.llm.corpora import read_parallel
    from anchilm.llm.examples import translation_examples

    selection = read_parallel(
        args.inputs, args.valid, columns=args.columns, clean=args.clean, seed=args.seed
    )
    splits = []
    for name in ("train", "valid"):
        examples, too_long = translation_examples(tokenizer, selection.splits[name], args.length)
        if too_long:
            where = f"{too_long[0].origin}, line {too_long[0].line}"
            print(
                f"left out {len(too_long):,} {name} pairs over --length, such as {where}",
                file=sys.stderr,
            )
        if not examples:
            raise AnchiLMError(f"no {name} pair fits in {args.length} tokens: raise --length")
        splits.append(examples)
    return splits
