"""`new-task` for an app: pick something, learn it in the browser, and build a task from what was seen."""

from __future__ import annotations

from collections.abc import AsyncIterator, Sequence

from taskkit.appmodel.bench import Unsuitable
from taskkit.appmodel.modelling import Subject, bench_for, model_of
from taskkit.appmodel.words import words_for
from taskkit.author.building import Order, build
from taskkit.author.candidates import Candidate, Coverage, candidates_for, candidates_of_action
from taskkit.author.experiment import Experiments
from taskkit.author.families import FAMILIES
from taskkit.author.fit import fit
from taskkit.author.plan import Plan
from taskkit.author.report import NewTask, NewTasks, Skipped
from taskkit.author.specify import class_name, specify
from taskkit.author.staging import Suite
from taskkit.author.wording import Wording
from taskkit.crawl.cache import RESULT_KEY
from taskkit.crawl.record import Crawl
from taskkit.crawl.walker import Walker
from taskkit.workspace.apps import App
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.session import Session


async def draft_tasks(
    session: Session, app: App, order: Order, actions: Sequence[str], family: str | None, name: str | None
) -> NewTasks:
    """A task for each of `actions`, or with none, one for something that no task covers yet."""
    subject = Subject.of(session.layout, app, order.url)
    bench = await bench_for(session, app, subject.journal)
    is_learnt = subject.current or subject.finished
    known = (await model_of(bench, subject, session.report)).operations if is_learnt else []
    wording = Wording(app, words_for(session.layout, app, subject.kept)[app.language].nouns)
    experiments = Experiments(bench, Walker(bench.observer, app.graph()), wording, known)
    drafter = _Drafter(session, experiments, app, order, name)
    for action in actions:
        await drafter.draft_action(action, family)
    if not actions:
        await drafter.draft_any(family)
    return drafter.result


class _Drafter:
    def __init__(
        self, session: Session, experiments: Experiments, app: App, order: Order, name: str | None
    ) -> None:
        self.result = NewTasks()
        self._session = session
        self._app = app
        self._order = order
        self._name = name
        self._suite = Suite(session.layout, order.suite)
        self._graph = app.graph()
        crawl = experiments.bench.observer.journal.get(RESULT_KEY, Crawl)
        self._crawled = {(action.node, action.id): action for action in crawl.actions} if crawl else {}
        self._experiments = experiments
        self._existing = Catalog(session.layout).tasks()

    async def draft_any(self, family: str | None) -> None:
        coverage = Coverage(self._existing, self._app.id)
        turn = sum(task.suite == self._suite.name for task in self._existing) % len(FAMILIES)
        tried: set[str] = set()
        for wanted in [family] if family else [*FAMILIES[turn:], *FAMILIES[:turn]]:
            for candidate in candidates_for(self._graph, wanted):
                if candidate.subject in tried or coverage.of_actions(candidate.actions):
                    continue
                tried.add(candidate.subject)
                async for plan in self._plans(candidate):
                    if coverage.of_goal(plan):
                        continue
                    if plan.family != wanted:
                        tried.discard(candidate.subject)
                        continue
                    task = await self._build(plan)
                    if not task.rejected:
                        self.result.tasks.append(task)
                        return
                    self._skip(candidate.subject, f"its draft is kept in {task.file}: {task.reason}")
        kind = f"in the family {family} " if family else ""
        self._skip(self._app.id, f"nothing {kind}is left that gives a task and that no task covers")

    async def draft_action(self, action: str, family: str | None) -> None:
        candidates = candidates_of_action(self._graph, action)
        if family == "read_value":
            candidates = [Candidate(candidate.node) for candidate in candidates]
        own = Coverage((task for task in self._existing if task.suite == self._suite.name), self._app.id)
        already = len(self.result.skipped)
        twin = None if self._name else own.of_actions(candidates[0].actions)
        for candidate in [] if twin else candidates:
            async for plan in self._plans(candidate):
                if family and plan.family != family:
                    self._skip(action, f"it belongs to the family {plan.family}, not {family}")
                elif not (twin := own.of_goal(plan) if plan.effect == "read" and not self._name else None):
                    del self.result.skipped[already:]
                    self.result.tasks.append(await self._build(plan))
                    self._existing = Catalog(self._session.layout).tasks()
                    return
        reasons = [skipped.reason for skipped in self.result.skipped[already:]]
        if twin:
            reasons = [
                f"{self._session.layout.relative(twin.file)} covers it already; give --name for another"
            ]
        del self.result.skipped[already:]
        self._skip(action, reasons[0] if reasons else "its screen shows no labelled value of the app's state")

    async def _plans(self, candidate: Candidate) -> AsyncIterator[Plan]:
        if cause := self._known_failure(candidate):
            self._skip(candidate.subject, cause)
            return
        self._session.report(f"trying {candidate.subject}")
        try:
            async for plan in candidate.plans(self._experiments):
                yield plan
        except Unsuitable as reason:
            self._skip(candidate.subject, str(reason))

    def _known_failure(self, candidate: Candidate) -> str | None:
        """Why the crawl found that none of the candidate's actions works, if it did."""
        results = [self._crawled.get((candidate.node.id, action.id)) for action in candidate.actions]
        causes = [result.cause if result else None for result in results]
        return causes[0] if causes and all(causes) else None

    async def _build(self, plan: Plan) -> NewTask:
        in_suite = [task.name for task in self._existing if task.suite == self._suite.name]
        on_disk = [file.stem for file in self._suite.task_file("*").parent.glob("*")]
        name = self._name or class_name(plan, [*in_suite, *on_disk])
        wording = self._experiments.wording
        with self._suite.staged(self._suite.draft(specify(plan, name, wording))) as staged:
            fitted = await fit(self._session, plan, staged, self._app.id)
        task = await build(self._session, specify(fitted, name, wording), self._order, _actions(fitted, plan))
        # The proof may have replaced a broken browser.
        self._experiments.bench.observer.lab.take_over(await self._session.phone())
        return task

    def _skip(self, subject: str, reason: str) -> None:
        self.result.skipped.append(Skipped(subject=subject, reason=reason))


def _actions(fitted: Plan, plan: Plan) -> list[str]:
    """The plan's actions, less the options that were dropped."""
    dropped = [choice for choice in plan.choices if choice not in fitted.choices]
    endings = tuple(f".select.{choice.option or choice.stored}" for choice in dropped)
    return [action for action in plan.actions if not action.endswith(endings)]
