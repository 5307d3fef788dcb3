"""One run: reading the subjects, checking them, and leaving out what is suppressed."""

from __future__ import annotations

import importlib
import traceback
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.lint.files import app_scripts, task_files
from taskkit.lint.project import Project
from taskkit.lint.report import Failure, Finding
from taskkit.lint.rule import Fix, Problem, Rule, Subject
from taskkit.lint.rules.engine import unreadable_file
from taskkit.lint.selection import Selection
from taskkit.lint.suppressions import Suppression, read_suppressions
from taskkit.nav.collector import collector_paused

# For each kind of subject: where its classes are defined, and the module whose `subjects` reads them.
_READERS = {
    "taskkit.lint.apps": "taskkit.lint.apps.subjects",
    "taskkit.lint.tasks": "taskkit.lint.tasks.subjects",
    "taskkit.lint.splits": "taskkit.lint.splits",
}


@dataclass(frozen=True)
class Hit:
    finding: Finding
    path: Path
    fix: Fix | None


class Run:
    def __init__(self, project: Project, selection: Selection) -> None:
        self.project = project
        self.failures: list[Failure] = []
        self.suppressed = 0
        self._selection = selection
        self._readers = _readers_for(selection.rules)
        self._files: set[Path] = set()
        self._relative = cache(project.layout.relative)
        self._codes_in = cache(selection.codes_in)
        self._suppressions_in = cache(read_suppressions)

    @collector_paused()
    def hits(self) -> list[Hit]:
        """Every finding once, by file and line."""
        hits = self._check(self._subjects(), self._selection.rules)
        hits += self._check(self._unreadable_files(), [unreadable_file.check])
        hits = self._unsuppressed(hits)
        if rules := [rule for rule in self._selection.rules if rule.subject is Suppression]:
            hits += self._unsuppressed(self._check(self._suppressions(), rules))
        hits = [hit for hit in hits if hit.finding.task not in self.project.spared]
        return sorted(hits, key=lambda hit: _identity(hit.finding))

    def was_tried(self, code: str, file: str) -> bool:
        """Whether the rule had its full chance in this file, so that finding nothing means something."""
        path = self.project.layout.root / file
        if code == unreadable_file.check.code:
            was_read = len(self._readers) == len(_READERS)
        else:
            was_read = not any(path.is_relative_to(broken.parent) for broken in self.project.unreadable)
        return code in self._codes_in(file) and self.project.wants(path) and not self.failures and was_read

    def unchecked_paths(self) -> list[Path]:
        """What the user named, but no reader took up."""
        read = {place for file in (*self._files, *self.project.unreadable) for place in (file, *file.parents)}
        named = set(self.project.paths)
        return [
            path
            for path in self.project.paths
            if path not in read and named.isdisjoint(path.parents) and not self._app_at(path)
        ]

    def _subjects(self) -> Iterator[Subject]:
        for reader in self._readers:
            try:
                for subject in importlib.import_module(reader).subjects(self.project):
                    self._files.add(subject.file)
                    yield subject
            except Exception as error:
                self._fail(reader, None, error)

    def _unreadable_files(self) -> Iterator[Subject]:
        for file, error in list(self.project.unreadable.items()):
            yield unreadable_file.UnreadableFile(file, error, self._app_at(file))

    def _suppressions(self) -> Iterator[Subject]:
        for file in sorted({*self._files, *task_files(self.project), *app_scripts(self.project)}):
            for suppression in self._suppressions_in(file) if self.project.wants(file) else ():
                rule = suppression.rule
                suppression.app = self._app_at(file)
                # The rules on suppressions have yet to run, so one that names them cannot be judged.
                if rule and rule.subject is not Suppression:
                    suppression.was_tried = self.was_tried(rule.code, self._relative(file))
                yield suppression

    def _check(self, subjects: Iterable[Subject], rules: Sequence[Rule]) -> list[Hit]:
        hits = []
        for subject in subjects:
            for rule in rules:
                if not isinstance(subject, rule.subject):
                    continue
                try:
                    for problem in rule.check(subject):
                        if hit := self._hit(rule, subject, problem):
                            hits.append(hit)
                except Exception as error:
                    self._fail(rule.code, subject.file, error)
        return list({_identity(hit.finding): hit for hit in hits}.values())

    def _hit(self, rule: Rule, subject: Subject, problem: Problem) -> Hit | None:
        path = problem.file or subject.file
        file = self._relative(path)
        is_wanted = self.project.wants(path) or self.project.wants(subject.file)
        if not is_wanted or rule.code not in self._codes_in(file):
            return None
        finding = Finding(
            rule=rule.code,
            name=rule.name,
            severity=rule.severity,
            file=file,
            line=max(problem.line, 1),
            column=problem.column,
            message=f"{problem.message.removesuffix('.')}. {problem.remedy}",
            remedy=problem.remedy,
            app=subject.app,
            task=subject.task,
            key=problem.key,
            fixable=problem.fix is not None,
        )
        return Hit(finding, path, problem.fix)

    def _unsuppressed(self, hits: list[Hit]) -> list[Hit]:
        kept = []
        for hit in hits:
            code, line = hit.finding.rule, hit.finding.line
            covering = [each for each in self._suppressions_in(hit.path) if each.covers(code, line)]
            for suppression in covering:
                suppression.is_used = True
            if not covering:
                kept.append(hit)
        self.suppressed += len(hits) - len(kept)
        return kept

    def _app_at(self, path: Path) -> str | None:
        return next((app.id for app in self.project.apps.values() if path.is_relative_to(app.folder)), None)

    def _fail(self, where: str, file: Path | None, error: Exception) -> None:
        """A file that a rule could not read is the user's to mend. Anything else is taskkit's fault."""
        if isinstance(error, TaskkitError) and error.file and file:
            self.project.unreadable.setdefault(self.project.layout.root / error.file, error)
            return
        frame = traceback.extract_tb(error.__traceback__)[-1]
        text = f"{type(error).__name__}: {error} ({Path(frame.filename).name}:{frame.lineno})"
        self.failures.append(Failure(where=where, file=self._relative(file) if file else None, error=text))


def _readers_for(rules: Sequence[Rule]) -> list[str]:
    """A rule on files or suppressions needs them all."""
    homes = {rule.subject.__module__ for rule in rules}
    if any(not home.startswith(tuple(_READERS)) for home in homes):
        return list(_READERS.values())
    return [reader for package, reader in _READERS.items() if any(home.startswith(package) for home in homes)]


def _identity(finding: Finding) -> tuple[str, int, int, str, str, str, str]:
    place = finding.file, finding.line, finding.column or 0
    return *place, finding.rule, finding.task or "", finding.app or "", finding.message
