"""`anchilm export`."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("checkpoints", metavar="CHECKPOINT", nargs="+", type=Path, help="several are averaged")
    add("--out", metavar="DIR", type=Path, required=True, help="the model folder to write")
    add("--quantization", choices=["int8", "float32"], default="int8", help="default: int8")


def run(args: argparse.Namespace) -> None:
    from anchilm.export.convert import export

    export(args.checkpoints, args.out, quantization=args.quantization)
    size = sum(file.stat().st_size for file in args.out.iterdir())
    print(f"wrote {args.out} ({size / 1e6:.1f} MB)")
