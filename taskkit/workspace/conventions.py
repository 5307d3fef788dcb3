"""Where a workspace keeps its tasks, and how new ones are written there."""

from __future__ import annotations

import ast
import keyword
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.source.python import base_names, parse_python
from taskkit.workspace.dialect import Accessor, Dialect
from taskkit.workspace.layout import Layout


@dataclass(frozen=True)
class TaskRoot:
    """A folder of suites, and the package that it is imported as."""

    folder: Path
    package: str


class Conventions:
    """The stand-alone workspace. A checkout overrides what differs."""

    phone_follows_host_zone = False
    """Whether the runner's phone shows the host's local time, so that a judge may use local time."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @property
    def task_roots(self) -> tuple[TaskRoot, ...]:
        """Every folder of suites. New tasks go into the last."""
        return (TaskRoot(self.layout.root / "tasks", "tasks"),)

    @property
    def splits_folder(self) -> Path:
        return self.layout.root / "splits"

    def dialect(self, suite: str, apps: Sequence[str]) -> Dialect:
        return Dialect(sdk="taskkit.sdk", test_helpers="taskkit.sdk", suite_prefix="..")

    def default_suite(self, apps: Sequence[str]) -> str:
        return _suite_stem(apps)

    def suite_folder(self, suite: str) -> Path:
        """Where a suite of new tasks lives. Refuses a name that could not be loaded there."""
        if not suite.isidentifier() or keyword.iskeyword(suite) or suite.startswith("_"):
            raise TaskkitError(
                f"{suite!r} cannot name a suite",
                remedy="Use letters, digits and underscores, starting with a letter.",
            )
        if self._is_taken(suite):
            raise TaskkitError(
                f"the benchmark already has a suite named {suite!r}", remedy="Choose another with --suite."
            )
        return self.task_roots[-1].folder / suite

    def test_file(self, suite: str, name: str) -> Path:
        return self.suite_folder(suite) / "tests" / f"test_{name}.py"

    def runner_command(self, suite: str, name: str, url: str | None) -> str | None:
        """How to run an agent on the task, where the workspace has a runner."""
        return None

    def split_command(self, split: str, suites: Sequence[str], url: str | None = None) -> str | None:
        """How to run an agent on a split of these suites, where the workspace has a runner."""
        return None

    def _is_taken(self, suite: str) -> bool:
        return any((root.folder / suite).is_dir() for root in self.task_roots[:-1])


class CheckoutConventions(Conventions):
    phone_follows_host_zone = True

    @property
    def task_roots(self) -> tuple[TaskRoot, ...]:
        bench = self.layout.root / "bench_env"
        return (
            TaskRoot(bench / "task", "bench_env.task"),
            TaskRoot(bench / "generated_task", "bench_env.generated_task"),
        )

    @property
    def splits_folder(self) -> Path:
        return self.layout.root / "bench_env" / "splits"

    def dialect(self, suite: str, apps: Sequence[str]) -> Dialect:
        return Dialect(
            sdk="bench_env.task",
            test_helpers="bench_env.tests.conftest",
            suite_prefix=f"{self.task_roots[-1].package}.{suite}.",
            accessors={app: accessor for app in apps if (accessor := self._own_accessor(app))},
        )

    def default_suite(self, apps: Sequence[str]) -> str:
        names = (f"{_suite_stem(apps)}_gen{number if number > 1 else ''}" for number in count(1))
        return next(name for name in names if not self._is_taken(name))

    def test_file(self, suite: str, name: str) -> Path:
        return self.layout.root / "bench_env" / "tests" / suite / f"test_{name}.py"

    def runner_command(self, suite: str, name: str, url: str | None) -> str | None:
        return self._run(["--suite", suite, "--task-id", f"{suite}.{name}"], url)

    def split_command(self, split: str, suites: Sequence[str], url: str | None = None) -> str | None:
        # A split only filters what is loaded, and a generated suite is loaded only if it is named.
        return self._run(["--suite", ",".join(suites), "--split", split], url)

    def _run(self, selection: Sequence[str], url: str | None) -> str:
        words = ["python", "-m", "bench_env.run", *selection]
        words += ["--env-url", url or "http://localhost:3000", "--agent", "human"]
        elsewhere = Path.cwd().resolve() != self.layout.root
        return (f"cd {shlex.quote(os.fspath(self.layout.root))} && " if elsewhere else "") + shlex.join(words)

    def _own_accessor(self, app: str) -> Accessor | None:
        """The accessor class that the benchmark has for an app, such as `Notes` for `notes`."""
        root = self.task_roots[0]
        file = root.folder / app / "app.py"
        if not file.is_file():
            return None
        classes = [
            node.name
            for node in parse_python(file).body
            if isinstance(node, ast.ClassDef) and "BaseApp" in base_names(node)
        ]
        namesake = [name for name in classes if name.lower() == app.replace("_", "")]
        return Accessor(f"{root.package}.{app}.app", (namesake or classes)[0]) if classes else None


def conventions_of(layout: Layout) -> Conventions:
    return CheckoutConventions(layout) if layout.is_checkout else Conventions(layout)


def _suite_stem(apps: Sequence[str]) -> str:
    if len(apps) > 1:
        return "crossapp"
    stem = "".join(character if character.isalnum() else "_" for character in apps[0]).strip("_")
    return stem if stem.isidentifier() and not keyword.iskeyword(stem) else f"app_{stem}"
