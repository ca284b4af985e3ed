"""The `anchilm_denoising` task: pre-training on both sides of a data folder, and on plain text."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from fairseq.data import ConcatDataset
from fairseq.dataclass import ChoiceEnum
from fairseq.tasks import register_task

from anchilm.compat import user_errors
from anchilm.errors import AnchiLMError
from anchilm.tasks import noise
from anchilm.tasks.batches import RedrawnPairs
from anchilm.tasks.translation import AnchiLMTranslationConfig, AnchiLMTranslationTask
from anchilm.text.codec import MASK, RESERVED, SENTINELS

_DEFAULTS = {"span": (0.15, 3.0), "bart": (0.35, 3.5)}  # the share masked, the mean span
_EXAMPLE = 48  # tokens; one short sentence could hold neither the rate nor the span length


@dataclass
class DenoisingConfig(AnchiLMTranslationConfig):
    noise: ChoiceEnum(["span", "bart"]) = field(  # type: ignore[valid-type]
        default="span", metadata={"help": "T5's span corruption, or BART's text infilling"}
    )
    mask_rate: float = field(default=0.0, metadata={"help": "default: 0.15, or 0.35 for bart"})
    mean_span: float = field(default=0.0, metadata={"help": "default: 3, or 3.5 for bart"})
    random_rate: float = field(default=0.1, metadata={"help": "bart: masks made a random token"})


class _Joined(torch.utils.data.Dataset):
    """Consecutive sentences, joined until they are long enough to be given noise."""

    def __init__(self, sentences: Any) -> None:
        self.sentences = sentences
        self.starts, sizes, size = [0], [], 0
        for number, length in enumerate(sentences.sizes.tolist(), 1):
            size += length - 1
            if size >= _EXAMPLE or number == len(sentences):
                self.starts.append(number)
                sizes.append(size + 1)
                size = 0
        self.sizes = np.array(sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> torch.Tensor:
        parts = [self.sentences[n] for n in range(self.starts[index], self.starts[index + 1])]
        return torch.cat([*(part[:-1] for part in parts), parts[-1][-1:]])


@register_task("anchilm_denoising", dataclass=DenoisingConfig)
class AnchiLMDenoisingTask(AnchiLMTranslationTask):
    def load_dataset(self, split: str, epoch: int = 1, **_: Any) -> None:
        rate, mean = _DEFAULTS[str(self.cfg.noise)]
        self.rate, self.mean = self.cfg.mask_rate or rate, self.cfg.mean_span or mean
        with user_errors():
            if MASK not in self.src_dict:
                raise AnchiLMError(
                    "denoising needs the mask tokens that `anchilm prepare` reserves"
                )
            if not (0 < self.rate < 1 and self.mean >= 1):
                raise AnchiLMError("--mask-rate must be below 1, and --mean-span at least 1")
        training = split == self.cfg.train_subset
        sides = [*self.sides(split, epoch), self.monolingual() if training else None]
        examples = ConcatDataset([_Joined(side) for side in sides if side is not None])
        self.datasets[split] = self.pairs(RedrawnPairs, examples, examples)
        # fairseq always asks for epoch 1 of validation data, so its noise stays the same.
        self.datasets[split].redraw = self.add_noise

    def add_noise(
        self, tokens: list[int], _: list[int], key: tuple[int, int]
    ) -> tuple[list[int], list[int]]:
        rng = np.random.default_rng([self.cfg.seed, *key])
        index = self.folder.codec.index
        if str(self.cfg.noise) == "span":
            sentinels = [index[sentinel] for sentinel in SENTINELS]
            return noise.corrupt_spans(tokens, sentinels, self.rate, self.mean, rng)

        def draw_mask() -> int:
            is_random = rng.random() < self.cfg.random_rate
            return int(rng.integers(len(RESERVED), len(index))) if is_random else index[MASK]

        return noise.infill(tokens, draw_mask, self.rate, self.mean, rng)
