"""A draft on disk: in a staging folder while it is proven, then in its suite or among the rejected."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import count
from pathlib import Path

from taskkit import runtime
from taskkit.author.families import Library
from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text, rewrite, write_atomic
from taskkit.nav.static_walk import AppMap
from taskkit.program.codegen.app_module import AppModule
from taskkit.program.codegen.blank import write_blank
from taskkit.program.codegen.offline_test import Example, write_test
from taskkit.program.codegen.spec import TaskSpec, check_class_name
from taskkit.program.declaration import Declaration
from taskkit.program.from_spec import class_of
from taskkit.program.lexicon import Lexicon
from taskkit.program.task_class import Home
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import digest_of_text, is_unedited, read_ledger, turn_at_ledgers, write_ledger

_RUNTIME_STYLE = "# A formatter that rewrote this copy would make it count as edited.\nline-length = 110\n"
_DEFINITION = re.compile(r"^(?:    )?(?:def|class) ([A-Za-z]\w*)", re.MULTILINE)


@dataclass(frozen=True)
class Draft:
    name: str
    source: str
    app_module: bytes | None = None
    """The suite's app.py with what the task needs, or None if it needs nothing new."""
    app_module_before: bytes | None = None
    test: str | None = None
    beside: Mapping[str, str] = field(default_factory=dict)
    """Further files that it imports, by their path in the suite."""
    program: str | None = None
    """The text that it was built from."""
    replaces: bytes | None = None
    """The class that an earlier version of that text gave."""
    program_before: bytes | None = None
    """The kept program, if that is to be replaced too."""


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
        """The files of the runtime, by their path in the suite: today's, or those that the user has edited.

        They go into `shared_2/` if that would take something from the tasks that use `shared/`.
        """
        for number in count(1):
            folder = f"shared{f'_{number}' * (number > 1)}"
            today = {f"{folder}/{name}": text for name, text in _runtime().items()}
            files = sorted((self.folder / folder).glob("*.py"))
            held = {f"{folder}/{file.name}": read_text(file) for file in files}
            own = {name: held[name] for name in today if name in held}
            if _digest(own) == read_ledger(self.folder).helpers and _defined(own) <= _defined(today):
                return today
            if _defined(today | own) >= _defined(today):
                return today | own
        raise AssertionError

    @property
    def shared_package(self) -> str:
        """As the suite's tasks import it."""
        prefix = self._conventions.dialect(self.name, []).suite_prefix
        return prefix + next(iter(self.shared_code)).partition("/")[0]

    def home_of(self, name: str, apps: Sequence[str], template: Path | None) -> Home:
        declared = (app for app in map(self._layout.app, apps) if app.declaration_path and not app.error)
        maps = {app.id: AppMap(app.declaration()) for app in declared}
        sdk = self._conventions.dialect(self.name, []).sdk
        return Home(self.task_file(name), sdk, self.shared_package, maps, template)

    def write_shared_code(self) -> str | None:
        """Gives its digest, for the ledger, unless it is the user's own by now."""
        for name, text in self.shared_code.items():
            file = self.folder / name
            if not (file.is_file() and is_unedited(file, digest_of_text(text))):
                write_atomic(file, text, overwrite=True)
        settings = (self.folder / next(iter(self.shared_code))).with_name("ruff.toml")
        if not settings.exists():
            write_atomic(settings, _RUNTIME_STYLE, overwrite=True)
        return _digest(self.shared_code) if [*self.shared_code.values()] == [*_runtime().values()] else None

    def draft(self, spec: TaskSpec) -> Draft:
        template = Library(self._layout).families([spec.family])[0].code_template if spec.family else None
        written = class_of(spec, Lexicon.of(self._layout, "en"))
        home = self.home_of(spec.name, [], template)
        source = written.source(spec.name, home, Declaration(*written.named()), {})
        return Draft(spec.name, source, beside=self.shared_for(source))

    def shared_for(self, source: str) -> dict[str, str]:
        """Nothing, for a class that imports none of it."""
        return self.shared_code if f"from {self.shared_package}." in source else {}

    def blank(self, name: str, apps: list[str], *, asks: bool) -> Draft:
        before = self._app_module()
        dialect = self._conventions.dialect(self.name, apps)
        helpers = AppModule(self._app_file, dialect)
        source = write_blank(name, apps, dialect, helpers, self.task_file(name), asks=asks)
        return Draft(name, source, helpers.content, before)

    def with_test(self, draft: Draft, example: Example) -> Draft:
        dialect = self._conventions.dialect(self.name, [])
        return replace(draft, test=write_test(draft.name, example, dialect, self.test_file(draft.name)))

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
        for wanted in [*[file] * (draft.replaces is None), *[test_file] * bool(draft.test)]:
            if wanted.exists():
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
        program = self.program_file(draft.name)
        if draft.program is not None and not program.exists():
            write_atomic(program, draft.program)
        if draft.replaces is None:
            write_atomic(file, draft.source)
        else:
            rewrite(file, draft.replaces, draft.source.encode())
        if draft.program is not None and draft.program_before is not None:
            rewrite(program, draft.program_before, draft.program.encode())
        if draft.test:
            write_atomic(test_file, draft.test)
        return file

    def _app_module(self) -> bytes | None:
        return self._app_file.read_bytes() if self._app_file.is_file() else None

    def _write_copy(self, draft: Draft, folder: Path) -> Path:
        if self.folder.is_dir():  # app.py may import, or read, what lies beside it
            shutil.copytree(
                self.folder,
                folder,
                ignore=shutil.ignore_patterns("defs", "tests", "programs", "__pycache__", ".*"),
            )
        if draft.app_module is not None:
            write_atomic(folder / "app.py", draft.app_module, overwrite=True)
        for name, text in draft.beside.items():
            write_atomic(folder / name, text, overwrite=True)
        program, file = folder / "programs" / f"{draft.name}.task", folder / "defs" / f"{draft.name}.py"
        for path, content in ((program, draft.program), (file, draft.source)):
            if content:
                write_atomic(path, content)
        return file if draft.source else program


@cache
def _runtime() -> dict[str, str]:
    files = sorted(Path(runtime.__file__).parent.glob("*.py"))
    return {file.name: read_text(file) for file in files}


def _defined(files: Mapping[str, str]) -> set[tuple[str, str]]:
    """The public functions, classes and methods of each."""
    return {(name, own) for name, text in files.items() for own in _DEFINITION.findall(text)}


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
