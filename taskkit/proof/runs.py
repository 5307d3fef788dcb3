"""A run: steps taken on the phone, then an answer, then the judge."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from taskkit.appmodel.calls import fill
from taskkit.appmodel.execution import steps_of_operation
from taskkit.base.templates import constant
from taskkit.phone.look import Look
from taskkit.phone.records import Replay
from taskkit.phone.steps import InvalidStep, Step, parse_step
from taskkit.proof.answers import Entry, as_reply
from taskkit.proof.episode import Episode
from taskkit.proof.instance import Instance
from taskkit.proof.solution import Solution
from taskkit.proof.solver.planner import Planner
from taskkit.proof.solver.record_ids import id_of
from taskkit.proof.true_answer import Answer, true_answer
from taskkit.state.diff import Change
from taskkit.state.lazy_copy import settled
from taskkit.workspace.adapters import Judgement, Snapshot

Rows = list[list[str]]


@dataclass
class Run:
    episode: Instance
    replay: Replay
    moments: list[Snapshot]
    """The start, and the phone after each step that was taken."""
    pages: list[Rows] | None = None
    """What each moment showed, if the task asks a question."""
    looked_at: list[Rows] = field(default_factory=list)
    """What each moment showed to a generator."""
    answer: Answer = field(default_factory=Answer)
    sheet: Replay | None = None
    judgement: Judgement | None = None
    """None if a step failed."""
    with_sheet: Snapshot | None = None
    _changes: dict[int, list[Change]] = field(default_factory=dict, init=False, repr=False, compare=False)

    def changes_of(self, index: int) -> list[Change]:
        """Of one step. Most probes ask for them, and a state can have megabytes."""
        if index not in self._changes:
            self._changes[index] = self.episode.changes(self.moments[index + 1], self.moments[index])
        return self._changes[index]

    @property
    def steps(self) -> list[Step]:
        """Those that were taken, and the one that failed."""
        failure = self.replay.failure
        return [record.step for record in self.replay.steps] + ([failure.step] if failure else [])

    @property
    def end(self) -> Snapshot:
        """The phone after the last step, before the AnswerSheet."""
        return self.moments[-1]

    @property
    def final(self) -> Snapshot:
        return self.with_sheet or self.end

    @property
    def entries(self) -> list[Entry]:
        return self.answer.entries

    @property
    def passed(self) -> bool:
        return self.judgement is not None and self.judgement.passed

    @property
    def agent_actions(self) -> int:
        return self.replay.agent_actions + (self.sheet.agent_actions if self.sheet else 0)


class _LookWithOperations:
    def __init__(self, look: Look, instance: Instance, params: Mapping[str, Any]) -> None:
        self._look, self._layout, self._params = look, instance.session.layout, params
        self._planner = Planner(instance, params)
        self.rows, self.texts = look.rows, look.texts

    def __call__(self) -> dict[str, Any]:
        return self._look()

    def operation(self, name: str, /, **arguments: Any) -> list[Any]:
        """The steps of `app.operation`, from the app's model."""
        return steps_of_operation(self._layout, self._look(), name, arguments)

    def meet(self, check: str, operation: str, searches: bool = False, /, **arguments: str) -> list[Any]:
        """The steps of `app.operation`, if the check of that field is unmet. Both texts may hold `{param}`.

        An argument that is not given is taken from what the check expects.
        """
        known = fill(arguments, self._params)
        field = str(fill(check, self._params))
        steps = self._planner.meeting(self._look(), field, operation, known, searches=searches)
        return [constant(step.to_json()) for step in steps]

    def id_of(self, records: str, field: str, value: str) -> Any:
        """Of the first record in the list at that path with the value, which may hold `{param}`."""
        return constant(id_of(self._look(), records, field, fill(value, self._params)))


async def take(episode: Episode, steps: Sequence[Step], answer: Answer | None = None) -> Run:
    """Take the steps, give the answer (by default the true one) and judge."""
    phone, asks = episode.phone, episode.asks
    first_page = await phone.rows() if asks else []
    replay, moments = await phone.trace(steps, rows=asks)
    run = Run(episode, replay, [episode.baseline, *(Snapshot(at.state, at.route) for at in moments)])
    run.pages = [first_page, *(at.rows for at in moments)] if asks else None
    return await _finish(episode, run, answer)


async def follow(
    episode: Episode,
    solution: Solution,
    params: Mapping[str, Any] | None = None,
    answer: Answer | None = None,
) -> Run:
    """Take a solution's steps. With `params`, they are the steps for those values.

    Raises `InvalidStep` if they are badly written, and `Unsolved` if there are none for this instance.
    """
    task = episode.fresh_task(params)
    if solution.generator is None:
        return await take(episode, steps_of(solution.paths[0], task.params), answer)
    generator = solution.generator
    states, pages = list[dict[str, Any]](), list[Rows]()

    def watched(look: Look) -> Iterator[object]:
        pages.append(look.rows())
        steps = generator(task, _LookWithOperations(look, episode, task.params))
        if not isinstance(steps, Iterable) or isinstance(steps, str | Mapping):
            raise InvalidStep(f"the solution gave {steps!r}, not steps", remedy="Yield each step.")
        for step in steps:
            yield step
            states.append(settled(look()))
            pages.append(look.rows())

    with episode.blame("the solution"):
        replay = await episode.phone.play(watched, task.params)
    moments = (Snapshot(state, record.route) for state, record in zip(states, replay.steps, strict=True))
    return await _finish(episode, Run(episode, replay, [episode.baseline, *moments], looked_at=pages), answer)


def would_follow(run: Run, solution: Solution, params: Mapping[str, Any] | None) -> bool:
    """Whether the solution, shown what that run saw, takes the same steps. It raises as `follow` does."""
    instance, steps, at = run.episode, run.steps, 0
    task = instance.fresh_task(params)
    if solution.generator is None:
        return not run.looked_at and steps_of(solution.paths[0], task.params) == steps
    if not run.looked_at:
        return False
    look = Look(lambda: run.moments[at].state, run.looked_at[0])
    with instance.blame("the solution"):
        for step in solution.generator(task, _LookWithOperations(look, instance, task.params)):
            if steps[at : at + 1] != [parse_step(step, task.params)]:
                return False
            if (at := at + 1) == len(run.moments):  # that one failed
                return True
            look.turn_to(run.looked_at[at])
    return at == len(steps)


def steps_of(path: object, params: Mapping[str, Any]) -> list[Step]:
    if not isinstance(path, list | tuple):
        raise InvalidStep(
            "optimal_paths holds a step where a list of steps belongs",
            remedy='Write one list for each solution: [["tab.me", "me.settings.open"]].',
        )
    return [parse_step(step, params) for step in path]


async def judged(run: Run) -> Run:
    """With its judgement, unless a step failed."""
    if run.replay.ok and (run.sheet is None or run.sheet.ok):
        run.judgement = await judgement_of(run, run.episode)
    return run


async def judgement_of(run: Run, instance: Instance) -> Judgement:
    reply = as_reply(run.entries) if run.entries and not instance.fields else None
    return await instance.judge(run.final, reply)


async def _finish(episode: Episode, run: Run, answer: Answer | None) -> Run:
    if run.replay.ok:
        run.answer = answer or await true_answer(episode, run.end)
    if run.entries and episode.fields:
        run.sheet = await episode.phone.fill_sheet(run.entries, submit=run.answer.submitted)
        run.with_sheet = await Snapshot.of(episode.phone) if run.sheet.ok else None
    return await judged(run)
