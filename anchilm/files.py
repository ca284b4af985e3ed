"""Text in, whatever its encoding; files and folders out, whole or not at all."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import secrets
import shutil
import stat
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, TextIO, cast

from anchilm.errors import AnchiLMError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5"]
ENCODINGS += ["euc-jp"]  # of kanbun; unlike other encodings, it would pass for GB18030
MAX_LINE = 2_000_000  # characters
_HEAD = 65_536  # bytes that decide the encoding
_COMPRESSED: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def peekable(binary: IO[bytes]) -> io.BufferedReader:
    """Buffer a stream once: a second buffer around it would wait until it was full."""
    if isinstance(binary, io.BufferedReader):
        return binary
    return io.BufferedReader(cast(io.RawIOBase, binary), _HEAD)


def read_lines(binary: IO[bytes], name: object) -> Iterator[str]:
    """Yield a stream's lines without their ends, each as soon as it has arrived."""
    import chardet

    buffered = peekable(binary)
    guess = chardet.detect(
        buffered.peek(), include_encodings=ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )
    if (encoding := guess["encoding"]) is None:
        raise AnchiLMError(f"{name} is a binary file, not text")
    # GB18030 and Big5 decode most of each other's bytes. Read rightly, text scores over 0.03.
    if not encoding.startswith("utf") and guess["confidence"] < 0.015:
        raise AnchiLMError(f"{name} is in an encoding that cannot be told: save it as UTF-8")
    text = io.TextIOWrapper(buffered, encoding=encoding, errors="surrogateescape")
    number = 0
    try:
        while line := text.readline(MAX_LINE + 1):
            number += 1
            line = line.removesuffix("\n")
            line.encode()  # bytes that did not decode fail here, where their line is known
            if "\0" in line:
                raise AnchiLMError(f"{name}, line {number}: binary data, not text")
            if len(line) > MAX_LINE:
                raise AnchiLMError(
                    f"{name}, line {number}: over {MAX_LINE:,} characters; break it into paragraphs"
                )
            yield line.lstrip("\ufeff")
    except UnicodeError:
        raise AnchiLMError(
            f"{name}, line {max(number, 1)}: not valid {encoding}; the file is damaged or mixes "
            "encodings, so save it again as UTF-8"
        ) from None


def suffix_of(path: Path) -> str:
    """Give the extension that tells what a file holds: that of A.TSV.gz is .tsv."""
    name = Path(path.name.lower())
    return name.with_suffix("").suffix if name.suffix in _COMPRESSED else name.suffix


def file_lines(path: Path) -> Iterator[str]:
    with path.open("rb", buffering=0) as binary:
        if not (unpack := _COMPRESSED.get(path.suffix.lower())):
            yield from read_lines(binary, path)
            return
        try:
            yield from read_lines(unpack(binary), path)
        except (OSError, EOFError, lzma.LZMAError, zlib.error):
            raise AnchiLMError(f"{path} is damaged, or is not a {path.suffix} file") from None


def checksum(path: Path) -> int:
    value = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            value = zlib.crc32(block, value)
    return value


def refuse_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is an input, or a folder that holds one."""
    if not output.exists():
        return
    for path in inputs:
        if path.exists() and (output.samefile(path) or output.resolve() in path.resolve().parents):
            raise AnchiLMError(f"writing {output} would replace the input {path}: choose another")


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name[:40]}.{secrets.token_hex(4)}.tmp")


@contextlib.contextmanager
def writing_file(path: Path) -> Iterator[TextIO]:
    """Open a UTF-8 file that replaces `path` only once it is complete."""
    if path.exists() and not path.is_file():  # a device or a named pipe cannot be replaced
        with path.open("w", encoding="utf-8", newline="\n") as stream:
            yield stream
        return
    if not path.parent.is_dir():
        raise AnchiLMError(f"cannot write {path}: there is no folder {path.parent}")
    path = path.resolve()
    temporary = _beside(path)
    try:
        with temporary.open("x", encoding="utf-8", newline="\n") as stream:
            if path.exists():
                temporary.chmod(stat.S_IMODE(path.stat().st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextlib.contextmanager
def writing_folder(path: Path, *, marker: str, own: Iterable[str]) -> Iterator[Path]:
    """Yield an empty folder that becomes `path` once it is complete.

    An earlier folder of the same kind, known by its `marker` file, is replaced, but whatever
    else the user has put in it (anything that matches no glob in `own`) is carried over.
    """
    if path.exists() and not (path.is_dir() and ((path / marker).exists() or _is_empty(path))):
        raise AnchiLMError(f"{path} exists and was not made by this command: choose a new folder")
    path = path.resolve()
    temporary, earlier = _beside(path), _beside(path)
    temporary.mkdir(parents=True)
    try:
        yield temporary
        if not path.exists():
            temporary.rename(path)
            return
        # Entries move and the folder stays, as it may be a mount or someone's working directory.
        # The marker leaves first and arrives last, so a mixture never passes for a whole folder.
        earlier.mkdir()
        stale = {entry for pattern in [marker, *own] for entry in path.glob(pattern)}
        for entry in sorted(stale, key=lambda entry: entry.name != marker):
            shutil.move(entry, earlier / entry.name)
        for entry in sorted(temporary.iterdir(), key=lambda entry: entry.name == marker):
            shutil.move(entry, path / entry.name)
        shutil.rmtree(earlier)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def _is_empty(folder: Path) -> bool:
    return next(folder.iterdir(), None) is None
