"""One run of `generate`: learn the apps, plan the tasks, prove and publish them, and account for the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from taskkit.appmodel.current_model import Subject
from taskkit.author.families import Family, Library
from taskkit.author.fragments.inventory import UNWANTED, Demand, Inventory, take_inventory
from taskkit.author.generation.blueprints import Blueprint, Stock
from taskkit.author.generation.builder import Builder
from taskkit.author.generation.coverage import coverage_of
from taskkit.author.generation.plan import demand_of, plan
from taskkit.author.generation.publisher import Publisher, Selection
from taskkit.author.generation.report import Generated, Skipped
from taskkit.author.generation.sides import Sides
from taskkit.author.generation.splits import write_splits
from taskkit.base.errors import TaskkitError
from taskkit.program.lexicon import Lexicon
from taskkit.program.schema import AppSchema
from taskkit.workspace.apps import App
from taskkit.workspace.fingerprint import fingerprint_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.progress import Progress

_FEWEST_APPS = 4
_TASKS_AN_APP = 4
_OPERATORS_OF_A_PATTERN = 3


@dataclass(frozen=True)
class Request:
    apps: Sequence[App]
    library: Library
    families: Sequence[Family]
    balanced: bool
    languages: Mapping[str, str]
    """Of the instructions, by app."""
    selection: Selection
    seed: int
    seeds: Sequence[int]
    split: str


def run(request: Request, pool: Pool, on_progress: Callable[[Progress], None] | None) -> Generated:
    layout, url, count = pool.setup.layout, pool.setup.url, request.selection.count
    worlds = {app.id: fingerprint_of(layout, app, url) for app in request.apps}
    builder, stock = Builder(pool, request.seeds, on_progress), _Learnt(request, pool)
    publisher = Publisher(layout, builder, request.selection, worlds, stock.schemas, request.languages)
    publisher.review()
    demand = demand_of(request.families, count)
    blueprints: list[Blueprint] = []
    for apps in _batches(request):
        # Patterns need only the models, so their tasks are written before any other goal is tried.
        if any(family.recipe.patterns for family in request.families):
            stock.learn(apps, {})
            blueprints = plan_tasks(layout, request, stock.inventories)
            is_mixed = demand and request.selection.min_operators < _OPERATORS_OF_A_PATTERN
            publisher.publish(blueprints, max(count // 2, 1) if count and is_mixed else None)
        if demand and not publisher.is_full:
            stock.learn(apps, demand)
            blueprints = plan_tasks(layout, request, stock.inventories)
            publisher.publish(sorted(blueprints, key=lambda each: bool(each.goal.pattern)))
        if publisher.is_full:
            break
    if not stock.inventories:
        raise next(iter(stock.errors.values()))
    result = publisher.result
    result.skipped += [Skipped(subject=app, reason=str(error)) for app, error in sorted(stock.errors.items())]
    result.skipped += _actions_left(request, stock.inventories, blueprints, publisher)
    suites = {task.id.partition(".")[0] for task in result.tasks if task.status != "promoted"}
    result.splits = write_splits(layout, request.split, url, suites)
    result.coverage = coverage_of(layout, [app.id for app in request.apps])
    return result


def _batches(request: Request) -> list[Sequence[App]]:
    """A few tasks need only a few apps. The others are learnt if those fall short."""
    apps, count = request.apps, request.selection.count
    size = max(_FEWEST_APPS, (count or 0) // _TASKS_AN_APP)
    if not count or len(apps) <= size:
        return [apps]
    shuffled = Random(request.seed).sample(apps, len(apps))
    return [shuffled[at : at + size] for at in range(0, len(apps), size)]


class _Learnt:
    """An app that cannot be learnt is listed, and the others go on."""

    def __init__(self, request: Request, pool: Pool) -> None:
        self._request = request
        self._pool = pool
        self.inventories: dict[str, Inventory] = {}
        self.schemas: dict[str, AppSchema] = {}
        self.errors: dict[str, TaskkitError] = {}

    def learn(self, apps: Sequence[App], demand: Demand) -> None:
        setup, apps = self._pool.setup, [app for app in apps if app.id not in self.errors]
        subjects = [Subject.of(setup.layout, app, setup.url) for app in apps]
        with self._pool.map(take_inventory, subjects, self._request.languages, demand) as outcomes:
            for outcome in outcomes:
                app, result = apps[outcome.index].id, outcome.result
                if isinstance(result, Inventory):
                    self.inventories[app], self.schemas[app] = result, result.schema
                else:
                    self.errors[app] = result
        self.inventories = dict(sorted(self.inventories.items()))


def plan_tasks(layout: Layout, request: Request, learnt: Mapping[str, Inventory]) -> list[Blueprint]:
    stock = Stock(
        goals={app: own.fragments for app, own in learnt.items()},
        lexicons={app: Lexicon.of(layout, request.languages[app]) for app in learnt},
        languages=request.languages,
        app_names={app.id: app.name_in(request.languages[app.id]) for app in request.apps},
        sides=Sides(layout, request.seed),
        seed=request.seed,
        schemas={app: own.schema for app, own in learnt.items()},
    )
    return plan(request.families, stock, balanced=request.balanced)


def _actions_left(
    request: Request, learnt: Mapping[str, Inventory], blueprints: Sequence[Blueprint], publisher: Publisher
) -> Iterator[Skipped]:
    for app in (each for each in request.apps if each.id in learnt):
        declared = [action.id for _, action in app.graph().actions()] if app.declaration_path else []
        reasons = dict.fromkeys(declared, UNWANTED) | learnt[app.id].actions
        done = {action for task in publisher.result.tasks if app.id in task.apps for action in task.actions}
        planned = {action for each in blueprints if app.id in each.goal.apps for action in each.goal.actions}
        for action in (each for each in reasons if each not in done):
            unplanned = (
                "its family has its share of the run already; name it with --family"
                if request.balanced
                else UNWANTED
            )
            left_out = "its task is not among those that were asked for" if action in planned else unplanned
            reason = reasons[action] or publisher.dropped.get(action, left_out)
            yield Skipped(subject=action, reason=reason, app=app.id)
