"""Measure what a fine-tuned LLM gains from its vocabulary and from its export."""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import torch

from anchilm.export.llm import export_llm
from anchilm.llm.corpora import as_shown
from anchilm.llm.loading import load_model, load_tokenizer
from anchilm.llm.prompt import prompt_ids
from anchilm.scoring import score
from anchilm.translate.llm import Llm
from benchmarks.common import row, sides, spaced, table


def tokens_per_character(tokenizer: Any, texts: list[str]) -> float:
    tokens = tokenizer(texts, add_special_tokens=False)["input_ids"]
    return sum(map(len, tokens)) / sum(map(len, texts))


def generate(model: Llm, tokenizer: Any, sources: list[str]) -> list[str]:
    """Give the model's own output, with none of the Translator's checks."""
    backend = tokenizer.backend_tokenizer
    generated = model.generate([prompt_ids(backend, as_shown(source)) for source in sources])
    return [tokenizer.decode(ids) for ids, _ in generated]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a folder from `anchilm llm finetune`")
    parser.add_argument("test", type=Path, help="sentence pairs")
    parser.add_argument("--sentences", type=int, default=500)
    args = parser.parse_args()
    tokenizer, (sources, references) = load_tokenizer(args.model), sides(args.test)
    print(f"{tokens_per_character(tokenizer, sources + references):.2f} tokens a character")
    sources, references = (list(spaced(side, args.sentences)) for side in (sources, references))
    table("Engine", "sentences/s", "chrF2")

    def measure(name: str, model: Llm) -> None:
        start = time.perf_counter()
        outputs = generate(model, tokenizer, sources)
        rate = len(sources) / (time.perf_counter() - start)
        row(name, rate, score([outputs], references)[0]["chrf2"].score)

    eager: Any = Llm(args.model, beam=None, device="auto")
    for dtype in dict.fromkeys([eager.generate.model.dtype, torch.float32]):
        eager.generate.model = load_model(args.model, dtype).to(eager.generate.model.device)
        measure(f"transformers, {str(dtype).removeprefix('torch.')}", eager)
    with tempfile.TemporaryDirectory() as folder:
        export_llm(args.model, Path(folder), quantization="int8")
        measure("Exported, int8", Llm(Path(folder), beam=None, device="auto"))


if __name__ == "__main__":
    main()
