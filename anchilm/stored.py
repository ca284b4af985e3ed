"""The description that a data folder and a model folder each carry of themselves."""

import dataclasses
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anchilm.errors import AnchiLMError, check_format
from anchilm.text.codec import TextSettings

KENLM = "jiayan.klm"


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """One kind of folder's JSON file: a format version, the text settings, and its own fields."""

    kind: str
    name: str
    format: int

    def write(self, folder: Path, settings: TextSettings, **fields: Any) -> None:
        if settings.kenlm:
            shutil.copyfile(settings.kenlm, folder / KENLM)
        text = dataclasses.asdict(settings) | {"kenlm": bool(settings.kenlm)}
        content = {"format": self.format, **fields, "text": text}
        serialised = json.dumps(content, ensure_ascii=False, indent=1)
        (folder / self.name).write_text(serialised + "\n", encoding="utf-8")

    def read(self, folder: Path) -> tuple[TextSettings, dict[str, Any]]:
        path = folder / self.name
        if not path.is_file():
            problem = f"it has no {self.name}" if folder.is_dir() else "there is no such folder"
            raise AnchiLMError(f"{folder} is not a {self.kind}: {problem}")
        try:
            content = json.loads(path.read_text(encoding="utf-8"))
            check_format(content.get("format"), self.format, f"the {self.kind} {folder}")
            kenlm = str(folder / KENLM) if content["text"]["kenlm"] else None
            return TextSettings(**content["text"] | {"kenlm": kenlm}), content
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise AnchiLMError(f"{path} is damaged ({error})") from None


DATA_FOLDER = Manifest(kind="data folder", name="anchilm-data.json", format=1)
MODEL_FOLDER = Manifest(kind="model folder", name="anchilm.json", format=1)
PUNCTUATOR_FOLDER = Manifest(kind="punctuator folder", name="anchilm-punctuator.json", format=1)
LLM_FOLDER = Manifest(kind="model folder", name="anchilm-llm.json", format=1)
