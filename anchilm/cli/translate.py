"""`anchilm translate`."""

import argparse
import functools

from anchilm.cli.arguments import add_model_options
from anchilm.cli.documents import add_document_options, run_document


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_document_options(parser, ["text", "tsv", "jsonl", "html"])
    parser.add_argument("--script", choices=["simplified", "traditional"], default="simplified")
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    from anchilm.translate.translator import Translator

    translator = Translator(args.model, beam=args.beam, device=args.device)
    translate = functools.partial(translator.passages, script=args.script)
    run_document(args, translate, unit="sentences", script=args.script)
