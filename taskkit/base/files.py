"""Reading text as people save it, and writing it without losing anything."""

from __future__ import annotations

import codecs
import os
import uuid
from pathlib import Path

from taskkit.base.errors import TaskkitError

MAX_FILE_BYTES = 32 * 1024 * 1024

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path) -> str:
    """The text of a user's file, with no byte order mark and with LF line ends."""
    try:
        with path.open("rb") as stream:
            raw = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise TaskkitError(
            f"cannot read the file: {error.strerror}", file=path, remedy="Check its name and permissions."
        ) from error
    if len(raw) > MAX_FILE_BYTES:
        raise TaskkitError(
            f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB", file=path, remedy="Split it."
        )
    try:
        text = raw.decode(encoding_of(raw))
    except UnicodeDecodeError as error:
        raise _not_utf8(path, raw.count(b"\n", 0, error.start) + 1) from error
    if "\0" in text:
        raise _not_utf8(path, text.count("\n", 0, text.index("\0")) + 1)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(start: bytes) -> str:
    """Of a file that begins with these bytes."""
    return next((name for mark, name in _MARKS if start.startswith(mark)), "utf-8-sig")


def _not_utf8(path: Path, line: int) -> TaskkitError:
    return TaskkitError("the file is not UTF-8 text", file=path, line=line, remedy="Save it as UTF-8.")


def write_atomic(path: Path, content: str | bytes, *, overwrite: bool = False) -> None:
    """Write the whole file or none of it. An existing file stays unless `overwrite` is set."""
    data = content.encode() if isinstance(content, str) else content
    scratch = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            scratch.write_bytes(data)
            if overwrite:
                scratch.replace(path)
            else:
                _publish(scratch, path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise TaskkitError(
            f"cannot write the file: {error.strerror}",
            file=path,
            remedy="Check that the folder is writable and the disk is not full.",
        ) from error


def _publish(scratch: Path, path: Path) -> None:
    try:
        os.link(scratch, path)  # unlike a rename, this fails if another process took the name
    except OSError:
        if os.path.lexists(path):
            raise TaskkitError(
                "the file already exists", file=path, remedy="Choose another name, or remove it first."
            ) from None
        scratch.rename(path)  # a file system without hard links
