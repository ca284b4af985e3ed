"""Write token ids in fairseq's memory-mapped format, without importing torch."""

import struct
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Encoded = tuple[NDArray[np.int32], NDArray[np.int32]]  # sentences' ids end to end, and lengths

_MAGIC = b"MMIDIDX\0\0"
_TYPE_CODES = {"uint16": 8, "int32": 4}


def write_dataset(prefix: Path, chunks: Iterable[Encoded], vocabulary: int) -> NDArray[np.int64]:
    """Write PREFIX.bin and PREFIX.idx, and return how often each token occurs."""
    dtype = np.dtype("uint16" if vocabulary <= 2**16 else "int32")
    counts = np.zeros(vocabulary, np.int64)
    lengths = []
    with Path(f"{prefix}.bin").open("wb") as data:
        for ids, sizes in chunks:
            data.write(ids.astype(dtype).tobytes())
            counts += np.bincount(ids, minlength=vocabulary)
            lengths.append(sizes)
    sizes = np.concatenate(lengths)
    pointers = (np.cumsum(sizes, dtype=np.int64) - sizes) * dtype.itemsize
    header = _MAGIC + struct.pack("<QBQ", 1, _TYPE_CODES[dtype.name], len(sizes))
    Path(f"{prefix}.idx").write_bytes(header + sizes.tobytes() + pointers.tobytes())
    return counts
