"""One run of `promote`: prove and test the move in a copy, and only then make it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from taskkit.author.promotion.case_module import case_names
from taskkit.author.promotion.cases import Cases, gather_cases
from taskkit.author.promotion.destination import Destination
from taskkit.author.promotion.move import Move
from taskkit.author.promotion.report import ChangedFile, Promotion, WrittenCase
from taskkit.author.promotion.trial import can_run_tests, run_tests, trial_copy
from taskkit.base.errors import TaskkitError
from taskkit.base.plurals import counted
from taskkit.lint.file_edits import file_diff
from taskkit.lint.outcome import Outcome
from taskkit.lint.project import Project
from taskkit.lint.report import Finding
from taskkit.lint.selection import choose
from taskkit.lint.settings import find_settings
from taskkit.proof.plan import ProofPlan
from taskkit.proof.prove import prove
from taskkit.proof.report import TaskProof
from taskkit.workspace.builds import check_built_for
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.worker import Worker
from taskkit.workspace.suite_layout import SuiteLayout


@dataclass(frozen=True)
class Request:
    task: TaskRef
    to: Destination
    plan: ProofPlan
    dry_run: bool
    url: str | None
    progress: Callable[[str], None]


def run(suites: SuiteLayout, request: Request) -> Promotion:
    check_built_for(suites.layout, [request.task], request.url)
    move, result = _attempt(suites, request)
    if result.reason and result.proof.verdict == "proven" and not request.to.has_own_file:
        note = f"it has a file of its own, since in tasks.py {result.reason}"
        move, result = _attempt(suites, replace(request, to=replace(request.to, has_own_file=True)))
        result.notes.append(note)
    if result.reason:
        return result
    result.files = [
        ChangedFile(
            file=suites.layout.relative(file),
            change="created" if before is None else "deleted" if after is None else "edited",
            diff=file_diff(suites.layout.relative(file), before or b"", after or b""),
        )
        for file, before, after in move.changes.edits()
    ]
    move.changes.check_writable()
    if not request.dry_run:
        move.changes.apply()
    result.status = "dry-run" if request.dry_run else "promoted"
    return result


def _attempt(suites: SuiteLayout, request: Request) -> tuple[Move, Promotion]:
    layout, to = suites.layout, request.to
    move = Move(suites, request.task, to)
    move.changes.check_writable()
    with trial_copy(suites) as trial:
        move.changes.copy_into(trial.root)
        proof, cases = _examine(trial, layout, request)
        result = Promotion(
            status="refused",
            old_id=request.task.id,
            id=to.id,
            file=layout.relative(to.file),
            proof=proof,
            notes=move.notes,
        )
        if cases is None:
            result.reason = f"as {to.id} it is {proof.verdict}: {proof.reason}"
            return move, result
        move.add_tests(cases)
        move.changes.copy_into(trial.root)
        result.test_file = layout.relative(move.test_file)
        result.cases = [
            WrittenCase(name=name, kind=case.kind, outcome=case.outcome, story=case.story)
            for name, case in zip(case_names(cases.cases), cases.cases, strict=True)
        ]
        result.findings = _findings(trial, result)
        if can_run_tests():
            request.progress(f"running the tests of {to.folder.name}")
            _test(move, trial, result)
        else:
            result.notes.append("no test was run, since pytest is not installed")
    return move, result


def _examine(trial: Layout, original: Layout, request: Request) -> tuple[TaskProof, Cases | None]:
    to = request.to
    file = trial.root / original.relative(to.file)
    found = (each for each in Catalog(trial).tasks_in(file) if each.name == to.name)
    if (task := next(found, None)) is None:
        raise TaskkitError(f"{to.name} would be no task in {to.folder.name}", remedy="Extend BaseTask alone.")
    with Worker(trial, url=request.url, progress=request.progress) as worker:
        request.progress(f"proving it as {to.id}")
        proof = worker.run(prove, task, request.plan)
        proof.error = proof.error and proof.error.replace(f"{trial.root}/", "")
        if proof.verdict != "proven":
            return proof, None
        request.progress("gathering the states of its probes")
        return proof, worker.run(gather_cases, task, [sample.seed for sample in proof.samples])


def _findings(trial: Layout, result: Promotion) -> list[Finding]:
    selection = choose(find_settings(trial.root), profile="mobilegym")
    file = trial.root / result.file
    findings = Outcome(Project(trial, [file]), selection, Counter()).result().findings
    is_alone = file.name != "tasks.py"
    return [finding for finding in findings if finding.task == result.id or is_alone]


def _test(move: Move, trial: Layout, result: Promotion) -> None:
    """A test that fails without the move too is not held against it."""
    suites, relative = move.suites, move.suites.layout.relative
    places = [*suites.tests_of(result.id.partition(".")[0]), *suites.tests_of(move.task.suite)]
    paths: Sequence[str] = [relative(place) for place in (*places, *move.importing_tests)]
    after = run_tests(trial.root, paths)
    broken = dict(after.failed)
    if broken:
        with trial_copy(suites) as untouched:
            before = run_tests(untouched.root, paths)
        broken = {name: reason for name, reason in broken.items() if name not in before.failed}
    if failing := len(after.failed) - len(broken):
        result.notes.append(
            f"{counted(failing, 'test')} of the suites failed before the move, and still will"
        )
    result.tests_passed = len(after.passed)
    if broken:
        name, reason = next(iter(broken.items()))
        result.reason = f"{counted(len(broken), 'test')} would fail, first {name}: {reason}"
