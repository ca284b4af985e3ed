"""Average checkpoints into one model folder."""

import dataclasses
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from anchilm import checkpoint
from anchilm.errors import AnchiLMError
from anchilm.export.weights import State, write_state
from anchilm.files import checksum, refuse_overwrite, writing_folder
from anchilm.shape import Shape
from anchilm.stored import KENLM, MODEL_FOLDER, PUNCTUATOR_FOLDER
from anchilm.text.codec import Codec
from anchilm.translate.folder import FILES, SHORTLIST

_COMMONEST = 2304  # tokens


def export(checkpoints: Sequence[Path], out: Path, *, quantization: str = "int8") -> None:
    refuse_overwrite(out, checkpoints)
    shape, task_state, state = _average(checkpoints)
    manifest = MODEL_FOLDER if shape.decoder_layers else PUNCTUATOR_FOLDER
    files = FILES[manifest]
    with (
        writing_folder(out, marker=manifest.name, own=[*files, KENLM]) as folder,
        tempfile.TemporaryDirectory() as scratch,
    ):
        codec = checkpoint.stored_codec(task_state, Path(scratch))
        write_state(folder, state, shape, codec.tokens, quantization)
        if shape.decoder_layers:
            shortlist = _shortlist(codec, exact=quantization == "float32")
            (folder / SHORTLIST).write_text(shortlist, encoding="utf-8", newline="\n")
        checksums = {name: checksum(folder / name) for name in files}
        manifest.write(folder, codec.settings, shape=dataclasses.asdict(shape), crc32=checksums)


def _shortlist(codec: Codec, *, exact: bool) -> str:
    """Limit a character model's output to the commonest characters and those of its source.

    A vocabulary is in order of frequency. Subwords get no shortlist, since a translation often
    holds a source's rare characters within other tokens. Nor does an exact export.
    """
    is_characters = codec.settings.target_words == "characters" and not codec.settings.merges
    size = _COMMONEST if is_characters and not exact else len(codec.tokens)
    lines = ["\t" + " ".join(codec.tokens[:size]), *(f"{t}\t{t}" for t in codec.tokens[size:])]
    return "\n".join(lines) + "\n"


def _average(checkpoints: Sequence[Path]) -> tuple[Shape, dict[str, Any], State]:
    first = None
    totals: dict[str, Any] = {}
    for path in checkpoints:
        loaded = checkpoint.load(path)
        shape, task_state = Shape(**loaded["cfg"]["model"].anchilm_shape), loaded["task_state"]
        kind = shape, checkpoint.stored_tokens(task_state, path)
        if kind != (first := first or kind):
            raise AnchiLMError(
                f"cannot average {path} with {checkpoints[0]}: its shape or vocabulary differs"
            )
        for name, value in loaded["model"].items():
            if not value.isfinite().all():
                raise AnchiLMError(f"{path} holds weights that are not finite: the run diverged")
            totals[name] = value.float().numpy() + totals.get(name, 0)
    return shape, task_state, {name: total / len(checkpoints) for name, total in totals.items()}
