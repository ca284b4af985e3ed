"""Cross-entropy over the punctuator's labels, with the F1 of its breaks."""

import math
from typing import Any

import torch.nn.functional as F
from fairseq import metrics
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from torch import Tensor

NO_LABEL = -100
_COUNTS = ("_marked", "_wanted", "_right_place", "_right_mark")


@register_criterion("anchilm_tagging", dataclass=FairseqDataclass)
class Tagging(FairseqCriterion):
    def forward(
        self, model: Any, sample: dict[str, Any], reduce: bool = True
    ) -> tuple[Tensor, int, dict[str, Any]]:
        logits, layout = model(**sample["net_input"])
        target = layout.rows(sample["target"], NO_LABEL)
        loss = F.cross_entropy(logits.float(), target, ignore_index=NO_LABEL, reduction="sum")
        marked = (logits.softmax(-1)[:, 0] < 0.5) & (target != NO_LABEL)
        right_mark = marked & (logits[:, 1:].argmax(-1) + 1 == target)
        found = (marked, target > 0, marked & (target > 0), right_mark)
        log = {name: int(mask.sum()) for name, mask in zip(_COUNTS, found, strict=True)}
        sizes = {"ntokens": sample["ntokens"], "nsentences": len(sample["target"])}
        return loss, sample["ntokens"], log | sizes | {"loss": loss.item()}

    @staticmethod
    def reduce_metrics(logging_outputs: list[dict[str, Any]]) -> None:
        def total(name: str) -> float:
            return sum(log.get(name, 0) for log in logging_outputs)

        def f1(meters: Any, right: str) -> float:
            both = meters["_marked"].sum + meters["_wanted"].sum
            return round(200 * float(meters[right].sum) / max(float(both), 1), 2)

        tokens = total("ntokens")
        metrics.log_scalar("loss", total("loss") / max(tokens, 1) / math.log(2), tokens, round=4)
        for name in _COUNTS:
            metrics.log_scalar(name, total(name))
        metrics.log_derived("break_f1", lambda meters: f1(meters, "_right_place"))
        metrics.log_derived("mark_f1", lambda meters: f1(meters, "_right_mark"))

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
