"""Run the LLM paper's ablation with the same training time for each row."""

import argparse
import json
import re
import time
from pathlib import Path
from typing import Any

import torch

from anchilm.corpus.pair import Pair
from anchilm.corpus.readers import read_table
from anchilm.hardware import has_bfloat16, tune_cpu
from anchilm.llm.corpora import as_shown
from anchilm.llm.examples import NO_LOSS, Example, collate, translation_examples
from anchilm.llm.loading import load_model, load_tokenizer
from anchilm.scoring import score
from anchilm.tables import tab_line
from anchilm.translate.llm import Llm
from benchmarks import experiment
from benchmarks.common import row, sides, spaced, table, write_lines
from benchmarks.experiment import step
from benchmarks.llm import generate

_BATCH, _BLOCK = 8, 128  # examples in an update, and tokens in a pre-training example
_WEIGHTS = {"chinese": "1,1,0", "mixed": "2,2,1"}


def _examples(model: object, pairs: list[Pair]) -> list[Example]:
    """Give the pairs as a model is trained on them, shortest first."""
    shown = [p._replace(source=as_shown(p.source), target=as_shown(p.target)) for p in pairs]
    examples, _ = translation_examples(load_tokenizer(model), shown, 512)
    return sorted(examples, key=lambda example: len(example["labels"]))


def _update_seconds(name: object, examples: list[Example], record: Path) -> float:
    """Time updates alone, on batches from each part of the range of lengths."""
    if not record.exists():
        tune_cpu()
        device = "cuda" if torch.cuda.is_available() else "cpu"
        model, times = load_model(name, torch.float32).to(device).train(), []
        optimiser = torch.optim.AdamW(model.parameters(), fused=True)
        for part in (7, *range(8)):  # the first warms up, and claims the most memory
            first, start = (2 * part + 1) * len(examples) // 16, time.perf_counter()
            batch = {k: v.to(device) for k, v in collate(examples[first : first + _BATCH]).items()}
            with torch.autocast(device, torch.bfloat16, enabled=has_bfloat16(device)):
                loss = model(**batch).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1).item()
            optimiser.step()
            optimiser.zero_grad()
            times.append(time.perf_counter() - start)
        record.write_text(str(sum(times[1:]) / 8))
    return float(record.read_text())


def _history(folder: Path) -> list[dict[str, Any]]:
    states = (json.loads(p.read_bytes()) for p in folder.glob("checkpoints/*/trainer_state.json"))
    return max(states, key=lambda state: state["global_step"])["log_history"]


def _seconds(folder: Path) -> float:
    """Give the Trainer's own time for a step, since it last started."""
    log = Path(f"{folder}.log").read_text("utf-8")
    return float(re.findall(r"'train_runtime': '?([\d.e+]+)", log)[-1])


@torch.no_grad()
def _loss_per_character(folder: Path, pairs: list[Pair]) -> float:
    """A loss per token cannot be compared between vocabularies."""
    model, examples, total = load_model(folder, torch.float32), _examples(folder, pairs), 0.0
    for start in range(0, len(examples), _BATCH):
        batch = collate(examples[start : start + _BATCH])
        total += model(**batch).loss.item() * batch["labels"].ne(NO_LOSS).sum().item()
    return total / sum(len(as_shown(pair.target)) for pair in pairs)


