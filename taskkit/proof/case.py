"""A task on one seed, as the probes get it: set up, and solved if that can be done."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from typing import Any

from taskkit.appmodel.traces import trace_root
from taskkit.phone.steps import InvalidStep, Step
from taskkit.proof.bench import Bench, open_bench
from taskkit.proof.constructed_goal import construct_goal
from taskkit.proof.episode import Episode, open_episode
from taskkit.proof.findings import Exhibit, Finding, skipped
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.recordings import Recordings, key_of_solution, key_of_steps
from taskkit.proof.report import Tried
from taskkit.proof.runs import Run, follow, take
from taskkit.proof.seeds import Draws
from taskkit.proof.solution import Solution, Unsolved
from taskkit.proof.true_answer import NO_ANSWER, Answer, judge_with
from taskkit.proof.views import View
from taskkit.state.edits import reverted
from taskkit.workspace.adapters import Judgement, Snapshot

_NEED_DATA = ("solution", "other-route", "answer-visible")
_OF_ANSWERS = ("wrong-answer", "hedged-answer", "hint-answer", "wrong-target")


@dataclass(frozen=True)
class Goal:
    """The best end that is known: the solution's, or one that was constructed."""

    exhibit: Exhibit
    judgement: Judgement

    @property
    def end(self) -> Snapshot:
        return self.exhibit.end

    @property
    def answer(self) -> Answer:
        return self.exhibit.answer


