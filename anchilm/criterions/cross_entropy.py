"""Label-smoothed cross-entropy with optional R-Drop."""

import math
from dataclasses import dataclass, field
from typing import Any

import torch
import torch.nn.functional as F
from fairseq import metrics, utils
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from omegaconf import II
from torch import Tensor

from anchilm.criterions.output_loss import output_loss


@dataclass
class CrossEntropyConfig(FairseqDataclass):
    label_smoothing: float = field(default=0.0, metadata={"help": "as in fairseq's own criterion"})
    rdrop_alpha: float = field(
        default=0.0, metadata={"help": "weight of R-Drop's KL term (the paper uses 5); 0 is off"}
    )
    sentence_avg: bool = II("optimization.sentence_avg")


@register_criterion("anchilm_cross_entropy", dataclass=CrossEntropyConfig)
class CrossEntropy(FairseqCriterion):
    """With R-Drop, the loss is CE1 + CE2 + alpha (KL(p|q) + KL(q|p)) / 2 over one copy's tokens."""

    def __init__(
        self, task: Any, label_smoothing: float, rdrop_alpha: float, sentence_avg: bool
    ) -> None:
        super().__init__(task)
        self.smoothing, self.alpha, self.sentence_avg = label_smoothing, rdrop_alpha, sentence_avg

    def forward(
        self, model: Any, sample: dict[str, Any], reduce: bool = True
    ) -> tuple[Tensor, int, dict[str, Any]]:
        inputs, target = sample["net_input"], sample["target"]
        log: dict[str, Any] = {"ntokens": sample["ntokens"], "nsentences": len(target)}
        copies = 2 if self.alpha and model.training else 1
        if copies == 2:
            inputs = {name: torch.cat([value, value]) for name, value in inputs.items()}
            target = torch.cat([target, target])
        if hasattr(model, "embeddings"):
            loss, nll, kl = self._from_features(model, inputs, target, copies)
        else:  # one of fairseq's own models
            present = target.ne(self.padding_idx)
            loss, nll, kl = self._from_logits(model(**inputs)[0][present], target[present], copies)
        if copies == 2:
            log["kl_loss"] = kl.detach()
        size = log["nsentences"] if self.sentence_avg else log["ntokens"]
        log |= {"loss": loss.detach(), "nll_loss": nll.detach() / copies, "sample_size": size}
        return loss, size, log

    def _from_features(
        self, model: Any, inputs: dict[str, Tensor], target: Tensor, copies: int
    ) -> tuple[Tensor, Tensor, Tensor]:
        features, layout = model(**inputs, packed=True)
        target = layout.rows(target, self.padding_idx)
        if copies == 2:
            # The rows are one copy's, the other's, then filler, which keeps their count round.
            second, size = int(target.ne(self.padding_idx).sum()) // 2, len(target) // 2
            features = torch.stack([features[:size], features[second : second + size]])
            target = target[second : second + size]
        with model.autocast():
            return output_loss(
                features.view(copies, len(target), -1),
                model.embeddings,
                target,
                self.padding_idx,
                self.smoothing,
                self.alpha,
            )

    def _from_logits(
        self, logits: Tensor, target: Tensor, copies: int
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_probs = logits.float().log_softmax(-1)
        nll = F.nll_loss(log_probs, target, reduction="sum")
        share = self.smoothing / (logits.size(1) - 1)
        loss = (1 - self.smoothing - share) * nll - share * log_probs.sum()
        kl = loss.new_zeros(())
        if copies == 2:
            p, q = log_probs.chunk(2)
            kl = ((p.exp() - q.exp()) * (p - q)).sum() / 2
        return loss + self.alpha * kl, nll, kl

    @staticmethod
    def reduce_metrics(logging_outputs: list[dict[str, Any]]) -> None:
        def total(name: str) -> Any:
            return sum(log.get(name, 0) for log in logging_outputs)

        for name, count in (
            ("loss", "sample_size"),
            ("nll_loss", "ntokens"),
            ("kl_loss", "ntokens"),
        ):
            if any(name in log for log in logging_outputs):
                bits = total(name) / max(total(count), 1) / math.log(2)
                metrics.log_scalar(name, bits, total(count), round=3)
        metrics.log_derived("ppl", lambda meters: utils.get_perplexity(meters["nll_loss"].avg))

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
