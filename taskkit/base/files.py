"""Reading text as people save it, and writing it without losing anything."""

from __future__ import annotations

import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import webencodings

from taskkit.base.errors import TaskkitError

MAX_FILE_BYTES = 32 * 1024 * 1024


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
        text: str = webencodings.decode(raw, "utf-8", "strict")[0]
    except UnicodeDecodeError as error:
        raise _not_utf8(path, raw.count(b"\n", 0, error.start) + 1) from error
    if "\0" in text:
        raise _not_utf8(path, text.count("\n", 0, text.index("\0")) + 1)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def in_any_case(path: Path) -> Path:
    """`path`, or the file beside it whose name differs only in letter case, as macOS and Windows find it."""
    with suppress(OSError):
        if not path.exists():
            return min(
                (each for each in path.parent.iterdir() if each.name.lower() == path.name.lower()),
                default=path,
            )
    return path


def encoding_of(content: bytes) -> str:
    """It reads a byte order mark as a character, and so writes it back."""
    return str(webencodings.decode(content[:4], "utf-8")[1].codec_info.name)


def saved_like(before: bytes, text: str) -> bytes:
    """New text for a file, with the encoding, the mark and the line ends that it had."""
    encoding = encoding_of(before)
    old = before.decode(encoding)
    text = "\ufeff" * old.startswith("\ufeff") + text.replace("\n", "\r\n" if "\r\n" in old else "\n")
    # A lone surrogate from an app becomes \udXXX, which is its escape in JSON too.
    return text.encode(encoding, "backslashreplace")


def _not_utf8(path: Path, line: int) -> TaskkitError:
    return TaskkitError("the file is not UTF-8 text", file=path, line=line, remedy="Save it as UTF-8.")


def write_atomic(path: Path, content: str | bytes, *, overwrite: bool = False) -> None:
    """Write the whole file or none of it. An existing file stays unless `overwrite` is set.

    A file that is replaced keeps its mode, and a link to one stays a link.
    """
    data = content.encode() if isinstance(content, str) else content
    try:
        if not overwrite:
            with _scratch_beside(path, data) as scratch:
                _publish(scratch, path)
        elif path.is_char_device() or path.is_fifo():  # such as /dev/stdout
            path.write_bytes(data)
        else:
            _replace(path, data)
    except OSError as error:
        raise cannot_write(path, error) from error


def rewrite(path: Path, before: bytes, after: bytes) -> None:
    """Put an edit into a user's file, unless it is read-only or no longer holds what the edit began with."""
    try:
        if not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
            raise TaskkitError("it is read-only", file=path, remedy="Make it writable.")
        _replace(path, after, only_if=before)
    except OSError as error:
        raise cannot_write(path, error) from error


def keep_in_cache(path: Path, content: str | bytes) -> bool:
    """Whether it was written. A cache that is full or read-only is no reason to lose a result."""
    try:
        with _scratch_beside(path, content.encode() if isinstance(content, str) else content) as scratch:
            scratch.replace(path)
    except OSError:
        return False
    return True


def cannot_write(path: Path, error: OSError) -> TaskkitError:
    remedy = "Check that the folder is writable and the disk is not full."
    if ".taskkit" in path.parts:
        remedy += " TASKKIT_CACHE_DIR moves the cache."
    return TaskkitError(f"cannot write the file: {error.strerror}", file=path, remedy=remedy)


@contextmanager
def _scratch_beside(path: Path, data: bytes) -> Iterator[Path]:
    scratch = path.with_name(f".{uuid.uuid4().hex}.tmp")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        scratch.write_bytes(data)
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


def _replace(path: Path, data: bytes, only_if: bytes | None = None) -> None:
    real = Path(os.path.realpath(path))
    with _scratch_beside(real, data) as scratch:
        with suppress(FileNotFoundError, PermissionError):  # a new file, or a file system without modes
            shutil.copymode(real, scratch)
        if only_if is not None and real.read_bytes() != only_if:
            raise TaskkitError("it changed while it was being checked; run the command again", file=path)
        scratch.replace(real)


def _publish(scratch: Path, path: Path) -> None:
    try:
        os.link(scratch, path)  # unlike a rename, this fails if another process took the name
    except OSError:
        if os.path.lexists(path):
            raise TaskkitError(
                "the file already exists", file=path, remedy="Choose another name, or remove it first."
            ) from None
        scratch.rename(path)  # a file system without hard links