class Case:
    """Probes keep nothing on the phone: each run that they ask for is an episode of its own."""

    def __init__(
        self,
        instance: Instance,
        solution: Solution | None,
        draws: Draws,
        *,
        browser: bool,
        keeps_runs: bool = False,
    ) -> None:
        self.instance = instance
        self.solution = solution
        self.draws = draws
        self.browser = browser
        self.lacks_data = False
        self.is_thorough = True
        """Whether to try the wrong runs that cost a replay and seldom depend on the seed."""
        self.is_novel = False
        """Its solution takes steps that no earlier instance's did, so the runs around it are explored."""
        self.recordings = Recordings(instance, is_on=browser and keeps_runs)
        self.tried = Tried()
        self.run: Run | None = None
        """Of the solution, however it ended."""
        self.problem: InvalidStep | Unsolved | None = None
        self.other_solutions: list[Run] = []
        self._goal: Goal | None = None
        self._views: list[View] | None = None
        self._runs: dict[str, Run | None] = {}

    @property
    def solved(self) -> Run | None:
        """The solution's run, if it met the goal."""
        return self.run if self.run and self.run.judgement and self.run.judgement.success else None

    @property
    def is_derived(self) -> bool:
        return self.solution is not None and self.solution.origin == "derived"

    @property
    def why_unsolved(self) -> str:
        if not self.browser:
            return "it needs a replay, and there is no browser"
        return "the solution did not pass" if self.solution else "the task has no solution"

    @property
    def explorable(self) -> Run | None:
        """The solution's run, if the runs around it are to be tried."""
        return self.solved if self.is_novel and self.solved and self.solved.passed else None

    def bench(self) -> AbstractAsyncContextManager[Bench]:
        """No other run may be taken while it is open."""
        return open_bench(self.instance.session, self.instance.ref, self.instance.seed, self.instance)

    async def views(self) -> list[View]:
        """The page before each step of the solution, and the last one."""
        if self._views is None:
            steps = self.solved.steps if self.solved else []
            async with self.bench() as bench:
                self._views = [await bench.see(steps[:length]) for length in range(len(steps) + 1)]
        return self._views

    async def find_judged_traces(self) -> None:
        """A name such as `selectedCityIds` must not hide what the task is about."""
        if not (run := self.solved):
            return
        changes = self.instance.changes(run.end)
        for root in filter(None, {trace_root(change.path) for change in changes}):
            own = [change for change in changes if trace_root(change.path) == root]
            if (without := reverted(run.end.state, own)) is not run.end.state:
                judgement = await self.judge(replace(run.end, state=without))
                self.instance.judged_traces |= {root} if judgement and not judgement.success else set()

    async def goal(self) -> Goal:
        if self._goal is None:
            if self.solved and self.solved.judgement:
                self._goal = Goal(Exhibit.of(self.solved), self.solved.judgement)
            else:
                self._goal = await self._constructed_goal()
        return self._goal

    async def _constructed_goal(self) -> Goal:
        start = self.instance.baseline
        try:
            exhibit = await construct_goal(self.instance)
            return Goal(exhibit, await judge_with(self.instance, exhibit.end, exhibit.answer))
        except BrokenTask:  # the state was our own making, or the answer exists only once the deed is done
            lacking = Answer(is_lacking=self.instance.asks)
            return Goal(Exhibit(start, answer=lacking), await self.instance.judge(start))

    async def why_no_answer(self) -> str | None:
        """Why a wrong answer would show nothing, if it would not."""
        goal = await self.goal()
        if not goal.answer.entries:
            return NO_ANSWER if goal.answer.is_lacking else "the task asks no question"
        unanswered = await self.judge(goal.end, Answer())
        if unanswered and unanswered.is_as_good_as(goal.judgement) and not goal.judgement.success:
            return "the right answer did not pass, so a wrong one would show nothing"
        return None

    async def judge(self, end: Snapshot, answer: Answer | None = None) -> Judgement | None:
        """Judge a made-up end, by default with the true answer. None if that breaks the judge."""
        try:
            return await judge_with(self.instance, end, answer or (await self.goal()).answer)
        except BrokenTask:
            return None

    async def passes(self, end: Snapshot) -> bool:
        judgement = await self.judge(end)
        return judgement is not None and judgement.passed

    async def passes_wrongly(self, end: Snapshot) -> bool:
        passes = await self.passes(end)
        self.tried.wrong_refused += not passes
        return passes

    async def take_wrong(self, steps: Sequence[Step]) -> Run | None:
        """The run, if it passes."""
        run = await self.take(steps)
        self.tried.wrong_refused += bool(run and run.judgement and not run.passed)
        return run if run and run.passed else None

    async def accepts(self, answer: Answer) -> Judgement | None:
        """The judgement, if this answer does as well as the true one, entered through the sheet too."""
        goal = await self.goal()
        judgement = await self.judge(goal.end, answer)
        if judgement is None or not judgement.is_as_good_as(goal.judgement):
            self.tried.wrong_refused += 1
            return None
        if self.browser and not goal.exhibit.edits:
            run = await self.take(goal.exhibit.steps, answer)
            judgement = run.judgement if run else None
        return judgement if judgement and judgement.is_as_good_as(goal.judgement) else None

    async def qualified(self, name: str, finding: Finding) -> Finding:
        """What a failure of the probe `name` is worth, given how it came about."""
        if finding.status != "failed" or finding.exhibit is None:
            return finding
        if name in _NEED_DATA and self.lacks_data and not finding.is_in_the_source:
            return skipped(f"an app lacks data files, which may be why {finding.reason}")
        if (
            name in _OF_ANSWERS
            and finding.exhibit.answer.entries
            and not (await self.goal()).judgement.success
        ):
            return replace(finding, reason=f"{finding.reason} (the task's other checks were left unmet)")
        return finding

    async def with_answer(self, answer: Answer) -> Exhibit:
        return replace((await self.goal()).exhibit, answer=answer)

    async def take(self, steps: Sequence[Step], answer: Answer | None = None) -> Run | None:
        """Other steps on the same instance. None if the judge breaks on them, or the seed draws anew."""
        if (key := key_of_steps(steps, answer)) not in self._runs:
            kept = await self.recordings.of_steps(steps, answer)
            self._runs[key] = kept or await self._run_afresh(key, lambda own: take(own, steps, answer))
        return self._runs[key]

    async def follow(self, params: Mapping[str, Any]) -> Run | None:
        """The solution for other values of the parameters, on this instance. None if there is none."""
        solution = self.solution
        assert solution is not None
        kept = await self.recordings.of_solution(solution, params)
        try:
            return kept or await self._run_afresh(
                key_of_solution(params), lambda own: follow(own, solution, params)
            )
        except (InvalidStep, Unsolved):
            return None

    async def _run_afresh(self, key: str, replay: Callable[[Episode], Awaitable[Run]]) -> Run | None:
        async with open_episode(self.instance.session, self.instance.ref, self.instance.seed) as episode:
            if episode.params != self.instance.params:  # that is for `determinism` to report
                return None
            episode.judged_traces = self.instance.judged_traces
            try:
                run = await replay(episode)
            except BrokenTask:
                return None
        self.recordings.keep(key, run)
        return run
