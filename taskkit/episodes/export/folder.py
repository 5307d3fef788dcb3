"""An export's folder: parts that survive an interruption, and files that replace only its own."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.base.jsonfile import read_model
from taskkit.base.locks import turn_at
from taskkit.episodes.export.order import Kind, Part, Row
from taskkit.workspace.fingerprint import Contents, digest_of_content

_STORE = ".taskkit-export"


class Manifest(BaseModel):
    """What `taskkit export` has written into a folder."""

    version: Literal[1] = 1
    kind: Kind
    files: dict[str, list[str]] = Field(
        default={}, description="The digests that each may have, if not edited."
    )


@contextmanager
def export_folder(
    path: Path, kind: Kind, *, force: bool, note: Callable[[str], None] | None
) -> Iterator[ExportFolder]:
    """The folder, which no other export writes into while the block runs."""
    if path.exists() and not (
        path.is_dir() and (force or (path / _STORE).is_dir() or not any(path.iterdir()))
    ):
        problem = "the folder holds other files" if path.is_dir() else "this is a file, not a folder"
        raise TaskkitError(problem, file=path, remedy="Give --out a new or empty folder.")
    with turn_at(path / _STORE / "lock", note, "another export into this folder"):
        yield ExportFolder(path, kind, force=force)


class ExportFolder:
    def __init__(self, path: Path, kind: Kind, *, force: bool) -> None:
        self.path, self._force = path, force
        self._manifest_file = path / _STORE / "manifest.json"
        is_begun = self._manifest_file.exists()
        self._manifest = read_model(self._manifest_file, Manifest) if is_begun else Manifest(kind=kind)
        if self._manifest.kind != kind:
            remedy = "Give --out a folder of its own."
            raise TaskkitError(
                f"the folder holds an export of {self._manifest.kind}", file=path, remedy=remedy
            )
        self._check_unedited(list(self._manifest.files))
        self._save_manifest()

    def rows_of(self, key: str) -> list[Row] | None:
        """None unless the part is there, whole."""
        try:
            rows: list[Row] = json.loads(self._part_file(key).read_bytes())["rows"]
            is_whole = all((self.path / row["image"]).is_file() for row in rows if "image" in row)
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            return None
        return rows if is_whole else None

    def keep(self, key: str, part: Part) -> None:
        for name, image in part.images.items():
            if not (self.path / name).exists():  # named after its content
                write_atomic(self.path / name, image, overwrite=True)
        write_atomic(self._part_file(key), json.dumps({"version": 1, "rows": part.rows}), overwrite=True)

    def publish(self, files: Mapping[str, bytes]) -> None:
        """Those of an earlier run that are not among them go, since they would pass for part of this one."""
        earlier = self._manifest.files
        self._check_unedited([*files, *earlier])
        fresh = {name: [digest_of_content(content)] for name, content in files.items()}
        self._manifest.files = earlier | {name: [*earlier.get(name, ()), *fresh[name]] for name in fresh}
        self._save_manifest()
        for name, content in files.items():
            write_atomic(self.path / name, content, overwrite=True)
        for name in earlier.keys() - files.keys():
            if Path(name).name == name:
                (self.path / name).unlink(missing_ok=True)
        self._manifest.files = fresh
        self._save_manifest()

    def _check_unedited(self, names: list[str]) -> None:
        for name in [] if self._force else names:
            file = self.path / name
            if file.exists() and Contents().of(file) not in self._manifest.files.get(name, ()):
                remedy = "Move it away, or give --force to replace it."
                raise TaskkitError("the file is not as the export wrote it", file=file, remedy=remedy)

    def _part_file(self, key: str) -> Path:
        return self.path / _STORE / f"{key}.json"

    def _save_manifest(self) -> None:
        write_atomic(self._manifest_file, self._manifest.model_dump_json(indent=2) + "\n", overwrite=True)
