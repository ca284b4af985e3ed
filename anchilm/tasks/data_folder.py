"""Read a data folder, whether `anchilm prepare` or `fairseq-preprocess` made it."""

from pathlib import Path
from typing import Any

import torch
from fairseq.data import BaseWrapperDataset, Dictionary, data_utils
from torch import Tensor

from anchilm.errors import AnchiLMError
from anchilm.stored import DATA_FOLDER
from anchilm.text.codec import SPECIALS, Codec, TextSettings
from anchilm.text.script import script_of
from anchilm.text.subwords import JOINER


class _Renumbered(BaseWrapperDataset):
    def __init__(self, dataset: Any, numbers: Tensor) -> None:
        super().__init__(dataset)
        self.numbers = numbers

    def __getitem__(self, index: int) -> Tensor:
        return self.numbers[self.dataset[index]]


class DataFolder:
    """One dictionary for both languages: two separate ones are merged as they are read."""

    def __init__(self, path: Path, source: str | None, target: str | None) -> None:
        if not path.is_dir():
            raise AnchiLMError(f"{path} is not a folder: make one with `anchilm prepare`")
        self.is_ours = (path / DATA_FOLDER.name).exists()
        settings = DATA_FOLDER.read(path)[0] if self.is_ours else None
        if not (source and target):
            source, target = ("lzh", "zh") if self.is_ours else data_utils.infer_language_pair(path)
        if not (source and target):
            raise AnchiLMError(f"{path} is not a data folder: make one with `anchilm prepare`")
        self.source, self.target = source, target
        self.dictionary, own = (self._dictionary(path, language) for language in (target, source))
        self.target_counts = list(self.dictionary.count)
        self._numbers = None
        if own != self.dictionary:
            self._numbers = torch.tensor([self.dictionary.add_symbol(s, 0) for s in own.symbols])
        symbols = self.dictionary.symbols
        self.codec = Codec(settings or _infer_settings(symbols[len(SPECIALS) :]), symbols)

    @staticmethod
    def _dictionary(path: Path, language: str) -> Dictionary:
        file = path / f"dict.{language}.txt"
        if not file.is_file():
            raise AnchiLMError(f"{path} has no {file.name}: check --source-lang and --target-lang")
        return Dictionary.load(str(file))

    def side(self, path: Path, split: str, language: str, implementation: str | None) -> Any:
        """Load one language of a split, numbered by the shared dictionary."""
        for pair in (f"{self.source}-{self.target}", f"{self.target}-{self.source}"):
            prefix = str(path / f"{split}.{pair}.{language}")
            dataset = data_utils.load_indexed_dataset(prefix, self.dictionary, implementation)
            if dataset is not None:
                renumber = language == self.source and implementation != "raw"
                if renumber and self._numbers is not None:
                    return _Renumbered(dataset, self._numbers)
                return dataset
        return None


def _infer_settings(symbols: list[str]) -> TextSettings:
    """fairseq-preprocess keeps no settings, so read what can be read from its dictionary."""
    spellings = [symbol.removesuffix(JOINER) for symbol in symbols if not symbol.isascii()]
    script = script_of("".join(spellings))
    if all(len(spelling) == 1 for spelling in spellings) and not any(JOINER in s for s in symbols):
        return TextSettings(script=script, source_words="characters", target_words="characters")
    return TextSettings(script=script)
