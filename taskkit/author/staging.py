"""A draft on disk: in a staging folder while it is proven, then in its suite or among the rejected."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import count
from pathlib import Path

from taskkit import runtime
from taskkit.author.families import code_template
from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text, rewrite, write_atomic
from taskkit.codegen.app_module import AppModule
from taskkit.codegen.blank import write_blank
from taskkit.codegen.offline_test import Example, write_test
from taskkit.codegen.spec import TaskSpec, check_class_name
from taskkit.codegen.task_class import write_task
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import digest_of_text, is_unedited, read_ledger, turn_at_ledgers, write_ledger


@dataclass(frozen=True)
class Draft:
    name: str
    source: str
    app_module: bytes | None
    """The suite's app.py with what the task needs, or None if it needs nothing new."""
    app_module_before: bytes | None
    test: str | None = None
    beside: Mapping[str, str] = field(default_factory=dict)
    """Further files that it imports, by their path in the suite."""
    program: str | None = None
    """The text that it was built from."""
    replaces: bytes | None = None
    """The class that an earlier version of that text gave."""


class Suite:
    """The suite that new tasks go into."""

    def __init__(self, layout: Layout, name: str) -> None:
        self.name = name
        self._layout = layout
        self._conventions = conventions_of(layout)
        self.folder = self._conventions.suite_folder(name)
        self._app_file = self.folder / "app.py"

    def task_file(self, name: str) -> Path:
        return self.folder / "defs" / f"{name}.py"

    def program_file(self, name: str) -> Path:
        return self.folder / "programs" / f"{name}.task"

    def test_file(self, name: str) -> Path:
        return self._conventions.test_file(self.name, name)

    @cached_property
    def shared_code(self) -> dict[str, str]:
        """The files of `shared/`: today's, or the suite's own if the user has edited them."""
        held = {name: read_text(file) for name in _runtime() if (file := self.folder / name).is_file()}
        return _runtime() if _digest(held) == read_ledger(self.folder).helpers else _runtime() | held

    def write_shared_code(self) -> str | None:
        """Gives its digest, for the ledger, unless it is the user's own by now."""
        for name, text in self.shared_code.items():
            file = self.folder / name
            if not (file.is_file() and is_unedited(file, digest_of_text(text))):
                write_atomic(file, text, overwrite=True)
        return _digest(self.shared_code) if self.shared_code == _runtime() else None

    def draft(self, spec: TaskSpec) -> Draft:
        before = self._app_module()
        dialect = self._conventions.dialect(self.name, spec.apps)
        helpers = AppModule(self._app_file, dialect)
        template = code_template(spec.family) if spec.family else None
        source = write_task(spec, template, dialect, helpers, self.task_file(spec.name))
        return Draft(
            spec.name, source, helpers.content, before, beside=self.shared_code if spec.creates else {}
        )

    def blank(self, name: str, apps: list[str], *, asks: bool) -> Draft:
        before = self._app_module()
        dialect = self._conventions.dialect(self.name, apps)
        helpers = AppModule(self._app_file, dialect)
        source = write_blank(name, apps, dialect, helpers, self.task_file(name), asks=asks)
        return Draft(name, source, helpers.content, before)

    def with_test(self, draft: Draft, spec: TaskSpec, example: Example) -> Draft:
        dialect = self._conventions.dialect(self.name, spec.apps)
        return replace(draft, test=write_test(spec, example, dialect, self.test_file(spec.name)))

    @contextmanager
    def staged(self, draft: Draft) -> Iterator[TaskRef]:
        """The draft under its final suite and class names, which decide its seeds."""
        with tempfile.TemporaryDirectory(prefix="taskkit-draft-") as scratch:
            yield TaskRef(self.name, draft.name, self._write_copy(draft, Path(scratch).resolve() / self.name))

    def reject(self, draft: Draft) -> Path:
        """Keep a draft that failed, where `validate` can be pointed at it. Earlier ones stay."""
        places = (self._layout.cache_dir / "rejected" / f"{draft.name}-{number}" for number in count(1))
        return self._write_copy(draft, next(place for place in places if not place.exists()) / self.name)

    def publish(self, draft: Draft) -> Path:
        """Write the draft into the suite. The task's own file comes last, so it never lacks its helpers."""
        file, test_file = self.task_file(draft.name), self.test_file(draft.name)
        for wanted in [file, test_file] if draft.test else [file]:
            if wanted.exists() and draft.replaces is None:
                raise TaskkitError("the file already exists", file=wanted, remedy="Choose another name.")
        if draft.app_module is not None:
            if self._app_module() != draft.app_module_before:
                raise TaskkitError(
                    "the file changed while the task was being proven",
                    file=self._app_file,
                    remedy="Run again.",
                )
            if draft.app_module_before is None:
                write_atomic(self._app_file, draft.app_module)
            else:
                rewrite(self._app_file, draft.app_module_before, draft.app_module)
        for package in (
            self.folder.parent,
            self.folder,
            file.parent,
            *([test_file.parent] if draft.test else ()),
        ):
            if not (package / "__init__.py").exists():
                write_atomic(package / "__init__.py", "", overwrite=True)
        if draft.beside:
            with turn_at_ledgers(self._layout, None):
                ledger, digest = read_ledger(self.folder), self.write_shared_code()
                if digest not in (None, ledger.helpers):
                    write_ledger(self.folder, ledger.model_copy(update={"helpers": digest}))
        if draft.program is not None and not self.program_file(draft.name).exists():
            write_atomic(self.program_file(draft.name), draft.program)
        if draft.replaces is None:
            write_atomic(file, draft.source)
        else:
            rewrite(file, draft.replaces, draft.source.encode())
        if draft.test:
            write_atomic(test_file, draft.test)
        return file

    def _app_module(self) -> bytes | None:
        return self._app_file.read_bytes() if self._app_file.is_file() else None

    def _write_copy(self, draft: Draft, folder: Path) -> Path:
        if self.folder.is_dir():  # app.py may import, or read, what lies beside it
            shutil.copytree(
                self.folder, folder, ignore=shutil.ignore_patterns("defs", "tests", "__pycache__", ".*")
            )
        if draft.app_module is not None:
            write_atomic(folder / "app.py", draft.app_module, overwrite=True)
        for name, text in draft.beside.items():
            write_atomic(folder / name, text, overwrite=True)
        file = folder / "defs" / f"{draft.name}.py"
        write_atomic(file, draft.source)
        return file


@cache
def _runtime() -> dict[str, str]:
    files = sorted(Path(runtime.__file__).parent.glob("*.py"))
    return {f"shared/{file.name}": read_text(file) for file in files}


def _digest(files: Mapping[str, str]) -> str:
    return digest_of_text("\0".join(files.values()))


def suite_for(
    layout: Layout, suite: str | None, apps: Sequence[str], name: str | None, *, with_test: bool
) -> Suite:
    """The suite to write into, once it is clear that a task of this name fits there."""
    target = Suite(layout, suite or conventions_of(layout).default_suite(apps))
    if name is None:
        return target
    try:
        check_class_name(name)
    except ValueError as error:
        raise TaskkitError(str(error)) from None
    files = [target.task_file(name), *([target.test_file(name)] if with_test else [])]
    task_id = f"{target.name}.{name}".casefold()
    files += [task.file for task in Catalog(layout).tasks() if task.id.casefold() == task_id]
    if taken := next((file for file in files if file.exists()), None):
        raise TaskkitError(
            f"the name {name} is taken",
            file=layout.relative(taken),
            remedy="Choose another, or remove that one.",
        )
    return target
