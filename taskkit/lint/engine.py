"""Running rules over the subjects that the readers give."""

from __future__ import annotations

import importlib
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.lint.project import Project
from taskkit.lint.rule import Problem, Rule, Subject

# For each kind of subject: where its classes are defined, and the module whose `subjects` reads them.
_READERS = {
    "taskkit.lint.apps": "taskkit.lint.apps.subjects",
    "taskkit.lint.tasks": "taskkit.lint.tasks.subjects",
    "taskkit.lint.splits": "taskkit.lint.splits",
}


@dataclass(frozen=True)
class Hit:
    """A problem, with the rule that found it and what it is about."""

    rule: Rule
    problem: Problem
    file: Path
    app: str | None
    task: str | None


@dataclass(frozen=True)
class Crash:
    """A fault of taskkit's own, in a rule or a reader."""

    where: str
    file: Path | None
    error: str


class Engine:
    def __init__(self, project: Project, rules: Sequence[Rule]) -> None:
        self.project = project
        self.rules = rules
        self.crashes: list[Crash] = []
        self.subject_files: set[Path] = set()

    def read(self) -> Iterator[Subject]:
        """The subjects of every reader that some rule needs."""
        homes = {rule.subject.__module__ for rule in self.rules}
        needs_all = any(not home.startswith(tuple(_READERS)) for home in homes)
        for package, reader in _READERS.items():
            if needs_all or any(home.startswith(package) for home in homes):
                with self._guarded(reader, None):
                    for subject in importlib.import_module(reader).subjects(self.project):
                        self.subject_files.add(subject.file)
                        yield subject

    def check(self, subjects: Iterable[Subject], rules: Sequence[Rule]) -> list[Hit]:
        hits: list[Hit] = []
        for subject in subjects:
            for rule in rules:
                if isinstance(subject, rule.subject):
                    with self._guarded(rule.code, subject.file):
                        hits.extend(self._hits(rule, subject))
        return hits

    def _hits(self, rule: Rule, subject: Subject) -> Iterator[Hit]:
        for problem in rule.check(subject):
            file = problem.file or subject.file
            if self.project.wants(file) or self.project.wants(subject.file):
                yield Hit(rule, problem, file, subject.app, subject.task)

    @contextmanager
    def _guarded(self, where: str, file: Path | None) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, TaskkitError) and error.file:
                self.project.unreadable.setdefault(self.project.layout.root / error.file, error)
                return
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            self.crashes.append(Crash(where, file, f"{type(error).__name__}: {error} ({place})"))
