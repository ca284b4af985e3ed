"""A model folder: CTranslate2 weights, a vocabulary, and the settings that go with them."""

import json
import os
import zlib
from dataclasses import dataclass
from pathlib import Path

from anchilm.errors import AnchiLMError
from anchilm.shape import Shape
from anchilm.stored import MODEL_FOLDER
from anchilm.text.codec import Codec

BUILTIN = Path(__file__).parent / "builtin"
WEIGHTS = "model.bin"
VOCABULARY = "shared_vocabulary.json"
CHECKED_FILES = (WEIGHTS, VOCABULARY, "config.json")


def checksum(path: Path) -> int:
    value = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            value = zlib.crc32(block, value)
    return value


@dataclass(frozen=True, kw_only=True)
class ModelFolder:
    path: Path
    codec: Codec
    shape: Shape

    @classmethod
    def open(cls, name: str | os.PathLike[str] | None) -> "ModelFolder":
        """Open and check a folder. `None` and "builtin" name the one inside the package."""
        path = BUILTIN if name in (None, "builtin") else Path(name or "").expanduser()
        if path.is_file():
            raise AnchiLMError(
                f"{path} is a file; `anchilm export` makes a checkpoint a model folder"
            )
        settings, manifest = MODEL_FOLDER.read(path)
        # CTranslate2 trusts its files: damage would crash it, or quietly change translations.
        checksums = manifest.get("crc32")
        for file in (path / name for name in CHECKED_FILES):
            if not file.is_file():
                raise AnchiLMError(f"the model folder {path} is damaged: {file.name} is missing")
            if not isinstance(checksums, dict) or checksum(file) != checksums.get(file.name):
                raise AnchiLMError(f"the model folder {path} is damaged: {file.name} has changed")
        try:
            codec = Codec(settings, json.loads((path / VOCABULARY).read_text(encoding="utf-8")))
            return cls(path=path, codec=codec, shape=Shape(**manifest["shape"]))
        except (KeyError, TypeError) as error:
            raise AnchiLMError(f"{path / MODEL_FOLDER.name} is damaged ({error})") from None
