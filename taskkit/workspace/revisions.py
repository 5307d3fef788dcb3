"""A declaration as it was in a git revision. Nothing is checked out, and no hook or filter runs."""

from __future__ import annotations

import os
import subprocess
import tempfile
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import MAX_FILE_BYTES
from taskkit.nav.declaration import Declaration
from taskkit.nav.load import DECLARATION_SUFFIXES, load_declaration

GIT_SECONDS = 30

_OR_A_FILE = "give --diff the path of another declaration"


class History:
    """The past of one declaration, in the repository that holds it."""

    def __init__(self, file: Path) -> None:
        self._file = file.resolve()
        found = self._git("rev-parse", "--git-dir")
        if found.returncode:
            said = found.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise TaskkitError(
                f"the declaration is in no git repository that can be read ({said})",
                file=file,
                remedy=f"Commit it to one, or {_OR_A_FILE}.",
            )

    def span(self, text: str) -> tuple[str, str | None]:
        """The two revisions of `A..B` or `A...B`, as `git diff` reads them. `A` alone has no second."""
        old, dots, new = text.partition("..." if "..." in text else "..")
        if not dots:
            return text, None
        old, new = old or "HEAD", new or "HEAD"
        if dots == "..":
            return old, new
        base = self._git("merge-base", self._commit(old), self._commit(new)).stdout.decode().strip()
        if not base:
            raise TaskkitError(f"{old} and {new} have no common ancestor", remedy=f"Write {old}..{new}.")
        return base, new

    def deleted_declaration(self) -> Declaration:
        """As it was before the commit that deleted it, or in HEAD if that is not committed yet."""
        last = self._git("log", "-1", "--format=%H", "--diff-filter=D", "--", self._file.name).stdout
        return self.declaration(f"{last.decode().strip()}^" if last.strip() else "HEAD")

    def declaration(self, revision: str) -> Declaration:
        commit = self._commit(revision)
        # It may have been converted between TypeScript and JSON since.
        for file in (self._file, *map(self._file.with_suffix, DECLARATION_SUFFIXES)):
            blob = f"{commit}:./{file.name}"
            size = self._git("cat-file", "-s", blob)
            if not size.returncode:
                return self._load(blob, int(size.stdout), file, f"{revision}:{file.name}")
        raise TaskkitError(
            f"the file does not exist in the revision {revision!r}",
            file=self._file,
            remedy=f"Choose a revision that has it under this path, or {_OR_A_FILE}.",
        )

    def _load(self, blob: str, size: int, file: Path, shown: str) -> Declaration:
        if size > MAX_FILE_BYTES:
            message = f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB"
            raise TaskkitError(message, file=shown, remedy="Choose another revision.")
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, file.name)
            copy.write_bytes(self._git("cat-file", "blob", blob).stdout)
            try:
                return load_declaration(copy)
            except TaskkitError as error:
                error.file = shown
                raise

    def _commit(self, revision: str) -> str:
        """The hash, which is all that later commands see of a user's text."""
        if revision and not revision.startswith(("-", "^")) and "\0" not in revision:
            found = self._git("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
            if not found.returncode:
                return found.stdout.decode().strip()
        raise TaskkitError(
            f"{revision!r} is neither a file nor a git revision",
            remedy=f"Give a branch, a tag, a commit or OLD..NEW, or {_OR_A_FILE}.",
        )

    def _git(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        # A hook sets GIT_DIR relative to its own folder, and a partial clone would fetch what it lacks.
        env = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_WORK_TREE")}
        try:
            return subprocess.run(
                ["git", "-C", str(self._file.parent), *arguments],
                env=env | {"GIT_NO_LAZY_FETCH": "1"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=GIT_SECONDS,
            )
        except FileNotFoundError:
            raise TaskkitError("git is not installed", remedy=f"Install it, or {_OR_A_FILE}.") from None
        except subprocess.TimeoutExpired:
            message = f"git gave no answer in {GIT_SECONDS} seconds"
            raise TaskkitError(message, remedy=f"Check the repository, or {_OR_A_FILE}.") from None
