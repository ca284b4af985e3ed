"""`anchilm punctuate`."""

import argparse

from anchilm.cli.arguments import add_model_options
from anchilm.cli.documents import add_document_options, run_document


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_document_options(parser, ["text", "tsv"])
    add_model_options(parser, beam=False)


def run(args: argparse.Namespace) -> None:
    from anchilm.translate.punctuator import Punctuator

    run_document(args, Punctuator(args.model, device=args.device).passages, unit="lines")
