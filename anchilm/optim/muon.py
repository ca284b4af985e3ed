"""Muon for the layers' matrices and AdamW for the rest, at one learning rate."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, List  # noqa: UP035

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.optim import FairseqOptimizer, register_optimizer
from omegaconf import II
from torch import Tensor

from anchilm.compat import ROLE, literal, user_errors
from anchilm.errors import AnchiLMError
from anchilm.hardware import has_bfloat16

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # Jordan et al.'s coefficients, applied five times
_STACK = 1 << 22  # elements that are orthogonalised together


def orthogonalise(matrices: Tensor) -> Tensor:
    """Bring each matrix's singular values near 1. [count, rows, columns], rows <= columns."""
    a, b, c = _NEWTON_SCHULZ
    x = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        gram = x @ x.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        polynomial.diagonal(dim1=1, dim2=2).add_(a)
        x = polynomial @ x
    return x


class MuonWithAdam(torch.optim.AdamW):
    """Follows `torch.optim.Muon` with `match_rms_adamw`, but takes matrices of one shape in one
    product, and uses bfloat16 only where the hardware has it."""

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        others, matrices = self.param_groups
        self._step_matrices(matrices)
        self.param_groups = [others]
        try:
            super().step()
        finally:
            self.param_groups = [others, matrices]

    def _step_matrices(self, group: dict[str, Any]) -> None:
        by_shape = defaultdict(list)
        for parameter in group["params"]:
            if parameter.grad is not None:
                by_shape[tuple(sorted(parameter.shape))].append(parameter)
        for (rows, columns), parameters in by_shape.items():
            count = max(1, _STACK // (rows * columns))
            for start in range(0, len(parameters), count):
                self._step_stack(parameters[start : start + count], group, rows, columns)

    def _step_stack(self, stack: list[Any], group: dict[str, Any], rows: int, columns: int) -> None:
        device = stack[0].device
        dtype = torch.bfloat16 if has_bfloat16(device.type) else torch.float32
        updates = torch.empty(len(stack), rows, columns, dtype=dtype, device=device)
        for parameter, update in zip(stack, updates, strict=True):
            if not self.state[parameter]:  # AdamW looks for "step" in every state that it loads
                self.state[parameter].update(step=torch.zeros(()), mean=torch.zeros_like(parameter))
            mean = self.state[parameter]["mean"].lerp_(parameter.grad, 1 - group["momentum"])
            nesterov = parameter.grad.lerp(mean, group["momentum"]).to(dtype)
            update.copy_(nesterov if len(parameter) == rows else nesterov.T)
        for parameter, update in zip(stack, orthogonalise(updates), strict=True):
            upright = update if len(parameter) == rows else update.T.contiguous()
            parameter.mul_(1 - group["lr"] * group["weight_decay"])
            parameter.add_(upright, alpha=-group["lr"] * 0.2 * columns**0.5)


@dataclass
class MuonConfig(FairseqDataclass):
    muon_momentum: float = field(default=0.95, metadata={"help": "Muon's momentum"})
    adam_betas: str = field(default="(0.9, 0.98)", metadata={"help": "for all but the matrices"})
    weight_decay: float = field(default=0.0, metadata={"help": "decoupled, on the matrices"})
    lr: List[float] = II("optimization.lr")  # noqa: UP006 (fairseq reads the annotation)


@register_optimizer("muon", dataclass=MuonConfig)
class Muon(FairseqOptimizer):
    def __init__(self, cfg: MuonConfig, params: Iterable[Tensor]) -> None:
        super().__init__(cfg)
        roles = defaultdict(list)
        for parameter in params:
            roles[getattr(parameter, ROLE, "other")].append(parameter)
        if not roles["matrix"]:
            with user_errors():
                raise AnchiLMError("--optimizer muon needs an AnchiLM architecture, and no --fp16")
        options = {"weight_decay": cfg.weight_decay, "momentum": cfg.muon_momentum}
        groups: list[dict[str, Any]] = [
            {"params": roles["other"]},
            {"params": roles["matrix"], **options},
        ]
        self._optimizer = MuonWithAdam(
            groups,
            lr=cfg.lr[0],
            betas=tuple(literal(cfg.adam_betas)),
            weight_decay=0.0,
            fused=True,
        )

    @property
    def optimizer_config(self) -> dict[str, Any]:
        return {"lr": self.cfg.lr[0]}
