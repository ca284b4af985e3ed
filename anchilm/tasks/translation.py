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

from anchilm import checkpoint
from anchilm.compat import user_errors
from anchilm.errors import AnchiLMError
from anchilm.tasks.batches import PackedPairs
from anchilm.tasks.data_folder import DataFolder
from anchilm.text.characters import normalise
from anchilm.text.codec import UNK, UNKNOWN, Codec


@dataclass
class AnchiLMTranslationConfig(TranslationConfig):
    eval_bleu_args: str = field(
        default='{"beam": 5}', metadata={"help": "generation options for --eval-bleu, as JSON"}
    )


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

    def load_dataset(self, split: str, epoch: int = 1, **_: Any) -> None:
        training = split == self.cfg.train_subset
        paths = utils.split_paths(self.cfg.data)
        path = Path(paths[(epoch - 1) % len(paths) if training else 0])
        source, target = (
            self.folder.side(path, split, language, self.cfg.dataset_impl)
            for language in (self.folder.source, self.folder.target)
        )
        if source is None:
            with user_errors():
                raise AnchiLMError(f"{path} has no split named {split}")
        self.datasets[split] = self.pairs(source, target, training)

    def pairs(self, source: Any, target: Any, training: bool) -> LanguagePairDataset:
        return (PackedPairs if training else LanguagePairDataset)(
            source,
            source.sizes,
            self.src_dict,
            target,
            None if target is None else target.sizes,
            self.tgt_dict,
            left_pad_source=self.cfg.left_pad_source,
            shuffle=training,
        )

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
        hypotheses = [text(beams[0]["tokens"], "□") for beams in generated]
        return word_bleu(hypotheses, [text(row, UNKNOWN) for row in sample["target"]])
