"""Add a corpus's frequent characters and words to a model's vocabulary."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from tokenizers import AddedToken, Tokenizer, pre_tokenizers

from anchilm.errors import AnchiLMError
from anchilm.files import writing_folder
from anchilm.llm.corpora import Corpus
from anchilm.llm.loading import FIRST_NEW_TOKEN, load_model, load_tokenizer
from anchilm.text.characters import HAN, PUNCTUATION
from anchilm.text.words import cutter

_MARKS = re.sub("[“”‘’]", "", PUNCTUATION)  # English has curly quotes too
_CLAUSE = re.compile(f"，?[{HAN}]+|[{_MARKS}]")
_SAMPLE = 5_000_000  # characters of each corpus that are counted
_OWN_FILES = ["*.safetensors*", "tokenizer*", "*config.json"]
_NEW_TOKENS = "anchilm-new-tokens.txt"


def extend(
    name: str, corpora: Iterable[Corpus], out: Path, *, size: int, init: str, seed: int
) -> list[str]:
    """Write the extended model, and return the new tokens. `init` is "decomp" or "random"."""
    with writing_folder(out, marker=_NEW_TOKENS, own=_OWN_FILES) as folder:
        tokenizer, model = load_tokenizer(name), load_model(name, "auto")
        old = _pieces_tokenizer(tokenizer)
        chosen = choose_tokens(corpora, old, size)
        if not chosen:
            raise AnchiLMError(f"the inputs hold no Chinese that {name} lacks a token for")
        first = len(tokenizer)
        tokenizer.add_tokens([AddedToken(token, normalized=False) for token in chosen])
        if len(tokenizer) > model.config.vocab_size:
            model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        torch.manual_seed(seed)
        # A token that the vocabulary had, but that no merge reached, keeps its row.
        new = [token for token in chosen if tokenizer.convert_tokens_to_ids(token) >= first]
        rows = tokenizer.convert_tokens_to_ids(new)
        # One table where the output layer is tied, and two where it is not.
        for table in {model.get_input_embeddings().weight, model.get_output_embeddings().weight}:
            if init == "random":
                fresh = torch.randn(len(rows), table.size(1)) * model.config.initializer_range
            else:
                pieces = (old.encode(token, add_special_tokens=False).ids for token in new)
                fresh = torch.stack([table.data[ids].float().mean(0) for ids in pieces])
            table.data[rows] = fresh.to(table.dtype)
        setattr(model.config, FIRST_NEW_TOKEN, getattr(model.config, FIRST_NEW_TOKEN, first))
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        (folder / _NEW_TOKENS).write_text("\n".join(chosen) + "\n", encoding="utf-8")
    return chosen


def _pieces_tokenizer(tokenizer: Any) -> Tokenizer:
    """Copy a tokenizer, less the space that SentencePiece puts before a text."""
    copy = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    if "▁" in copy.get_vocab():
        copy.normalizer = None
        copy.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="never", split=False)
    return copy


def choose_tokens(corpora: Iterable[Corpus], old: Tokenizer, size: int) -> list[str]:
    """Choose the characters and words that save the most tokens.

    A word that often starts a clause may take the comma before it, as English words take a space.
    """
    words: Counter[str] = Counter()
    openings: Counter[str] = Counter()
    for corpus in corpora:
        read = 0
        for document in corpus():
            for first, *rest in map(cutter("jieba"), _CLAUSE.findall(document)):
                words.update([first, *rest])
                if first == "，" and rest:
                    openings[first + rest[0]] += 1
            if (read := read + len(document)) > _SAMPLE:
                break
    characters: Counter[str] = Counter()
    for word, count in words.items():
        for character in word:
            characters[character] += count

    def pieces(text: str) -> int:
        return len(old.encode(text, add_special_tokens=False).ids)

    savings = {c: count * (pieces(c) - 1) for c, count in characters.items()}
    # A word saves only what is left once its characters are tokens.
    longer = (word for word in words if len(word) > 1 and pieces(word) > 1)
    savings |= {word: words[word] * (len(word) - 1) for word in longer}
    savings |= {text: count for text, count in openings.items() if pieces(text) > 1}
    return sorted(filter(savings.get, savings), key=lambda token: (-savings[token], token))[:size]
