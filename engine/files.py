"""Reading users' text files, and writing files so that a crash leaves the old one whole."""

import gzip
import os
import zlib
from contextlib import suppress
from pathlib import Path

from malbeot import limits
from malbeot.errors import InputError

SCRATCH_FILES = ".malbeot-*.tmp"
_BLOCK_BYTES = 1 << 20
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252")


def encoding_of(data: bytes, name: str) -> str:
    import chardet  # slow to import, and needless when the text comes as an argument

    if b"\0" not in data:  # plain ASCII lines would outvote the few that tell encodings apart
        data = b"".join(line for line in data.splitlines(keepends=True) if not line.isascii()) or data
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding="utf-8"
    )
    if found["encoding"] is None:
        raise InputError(f"{name} is not a text file. Save it as plain text.")
    return found["encoding"]


def read_text(path: Path) -> str:
    """The whole file, with its line endings as they are."""
    try:
        data = _read_within_limit(path)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file.") from error
    encoding = encoding_of(data, str(path))
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path} is not valid {encoding} at byte {error.start:,}. Save it as UTF-8."
        ) from error


def _read_within_limit(path: Path) -> bytes:
    limits.check_size(str(path), path.stat().st_size, limits.WHOLE_FILE_BYTES, "bytes")
    is_packed = path.suffix.lower() == ".gz"
    if path.is_file() and not is_packed:
        return path.read_bytes()
    data = bytearray()
    # A packed file, a pipe or a device does not say its size, and may have no end.
    with gzip.open(path) if is_packed else path.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            data += block
            limits.check_size(str(path), len(data), limits.WHOLE_FILE_BYTES, "bytes")
    return bytes(data)


def write_atomically(path: Path, data: bytes) -> None:
    # A name that no other thread has, and that nobody can have put a link at.
    scratch = path.parent / SCRATCH_FILES.replace("*", os.urandom(8).hex())
    try:
        with scratch.open("xb") as file:
            with suppress(OSError):  # a file that was private stays so
                scratch.chmod(path.stat().st_mode & 0o777)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # the name that the user knows
    finally:
        with suppress(OSError):
            scratch.unlink()
    _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    """Until this, a power cut may undo a rename, though later changes to the folder last."""
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
