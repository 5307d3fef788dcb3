"""Writing a new folder whole, or not at all."""

from __future__ import annotations

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.scaffold.template_files import Files


def check_free(folder: Path) -> None:
    """Letter case is ignored, as some file systems ignore it."""
    parent = folder.parent
    if os.path.lexists(parent) and not parent.is_dir():
        raise TaskkitError("this is not a folder", file=parent, remedy="Move it away: apps are kept here.")
    for sibling in parent.iterdir() if parent.is_dir() else ():
        if sibling.name.casefold() == folder.name.casefold():
            raise TaskkitError(
                "this exists already, and nothing is overwritten",
                file=sibling,
                remedy="Choose another id, or move it away.",
            )


def write_folder(folder: Path, files: Files) -> None:
    check_free(folder)
    had_parent = folder.parent.exists()
    # Hidden, so that nothing takes it for an app meanwhile.
    scratch = folder.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        for name, text in files.items():
            write_atomic(scratch / name, text)
        scratch.rename(folder)
    except TaskkitError as error:
        error.file = folder
        raise
    except OSError as error:
        remedy = "Check that its parent is writable, and that nothing else has made it."
        raise TaskkitError(f"cannot make the folder: {error.strerror}", file=folder, remedy=remedy) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        if not had_parent and not folder.exists():
            with suppress(OSError):
                folder.parent.rmdir()
