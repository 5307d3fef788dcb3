"""What one probe found on one seed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from taskkit.phone.steps import Step
from taskkit.proof.report import Fault, Status
from taskkit.proof.runs import Run
from taskkit.proof.true_answer import Answer
from taskkit.workspace.adapters import Snapshot


@dataclass(frozen=True)
class Exhibit:
    """A way to end an episode: steps, then changes made to the state directly, then an answer."""

    end: Snapshot
    steps: Sequence[Step] = ()
    answer: Answer = field(default_factory=Answer)
    edits: Sequence[str] = ()
    broke_at: int | None = None

    @classmethod
    def of(cls, run: Run) -> Exhibit:
        failure = run.replay.failure
        return cls(run.end, run.steps, run.answer, broke_at=failure.index if failure else None)


@dataclass(frozen=True)
class Finding:
    status: Status
    reason: str | None = None
    warning: str | None = None
    exhibit: Exhibit | None = None
    fault: Fault | None = None
    lax_checks: Sequence[str] = ()
    """The `field` of each check that should have refused the exhibit."""
    lax_text: str | None = None
    """The wrong text that a matcher should have refused."""
    lax_path: str | None = None
    """The entry of the allow-list that excuses it."""
    is_in_the_source: bool = False
    """The fault is there whatever the apps hold, as an unknown id is."""
    withholds_proof: bool = False


PASSED = Finding("passed")


def skipped(reason: str, warning: str | None = None) -> Finding:
    return Finding("skipped", reason, warning)


def blamed(run: Run, what_happened: str, remedy: str, *, is_settled: bool = True) -> Finding:
    """Where the instruction does not settle whether the run is right, the run is only shown."""
    if is_settled:
        return Finding("failed", f"{what_happened}\n{remedy}", exhibit=Exhibit.of(run))
    return Finding("passed", warning=f"{what_happened}\nsteps: {' → '.join(map(str, run.steps))}")


def gravest(findings: Sequence[Finding | None]) -> Finding | None:
    """The first failure, or else a pass with all the warnings."""
    found = [each for each in findings if each and each.status != "skipped"]
    warning = "\n".join(dict.fromkeys(each.warning for each in found if each.warning)) or None
    passed = Finding("passed", warning=warning) if found else None
    return next((each for each in found if each.status == "failed"), passed)
