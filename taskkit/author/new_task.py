"""`new-task` for an app: `generate` for one goal, which learns no more of the app than that goal needs."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from random import Random

from taskkit.appmodel.bench import AppBench, Unsuitable, plain
from taskkit.appmodel.crawl.cache import RESULT_KEY
from taskkit.appmodel.crawl.declared_actions import perform
from taskkit.appmodel.crawl.record import Crawl, ShownValue
from taskkit.appmodel.crawl.shown import shown_values
from taskkit.appmodel.crawl.walker import Walker
from taskkit.appmodel.current_model import Subject, bench_for, model_of
from taskkit.appmodel.format import AppModel, Operation
from taskkit.appmodel.lasting_changes import NOTHING_LASTS
from taskkit.appmodel.learner import Learner
from taskkit.author.candidates import Candidate, Coverage, candidates_for, candidates_of_action
from taskkit.author.drafts import Order
from taskkit.author.families import Family, Library
from taskkit.author.fragments.bench import Bench
from taskkit.author.fragments.fragment import Fragment, Kind
from taskkit.author.fragments.operations import NEEDS_A_DAY, fragments_of
from taskkit.author.fragments.pages import question, readings_on
from taskkit.author.generation.shapes import Setting, alone
from taskkit.author.programs import ProgramOrder, build_program, schema_of
from taskkit.author.report import NewTask, NewTasks, Skipped
from taskkit.author.suite import Suite
from taskkit.base.errors import TaskkitError
from taskkit.base.names import pascal
from taskkit.phone.phone import PhoneError
from taskkit.program.fitter import MAX_RECORDS
from taskkit.workspace.apps import App
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.ledger import GoalMark
from taskkit.workspace.session import Session

FAMILIES = ("set_switch", "choose_option", "type_value", "act_on_item", "read_value")
"""In the order in which runs take turns."""

_FAMILY_OF: dict[Kind, str] = {
    "switch": "set_switch",
    "option": "choose_option",
    "text": "type_value",
    **dict.fromkeys(("mark", "edit", "delete"), "act_on_item"),
    "read": "read_value",
    "create": "create_record",
}


async def draft_tasks(
    session: Session, app: App, order: Order, actions: Sequence[str], family: str | None, name: str | None
) -> NewTasks:
    """A task for each of `actions`, or with none, one for something that no task covers yet."""
    subject = Subject.of(session.layout, app, order.url)
    bench = await bench_for(session, app, subject.journal)
    if subject.current or subject.finished:
        model = await model_of(bench, subject, session.report)
    else:
        model = AppModel(app=app.id, words=subject.kept.words if subject.kept else {})
    drafter = _Drafter(session, bench, model, order, name)
    for action in actions:
        await drafter.draft_action(action, family)
    if not actions:
        await drafter.draft_any(family)
    return drafter.result


class _Drafter:
    def __init__(
        self, session: Session, bench: AppBench, model: AppModel, order: Order, name: str | None
    ) -> None:
        self.result = NewTasks()
        self._session = session
        self._plain = bench
        self._app = bench.app
        self._model = model
        self._order = order
        self._name = name
        self._suite = Suite(session.layout, order.suite)
        self._walker = Walker(bench.observer, bench.app.graph())
        crawl = bench.observer.journal.get(RESULT_KEY, Crawl)
        self._crawled = {(action.node, action.id): action for action in crawl.actions} if crawl else {}
        self._existing = Catalog(session.layout).tasks()

    async def draft_any(self, family: str | None) -> None:
        coverage = Coverage(self._existing, self._app.id)
        turn = sum(task.suite == self._suite.name for task in self._existing) % len(FAMILIES)
        tried: set[str] = set()
        for wanted in [family] if family else [*FAMILIES[turn:], *FAMILIES[:turn]]:
            for candidate in candidates_for(self._app.graph(), wanted):
                if candidate.subject in tried or coverage.of_actions(candidate.actions):
                    continue
                bench, fragments = await self._fragments(candidate)
                if not fragments or _FAMILY_OF[fragments[0].kind] == wanted:
                    tried.add(candidate.subject)
                for fragment in (each for each in fragments if _FAMILY_OF[each.kind] == wanted):
                    task = (
                        None if coverage.of_goal(fragment) else await self._build(bench, fragment, candidate)
                    )
                    if task and not task.rejected:
                        self.result.tasks.append(task)
                        return
                    if task:
                        self._skip(candidate.subject, f"its draft is kept in {task.file}: {task.reason}")
        kind = f"in the family {family} " if family else ""
        self._skip(self._app.id, f"nothing {kind}is left that gives a task and that no task covers")

    async def draft_action(self, action: str, family: str | None) -> None:
        candidates = candidates_of_action(self._app.graph(), action)
        if family == "read_value":
            candidates = [Candidate(candidate.node) for candidate in candidates]
        own = Coverage((task for task in self._existing if task.suite == self._suite.name), self._app.id)
        already = len(self.result.skipped)
        twin = None if self._name else own.of_actions(candidates[0].actions)
        for candidate in [] if twin else candidates:
            bench, fragments = await self._fragments(candidate)
            for fragment in fragments:
                if family and _FAMILY_OF[fragment.kind] != family:
                    self._skip(action, f"it belongs to the family {_FAMILY_OF[fragment.kind]}, not {family}")
                elif not (twin := own.of_goal(fragment) if fragment.asked and not self._name else None) and (
                    task := await self._build(bench, fragment, candidate)
                ):
                    del self.result.skipped[already:]
                    self.result.tasks.append(task)
                    self._existing = Catalog(self._session.layout).tasks()
                    return
        reasons = [skipped.reason for skipped in self.result.skipped[already:]]
        if twin:
            reasons = [
                f"{self._session.layout.relative(twin.file)} covers it already; give --name for another"
            ]
        del self.result.skipped[already:]
        self._skip(action, reasons[0] if reasons else "its screen shows no labelled value of the app's state")

    async def _fragments(self, candidate: Candidate) -> tuple[Bench, list[Fragment]]:
        """Those of the candidate's own action come first."""
        bench = self._bench(self._model)
        try:
            if not candidate.actions:
                return bench, await self._questions(bench, candidate)
            operation = await self._operation(candidate)
            if operation not in self._model.operations:
                chosen = {each.collection for each in operation.arguments}
                lists = [each for each in bench.world.collections.values() if each.name in chosen]
                bench = self._bench(self._model.but(operations=[operation], collections=lists))
            deeds = [each for each in await _deeds(bench, operation) if not each.asked]
            return bench, sorted(deeds, key=lambda each: candidate.subject not in each.actions)
        except Unsuitable as reason:
            self._skip(candidate.subject, str(reason))
            return bench, []

    async def _questions(self, bench: Bench, candidate: Candidate) -> list[Fragment]:
        self._session.report(f"trying {candidate.subject}")
        if (way := await self._walker.reach(candidate.node.id)) is None:
            return []
        own = await shown_values(bench.observer, way.way, way.sight, way.state_of_app)
        shows = [ShownValue(path=f"{bench.root}.{each.path}", label=each.label) for each in own]
        return [question(bench, [each]) for each in readings_on(bench, await bench.along(way.way), shows)]

    async def _operation(self, candidate: Candidate) -> Operation:
        """From the model; or else only this one is learnt. Several actions are the options of one."""
        bench, ids = self._plain, {action.id for action in candidate.actions}
        for known in (each for each in self._model.operations if each.tried):
            if ids & {*known.actions, *(step.id for step in bench.call(known).steps())}:
                return known
        learner, problems = Learner(bench), []
        for action in candidate.actions:
            crawled = self._crawled.get((candidate.node.id, action.id))
            try:
                if crawled and crawled.cause:
                    raise Unsuitable(crawled.cause)
                self._session.report(f"trying {action.id}")
                done = await perform(self._walker, candidate.node, action)
                if not (done.way and done.changes):
                    raise Unsuitable(done.cause or NOTHING_LASTS)
                sketch = await learner.sketch(done.way, plain(done.steps), action.id)
                return await learner.complete(sketch, forms=sketch.operation.effects[0].kind == "create")
            except Unsuitable as problem:  # as for the option that is chosen already
                problems.append(problem)
        raise problems[0]

    def _bench(self, model: AppModel) -> Bench:
        schema = schema_of(self._session.layout, self._plain, model, self._app.language)
        return Bench(**vars(self._plain), schema=schema, most_items=MAX_RECORDS)

    async def _build(self, bench: Bench, fragment: Fragment, candidate: Candidate) -> NewTask | None:
        family = self._family(fragment)
        setting, frames = (
            Setting(bench.lexicon, {self._app.id: self._app.name}, Random(0)),
            family.frames(self._app.language),
        )
        text = (
            alone(fragment, setting).program(frames, 0)
            if frames and fragment.clauses
            else fragment.program([])
        )
        name, models = self._name or self._free_name(fragment.stem), [bench.schema.model]
        wanted = ProgramOrder(
            name, text, Path(name), models, family=_FAMILY_OF[fragment.kind], template=family.code_template
        )
        try:
            (task,) = (await build_program(self._session, wanted, self._order)).tasks
        except TaskkitError as error:
            if isinstance(error, PhoneError) or error.file != wanted.file:
                raise
            self._skip(candidate.subject, error.message)
            return None
        finally:  # the proof may have replaced a broken browser
            self._plain.observer.lab.take_over(await self._session.phone())
        return task.model_copy(update={"actions": fragment.actions})

    def _family(self, fragment: Fragment) -> Family:
        """The one of `generate` that would take it."""
        plain_ones = (
            each for each in Library(self._session.layout).families() if each.recipe.shape == "single"
        )
        fitting = [each for each in plain_ones if each.recipe.goals[0].takes(fragment)]
        return min(fitting, key=lambda each: bool(each.recipe.goals[0].match))

    def _free_name(self, stem: str) -> str:
        files = (
            *self._suite.task_file("*").parent.glob("*"),
            *self._suite.program_file("*").parent.glob("*"),
        )
        taken = [
            *(task.name for task in self._existing if task.suite == self._suite.name),
            *(f.stem for f in files),
        ]
        names = (f"{stem}{number if number > 1 else ''}" for number in count(1))
        return next(name for name in names if name.casefold() not in map(str.casefold, taken))

    def _skip(self, subject: str, reason: str) -> None:
        self.result.skipped.append(Skipped(subject=subject, reason=reason))


async def _deeds(bench: Bench, operation: Operation) -> list[Fragment]:
    """A form that no family words is filled with whatever it needs, and said as any program is."""
    try:
        return await fragments_of(bench, operation)
    except Unsuitable as reason:
        if str(reason) != NEEDS_A_DAY or operation.effects[0].kind != "create":
            raise
    asked = (each.name for each in operation.arguments if not each.extra or each.name == "time")
    line = f"{bench.name}.{operation.name}({', '.join(f'{name}=pick()' for name in asked)})"
    mark = GoalMark(
        app=bench.app.id, effect="create", paths=[operation.effects[0].path], actions=operation.actions
    )
    return [Fragment("create", pascal(operation.name), [mark], [line])]
