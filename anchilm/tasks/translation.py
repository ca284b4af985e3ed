"""The `anchilm_translation` task."""

import json
from argparse import Namespace
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fairseq import utils
from fairseq.data import LanguagePairDataset
from fairseq.tasks import FairseqTask, register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask
from omegaconf import II

from anchilm import checkpoint
from anchilm.compat import user_errors
from anchilm.errors import AnchiLMError
from anchilm.tasks.batches import PackedPairs, RedrawnPairs
from anchilm.tasks.data_folder import DataFolder
from anchilm.text.characters import normalise
from anchilm.text.codec import UNK, UNKNOWN, Codec
from anchilm.text.subwords import whole_words


@dataclass
class AnchiLMTranslationConfig(TranslationConfig):
    eval_bleu_args: str = field(
        default='{"beam": 5}', metadata={"help": "generation options for --eval-bleu, as JSON"}
    )
    bpe_dropout: float = field(
        default=0.0, metadata={"help": "draw BPE-dropout afresh each epoch, at this rate"}
    )
    fullest: float = field(
        default=1.0,
        metadata={"help": "train on this share of the pairs: those most fully translated"},
    )
    seed: int = II("common.seed")


class _RawText:
    """Lets fairseq-interactive take plain sentences, and generation print them."""

    def __init__(self, codec: Codec) -> None:
        self.codec = codec

    def encode(self, line: str) -> str:
        tokens = line.split()
        if len(tokens) > 1 and all(token in self.codec.index for token in tokens):
            return line  # cut already
        return " ".join(self.codec.encode(normalise(line), "source"))

    def decode(self, line: str) -> str:
        # --remove-bpe may have joined tokens into words that the vocabulary lacks.
        words = (self.codec.decode([w]) if w in self.codec.index else w for w in line.split())
        return normalise("".join(words)).replace(UNKNOWN, UNK)


