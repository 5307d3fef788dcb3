"""The counts of a run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from taskkit.base.plurals import counted
from taskkit.proof.groups import groups_of
from taskkit.proof.render.findings import Kind, findings_of, gravest_by_probe
from taskkit.proof.report import Group, TaskProof

LACKS_DATA = "lacks data"
OUTCOMES = ("proven", "faulty", "unproven", "error", LACKS_DATA)
_ORIGINS = {"own": "written in the task", "file": "from a file", "derived": "derived"}


def outcome_of(proof: TaskProof) -> str:
    """The verdict, except where missing data files may be to blame for it."""
    return LACKS_DATA if proof.verdict in ("faulty", "error") and proof.lacks_data else proof.verdict


def suite_of(proof: TaskProof) -> str:
    return proof.id.partition(".")[0]


def by_suite(tasks: Sequence[TaskProof]) -> dict[str, list[TaskProof]]:
    suites: dict[str, list[TaskProof]] = {}
    for task in sorted(tasks, key=lambda task: task.id):
        suites.setdefault(suite_of(task), []).append(task)
    return suites


def outcomes_of(tasks: Sequence[TaskProof]) -> dict[str, int]:
    """How many tasks came to each outcome that any did."""
    counts = Counter(map(outcome_of, tasks))
    return {outcome: counts[outcome] for outcome in OUTCOMES if counts[outcome]}


def tasks_by_probe(tasks: Sequence[TaskProof], kind: Kind) -> dict[str, int]:
    """For each probe, how many tasks it came to `kind` on. The most come first."""
    counts = Counter(finding.probe for task in tasks for finding in findings_of(task, kind))
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))


def passes_by_probe(tasks: Sequence[TaskProof]) -> dict[str, int]:
    """For each probe, how many tasks it passed with nothing to note on any seed."""
    gravest = (finding for task in tasks for finding in gravest_by_probe(findings_of(task)).values())
    return Counter(finding.probe for finding in gravest if finding.kind == "passed")


def shared_causes(tasks: Sequence[TaskProof]) -> list[Group]:
    return [group for group in groups_of(tasks) if len(group.tasks) > 1]


def replays(proof: TaskProof) -> bool:
    """Whether the solution reached success on every seed tried."""
    statuses = {result.status for result in proof.probes if result.name == "solution"}
    # Beside a stale solution, whose failures are what the probe reports.
    is_derived = proof.solving is not None and {each.seed for each in proof.samples} <= {*proof.solving.seeds}
    return (statuses == {"passed"} or (is_derived and "failed" in statuses)) and proof.verdict != "error"


def solutions_text(tasks: Sequence[TaskProof]) -> str:
    origins = Counter[str | None](task.solution for task in tasks if replays(task))
    sources = [f"{origins[name]} {words}" for name, words in _ORIGINS.items() if origins[name]]
    if sources and origins[None]:
        sources.append(f"{origins[None]} without steps")
    solved = origins.total()
    text = f"{solved} of {counted(len(tasks), 'task')} {'has' if solved == 1 else 'have'} a solution"
    return f"{text} that replays to success{': ' * bool(sources)}{', '.join(sources)}."
