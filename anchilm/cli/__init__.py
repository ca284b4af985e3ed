"""The `anchilm` command. Each subcommand parses, calls the library and prints."""

import argparse
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

from anchilm import __version__
from anchilm.errors import AnchiLMError, missing_extra

COMMANDS = {
    "translate": "translate Classical Chinese text or files",
    "punctuate": "restore the punctuation of Classical Chinese",
    "serve": "start a web page and a LibreTranslate-style API",
    "prepare": "turn parallel text into a data folder for fairseq-train",
    "export": "turn checkpoints into a model folder",
    "score": "score translations by BLEU and chrF",
    "llm": "extend, pre-train or fine-tune a LLaMA-family model",
}
_EXTRAS = {"export": "train", "serve": "web", "llm": "llm"}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if sys.stdout is None:
        raise SystemExit("anchilm: standard output is closed")
    for stream, errors in ((sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)
    # numpy does no heavy work in any command, and starting its threads takes a tenth of a second.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = argparse.ArgumentParser(
        prog="anchilm", description="Translate Classical Chinese into Modern Chinese."
    )
    parser.add_argument("--version", action="version", version=f"anchilm {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if name in argv[:1]:  # only the command in use is imported
            module = importlib.import_module(f"anchilm.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return _run(parser.parse_args(argv))


def _run(args: argparse.Namespace) -> int:
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    try:
        args.run(args)
        sys.stdout.flush()
        return 0
    except KeyboardInterrupt:
        print("anchilm: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:
        _discard_output()
        return 141
    except AnchiLMError as error:
        message = str(error)
    except OSError as error:
        name = error.filename or getattr(args, "output", None) or getattr(args, "out", None)
        message = f"{name or 'standard output'}: {error.strerror or error}"
        if not name:
            _discard_output()
    except ModuleNotFoundError as error:
        if args.command not in _EXTRAS:
            raise
        message = str(missing_extra(args.command, _EXTRAS[args.command], error))
    finally:
        signal.signal(signal.SIGTERM, previous)
    print(f"anchilm: {message}", file=sys.stderr)
    return 1


def _discard_output() -> None:
    """Keep Python from failing again as it flushes standard output on its way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
