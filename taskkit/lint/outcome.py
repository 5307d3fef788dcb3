"""What is left of a run's findings after the baseline and the fixes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from taskkit.lint.baseline import Fingerprint, entries_of, fingerprint
from taskkit.lint.engine import Hit, Run
from taskkit.lint.project import Project
from taskkit.lint.report import LintResult, Reading, Statistics
from taskkit.lint.selection import Selection

# A fix that overlaps another waits for the next pass.
_FIX_PASSES = 10


class Outcome:
    """A run, held against the baseline."""

    def __init__(self, project: Project, selection: Selection, accepted: Counter[Fingerprint]) -> None:
        self._run = Run(project, selection)
        self.hits = self._run.hits()
        self.new_hits: list[Hit] = []
        self._unmatched = accepted.copy()
        for hit in self.hits:
            if self._unmatched[fingerprint(hit.finding)]:
                self._unmatched[fingerprint(hit.finding)] -= 1
            else:
                self.new_hits.append(hit)

    def new_baseline(self) -> Counter[Fingerprint]:
        """What was found, and the old entries that this run could not judge."""
        return Counter(fingerprint(hit.finding) for hit in self.hits) + (self._unmatched - self._stale())

    def result(self) -> LintResult:
        project, findings = self._run.project, [hit.finding for hit in self.new_hits]
        statistics = Statistics(
            by_rule=dict(Counter(sorted(finding.rule for finding in findings)).most_common()),
            read={
                kind: Reading(
                    total=max(project.counts[kind], project.unknown[kind]), unknown=project.unknown[kind]
                )
                for kind in sorted(project.counts | project.unknown)
            },
            suppressed=self._run.suppressed,
            baselined=len(self.hits) - len(findings),
        )
        unchecked = map(project.layout.relative, self._run.unchecked_paths())
        return LintResult(
            findings=findings,
            statistics=statistics,
            failures=self._run.failures,
            stale_baseline=entries_of(self._stale()),
            notes=[f"{name} holds no app, task or split that a selected rule checks" for name in unchecked],
        )

    def _stale(self) -> Counter[Fingerprint]:
        left = (+self._unmatched).items()
        return Counter({entry: count for entry, count in left if self._was_looked_for(entry)})

    def _was_looked_for(self, entry: Fingerprint) -> bool:
        file, rule, _, task, _ = entry
        return self._run.was_tried(rule, file) and task not in self._run.project.spared


def fixed_outcome(
    project: Callable[[], Project],
    selection: Selection,
    accepted: Counter[Fingerprint],
    *,
    write: bool,
) -> tuple[Outcome, LintResult]:
    from taskkit.lint.file_edits import Editor  # libcst is slow to import

    editor = Editor(project(), write=write)
    outcome = Outcome(project(), selection, accepted)
    for _ in range(_FIX_PASSES):
        if not editor.apply(outcome.new_hits) or not write:
            break
        outcome = Outcome(project(), selection, accepted)
    result = outcome.result()
    return outcome, result.model_copy(
        update={"changes": editor.changes(), "notes": result.notes + editor.notes}
    )
