"""Standard input, output and error, as the commands use them."""

import codecs
import errno
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from typing import cast

from malbeot import limits
from malbeot.errors import InputError
from malbeot.files import encoding_of
from malbeot.storage.text import escape_controls
from malbeot.text.normalise import printable

_BLOCK_BYTES = 1 << 16
_BROKEN_PIPE_EXIT = 141


def standard_input() -> BufferedIOBase:
    if sys.stdin is None:
        raise InputError("Standard input is closed. Give the text as an argument.")
    return cast(BufferedIOBase, sys.stdin.buffer)


def arriving_lines(stream: BufferedIOBase, name: str) -> Iterator[list[str]]:
    """Whole lines with their endings, in batches of whatever has arrived, so that a pipe is never kept waiting."""
    encoding, unfinished = "ascii", ""
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        while block := stream.read1(_BLOCK_BYTES):
            # ASCII is the start of any encoding, so the question stays open until other bytes come.
            if encoding == "ascii" and (not block.isascii() or b"\0" in block):
                if not block.endswith(b"\n"):  # half a character is no evidence
                    block += stream.readline(_BLOCK_BYTES)
                encoding = encoding_of(block, name)
                decoder = codecs.getincrementaldecoder(encoding)()
            *lines, unfinished = (unfinished + decoder.decode(block)).split("\n")
            limits.check_size(f"A line of {name}", len(unfinished), limits.LINE_CHARACTERS)
            if lines:
                yield [f"{line}\n" for line in lines]
        if last := unfinished + decoder.decode(b"", final=True):
            yield [f"{last}\n"]
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not all valid {encoding}. Save it as UTF-8.") from error


def joined(batches: Iterator[list[str]], limit: int) -> str:
    """All of an input that cannot be used until it has ended."""
    texts, size = [], 0
    for lines in batches:
        texts.append("".join(lines))
        size += len(texts[-1])
        limits.check_size("The input", size, limit)
    return "".join(texts)


def whole_input(limit: int) -> str:
    """Standard input as one text, without its last line break."""
    return joined(arriving_lines(standard_input(), "standard input"), limit)[:-1]


def write(text: str) -> None:
    if sys.stdout is None:
        raise OSError(errno.EBADF, "Standard output is closed")
    try:
        sys.stdout.write("\r".join(map(printable, text.split("\r"))))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        sys.exit(_BROKEN_PIPE_EXIT)


def json_line(value: object) -> str:
    return escape_controls(json.dumps(value, ensure_ascii=False)) + "\n"


def warn(message: str) -> None:
    if sys.stderr is not None:  # or `print` would put it among the results
        print(f"malbeot: {' '.join(printable(message).split())}", file=sys.stderr)


@contextmanager
def needing_train_extra(command: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"`{command}` needs {error.name}, from the train extra. In the checkout, run: pip install '.[train]'"
        ) from error
