"""Run the LLM paper's ablation with the same training time for each row."""

import argparse
import json
import re
from pathlib import Path

import torch

from anchilm.corpus.readers import read_table
from anchilm.llm.examples import NO_LOSS, collate, translation_examples
from anchilm.llm.loading import load_model, load_tokenizer
from anchilm.llm.translating import Llm
from anchilm.scoring import score
from anchilm.tables import tab_line
from benchmarks import experiment
from benchmarks.common import row, sides, spaced, table, write_lines
from benchmarks.experiment import step
from benchmarks.llm import generate


def _train(out: Path, seconds: float, *arguments: object) -> Path:
    """Train for as many updates as a short probe says will fit."""
    probe = out.with_name(f"{out.name}-probe")
    log = step(probe, "anchilm", "llm", *arguments, "--steps", 10, "--out", probe)
    rate = re.findall(r"train_steps_per_second': '?([\d.]+)", log.read_text("utf-8"))[-1]
    steps = max(4, round(seconds * float(rate)))
    step(
        out,
        "anchilm",
        "llm",
        *arguments,
        "--steps",
        steps,
        "--save-steps",
        steps // 4,
        "--out",
        out,
    )
    return out


@torch.no_grad()
def _loss_per_character(folder: Path, valid: Path) -> float:
    """A loss per token cannot be compared between vocabularies."""
    model, pairs, total = load_model(folder, torch.float32), read_table(valid), 0.0
    examples, _ = translation_examples(load_tokenizer(folder), pairs, 10**6)
    examples.sort(key=lambda example: len(example["labels"]))
    for start in range(0, len(examples), 8):
        batch = collate(examples[start : start + 8])
        total += model(**batch).loss.item() * batch["labels"].ne(NO_LOSS).sum().item()
    return total / sum(len(pair.target) for pair in pairs)


def _modern_curve(folder: Path) -> dict[float, float]:
    last = max(
        folder.glob("checkpoints/checkpoint-*"), key=lambda path: int(path.name.partition("-")[2])
    )
    history = json.loads((last / "trainer_state.json").read_bytes())["log_history"]
    return {e["step"]: e[key] for e in history for key in e if key.endswith("-modern_loss")}


def _starts(args: argparse.Namespace, pairs: Path) -> dict[str, tuple[object, float]]:
    """Make each row's model, and give it with the seconds that are left for fine-tuning."""
    starts: dict[str, tuple[object, float]] = {"plain": (args.model, args.seconds)}
    for init in ("random", "decomp"):
        out = args.out / f"extended-{init}"
        step(
            out,
            "anchilm",
            "llm",
            "extend",
            pairs,
            "--model",
            args.model,
            "--init",
            init,
            "--out",
            out,
        )
        starts[init] = out, args.seconds
    options = "--model", starts["decomp"][0], "--lr", args.lr, "--length", 128, "--batch-size", 4
    curves = {}
    for name, weights in (("chinese", "1,1,0"), ("mixed", "2,2,1")):
        inputs = "pretrain", pairs, args.english, "--weights", weights
        out = _train(args.out / f"pretrained-{name}", args.seconds / 2, *inputs, *options)
        starts[name], curves[name] = (out, args.seconds / 2), _modern_curve(out)
    experiment.plot(curves, "updates", "loss on Modern Chinese", args.out / "pretraining.png")
    return starts


def main() -> None:
    parser = experiment.parser(__doc__)
    parser.add_argument("--english", type=Path, required=True, help="plain text")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M")
    parser.add_argument("--seconds", type=float, default=1200, help="of training, per row")
    parser.add_argument("--lr", type=float, default=5e-4)
    parser.add_argument("--sentences", type=int, default=500, help="to test on, evenly spaced")
    args = parser.parse_args()
    pairs, rows = experiment.sample(args), []
    sources, references = (spaced(side, args.sentences) for side in sides(args.test))
    held = spaced(read_table(args.valid), args.sentences // 2)
    valid = write_lines(args.out / "valid.tsv", (tab_line(pair[:2]) for pair in held))
    for name, (start, seconds) in _starts(args, pairs).items():
        options = "--valid", valid, "--model", start, "--lr", args.lr
        model = _train(args.out / name, seconds, "finetune", pairs, *options)
        exported = args.out / f"{name}-exported"
        step(exported, "anchilm", "export", model, "--out", exported)
        outputs = generate(Llm(exported, beam=None, device="auto"), load_tokenizer(model), sources)
        scores = score([outputs], references)[0]
        loss = _loss_per_character(model, valid)
        rows.append((name, loss, scores["char_bleu"].score, scores["chrf2"].score))
    table("Row", "validation loss, nats a character", "char BLEU", "chrF2")
    for cells in rows:
        row(*cells)


if __name__ == "__main__":
    main()
