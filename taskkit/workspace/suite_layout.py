"""Where a workspace keeps hand-written suites and their tests, and how that code imports and judges."""

from __future__ import annotations

import keyword
from dataclasses import dataclass
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.workspace.catalog import TaskRef, suite_folder_of
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout


@dataclass(frozen=True)
class OfflineJudge:
    """The code with which a test judges `task` and `judge_input` as the runner would."""

    imports: tuple[tuple[str, str], ...]
    body: str
    registry: str | None = None
    """The module of `TaskRegistry`, where the runner finds tasks through one."""


class SuiteLayout:
    """The stand-alone workspace. A checkout overrides what differs."""

    imports_relatively = True
    judge = OfflineJudge(
        (("taskkit.sdk", "judge"), ("taskkit.sdk", "make_judge_input")),
        "return judge(task, judge_input.init_obs, judge_input.last_obs, judge_input.answer)",
    )

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.conventions = conventions_of(layout)
        self._root = self.conventions.task_roots[0].folder

    @property
    def code_folders(self) -> tuple[Path, ...]:
        """The folders of the root that hold every task, test and split."""
        return *self.importing_folders(), self.conventions.splits_folder

    def suite_folder(self, suite: str) -> Path:
        """That of an existing suite, in any letter case, or of a new one that could be loaded."""
        if not suite.isidentifier() or keyword.iskeyword(suite) or suite.startswith("_"):
            remedy = "Use letters, digits and underscores, starting with a letter."
            raise TaskkitError(f"{suite!r} cannot name a suite", remedy=remedy)
        folder = _namesake(self._root, suite) or self._root / suite
        if folder.is_file():
            name = self.layout.relative(folder)
            raise TaskkitError("this is a file, not a suite", file=name, remedy="Choose another name.")
        for parent in (self._root, self.tests_folder(folder.name).parent):
            if module := _namesake(parent, f"{suite}.py"):
                raise TaskkitError(
                    f"a suite named {suite!r} would hide this module",
                    file=self.layout.relative(module),
                    remedy="Choose another name.",
                )
        return folder

    def check_movable(self, task: TaskRef) -> None:
        if all(suite_folder_of(task.file).parent != root.folder for root in self.conventions.task_roots):
            raise TaskkitError(
                "the task is in no suite of the workspace",
                file=self.layout.relative(task.file),
                remedy="Give a task that `taskkit tasks` lists.",
            )

    def tests_folder(self, suite: str) -> Path:
        return self._root / suite / "tests"

    def tests_of(self, suite: str) -> list[Path]:
        """The files and folders that may hold tests of this suite."""
        apart = [self.layout.root / "tests" / name for name in (suite, f"test_{suite}.py")]
        return [self.tests_folder(suite), *sorted((self._root / suite).glob("test_*.py")), *apart]

    def importing_folders(self) -> list[Path]:
        """The folders in which code may import a task."""
        return [self._root, self.layout.root / "tests"]

    def module_of(self, file: Path) -> str:
        parts = file.relative_to(self.layout.root).with_suffix("").parts
        return ".".join(parts[:-1] if parts[-1] == "__init__" else parts)

    def spelled(self, module: str, importer: Path) -> str:
        """How the file `importer` names the module after `from`."""
        package, wanted = importer.parent.relative_to(self.layout.root).parts, module.split(".")
        common = next((at for at, part in enumerate(package) if wanted[at : at + 1] != [part]), len(package))
        if not (self.imports_relatively and common):
            return module
        return "." * (len(package) - common + 1) + ".".join(wanted[common:])


class CheckoutSuites(SuiteLayout):
    imports_relatively = False
    # A loop of its own, since `asyncio.run` would unset the one that the live tests share.
    judge = OfflineJudge(
        (
            ("asyncio", "new_event_loop"),
            ("contextlib", "closing"),
            ("types", "SimpleNamespace"),
            ("bench_env.runner.base", "Evaluator"),
            ("bench_env.tests.conftest", "make_judge_input"),
        ),
        "run = SimpleNamespace(agent_answer=judge_input.answer)\n"
        "verdict = Evaluator().evaluate(task, judge_input.init_obs, judge_input.last_obs, run)\n"
        "with closing(new_event_loop()) as loop:\n"
        "    return loop.run_until_complete(verdict)",
        registry="bench_env.task.registry",
    )

    @property
    def code_folders(self) -> tuple[Path, ...]:
        return (self._root.parent,)

    def suite_folder(self, suite: str) -> Path:
        folder = super().suite_folder(suite)
        if generated := _namesake(self.conventions.task_roots[-1].folder, suite):
            raise TaskkitError(
                f"{generated.name} is a generated suite",
                remedy=f"Name a suite of {self.layout.relative(self._root)}/, or a new one.",
            )
        return folder

    def check_movable(self, task: TaskRef) -> None:
        super().check_movable(task)
        if task.file.is_relative_to(self._root):
            generated = self.layout.relative(self.conventions.task_roots[-1].folder)
            raise TaskkitError(
                f"{task.id} is in a hand-written suite already", remedy=f"Give a task of {generated}/."
            )

    def tests_folder(self, suite: str) -> Path:
        return self._root.parent / "tests" / suite

    def tests_of(self, suite: str) -> list[Path]:
        folder = self.tests_folder(suite)
        # The last one reads the instructions of every suite.
        return [
            folder,
            folder.with_name(f"test_{suite}.py"),
            folder.with_name("common") / "test_task_templates.py",
        ]

    def importing_folders(self) -> list[Path]:
        return [*(root.folder for root in self.conventions.task_roots), self._root.parent / "tests"]


def suite_layout_of(layout: Layout) -> SuiteLayout:
    return CheckoutSuites(layout) if layout.is_checkout else SuiteLayout(layout)


def _namesake(folder: Path, name: str) -> Path | None:
    entries = {entry.name: entry for entry in folder.glob("*")}
    alike = (entry for own, entry in sorted(entries.items()) if own.casefold() == name.casefold())
    return entries.get(name) or next(alike, None)
