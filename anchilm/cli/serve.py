"""`anchilm serve`."""

import argparse

from anchilm.cli.arguments import add_model_options, whole_number
from anchilm.cores import keep_freed_memory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
    parser.add_argument(
        "--port",
        type=whole_number(0, 65535),
        default=5000,
        help="default: 5000; 0 finds a free one",
    )
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    from anchilm.translate.translator import Translator
    from anchilm.web.app import serve

    keep_freed_memory()
    translator = Translator(args.model, beam=args.beam, device=args.device)
    serve(translator, args.host, args.port, lambda url: print(f"AnchiLM is at {url}", flush=True))
