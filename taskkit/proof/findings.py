"""What one probe found on one seed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from taskkit.phone.steps import Step
from taskkit.proof.report import Status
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
    lax_checks: Sequence[str] = ()
    """The `field` of each check that should have refused the exhibit."""
    lax_text: str | None = None
    """The wrong text that a matcher should have refused."""
    lax_path: str | None = None
    """The entry of the allow-list that excuses it."""
    is_in_the_source: bool = False
    """The fault is there whatever the apps hold, as an unknown id is."""


PASSED = Finding("passed")


def skipped(reason: str, warning: str | None = None) -> Finding:
    return Finding("skipped", reason, warning)
