"""What a proof found."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel

from taskkit.appmodel.crawl.record import StateChange

Status = Literal["passed", "failed", "skipped"]
Verdict = Literal["proven", "faulty", "unproven", "error"]
Origin = Literal["own", "file", "derived"]
Fault = Literal["unclean", "swap", "both-cases", "repeat", "sweep"]

PROBES = (
    "solution", "idle", "wrong-answer", "hedged-answer", "hint-answer", "answer-visible", "prefix",
    "wrong-target", "side-effect", "other-route", "instruction", "other-day", "budget", "determinism",
)  # fmt: skip
DEFAULT_SEEDS = 5


class ReplayedStep(BaseModel):
    id: str
    params: dict[str, Any] = {}
    text: str = ""
    """The words on the control."""
    point: tuple[int, int] | None = None
    box: tuple[float, float, float, float] | None = None
    route: str | None = None
    gestures: list[dict[str, Any]] = []
    """What an agent would do for this step, in MobileGym's actions."""


class Counterexample(BaseModel):
    """The shortest wrong run that was accepted, or a right one that broke or was refused."""

    instruction: str
    steps: list[str | dict[str, Any]] = []
    broke_at: int | None = None
    """The index in `steps` of the one that could not be taken."""
    edits: list[str] = []
    """What was then done to the state directly, in words."""
    answers: list[Any] = []
    submitted: bool = True
    diff: list[StateChange] = []
    """From the start of the episode to the state that was judged."""


class Cause(BaseModel):
    """Code that several tasks may share, and that is the place to mend a failure."""

    kind: Literal["helper", "constant"]
    name: str
    file: str
    line: int
    argument: str | None = None
    """Of a matcher: the one that took the wrong text."""


class ProbeResult(BaseModel):
    name: str
    status: Status
    seed: int
    reason: str | None = None
    """Why it failed or was skipped."""
    warning: str | None = None
    fault: Fault | None = None
    """The kind of the finding, where one probe has several that are mended in different ways."""
    lax_path: str | None = None
    """The entry of the allow-list that excuses the wrong run, from the root."""
    screenshot: str | None = None
    counterexample: Counterexample | None = None
    """Of a task's first failure of this probe."""
    cause: Cause | None = None
    reproduce: str | None = None
    """A command that shows the failure again."""
    flaky: bool = False
    """It failed, and then did not when the same was tried again."""
    withholds_proof: bool = False
    """The judge is not at fault, but the solution does not show that an agent can do the task."""


class Sample(BaseModel):
    """One instance of a task, and what replaying its solution took."""

    seed: int
    instruction: str
    params: dict[str, Any]
    steps: list[ReplayedStep] = []
    answers: list[Any] = []
    sheet_steps: list[ReplayedStep] = []


class Solving(BaseModel):
    """What `--solve` did for a task whose own solution is lacking, short or stale."""

    seeds: list[int] = []
    """Those for which it found steps that pass."""
    trials: int = 0
    kept_in: str | None = None
    """The file in the cache from which later commands take the solution."""
    stored_in: str | None = None
    """The file that `--write` put `derived_path` in."""
    not_stored: str | None = None
    """Why `--write` did not."""


class Instances(BaseModel):
    """How many different instances of a task a verdict rests on."""

    replayed: int = 0
    screened: int = 0
    """Judged without a replay."""


class Tried(BaseModel):
    """The runs that a verdict rests on. Wrong ones are judged on an edited state, or replayed."""

    wrong_refused: int = 0
    right_accepted: int = 0
    not_tried: list[str] = []

    def leave_out(self, what: str) -> None:
        self.not_tried += [what] * (what not in self.not_tried)


class TaskProof(BaseModel):
    id: str
    file: str
    verdict: Verdict
    probes: list[ProbeResult] = []
    samples: list[Sample] = []
    error: str | None = None
    solution: Origin | None = None
    """Where the steps that were replayed came from."""
    derived_path: list[str | dict[str, Any]] | None = None
    """A derived solution that serves every seed tried, as an entry of `optimal_paths`."""
    solving: Solving | None = None
    lacks_data: list[str] = []
    """Data files of the task's apps that are empty or mere pointers."""
    instances: Instances | None = None
    tried: Tried | None = None
    proof_required: str | None = None
    """Why this task fails the run though it is only unproven."""
    cached: bool = False
    seconds: float = 0

    @property
    def fails_the_run(self) -> bool:
        return self.verdict in ("faulty", "error") or self.proof_required is not None

    @property
    def reason(self) -> str | None:
        """In a sentence, why the task is not proven."""
        if self.verdict == "proven" or self.error:
            return self.error
        failed = next((probe for probe in self.probes if probe.status == "failed"), None)
        if failed:
            return f"{failed.name} failed on seed {failed.seed}: {failed.reason}"
        reasons = (probe.reason for probe in self.probes if probe.name == "solution" and probe.reason)
        return next(reasons, self.unseen_evidence or "the solution was not replayed")

    def has_fault(self, fault: Fault) -> bool:
        return any(probe.fault == fault for probe in self.probes)

    @property
    def unseen_evidence(self) -> str | None:
        """What the solution acts on without having seen it."""
        return next((probe.reason for probe in self.probes if probe.withholds_proof), None)


class Group(BaseModel):
    """Failures of one probe that one change would mend."""

    probe: str
    cause: Cause
    tasks: list[str]


class Validation(BaseModel):
    """The result of `validate`."""

    version: Literal[1] = 1
    tasks: list[TaskProof]
    groups: list[Group] = []
    shard: tuple[int, int] | None = None
    """I of N, if this is part of a run."""


def verdict_of(probes: list[ProbeResult]) -> Verdict:
    if any(probe.status == "failed" for probe in probes):
        return "faulty"
    if any(probe.withholds_proof for probe in probes):
        return "unproven"
    solved = [probe.status == "passed" for probe in probes if probe.name == "solution"]
    return "proven" if solved and all(solved) else "unproven"
