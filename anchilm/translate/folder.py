"""A model folder: CTranslate2 weights, a vocabulary, and the settings that go with them."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anchilm.errors import AnchiLMError
from anchilm.files import checksum
from anchilm.shape import Shape
from anchilm.stored import LLM_FOLDER, MODEL_FOLDER, PUNCTUATOR_FOLDER, Manifest
from anchilm.text.codec import Codec, TextSettings

BUILTIN = Path(__file__).parent / "builtin"
WEIGHTS = "model.bin"
SHORTLIST = "vmap.txt"
HEAD = "head.npy"  # a punctuator's output layer
# The files that CTranslate2 and we read, with the vocabulary first.
FILES = {
    MODEL_FOLDER: ("shared_vocabulary.json", "config.json", WEIGHTS, SHORTLIST),
    PUNCTUATOR_FOLDER: ("vocabulary.json", "config.json", WEIGHTS, HEAD),
    LLM_FOLDER: ("vocabulary.json", "config.json", WEIGHTS, "tokenizer.json"),
}


def read_checked(path: Path, manifest: Manifest) -> tuple[TextSettings, dict[str, Any]]:
    """CTranslate2 trusts its files: damage would crash it, or quietly change translations."""
    settings, content = manifest.read(path)
    checksums = content.get("crc32")
    for name in FILES[manifest]:
        if not (path / name).is_file():
            raise AnchiLMError(f"the {manifest.kind} {path} is damaged: {name} is missing")
        if not isinstance(checksums, dict) or checksum(path / name) != checksums.get(name):
            raise AnchiLMError(f"the {manifest.kind} {path} is damaged: {name} differs")
    return settings, content


def is_llm(path: Path) -> bool:
    """Say whether a folder is the LLM route's, exported or not."""
    return (path / "tokenizer_config.json").exists()


@dataclass(frozen=True, kw_only=True)
class ModelFolder:
    path: Path
    codec: Codec
    shape: Shape

    @classmethod
    def open(
        cls,
        name: str | os.PathLike[str] | None,
        *,
        builtin: Path = BUILTIN,
        manifest: Manifest = MODEL_FOLDER,
    ) -> "ModelFolder":
        """Open and check a folder. `None` and "builtin" name the one inside the package."""
        path = builtin if name in (None, "builtin") else Path(name or "").expanduser()
        if path.is_file():
            raise AnchiLMError(f"{path} is a file; `anchilm export` makes a checkpoint a folder")
        settings, content = read_checked(path, manifest)
        try:
            codec = Codec(
                settings, json.loads((path / FILES[manifest][0]).read_text(encoding="utf-8"))
            )
            return cls(path=path, codec=codec, shape=Shape(**content["shape"]))
        except (KeyError, TypeError) as error:
            raise AnchiLMError(f"{path / manifest.name} is damaged ({error})") from None
