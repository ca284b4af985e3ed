"""A training run's settings, and its folder: whose it is, and how far it has come."""

import dataclasses
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anchilm.errors import AnchiLMError
from anchilm.files import checksum, writing_file

_MAY_CHANGE = {"out", "epochs", "steps", "save_steps", "gradient_checkpointing"}  # on resuming
_WRITTEN = "anchilm-written"  # in the checkpoint that the folder's model was written from


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The defaults are the paper's for a 7B model, which follow Vicuna's."""

    model: str
    out: Path
    lr: float = 2e-5
    epochs: float = 5
    steps: int | None = None  # in place of epochs
    batch_size: int = 8  # per process
    accumulate: int = 1
    lora: int = 0  # the rank; 0 trains every weight
    save_steps: int = 200
    gradient_checkpointing: bool = False
    seed: int = 1

    @property
    def checkpoints(self) -> Path:
        return self.out / "checkpoints"


def claim_out(
    settings: Settings, step: str, inputs: Sequence[Path], tokenizer: Any, **options: object
) -> None:
    """Refuse a folder that holds anything but an earlier attempt at this same run."""
    out, record = settings.out, settings.checkpoints / "anchilm-run.json"
    run = {
        "step": step,
        "inputs": [_checksums(path, "**/*.txt") for path in inputs],
        "vocabulary": zlib.crc32(json.dumps(tokenizer.get_vocab(), sort_keys=True).encode()),
        "first weights": _checksums(Path(settings.model), "*.safetensors"),
        **{k: v for k, v in dataclasses.asdict(settings).items() if k not in _MAY_CHANGE},
        **options,
    }
    if record.exists() and (any(_checkpoints(settings)) or (out / "config.json").exists()):
        earlier = json.loads(record.read_bytes())
        changed = [name for name in run if name in earlier and run[name] != earlier[name]]
        if changed:
            raise AnchiLMError(
                f"{out} holds another run, which differs in {', '.join(changed)}: "
                "choose a new folder"
            )
    elif out.exists() and not record.exists() and any(p != record.parent for p in out.iterdir()):
        raise AnchiLMError(f"{out} exists and was not made by this command: choose a new folder")
    record.parent.mkdir(parents=True, exist_ok=True)
    with writing_file(record) as stream:
        json.dump(run, stream)


def _checksums(path: Path, pattern: str) -> list[int]:
    files = sorted(path.glob(pattern)) if path.is_dir() else [path]
    return [checksum(file) for file in files if file.is_file()]


def _checkpoints(settings: Settings) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Give the whole checkpoints, newest first, each with its state, which is written last."""
    found = settings.checkpoints.glob("checkpoint-*")
    for path in sorted(found, key=lambda path: -int(path.name.partition("-")[2])):
        try:
            yield path, json.loads((path / "trainer_state.json").read_bytes())
        except (OSError, ValueError):
            continue


def _is_at_end(settings: Settings, state: dict[str, Any]) -> bool:
    if settings.steps:
        return state["global_step"] >= settings.steps
    return state["epoch"] >= settings.epochs


def is_finished(settings: Settings) -> bool:
    path, state = next(_checkpoints(settings), (None, {}))
    return path is not None and _is_at_end(settings, state) and (path / _WRITTEN).exists()


def resume_from(settings: Settings) -> str | None:
    """Find the newest checkpoint short of the end: from one at the end, the Trainer trains on."""
    for path, state in _checkpoints(settings):
        if not _is_at_end(settings, state):
            return str(path)
        if state["global_step"] < state["max_steps"]:
            raise AnchiLMError(
                f"{settings.out} has had {state['global_step']:,} updates already: "
                "ask for a longer run, or choose a new folder"
            )
    return None


def mark_written(settings: Settings, update: int) -> None:
    (settings.checkpoints / f"checkpoint-{update}" / _WRITTEN).touch()
