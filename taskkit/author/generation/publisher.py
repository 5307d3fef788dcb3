"""From blueprints to files: write each class, prove it, and publish it or list why not."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from taskkit.author.generation.blueprints import Blueprint
from taskkit.author.generation.builder import Builder, Job, Ruling
from taskkit.author.generation.generated_suite import GeneratedSuite
from taskkit.author.generation.report import Generated, GeneratedTask, Outgrown, Skipped, Status
from taskkit.author.programs import ProgramOrder
from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.program.operators import Operator, level_of, operators_of
from taskkit.program.reader import name_of_app, read_program
from taskkit.program.schema import AppSchema, Schema
from taskkit.proof.report import Verdict
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.fingerprint import digest_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import Entry, digest_of_text, generated_tasks

# An estimate of a task's actions may be off by this many.
_LEEWAY = 2
_PATTERNS_ACTIONS = range(5, 61)


@dataclass(frozen=True)
class Selection:
    suite: str | None
    count: int | None
    difficulties: Collection[str]

    min_operators: int = 0

    def takes(self, agent_actions: Iterable[int], operators: int) -> bool:
        """Whether it does a task that has one of these numbers of actions."""
        levels = {level_of(max(each, 0), operators) for each in agent_actions}
        return operators >= self.min_operators and not (
            self.difficulties and levels.isdisjoint(self.difficulties)
        )


@dataclass(frozen=True)
class _Candidate:
    blueprint: Blueprint
    target: GeneratedSuite
    name: str
    schemas: Mapping[str, AppSchema]

    @cached_property
    def operators(self) -> list[Operator]:
        """A program that cannot be read has none. Building it tells why."""
        schema = Schema({name_of_app(app): self.schemas[app] for app in self.apps})
        try:
            return operators_of(read_program(self.blueprint.program, Path(self.name), schema))
        except TaskkitError:
            return []

    @property
    def apps(self) -> list[str]:
        return self.blueprint.goal.apps

    @property
    def id(self) -> str:
        return f"{self.target.suite.name}.{self.name}"


class Publisher:
    """`worlds` holds a digest of each chosen app with its simulator. `schemas` grows as apps are learnt."""

    def __init__(
        self,
        layout: Layout,
        builder: Builder,
        selection: Selection,
        worlds: Mapping[str, str],
        schemas: Mapping[str, AppSchema],
        languages: Mapping[str, str],
    ) -> None:
        self.result = Generated()
        self.dropped: dict[str, str] = {}
        """Why the task for an action was dropped."""
        self._layout = layout
        self._conventions = conventions_of(layout)
        self._builder = builder
        self._selection = selection
        self._worlds = worlds
        self._schemas = schemas
        self._taken: set[str] = set()
        self._languages = languages
        self._suites: dict[str, GeneratedSuite] = {}
        self._verdicts: dict[str, Verdict] = {}
        self._promoted = {each.judge: each for each in generated_tasks(layout).values() if each.promoted_to}

    def review(self) -> None:
        """Prove again what earlier runs wrote, where the app or the file has changed since."""
        suites = {self._target(apps) for apps in [*([app] for app in self._worlds), [*self._worlds]]}
        due = [
            (target, name, entry)
            for target in sorted(suites, key=lambda each: each.suite.name)
            for name, entry in target.entries.items()
            if {*entry.apps} <= self._worlds.keys()
            and (
                entry.proven_on != self._world(target, entry.apps) or entry.failure or target.is_edited(name)
            )
        ]
        jobs = [
            Job(
                target.suite.name,
                target.draft(name, read_text(target.suite.task_file(name))),
                self._world(target, entry.apps),
                target.is_edited(name),
            )
            for target, name, entry in due
        ]
        for at, ruling in sorted(self._builder.rulings(jobs), key=lambda pair: pair[0]):
            target, name, entry = due[at]
            task_id, file = f"{target.suite.name}.{name}", self._layout.relative(target.suite.task_file(name))
            self._verdicts[task_id] = ruling.verdict
            if ruling.reason and entry.proven_on != jobs[at].world:
                self.result.outgrown.append(Outgrown(id=task_id, file=file, reason=ruling.reason))
            world = entry.proven_on if ruling.reason else jobs[at].world
            target.write_shared_code()
            target.note(name, entry.model_copy(update={"proven_on": world, "failure": ruling.reason}))

    @property
    def is_full(self) -> bool:
        return len(self.result.tasks) == self._selection.count

    def publish(self, blueprints: Sequence[Blueprint], most: int | None = None) -> None:
        """Take new blueprints in order until there are so many tasks. A failure makes room for the next."""
        fresh = (each for each in blueprints if each.goal.judge not in self._taken)
        waiting = (each for blueprint in fresh if (each := self._candidate(blueprint)))
        limit = most or self._selection.count
        while wave := [*islice(waiting, limit and max(limit - len(self.result.tasks), 0))]:
            due = [each for each in wave if not self._stays(each)]
            jobs = [*map(self._job, due)]
            for at, ruling in self._builder.rulings(jobs):
                self._decide(due[at], jobs[at].world, ruling)
        self.result.tasks.sort(key=lambda task: task.id)
        self.result.skipped.sort(key=lambda skipped: skipped.subject)

    @cached_property
    def _task_files(self) -> dict[str, Path]:
        return {task.id: task.file for task in Catalog(self._layout).tasks()}

    def _target(self, apps: Sequence[str]) -> GeneratedSuite:
        name = self._selection.suite or self._conventions.default_suite(apps)
        if name not in self._suites:
            self._suites[name] = GeneratedSuite(self._layout, name)
        return self._suites[name]

    def _world(self, target: GeneratedSuite, apps: Sequence[str]) -> str:
        return digest_of(*(self._worlds[app] for app in apps), *target.suite.shared_code.values())[:16]

    def _job(self, candidate: _Candidate) -> Job:
        blueprint, apps = candidate.blueprint, candidate.blueprint.goal.apps
        order = ProgramOrder(
            candidate.name,
            blueprint.program,
            Path(f"{candidate.name}.task"),
            [self._schemas[app].model for app in apps],
            self._languages[apps[0]],
            template=blueprint.family.code_template,
            best_guess=blueprint.family.recipe.best_guess or 1,
        )
        return Job(candidate.target.suite.name, order, self._world(candidate.target, apps))

    def _candidate(self, blueprint: Blueprint) -> _Candidate | None:
        goal, target = blueprint.goal, self._target(blueprint.goal.apps)
        self._taken.add(goal.judge)
        name = target.name_for(goal.judge, goal.stem)
        entry = target.entry(name) or self._promoted.get(goal.judge)
        if entry and entry.family != blueprint.family.name:
            reason = f"{entry.promoted_to or f'{target.suite.name}.{name}'} has the same judge"
            self.result.skipped.append(
                Skipped(subject=f"{blueprint.family.name}: {goal.stem}", reason=reason)
            )
            return None
        candidate, leeway = (
            _Candidate(blueprint, target, name, self._schemas),
            _LEEWAY * (len(goal.marks) - 1),
        )
        if not (self._selection.difficulties or self._selection.min_operators):
            return candidate
        estimate = (
            _PATTERNS_ACTIONS if goal.pattern else [goal.agent_actions + off for off in (-leeway, 0, leeway)]
        )
        is_wanted = self._selection.takes(
            [entry.agent_actions] if entry else estimate, len(candidate.operators)
        )
        return candidate if is_wanted else None

    def _stays(self, candidate: _Candidate) -> bool:
        """Whether the file that is there stays, being the user's or of the same program."""
        target, entry = candidate.target, candidate.target.entry(candidate.name)
        name, program = candidate.name, candidate.blueprint.program
        if not entry and (promoted := self._promoted.get(candidate.blueprint.goal.judge)):
            self._list(candidate, promoted, "promoted")
        elif entry and target.is_edited(name, program):
            self._list(candidate, entry, "edited")
        elif entry and target.program(name) == program and not (entry.failure or target.is_edited(name)):
            self._list(candidate, entry, "unchanged")
        else:
            return False
        return True

    def _decide(self, candidate: _Candidate, world: str, ruling: Ruling) -> None:
        blueprint, target, goal = candidate.blueprint, candidate.target, candidate.blueprint.goal
        if ruling.verdict != "proven" or target.is_edited(candidate.name, blueprint.program):
            reason = ruling.reason or "a file of its name was written during the run"
            draft = replace(target.draft(candidate.name, ruling.source), program=blueprint.program)
            kept = self._layout.relative(target.suite.reject(draft))
            self.result.skipped.append(
                Skipped(subject=candidate.id, reason=f"{reason} (the draft is kept in {kept})")
            )
            self.dropped.update(dict.fromkeys(goal.actions, f"its task {candidate.id} was dropped: {reason}"))
            return
        if not self._selection.takes([ruling.agent_actions], len(candidate.operators)):
            return
        entry = Entry(
            family=blueprint.family.name,
            apps=goal.apps,
            difficulty=level_of(ruling.agent_actions, len(candidate.operators)),
            agent_actions=ruling.agent_actions,
            goals=list(goal.marks),
            pattern=goal.pattern,
            instances=ruling.variety.instances if ruling.variety else None,
            best_guess=ruling.variety.best_guess if ruling.variety else None,
            screens=ruling.screens,
            side=blueprint.side,
            judge=goal.judge,
            digest=digest_of_text(ruling.source),
            proven_on=world,
        )
        target.publish(candidate.name, ruling.source, blueprint.program, entry)
        self._verdicts.pop(candidate.id, None)
        for outgrown in (each for each in self.result.outgrown if each.id == candidate.id):
            outgrown.replaced = True
        self._list(candidate, entry, "written")

    def _list(self, candidate: _Candidate, entry: Entry, status: Status) -> None:
        task_id, file = candidate.id, candidate.target.suite.task_file(candidate.name)
        if status == "promoted" and entry.promoted_to:
            task_id, file = entry.promoted_to, self._task_files.get(entry.promoted_to, file)
        self.result.tasks.append(
            GeneratedTask(
                id=task_id,
                file=self._layout.relative(file),
                family=entry.family,
                apps=entry.apps,
                actions=list(dict.fromkeys(action for mark in entry.goals for action in mark.actions)),
                verdict=self._verdicts.get(candidate.id, "proven"),
                status=status,
                reason=entry.failure,
                difficulty=entry.difficulty,
                agent_actions=entry.agent_actions,
                side=entry.side,
                operators=candidate.operators,
                instances=entry.instances,
                best_guess=entry.best_guess,
            )
        )