@register_task("anchilm_translation", dataclass=AnchiLMTranslationConfig)
class AnchiLMTranslationTask(TranslationTask):
    """Classical to Modern Chinese. `--eval-bleu` gives the paper's BLEU, on jieba's words."""

    def __init__(self, cfg: AnchiLMTranslationConfig, folder: DataFolder) -> None:
        super().__init__(cfg, folder.dictionary, folder.dictionary)
        self.folder = folder
        self.text = _RawText(folder.codec)

    @classmethod
    def setup_task(cls, cfg: AnchiLMTranslationConfig, **_: Any) -> "AnchiLMTranslationTask":
        with user_errors():
            if cfg.left_pad_target:
                raise AnchiLMError("--left-pad-target is not supported")
            path = Path(utils.split_paths(cfg.data)[0])
            folder = DataFolder(path, cfg.source_lang, cfg.target_lang)
            if not 0 <= cfg.bpe_dropout < 1:
                raise AnchiLMError("--bpe-dropout must be from 0 to below 1")
            if not 0 < cfg.fullest <= 1:
                raise AnchiLMError("--fullest must be above 0 and at most 1")
            if cfg.bpe_dropout and not folder.codec.settings.merges:
                raise AnchiLMError(f"--bpe-dropout needs BPE merges, and {path} has none")
        cfg.source_lang, cfg.target_lang = folder.source, folder.target
        return cls(cfg, folder)

    def state_dict(self) -> dict[str, Any]:
        return checkpoint.task_state(self.folder.codec)

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        with user_errors():
            tokens = checkpoint.stored_tokens(state_dict, "the checkpoint")
            if tokens not in (None, self.folder.codec.tokens):
                raise AnchiLMError(
                    f"the checkpoint was not trained with the dictionary of {self.cfg.data}"
                )

    def sides(self, split: str, epoch: int) -> tuple[Any, Any]:
        """Load a split's sources, and its targets if it has any."""
        paths = utils.split_paths(self.cfg.data)
        path = Path(paths[(epoch - 1) % len(paths) if split == self.cfg.train_subset else 0])
        source, target = (
            self.folder.side(path, split, language, self.cfg.dataset_impl)
            for language in (self.folder.source, self.folder.target)
        )
        if source is None:
            with user_errors():
                raise AnchiLMError(f"{path} has no split named {split}")
        return source, target

    def monolingual(self) -> Any:
        """Load the text of `anchilm prepare --monolingual`, if there is any."""
        path = Path(utils.split_paths(self.cfg.data)[0])
        return self.folder.side(path, "monolingual", self.folder.source, self.cfg.dataset_impl)

    def load_dataset(self, split: str, epoch: int = 1, **_: Any) -> None:
        sides = self.sides(split, epoch)
        if split != self.cfg.train_subset:
            self.datasets[split] = self.pairs(LanguagePairDataset, *sides)
            return
        if self.cfg.bpe_dropout:
            self.datasets[split] = self.pairs(RedrawnPairs, *sides)
            self.datasets[split].redraw = self.cut_again
        else:
            self.datasets[split] = self.pairs(PackedPairs, *sides)
        self.datasets[split].share = self.cfg.fullest

    def filter_indices_by_size(
        self,
        indices: Any,
        dataset: Any,
        max_positions: Any = None,
        ignore_invalid_inputs: bool = False,
    ) -> Any:
        kept = super().filter_indices_by_size(indices, dataset, max_positions, True)
        if len(kept) < len(indices) and not ignore_invalid_inputs:
            with user_errors():
                raise AnchiLMError(
                    f"sentence {min(set(indices) - set(kept)) + 1} has more tokens than the model "
                    "has positions: cut it, or give --skip-invalid-size-inputs-valid-test"
                )
        return kept

    def pairs(self, kind: type[LanguagePairDataset], source: Any, target: Any) -> Any:
        sizes = None if target is None else target.sizes
        return kind(
            source,
            source.sizes,
            self.src_dict,
            target,
            sizes,
            self.tgt_dict,
            left_pad_source=self.cfg.left_pad_source,
            shuffle=False,
        )

    def cut_again(
        self, source: list[int], target: list[int], key: tuple[int, int]
    ) -> tuple[list[int], list[int]]:
        """Cut a stored pair's words into subwords anew, under BPE-dropout."""
        codec = self.folder.codec
        words = (whole_words([codec.tokens[n] for n in side]) for side in (source, target))
        cuts = codec.encode_many(words, self.cfg.bpe_dropout, f"{self.cfg.seed} {key}")
        source, target = ([codec.index[token] for token in tokens] for tokens in cuts)
        return source, target

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        model = FairseqTask.build_model(self, cfg, from_checkpoint)
        if self.cfg.eval_bleu:
            options = Namespace(**json.loads(self.cfg.eval_bleu_args))
            self.sequence_generator = self.build_generator([model], options)
        return model

    def build_generator(self, models: Any, args: Any, **options: Any) -> Any:
        generator = super().build_generator(models, args, **options)
        # fairseq's default stops every translation at 200 tokens, however long its source.
        if (getattr(generator, "max_len_a", None), getattr(generator, "max_len_b", None)) == (
            0,
            200,
        ):
            generator.max_len_a, generator.max_len_b = 3, 20
        return generator

    def build_bpe(self, args: Any) -> Any:
        return super().build_bpe(args) or (self.text if self.folder.is_ours else None)

    def _inference_with_bleu(self, generator: Any, sample: dict[str, Any], model: Any) -> Any:
        from anchilm.scoring import word_bleu

        def text(numbers: Any, unknown: str) -> str:
            tokens = [self.tgt_dict[n] for n in numbers.tolist() if n > self.tgt_dict.eos()]
            return self.folder.codec.decode(tokens).replace(UNKNOWN, unknown)

        generated = self.inference_step(generator, [model], sample)
        # fairseq logs no BLEU if every hypothesis is empty, and then fails to find it.
        hypotheses = [text(beams[0]["tokens"], "□") or "□" for beams in generated]
        return word_bleu(hypotheses, [text(row, UNKNOWN) for row in sample["target"]])
