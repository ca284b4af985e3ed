"""Average checkpoints into one model folder."""

import dataclasses
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from anchilm import checkpoint
from anchilm.errors import AnchiLMError
from anchilm.export.weights import write_state
from anchilm.files import refuse_overwrite, writing_folder
from anchilm.shape import Shape
from anchilm.stored import KENLM, MODEL_FOLDER
from anchilm.translate.folder import CHECKED_FILES, checksum


def export(checkpoints: Sequence[Path], out: Path, *, quantization: str = "int8") -> None:
    refuse_overwrite(out, checkpoints)
    own = [*CHECKED_FILES, KENLM]
    with (
        writing_folder(out, marker=MODEL_FOLDER.name, own=own) as folder,
        tempfile.TemporaryDirectory() as scratch,
    ):
        for number, path in enumerate(checkpoints):
            loaded = checkpoint.load(path)
            weights = {name: value.float().numpy() for name, value in loaded["model"].items()}
            if not all(np.isfinite(value).all() for value in weights.values()):
                raise AnchiLMError(f"{path} holds weights that are not finite: the run diverged")
            its_shape = Shape(**loaded["cfg"]["model"].anchilm_shape)
            its_tokens = checkpoint.stored_tokens(loaded["task_state"], path)
            if not number:
                shape, state = its_shape, weights
                codec = checkpoint.stored_codec(loaded["task_state"], Path(scratch))
            elif (its_shape, its_tokens) == (shape, codec.tokens):
                state = {name: state[name] + weights[name] for name in state}
            else:
                raise AnchiLMError(
                    f"cannot average {path} with {checkpoints[0]}: its shape or vocabulary differs"
                )
        state = {name: total / len(checkpoints) for name, total in state.items()}
        write_state(folder, state, shape, codec.tokens, quantization)
        checksums = {name: checksum(folder / name) for name in CHECKED_FILES}
        MODEL_FOLDER.write(folder, codec.settings, shape=dataclasses.asdict(shape), crc32=checksums)
