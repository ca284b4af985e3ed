"""What AnchiLM adds to a fairseq checkpoint, and reading one without running code."""

import argparse
import dataclasses
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import torch

from anchilm.errors import AnchiLMError, check_format
from anchilm.stored import KENLM
from anchilm.text.codec import Codec, TextSettings

FORMAT = 1


def allow_plain_data() -> None:
    """Let torch's safe loader read the few inert types in a checkpoint besides tensors."""
    numbers = (np.int32, np.int64, np.float32, np.float64)
    rebuilders = (np.zeros(1).__reduce__()[0], np.int64(0).__reduce__()[0])
    dtypes = (type(np.dtype(number)) for number in numbers)
    allowed: list[Any] = [argparse.Namespace, np.ndarray, np.dtype, *rebuilders, *dtypes]
    torch.serialization.add_safe_globals(allowed)


def task_state(codec: Codec) -> dict[str, Any]:
    """Give the vocabulary and text settings, so that a checkpoint outlives its data folder."""
    text = dataclasses.asdict(codec.settings)
    if codec.settings.kenlm:
        text["kenlm"] = torch.from_numpy(np.fromfile(codec.settings.kenlm, np.uint8))
    return {"anchilm": {"format": FORMAT, "tokens": codec.tokens, "text": text}}


def stored_tokens(state: dict[str, Any], name: object) -> list[str] | None:
    if "anchilm" not in state:
        return None
    check_format(state["anchilm"].get("format"), FORMAT, name)
    return state["anchilm"]["tokens"]


def stored_codec(state: dict[str, Any], scratch: Path) -> Codec:
    """Rebuild the codec of `task_state`. A KenLM model is written into `scratch`."""
    text = dict(state["anchilm"]["text"])
    if text["kenlm"] is not None:
        text["kenlm"].numpy().tofile(scratch / KENLM)
        text["kenlm"] = str(scratch / KENLM)
    return Codec(TextSettings(**text), state["anchilm"]["tokens"])


def load(path: Path) -> dict[str, Any]:
    allow_plain_data()
    with path.open("rb") as stream:
        try:
            state = torch.load(stream, map_location="cpu", weights_only=True)
        except (pickle.UnpicklingError, RuntimeError, EOFError, OSError, LookupError, ValueError):
            raise AnchiLMError(
                f"{path} is damaged, is not a checkpoint, or holds objects that are unsafe to load"
            ) from None
    if not isinstance(state, dict) or not stored_tokens(state.get("task_state") or {}, path):
        raise AnchiLMError(f"{path} was not trained with --task anchilm_translation")
    if not hasattr(state["cfg"]["model"], "anchilm_shape"):
        raise AnchiLMError(f"{path} is not of one of AnchiLM's architectures")
    return state
