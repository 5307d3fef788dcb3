"""Replaying a program and its mutants: to keep the values that work, and to learn what else changes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from taskkit.appmodel.bench import AppBench
from taskkit.appmodel.crawl.lab import Opening
from taskkit.appmodel.fields import shape_of
from taskkit.program.changes import Turn, allowed_by, traces_of
from taskkit.program.evidence import Evidence, changing
from taskkit.program.findings import Findings, Row
from taskkit.program.guessing import SEEDS, Variety, variety_of
from taskkit.program.measurements import measure
from taskkit.program.mutants import Mutant, equal_programs, wrong_programs
from taskkit.program.needs import all_needs
from taskkit.program.pick_values import Drawer
from taskkit.program.runs import Run, Runner, Sample, State, comes_to_the_same, spelt
from taskkit.program.schema import EACH, Schema, keys_on
from taskkit.program.task_class import Instance, TaskClass
from taskkit.program.tree import LOOK, Call, Program, Stored, expressions_of, nodes_in, statements_in
from taskkit.program.types import Types
from taskkit.program.words import Speaker
from taskkit.runtime.places import read
from taskkit.runtime.values import Unclear, new_records
from taskkit.sdk import make_judge_input
from taskkit.state.merge import merge

MAX_RECORDS = 24

_FEWEST_SAMPLES = 4
_SEEDS_FOR_A_MUTANT = 24
# A row may cut a long name short.
_SHOWN_AT_LEAST = 8


@dataclass(frozen=True)
class Fitted:
    task_class: TaskClass
    instance: Instance
    routes: list[dict[str, str]]
    """Those that its solutions pass."""
    notes: list[str]
    """What was left out, and what could not be tried."""
    refused: list[str]
    """The wrong runs that the judge refused."""
    accepted: list[str]
    """The right ones that it accepted."""
    fault: str | None
    variety: Variety | None
    """Not measured in a trial."""


async def fit(
    program: Program,
    schema: Schema,
    benches: Mapping[str, AppBench],
    report: Callable[[str], None],
    *,
    is_a_trial: bool = False,
    best_guess: float = 1,
) -> Fitted:
    """A trial only finds whether it works, and tries no mutant. `best_guess` is the most allowed."""
    types = Types(schema, program)
    program = replace(program, templates=program.templates or tuple(Speaker(program, types).instructions()))
    report("finding the pages that show what the program reads")
    program = await Evidence(program, types, benches).program()
    findings = await measure(program, benches)
    phone = next(iter(benches.values())).observer.lab.phone
    try:
        await Opening(program.apps).set_up(phone)
        runner = Runner(program, phone, await phone.get_state(), report)
        return await _Fitter(TaskClass(program, types, findings), runner, is_a_trial).fit(best_guess)
    finally:
        for bench in benches.values():
            bench.observer.lab.take_over(phone)


class _Fitter:
    def __init__(self, written: TaskClass, runner: Runner, is_a_trial: bool) -> None:
        self._written = written
        self._program = written.program
        self._runner = runner
        self._is_a_trial = is_a_trial
        self._notes: list[str] = []

    @property
    def _findings(self) -> Findings:
        return self._written.findings

    def _adopt(self, findings: Findings) -> None:
        self._written = replace(self._written, findings=findings)
        self._runner.task_class = self._written.loaded()

    async def fit(self, best_guess: float) -> Fitted:
        drawer = Drawer(self._written, self._runner.state)
        self._adopt(replace(self._findings, draws=[*map(self._capped, drawer.draws())]))
        variety = None if self._is_a_trial else self._variety(best_guess)
        if not self._is_a_trial:
            hopeless = drawer.hopeless([each.params for each in self._samples()])
            self._adopt(replace(self._findings, hopeless=hopeless))
        runs = await self._working_runs()
        await self._check_looks(runs)
        await self._check_new_records_show(runs[0])
        equals = [
            await self._equal(each, runs)
            for each in equal_programs(self._program, self._written.types.schema)
            if not self._is_a_trial
        ]
        self._allow([*runs, *(run for _, run in equals if run)])
        self._adopt(replace(self._findings, agent_actions=max(run.actions for run in runs)))
        faults = [
            f"the judge refuses its own solution: {why}" for run in runs if (why := self._runner.refusal(run))
        ]
        accepted, refused = [], []
        for mutant, run in ((mutant, run) for mutant, run in equals if run):
            if why := self._runner.refusal(run):
                faults.append(f"the judge refuses a run that {_named(mutant)}: {why}")
            else:
                accepted.append(_named(mutant))
        for mutant in () if self._is_a_trial else wrong_programs(self._program):
            if (wrong := await self._wrong(mutant)) and self._runner.refusal(wrong):
                refused.append(_named(mutant))
            elif wrong:
                faults.append(f"the judge accepts a run that {_named(mutant)}")
        instance, routes = (
            Instance(runs[0].params, runs[0].before),
            [each for run in runs for each in run.routes],
        )
        return Fitted(
            self._written, instance, routes, self._notes, refused, accepted, next(iter(faults), None), variety
        )

    def _variety(self, best_guess: float) -> Variety:
        rng = Random(0)
        rows = [
            {k: v for own in self._findings.draws for k, v in rng.choice(own).items()} for _ in range(SEEDS)
        ]
        variety = variety_of(self._written, self._runner.state, rows)
        if (variety.best_guess or 0) > best_guess:
            message = f"one fixed guess would pass on {variety.best_guess:.0%} of the seeds"
            raise self._program.error(None, message, "Let what it asks for differ more between seeds.")
        return variety

    def _capped(self, rows: list[Row]) -> list[Row]:
        """Each record is replayed, since the steps may not reach it."""
        if len(rows) > MAX_RECORDS and self._names_records(rows):
            self._notes.append(f"{', '.join(rows[0])}: {MAX_RECORDS} of {len(rows)} values are drawn")
            return [rows[at * len(rows) // MAX_RECORDS] for at in range(MAX_RECORDS)]
        return rows

    def _names_records(self, rows: Sequence[Row]) -> bool:
        return any(self._written.types.picks[name].title for name in rows[0])

    def _samples(self, count: int | None = None) -> list[Sample]:
        draws = self._findings.draws
        tried = (
            len(rows) if self._names_records(rows) else min(len(rows), 2 * _FEWEST_SAMPLES) for rows in draws
        )
        most = max(tried, default=1)
        count = count or (min(most, _FEWEST_SAMPLES) if self._is_a_trial else max(most, _FEWEST_SAMPLES))
        spread = [
            [rows[at * len(rows) // count if len(rows) > count else at % len(rows)] for at in range(count)]
            for rows in draws
        ]
        return [Sample(at, tuple(rows[at] for rows in spread)) for at in range(count)]

    async def _working_runs(self) -> list[Run]:
        """Where a run fails, the solution goes a plainer way, or else the run's values are left out."""
        runs, hopeless = [await self._run(each) for each in self._samples()], set()
        while failed := next(
            (run for run in runs if self._runner.problem(run) and run.sample.seed not in hopeless), None
        ):
            known = self._findings
            for plainer in self._plainer(failed):
                self._adopt(plainer)
                if not self._runner.problem(await self._run(failed.sample)):
                    runs = [await self._run(run.sample) for run in runs]
                    break
            else:
                self._adopt(known)
                hopeless.add(failed.sample.seed)
                if len(hopeless) == _FEWEST_SAMPLES and all(map(self._runner.problem, runs)):
                    break
        working = [run for run in runs if not self._runner.problem(run)]
        for run in (each for each in runs if self._runner.problem(each)):
            if not (working and await self._leave_out(run, working[0].sample)):
                line = run.marks[-1][0].line if run.failure and run.marks else None
                case = spelt(run.sample.params) or "its start"
                message = f"the program does not work for {case}: {self._runner.problem(run)}"
                remedy = "Narrow it to what works, or mend the operation in the app's model."
                raise self._program.error(line, message, remedy)
        Drawer(self._written, self._runner.state).check_cases(
            [row for rows in self._findings.draws for row in rows]
        )
        return working

    async def _check_looks(self, runs: Sequence[Run]) -> None:
        """Where the author says where to look, each value that is read must bear on a page of some run."""
        schema = self._written.types.schema
        directed = {each.app for each in self._program.calls("visit") if each.operation.name == LOOK}
        needs = {each.place: each for each in all_needs(self._program, schema, self._program.body, {})}
        pages: dict[int, list[Any]] = {}
        for place, need in needs.items():
            app = schema.at(place)
            kind, is_keyed = app.type_at(place).kind, app.key(place.rpartition(".")[0])
            # No row of text tells of a switch, and a list of days may go by position.
            is_told = kind != "switch" and (is_keyed or kind not in ("day", "moment"))
            is_stored = place.startswith(("apps.", "os.")) and not place.startswith(self._program.kept)
            if not (app.id in directed and is_told and is_stored):
                continue
            for at, run in enumerate(runs[:_FEWEST_SAMPLES]):
                if not (patch := changing(app, run.before, place, run.steps)):
                    break
                if at not in pages:
                    pages[at] = await self._runner.pages(run, {})
                if pages[at] != await self._runner.pages(run, patch):
                    break
            else:
                message = f"no page on the way that look(...) gives shows `{keys_on(place)[-1]}`"
                raise self._program.error(need.line, message, "Add a look(...) that leads to one.")

    async def _check_new_records_show(self, run: Run) -> None:
        """If a list is asked about after a goal added to it, its page must show the new record."""
        asked = (own for each in self._program.questions for own in self._program.behind(each.expected))
        read_late = {each.path for each in asked if isinstance(each, Stored) and each.is_late}
        for call in self._program.calls("goal") if run.marks and run.marks[-1][0].role == "visit" else ():
            path = call.operation.effects[0].path
            title = self._written.types.schema.of(call.app).title(path + EACH)
            made = new_records(run.before, run.after, path) if title and path in read_late else []
            for name in (str(read(each, str(title)) or "") for each in made):
                last_page = (await self._runner.pages(run, {}))[-1]
                if not any(name[:_SHOWN_AT_LEAST] in text for row in last_page for text in row):
                    message = f"the page of the list does not show the new record “{name}”"
                    raise self._program.error(call.line, message, "Fill in what it needs to be listed.")

    def _plainer(self, failed: Run) -> Iterator[Findings]:
        findings, call = self._findings, failed.marks[-1][0] if failed.marks else None
        if failed.failure and call and call.operation.search_steps and call.site not in findings.searches:
            yield replace(findings, searches=findings.searches | {call.site})
        if failed.failure and findings.has_shortcuts:
            yield replace(findings, has_shortcuts=False)
        if findings.has_look_alikes and any(each.title for each in self._program.picks):
            yield replace(findings, has_look_alikes=False)

    async def _leave_out(self, failed: Run, working: Sample) -> bool:
        """Whether one of its values is to blame."""
        for at, row in enumerate(failed.sample.rows):
            if row not in self._findings.draws[at]:
                return True
            alone = replace(working, rows=(*working.rows[:at], row, *working.rows[at + 1 :]))
            if alone != working and (problem := self._runner.problem(await self._run(alone))):
                self._notes.append(f"{spelt(row)} is left out: {problem}")
                draws = [[each for each in rows if each != row] for rows in self._findings.draws]
                self._adopt(replace(self._findings, draws=draws))
                return True
        return False

    async def _run(self, sample: Sample, doer: Any = None) -> Run:
        run = await self._runner.run(sample, doer)
        if not run.failure:
            self._tell_companions(run)
        return run

    def _tell_companions(self, run: Run) -> None:
        """The app may add records of its own beside a new one, as a chat does its time stamps."""
        for call, _, state in run.marks:
            if (known := self._findings.new_records.get(call.site)) is None or known.among is None:
                continue
            effect = call.operation.effects[0]
            fixed = {key: value for key, value in effect.fixed_fields.items() if "." not in key}
            made = new_records(state, run.after, shape_of(effect.path))
            own = [each for each in made if all(read(each, key) == value for key, value in fixed.items())]
            others = (each for each in made if own and each not in own)
            differing = (next(key for key in fixed if read(each, key) != fixed[key]) for each in others)
            if among := {
                key: fixed[key] for key in differing if key not in known.among and self._is_alone(call)
            }:
                known.among |= among
                self._adopt(self._findings)

    def _is_alone(self, call: Call) -> bool:
        """Whether every goal that adds to its list adds the same kind of record."""
        place = shape_of(call.operation.effects[0].path)
        effects = (each.operation.effects[0] for each in self._program.calls("goal"))
        fixed = [
            each.fixed_fields for each in effects if each.kind == "create" and shape_of(each.path) == place
        ]
        return all(each == fixed[0] for each in fixed)

    def _allow(self, runs: Sequence[Run]) -> None:
        turns: defaultdict[int, list[Turn]] = defaultdict(list)
        for turn in (turn for run in runs for turn in run.turns()):
            turns[turn.call.site].append(turn)
        goals = {each.site for each in self._program.calls("goal")}
        visits = [turn for site, own in turns.items() if site not in goals for turn in own]
        changes = {site: allowed_by(own) for site, own in turns.items() if site in goals}
        values = (value for each in statements_in(self._program.body) for value in expressions_of(each))
        seeks_records = any(not own.type.is_plain for value in values for own in nodes_in(value))
        traces = traces_of(self._written.types.schema.apps.values() if seeks_records else (), visits)
        self._adopt(replace(self._findings, changes=changes, traces=traces))

    async def _equal(self, mutant: Mutant, runs: Sequence[Run]) -> tuple[Mutant, Run | None]:
        doer = replace(self._written, program=mutant.program).loaded()
        sample = await self._telling_sample(doer, [run.sample for run in runs], in_order=True)
        run = await self._run(sample, doer) if sample else None
        if run and run.failure:
            self._notes.append(f"a run that {_named(mutant)} could not be taken: {run.failure}")
        return mutant, None if run is None or run.failure else run

    async def _wrong(self, mutant: Mutant) -> Run | None:
        """A run of it that ends otherwise than a right one."""
        doer, samples = (
            replace(self._written, program=mutant.program).loaded(),
            self._samples(_SEEDS_FOR_A_MUTANT),
        )
        for _ in range(_FEWEST_SAMPLES):
            if (sample := await self._telling_sample(doer, samples, in_order=False)) is None:
                break
            run, samples = await self._run(sample, doer), samples[sample.seed + 1 - samples[0].seed :]
            if run.failure:
                self._notes.append(f"a run that {_named(mutant)} could not be taken: {run.failure}")
                return None
            if self._runner.refusal(run) or not comes_to_the_same(run, await self._run(sample)):
                return run
        self._notes.append(
            f"a run that {_named(mutant)} could not be told from a right one on any seed tried"
        )
        return None

    async def _telling_sample(self, doer: Any, samples: Sequence[Sample], *, in_order: bool) -> Sample | None:
        """One on which the mutant does something else than the program."""
        for sample in samples:
            task, patch = await self._runner.set_up(sample)
            state = merge(self._runner.state, patch)
            own, other = (self._deeds(each(**task.params), state) for each in (self._runner.task_class, doer))
            if other is not None and (own != other if in_order else sorted(own or ()) != sorted(other)):
                return sample
            if own is None:  # it takes a replay to tell
                return sample
        return None

    def _deeds(self, task: Any, state: State) -> list[str] | None:
        """The steps of its goals and its answers, as far as the start state tells them."""
        goals, deeds, is_a_goal = {each.site for each in self._program.calls("goal")}, [], False
        try:
            for step in task.solution(lambda: state):
                if isinstance(step, tuple):
                    is_a_goal = step[0] in goals
                elif is_a_goal and not (
                    isinstance(step, dict) and step["id"] in ("system.back", "system.open")
                ):
                    deeds.append(repr(step))
            answers = (
                task.get_expected_response(make_judge_input(state, state)) if self._program.questions else []
            )
        except Unclear:
            return None
        return None if "" in answers else [*deeds, *(f"{at} {each!r}" for at, each in enumerate(answers))]


def _named(mutant: Mutant) -> str:
    return f"{mutant.what} (line {mutant.line})"
