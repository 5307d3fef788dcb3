"""One run of a program's class on the phone, and what its judge says of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from taskkit.appmodel.crawl.lab import Opening, judged_changes
from taskkit.base.levels import BUDGETS
from taskkit.phone.look import Look
from taskkit.phone.phone import Phone
from taskkit.phone.steps import InvalidStep, Step, parse_step
from taskkit.program.changes import Turn
from taskkit.program.findings import Row
from taskkit.program.tree import Call, Program
from taskkit.runtime.values import Unclear
from taskkit.sdk import JudgeInput, JudgeResult, make_judge_input
from taskkit.state.edits import scalars
from taskkit.state.merge import merge

_MOST_ACTIONS = max(BUDGETS.values())
# What an app does a moment later, such as a reply, is part of the operation.
_LINGER = {"id": "system.wait", "params": {"seconds": 5}}

State = dict[str, Any]


@dataclass(frozen=True)
class Sample:
    seed: int
    rows: tuple[Row, ...]
    """One from each group of parameters."""

    @property
    def params(self) -> Row:
        return {name: value for row in self.rows for name, value in row.items()}


@dataclass
class Run:
    sample: Sample
    params: Row
    patch: State
    before: State
    after: State = field(default_factory=dict)
    marks: list[tuple[Call, Mapping[str, str], State]] = field(default_factory=list)
    """Each call, with the ids of its records and the state that it met."""
    routes: list[dict[str, str]] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    """Those of its visits, and all before them."""
    actions: int = 0
    failure: str | None = None
    answers: list[Any] = field(default_factory=list)

    @property
    def input(self) -> JudgeInput:
        sheet = {"answers": {str(at): each for at, each in enumerate(self.answers)}, "submitted": True}
        after = {**self.after, "apps": {**self.after["apps"], "answer_sheet": sheet}}
        reply = ", ".join(map(str, self.answers))
        return make_judge_input(self.before, after, route=self.routes[-1], answer=reply)

    def turns(self) -> list[Turn]:
        """What one app changes while another is in front belongs to its own last goal."""
        turns = [Turn(call, ids, []) for call, ids, _ in self.marks]
        states = [*(state for _, _, state in self.marks), self.after]
        for at, turn in enumerate(turns):
            for change in judged_changes(states[at], states[at + 1]):
                causes = (each for each in reversed(turns[: at + 1]) if _is_about(each.call, change.path))
                next(causes, turn).changes.append(change)
        return turns


@dataclass
class Runner:
    program: Program
    phone: Phone
    state: State
    """As set-up finds it."""
    report: Callable[[str], None]
    task_class: Any = None
    """It sets up and judges."""

    async def set_up(self, sample: Sample) -> tuple[Any, State]:
        """The task, and the patch that its set-up makes."""
        task, patch = self.task_class(_seed=sample.seed, **sample.params), {}

        async def get_state() -> State:
            return self.state

        async def set_state(own: State) -> None:
            patch.update(own)

        await task._post_sample(SimpleNamespace(get_state=get_state, set_state=set_state))
        return task, patch

    async def run(self, sample: Sample, doer: Any = None) -> Run:
        """`doer` is the class whose solution and answers are used, if not the task's own."""
        self.report(f"trying {spelt(sample.params) or f'seed {sample.seed}'}")
        task, patch = await self.set_up(sample)
        await Opening(self.program.apps, patch).set_up(self.phone)
        run = Run(
            sample, task.params, patch, await self.phone.peek_state(), routes=[await self.phone.route()]
        )
        agent, taken = (doer or self.task_class)(**task.params), list[Step]()
        calls = {each.site: each for each in self.program.calls("goal", "visit")}

        def steps(look: Look) -> Iterator[object]:
            for step in agent.solution(look):
                if isinstance(step, tuple):
                    run.marks.append((calls[step[0]], step[1], look()))
                    continue
                yield step
                taken.append(parse_step(step, task.params))
                run.steps = [*taken] if run.marks and run.marks[-1][0].role == "visit" else run.steps
            yield _LINGER

        try:
            replay = await self.phone.play(steps, task.params)
            run.failure = replay.failure.message.partition("\n")[0] if replay.failure else None
            run.actions = replay.agent_actions - 1
            run.routes += [each.route for each in replay.steps]
        except Unclear as problem:
            run.failure = str(problem)
        except InvalidStep as error:
            raise self.program.error(run.marks[-1][0].line, error.message, error.remedy or "") from None
        run.after = await self.phone.peek_state()
        if run.actions > _MOST_ACTIONS and doer is None:
            message = (
                f"the solution takes {run.actions} actions, and no task may take more than {_MOST_ACTIONS}"
            )
            remedy = "Filter its lists further, or name a page that shows them whole with app.look(...)."
            raise self.program.error(None, message, remedy)
        if self.program.questions and not run.failure:
            with suppress(Unclear):
                run.answers = agent.get_expected_response(run.input)
        return run

    async def pages(self, run: Run, patch: State) -> list[Any]:
        """What its visits show, from a start that is patched further."""
        await Opening(self.program.apps, merge(run.patch, patch)).set_up(self.phone)
        return [moment.rows for moment in (await self.phone.trace(run.steps, rows=True))[1]]

    def problem(self, run: Run) -> str | None:
        """Side effects aside."""
        if run.failure or (result := self._judged(run)).success:
            return run.failure
        check = next((each for each in result.issues if not each["passed"]), None)
        if check is None:
            return result.judge_error
        return (
            check.get("reason")
            or f"{check['field']} should be {check['expected']!r}, not {check['actual']!r:.200}"
        )

    def refusal(self, run: Run) -> str | None:
        changed = None if run.failure else next(iter(self._judged(run).warnings), None)
        return self.problem(run) or (changed and f"it changes {changed['field']}") or None

    def _judged(self, run: Run) -> JudgeResult:
        result: JudgeResult = self.task_class(**run.params).evaluate(run.input)
        return result


def comes_to_the_same(wrong: Run, right: Run) -> bool:
    """An app may mend a wrong entry, and one value may hold another, as a title does its author's name."""

    def outcome(run: Run) -> tuple[list[str], list[str]]:
        changes = judged_changes(run.before, run.after)
        values = scalars([run.answers, [each.after for each in changes]])
        return [each.path for each in changes], [str(value) for _, value in values]

    (own_places, own), (wanted_places, wanted) = outcome(wrong), outcome(right)
    return (own_places, len(own)) == (wanted_places, len(wanted)) and all(
        mine == theirs
        or (theirs.startswith(f"{mine}, ") and all(part in mine for part in theirs.split(", ")))
        for mine, theirs in zip(own, wanted, strict=True)
    )


def _is_about(call: Call, path: str) -> bool:
    roots = (
        ".".join(each.path.split(".")[: 3 if each.path.startswith("os.") else 2])
        for each in call.operation.effects
    )
    return path.startswith((f"apps.{call.app}.", *roots))


def spelt(params: Row) -> str:
    return ", ".join(f"{name} = {value}" for name, value in params.items())
