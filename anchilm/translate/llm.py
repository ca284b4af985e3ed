"""Translate with a fine-tuned LLM, through transformers or, once exported, CTranslate2."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

from anchilm.errors import AnchiLMError
from anchilm.llm.prompt import prompt_ids
from anchilm.stored import LLM_FOLDER
from anchilm.text.characters import normalise
from anchilm.text.spans import PLACEHOLDERS
from anchilm.translate.draft import Draft
from anchilm.translate.folder import read_checked
from anchilm.translate.model import Attempt, Proposal
from anchilm.translate.runtime import Runtime, longest_translation, usable_gpus

Generated = tuple[list[int], float]  # token ids, and their mean log-probability

_BATCH = 32  # prompts


class Llm:
    """An LLM can spell anything, so it is shown each placeholder's text, and must copy it."""

    longest = 120
    placeholders = len(PLACEHOLDERS)
    copied: frozenset[str] = frozenset()
    copied_in_names: frozenset[str] = frozenset()
    appetite = sys.maxsize  # its time is all in the model

    def __init__(self, path: Path, *, beam: int | None, device: str) -> None:
        self.generate: _Exported | _Eager
        if (path / LLM_FOLDER.name).exists():
            self.generate = _Exported(path, device, beam or 1)
        elif beam in (None, 1):
            self.generate = _Eager(path, device)
        else:
            raise AnchiLMError(f"{path} is searched greedily: `anchilm export` it to use a beam")
        self._tokenizer = self.generate.tokenizer

    def knows(self, character: str) -> bool:
        return True

    def propose(self, drafts: Sequence[Draft], attempt: Attempt) -> list[list[Proposal]]:
        if attempt != "first":  # it would see the same text; shorter parts are tried next
            return [[] for _ in drafts]
        hidden = [dict(zip(PLACEHOLDERS, draft.hidden, strict=False)) for draft in drafts]
        sources = (
            d.masked.translate(str.maketrans(h)) for d, h in zip(drafts, hidden, strict=True)
        )
        prompts = [prompt_ids(self._tokenizer, _writable(source)) for source in sources]
        proposals = []
        for (ids, score), draft, texts in zip(self.generate(prompts), drafts, hidden, strict=True):
            output = normalise(self._tokenizer.decode(ids, skip_special_tokens=False))
            for placeholder in sorted(texts, key=lambda placeholder: -len(texts[placeholder])):
                form = "《{}》" if f"《{placeholder}》" in draft.masked else "{}"
                output = output.replace(
                    form.format(texts[placeholder]), form.format(placeholder), 1
                )
            proposals.append([(output.replace(" ", ""), score)])
        return proposals


def _writable(text: str) -> str:
    return text.encode(errors="replace").decode()


class _Exported:
    """Does without transformers and torch, which take seconds to import."""

    def __init__(self, path: Path, device: str, beam: int) -> None:
        read_checked(path, LLM_FOLDER)
        self.tokenizer = Tokenizer.from_file(str(path / "tokenizer.json"))
        settings = path / "tokenizer_config.json"
        try:
            self.end = self.tokenizer.get_vocab()[json.loads(settings.read_bytes())["eos_token"]]
        except (ValueError, KeyError, TypeError):
            raise AnchiLMError(f"{settings} is damaged: it names no end token") from None
        self.runtime, self.beam = Runtime(path, device, "Generator"), beam

    def __call__(self, prompts: list[list[int]]) -> list[Generated]:
        results: list[Generated] = [([], 0.0)] * len(prompts)

        def search(batch: list[int]) -> None:
            found = self.runtime.model.generate_batch(
                [list(map(self.tokenizer.id_to_token, prompts[index])) for index in batch],
                beam_size=self.beam,
                max_length=longest_translation(len(prompts[batch[0]])),
                end_token=[self.end],
                include_prompt_in_result=False,
                return_scores=True,
            )
            for index, result in zip(batch, found, strict=True):
                results[index] = result.sequences_ids[0], result.scores[0]

        self.runtime.each(search, list(self.runtime.batches(prompts, _BATCH * 40 // self.beam)))
        return results


class _Eager:
    def __init__(self, path: Path, device: str) -> None:
        import torch
        from transformers import GenerationConfig

        from anchilm.hardware import has_bfloat16
        from anchilm.llm.loading import load_model, load_tokenizer

        tokenizer = load_tokenizer(path)
        self.tokenizer, end = tokenizer.backend_tokenizer, tokenizer.eos_token_id
        device = "cuda" if usable_gpus(device, torch.cuda.device_count) else "cpu"
        dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
        self.model, self.end = load_model(path, dtype).to(device), end
        # In place of the base model's own, which may sample, or forbid the repeats that copy.
        self.model.generation_config = GenerationConfig(eos_token_id=end, pad_token_id=end)

    def __call__(self, prompts: list[list[int]]) -> list[Generated]:
        order = sorted(range(len(prompts)), key=lambda index: -len(prompts[index]))
        results: dict[int, Generated] = {}
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            results |= zip(batch, self._batch([prompts[index] for index in batch]), strict=True)
        return [results[index] for index in range(len(prompts))]

    def _batch(self, prompts: list[list[int]]) -> list[Generated]:
        import torch

        width, chosen = len(prompts[0]), []

        def record(_: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
            chosen.append(logits.log_softmax(-1).amax(-1))
            return logits

        ids = torch.tensor([[self.end] * (width - len(p)) + p for p in prompts])
        mask = torch.tensor([[0] * (width - len(p)) + [1] * len(p) for p in prompts])
        rows = self.model.generate(
            ids.to(self.model.device),
            attention_mask=mask.to(self.model.device),
            max_new_tokens=longest_translation(width),
            logits_processor=[record],
        )
        results = []
        for row, scores in zip(rows[:, width:].tolist(), torch.stack(chosen, 1), strict=True):
            length = row.index(self.end) if self.end in row else len(row)
            results.append((row[:length], scores[: length + 1].mean().item()))
        return results
