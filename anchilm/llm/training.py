"""Run transformers' Trainer, so that it resumes after a kill and ends in an ordinary folder."""

import math
import os
import re
import sys
from typing import Any

import torch
import transformers

from anchilm.errors import AnchiLMError
from anchilm.hardware import has_bfloat16, tune_cpu
from anchilm.llm.examples import collate
from anchilm.llm.loading import FIRST_NEW_TOKEN, load_model
from anchilm.llm.runs import Settings, mark_written, resume_from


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


class _OwnIntervals(transformers.TrainerCallback):
    """A resumed Trainer would save and validate at its checkpoint's intervals."""

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        state.compute_steps(args, state.max_steps)


def train(settings: Settings, tokenizer: Any, examples: Any, validation: Any) -> dict[str, float]:
    """Train, write the model to `settings.out`, and return the last validation losses."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cpu":
        tune_cpu()
    if last := resume_from(settings):
        print(f"resuming from {last}", file=sys.stderr)
    arguments = transformers.TrainingArguments(
        output_dir=str(settings.checkpoints),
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
        callbacks=[_OwnIntervals()],
    )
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
        mark_written(settings, trainer.state.global_step)
    return losses
