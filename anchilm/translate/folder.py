"""A model folder: CTranslate2 weights, a vocabulary, and the settings that go with them."""

import json
import os
import zlib
from dataclasses import dataclass
from pathlib import Path

from anchilm.errors import AnchiLMError
from anchilm.shape import Shape
from anchilm.stored import MODEL_FOLDER, PUNCTUATOR_FOLDER, Manifest
from anchilm.text.codec import Codec

BUILTIN = Path(__file__).parent / "builtin"
WEIGHTS = "model.bin"
HEAD = "head.npy"  # a punctuator's output layer
# The files that CTranslate2 and we read, with the vocabulary first.
FILES = {
    MODEL_FOLDER: ("shared_vocabulary.json", "config.json", WEIGHTS),
    PUNCTUATOR_FOLDER: ("vocabulary.json", "config.json", WEIGHTS, HEAD),
}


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
        settings, content = manifest.read(path)
        # CTranslate2 trusts its files: damage would crash it, or quietly change translations.
        checksums = content.get("crc32")
        files = [path / name for name in FILES[manifest]]
        for file in files:
            if not file.is_file():
                raise AnchiLMError(f"the {manifest.kind} {path} is damaged: {file.name} is missing")
            if not isinstance(checksums, dict) or checksum(file) != checksums.get(file.name):
                raise AnchiLMError(f"the {manifest.kind} {path} is damaged: {file.name} differs")
        try:
            codec = Codec(settings, json.loads(files[0].read_text(encoding="utf-8")))
            return cls(path=path, codec=codec, shape=Shape(**content["shape"]))
        except (KeyError, TypeError) as error:
            raise AnchiLMError(f"{path / manifest.name} is damaged ({error})") from None
