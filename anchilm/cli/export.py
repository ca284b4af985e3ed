"""`anchilm export`."""

import argparse
from pathlib import Path

from anchilm.translate.folder import is_llm


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "checkpoints",
        metavar="CHECKPOINT",
        nargs="+",
        type=Path,
        help="several are averaged; or one folder from `anchilm llm finetune`",
    )
    add("--out", metavar="DIR", type=Path, required=True, help="the model folder to write")
    add("--quantization", choices=["int8", "float32"], default="int8", help="default: int8")


def run(args: argparse.Namespace) -> None:
    if len(args.checkpoints) == 1 and is_llm(args.checkpoints[0]):
        from anchilm.export.llm import export_llm

        export_llm(args.checkpoints[0], args.out, quantization=args.quantization)
    else:
        from anchilm.export.convert import export

        export(args.checkpoints, args.out, quantization=args.quantization)
    size = sum(file.stat().st_size for file in args.out.iterdir())
    print(f"wrote {args.out} ({size / 1e6:.1f} MB)")