class _Ablation:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.out, self.pairs = args, args.out, experiment.sample(args)
        self.held = list(spaced(read_table(args.valid), args.sentences // 2))
        self.valid = write_lines(self.out / "valid.tsv", (tab_line(p[:2]) for p in self.held))

    def _run(self, name: str, *arguments: object) -> Path:
        step(self.out / name, "anchilm", *arguments, "--out", self.out / name)
        return self.out / name

    def _train(self, name: str, updates: float, checks: int, *arguments: object) -> Path:
        steps = checks * max(1, round(updates / checks))
        options = "--lr", self.args.lr, "--batch-size", _BATCH, "--save-steps", steps // checks
        return self._run(name, "llm", *arguments, *options, "--steps", steps)

    def extend(self, init: str) -> Path:
        options = "--model", self.args.model, "--init", init
        return self._run(f"extended-{init}", "llm", "extend", self.pairs, *options)

    def pretrain(self, name: str, start: Path, seconds: float) -> Path:
        blocks = [{key: list(range(_BLOCK)) for key in ("input_ids", "labels")}] * 16 * _BATCH
        updates = seconds / _update_seconds(start, blocks, self.out / "blocks.seconds")
        inputs = "pretrain", self.pairs, self.args.english, "--weights", _WEIGHTS[name]
        options = "--model", start, "--length", _BLOCK
        return self._train(f"pretrained-{name}", updates, 3, *inputs, *options)

    def finetune(self, name: str, start: object, seconds: float) -> Path:
        record = self.out / ("plain.seconds" if name == "plain" else "extended.seconds")
        updates = seconds / _update_seconds(start, _examples(start, self.held), record)
        inputs = "finetune", self.pairs, "--valid", self.valid, "--model", start
        return self._train(name, updates, 1, *inputs)

    def result(self, model: Path, sources: list[str]) -> dict[str, Any]:
        record = model.with_suffix(".json")
        if not record.exists():
            exported = self._run(f"{model.name}-exported", "export", model)
            llm = Llm(exported, beam=None, device="auto")
            result = {
                "updates": _history(model)[-1]["step"],
                "loss": _loss_per_character(model, self.held),
                "outputs": generate(llm, load_tokenizer(model), sources),
            }
            record.write_text(json.dumps(result, ensure_ascii=False), "utf-8")
        return json.loads(record.read_bytes())


def main() -> None:
    parser = experiment.parser(__doc__)
    parser.add_argument("--english", type=Path, required=True, help="plain text")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M")
    parser.add_argument("--seconds", type=float, default=1200, help="of training, per row")
    parser.add_argument("--lr", type=float, default=2e-4, help="SmolLM2 can diverge at 5e-4")
    parser.add_argument("--sentences", type=int, default=500, help="to test on, evenly spaced")
    args = parser.parse_args()
    run, results, curves = _Ablation(args), {}, {}
    sources, references = (list(spaced(side, args.sentences)) for side in sides(args.test))
    starts = {"plain": args.model} | {init: run.extend(init) for init in ("random", "decomp")}
    for name in (*starts, *_WEIGHTS):
        seconds = args.seconds / 2 if name in _WEIGHTS else args.seconds
        start = starts.get(name) or run.pretrain(name, starts["decomp"], seconds)
        results[name] = run.result(run.finetune(name, start, seconds), sources)
        steps = [args.out / name, *([start] if name in _WEIGHTS else [])]
        results[name]["seconds"] = sum(map(_seconds, steps))
        for language in ("modern", "english") if name in _WEIGHTS else ():
            key = "-modern" if language == "modern" else args.english.name.partition(".")[0]
            logged = ((e["step"], *item) for e in _history(start) for item in e.items())
            points = {update: loss for update, k, loss in logged if k.endswith(f"{key}_loss")}
            curves[f"{name} pre-training, loss on {language.title()}"] = points
    results["source copied"] = {"outputs": sources}
    scores = score([result["outputs"] for result in results.values()], references)
    table("Row", "Seconds", "Fine-tuning updates", "Loss, nats a character", "char BLEU", "chrF2")
    for (name, result), scored in zip(results.items(), scores, strict=True):
        cells = (scored[metric].written(1) for metric in ("char_bleu", "chrf2"))
        row(name, *(result.get(key, "") for key in ("seconds", "updates", "loss")), *cells)
    experiment.plot(curves, "updates", "validation loss, nats a token", args.out / "curves.png")


if __name__ == "__main__":
    main()
