"""The `anchilm_punctuation` task, on a data folder's sources and its monolingual text."""

from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset, data_utils
from fairseq.tasks import register_task
from numpy.typing import NDArray

from anchilm.compat import user_errors
from anchilm.criterions.tagging import NO_LABEL
from anchilm.errors import AnchiLMError
from anchilm.tasks.translation import AnchiLMTranslationConfig, AnchiLMTranslationTask
from anchilm.text.codec import PLACEHOLDER_TOKENS, UNK
from anchilm.text.marks import MARKS, UNIT, WINDOW

_ENDS_SENTENCE = np.array([mark in ("。", "？", "！") for mark in MARKS])


def labelled(ids: NDArray[Any], tokens: list[str]) -> tuple[NDArray[Any], NDArray[np.int8]]:
    """Take the marks out of running text, and label each character with the first mark after it."""
    is_text = np.array([t in (UNK, *PLACEHOLDER_TOKENS) or bool(UNIT.fullmatch(t)) for t in tokens])
    mark_of = np.array([MARKS.index(t) if t in MARKS else 0 for t in tokens], np.int8)
    ids = ids[is_text[ids] | (mark_of[ids] > 0)]
    following = np.append(mark_of[ids[1:]], np.int8(0))
    return ids[is_text[ids]], following[is_text[ids]]


class Windows(FairseqDataset):
    """Running text cut into windows, whose edges fall elsewhere in each epoch.

    A window holds whole sentences, as a passage does, and one in eight holds only its first.
    """

    def __init__(self, ids: NDArray[Any], labels: NDArray[np.int8], padding: int) -> None:
        self.ids, self.labels, self.padding = ids, labels, padding
        self.width = WINDOW - 1  # the packed layout adds a place
        self.shift = 0

    @property
    def can_reuse_epoch_itr_across_epochs(self) -> bool:
        return False

    def set_epoch(self, epoch: int) -> None:
        self.shift = (epoch - 1) * 61 % self.width if len(self) > 1 else 0

    def __len__(self) -> int:
        return max(1, len(self.ids) // self.width)

    def __getitem__(self, index: int) -> tuple[torch.Tensor, torch.Tensor]:
        start = index * self.width + self.shift
        window = slice(start, start + self.width)
        ends = start + 1 + np.flatnonzero(_ENDS_SENTENCE[self.labels[window]])
        if len(ends) > 2:
            window = slice(ends[0], ends[-1 if (index + self.shift) % 8 else 1])
        return torch.tensor(self.ids[window]).long(), torch.tensor(self.labels[window]).long()

    def num_tokens(self, index: int) -> int:
        return self.width

    size = num_tokens

    def ordered_indices(self) -> NDArray[np.int64]:
        return np.random.permutation(len(self))

    def collater(self, samples: list[tuple[torch.Tensor, torch.Tensor]]) -> dict[str, Any]:
        if not samples:
            return {}
        ids, labels = zip(*samples, strict=True)
        return {
            "net_input": {"src_tokens": data_utils.collate_tokens(ids, self.padding)},
            "target": data_utils.collate_tokens(labels, NO_LABEL),
            "ntokens": sum(map(len, ids)),
        }


@register_task("anchilm_punctuation", dataclass=AnchiLMTranslationConfig)
class PunctuationTask(AnchiLMTranslationTask):
    def load_dataset(self, split: str, epoch: int = 1, **_: Any) -> None:
        codec = self.folder.codec
        if codec.settings.merges or codec.settings.script != "simplified":
            with user_errors():
                raise AnchiLMError("the punctuator needs data from `anchilm prepare --characters`")
        training = split == self.cfg.train_subset
        texts = [self.sides(split, epoch)[0], self.monolingual() if training else None]
        sentences = (text[n] for text in texts if text is not None for n in range(len(text)))
        ids = np.concatenate([sentence.numpy().astype(np.int32) for sentence in sentences])
        self.datasets[split] = Windows(*labelled(ids, codec.tokens), self.src_dict.pad())

    def max_positions(self) -> None:
        return None
