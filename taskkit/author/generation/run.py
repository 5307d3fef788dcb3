"""One run of `generate`: learn the apps, plan the tasks, prove and publish them, and account for the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from taskkit.appmodel.current_model import Subject
from taskkit.author.families import Family, Library
from taskkit.author.fragments.inventory import UNWANTED, Inventory, take_inventory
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
from taskkit.workspace.apps import App
from taskkit.workspace.fingerprint import fingerprint_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.progress import Progress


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
    layout, url = pool.setup.layout, pool.setup.url
    learnt, failures = learn_apps(request, pool)
    blueprints = plan_tasks(layout, request, learnt)
    worlds = {app.id: fingerprint_of(layout, app, url) for app in request.apps}
    builder, models = (
        Builder(pool, request.seeds, on_progress),
        {app: own.model for app, own in learnt.items()},
    )
    publisher = Publisher(layout, builder, request.selection, worlds, models, request.languages)
    publisher.review()
    publisher.publish(blueprints)
    result = publisher.result
    result.skipped += [*failures, *_actions_left(request, learnt, blueprints, publisher)]
    suites = {task.id.partition(".")[0] for task in result.tasks if task.status != "promoted"}
    result.splits = write_splits(layout, request.split, url, suites)
    result.coverage = coverage_of(layout, [app.id for app in request.apps])
    return result


def learn_apps(request: Request, pool: Pool) -> tuple[dict[str, Inventory], list[Skipped]]:
    """An app that cannot be learnt is listed, and the others go on."""
    layout, url = pool.setup.layout, pool.setup.url
    subjects = [Subject.of(layout, app, url) for app in request.apps]
    with pool.map(take_inventory, subjects, request.languages, demand_of(request.families)) as outcomes:
        results = {request.apps[outcome.index].id: outcome.result for outcome in outcomes}
    errors = {app: result for app, result in sorted(results.items()) if isinstance(result, TaskkitError)}
    if len(errors) == len(results):
        raise next(iter(errors.values()))
    learnt = {app: result for app, result in sorted(results.items()) if isinstance(result, Inventory)}
    return learnt, [Skipped(subject=app, reason=str(error)) for app, error in errors.items()]


def plan_tasks(layout: Layout, request: Request, learnt: Mapping[str, Inventory]) -> list[Blueprint]:
    stock = Stock(
        goals={app: own.fragments for app, own in learnt.items()},
        lexicons={app: Lexicon.of(layout, request.languages[app]) for app in learnt},
        languages=request.languages,
        app_names={app.id: app.name for app in request.apps},
        sides=Sides(layout, request.seed),
        seed=request.seed,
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
