"""Warm up, hold the rate, and decay it to zero."""

from dataclasses import dataclass, field
from typing import Any, List  # noqa: UP035

from fairseq.dataclass import FairseqDataclass
from fairseq.optim.lr_scheduler import FairseqLRScheduler, register_lr_scheduler
from omegaconf import II


@dataclass
class HoldDecayConfig(FairseqDataclass):
    warmup_updates: int = field(default=100, metadata={"help": "updates of linear warm-up"})
    decay_updates: int = field(
        default=-1,
        metadata={"help": "decay to zero over the last N updates (default: half of --max-update)"},
    )
    lr: List[float] = II("optimization.lr")  # noqa: UP006 (fairseq reads the annotation)
    max_update: int = II("optimization.max_update")


@register_lr_scheduler("hold_decay", dataclass=HoldDecayConfig)
class HoldDecay(FairseqLRScheduler):
    """Until the decay starts, the rate does not depend on `--max-update`. So a run can be held
    for as long as there is time, and a copy of it decayed whenever a result is wanted."""

    def __init__(self, cfg: HoldDecayConfig, optimizer: Any) -> None:
        super().__init__(cfg, optimizer)
        self.peak, self.warmup, self.end = cfg.lr[0], cfg.warmup_updates, cfg.max_update
        self.decay = cfg.decay_updates if cfg.decay_updates >= 0 else self.end // 2
        self.step_update(0)

    def step_update(self, num_updates: int) -> float:
        share = min(1.0, (num_updates + 1) / max(self.warmup, 1))
        if self.end and self.decay:
            share *= min(1.0, max(0, self.end - num_updates) / self.decay)
        self.optimizer.set_lr(self.peak * share)
        return self.peak * share
