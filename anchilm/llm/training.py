"""Run transformers' Trainer, so that it resumes after a kill and ends in an ordinary folder."""

import dataclasses
import json
import math
import os
import re
import sys
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

from anchilm.errors import AnchiLMError
from anchilm.files import writing_file
from anchilm.hardware import has_bfloat16, tune_cpu
from anchilm.llm.examples import collate
from anchilm.llm.loading import FIRST_NEW_TOKEN, load_model
from anchilm.translate.folder import checksum

_MAY_CHANGE = {"out", "epochs", "steps", "save_steps", "gradient_checkpointing"}  # on resuming


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The defaults are the paper's for a 7B model, which follow Vicuna's."""

    model: str
    out: Path
    lr: float = 2e-5
    epochs: float = 5
    steps: int | None = None  # in place of epochs
    batch_size: int = 8  # per process
    accumulate: int = 1
    lora: int = 0  # the rank; 0 trains every weight
    save_steps: int = 200
    gradient_checkpointing: bool = False
    seed: int = 1


def claim_out(
    settings: Settings, step: str, inputs: Sequence[Path], tokenizer: Any, **options: object
) -> None:
    """Refuse a folder that holds anything but an earlier attempt at this same run."""
    out, record = settings.out, settings.out / "checkpoints" / "anchilm-run.json"
    run = {
        "step": step,
        "inputs": list(map(_checksums, inputs)),
        "vocabulary": zlib.crc32(json.dumps(tokenizer.get_vocab(), sort_keys=True).encode()),
        **{k: v for k, v in dataclasses.asdict(settings).items() if k not in _MAY_CHANGE},
        **options,
    }
    if _last_checkpoint(record.parent) and record.exists():
        earlier = json.loads(record.read_bytes())
        if changed := [name for name in run if run[name] != earlier.get(name)]:
            raise AnchiLMError(
                f"{out} holds another run, which differs in {', '.join(changed)}: "
                "choose a new folder"
            )
    elif out.exists() and not record.exists() and any(p != record.parent for p in out.iterdir()):
        raise AnchiLMError(f"{out} exists and was not made by this command: choose a new folder")
    record.parent.mkdir(parents=True, exist_ok=True)
    with writing_file(record) as stream:
        json.dump(run, stream)


def _checksums(path: Path) -> list[int]:
    files = sorted(path.rglob("*.txt")) if path.is_dir() else [path]
    return [checksum(file) for file in files if file.is_file()]


def _last_checkpoint(folder: Path) -> str | None:
    """Find the newest checkpoint that was written to its end. The state is written last."""
    for path in sorted(folder.glob("checkpoint-*"), key=lambda p: -int(p.name.partition("-")[2])):
        try:
            json.loads((path / "trainer_state.json").read_bytes())
        except (OSError, ValueError):
            continue
        return str(path)
    return None


def _with_lora(model: Any, rank: int) -> Any:
    import peft

    if os.environ.get("ACCELERATE_USE_FSDP") == "true":
        raise AnchiLMError("--lora does not work under FSDP: launch with plain data parallelism")
    size, tables = model.config.vocab_size, None
    if new := list(range(getattr(model.config, FIRST_NEW_TOKEN, size), size)):
        names = (
            ["embed_tokens"] if model.config.tie_word_embeddings else ["embed_tokens", "lm_head"]
        )
        tables = dict.fromkeys(names, new)
    config = peft.LoraConfig(
        task_type="CAUSAL_LM",
        r=rank,
        lora_alpha=2 * rank,
        target_modules="all-linear",
        trainable_token_indices=tables,
    )
    return peft.get_peft_model(model, config)


def train(settings: Settings, tokenizer: Any, examples: Any, validation: Any) -> dict[str, float]:
    """Train, write the model to `settings.out`, and return the last validation losses."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cpu":
        tune_cpu()
    checkpoints = settings.out / "checkpoints"
    arguments = transformers.TrainingArguments(
        output_dir=str(checkpoints),
        learning_rate=settings.lr,
        num_train_epochs=settings.epochs,
        max_steps=settings.steps or -1,
        lr_scheduler_type="cosine",
        warmup_steps=0.03,
        per_device_train_batch_size=settings.batch_size,
        per_device_eval_batch_size=settings.batch_size,
        gradient_accumulation_steps=settings.accumulate,
        gradient_checkpointing=settings.gradient_checkpointing,
        train_sampling_strategy="group_by_length" if isinstance(examples, list) else "random",
        bf16=has_bfloat16(device),
        use_cpu=device == "cpu",
        eval_strategy="steps",
        eval_steps=settings.save_steps,
        save_steps=settings.save_steps,
        save_total_limit=2,
        logging_steps=min(10, settings.save_steps),
        prediction_loss_only=True,
        ddp_find_unused_parameters=False,
        report_to="none",
        seed=settings.seed,
    )
    transformers.set_seed(settings.seed)
    model = load_model(settings.model, torch.float32)
    trainer = transformers.Trainer(
        model=_with_lora(model, settings.lora) if settings.lora else model,
        args=arguments,
        train_dataset=examples,
        eval_dataset=validation,
        data_collator=collate,
    )
    if last := _last_checkpoint(checkpoints):
        print(f"resuming from {last}", file=sys.stderr)
    trainer.train(resume_from_checkpoint=last)
    # The Trainer has validated at its last step, and the latest value of each name wins.
    logged = (item for entry in trainer.state.log_history for item in entry.items())
    losses = {name: value for name, value in logged if re.fullmatch("eval_.*loss", name)}
    if not all(map(math.isfinite, losses.values())):
        raise AnchiLMError("training diverged: start again in a new folder with a lower --lr")
    # Every process takes part in gathering sharded weights.
    state = None if settings.lora else trainer.accelerator.get_state_dict(trainer.model_wrapped)
    if trainer.is_world_process_zero():
        finished = trainer.model.merge_and_unload() if settings.lora else model
        finished.config.use_cache = True
        tokenizer.save_pretrained(settings.out)  # first, so that a folder with weights is whole
        finished.save_pretrained(settings.out, state_dict=state)
    return losses
