"""The pages of the apps' models that show the values on which a task turns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from taskkit.appmodel.by_day import PICK
from taskkit.appmodel.calls import Call, names_in
from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.format import AppModel, Operation, OperationStep, View
from taskkit.appmodel.world import World
from taskkit.base.errors import TaskkitError
from taskkit.phone.steps import Step
from taskkit.proof.solver.models import way_to_first_page
from taskkit.proof.sources import Source, name_in
from taskkit.runtime.places import key_of
from taskkit.runtime.values import Clock, distinct
from taskkit.state.edits import GONE, path_of, value_at
from taskkit.state.paths import lookup

_MOST_OPENED = 15
_EACH = "[*]"


def visits_to(
    sources: Sequence[Source], models: Sequence[AppModel], state: dict[str, object]
) -> list[list[Step]]:
    """The steps to each such page from wherever the phone is."""
    by_place: defaultdict[str, list[Source]] = defaultdict(list)
    for source in sources:
        by_place[shape_of(path_of(state, source.address))].append(source)
    visits = list[list[Step]]()
    for place, own in by_place.items():
        found = (_visits(model, place, own, World(model.app, state, {})) for model in models)
        opened = (_openings(model, place, own, World(model.app, state, {})) for model in models)
        visits += next(filter(None, chain(found, opened)), [])
    return distinct(visits)


def ways_into(source: Source, models: Sequence[AppModel], state: dict[str, object]) -> list[list[Step]]:
    """To the pages on which operations open the record that holds the value, from wherever the phone is."""
    place, ways = shape_of(path_of(state, source.address)), list[list[Step]]()
    for model in models:
        world = World(model.app, state, {})
        for operation in _operations_on(model, place):
            steps = operation.steps
            naming = (at for at in _naming_steps(operation, steps) if steps[at].id != PICK)
            if (at := next(naming, None)) is not None:
                view = _view_through(operation, steps[: at + 1])
                ways.append(_steps(model, view, _id_of(state, source), world))
    return distinct(filter(None, ways))


def ways_to_lists(
    paths: Sequence[str], models: Sequence[AppModel], state: dict[str, object]
) -> list[list[Step]]:
    """The steps to each page that lists the records at one of these paths, from wherever the phone is."""
    ways = (
        _steps(model, view, None, World(model.app, state, {}))[:-1]
        for path in paths
        for model in models
        for view in model.views
        if not view.arguments and any(shape_of(each.path).startswith(path + _EACH) for each in view.shows)
    )
    return distinct(filter(None, ways))


def _visits(model: AppModel, place: str, sources: Sequence[Source], world: World) -> list[list[Step]]:
    """A view tells only of what shows as it is stored, so another field may be on any page of its list."""

    def showing(wanted: str, *, of_a_record: bool) -> list[View]:
        views = (
            each
            for each in model.views
            if len(each.arguments) == of_a_record and all(lookup(world.state, path) for path in each.start)
        )
        fitting = [each for each in views if any(shape_of(own.path).startswith(wanted) for own in each.shows)]
        return sorted(fitting, key=lambda each: ("?" in each.screen, -fields_on(each), len(each.steps)))[:1]

    def fields_on(view: View) -> int:
        """A page that has more of a list's fields is likelier to have all its records."""
        return sum(shape_of(each.path).startswith(records) for each in view.shows)

    records = "".join(place.partition(_EACH)[:2])
    ids = list(dict.fromkeys(_id_of(world.state, each) for each in sources)) if _EACH in place else []
    if lists := showing(place, of_a_record=False):
        details = []
    elif details := showing(place, of_a_record=True):
        lists = []
    else:
        lists, details = showing(records, of_a_record=False), showing(records, of_a_record=True)
    visits = [_steps(model, view, None, world) for view in lists]
    if details and len(ids) <= _MOST_OPENED:
        visits.append(
            _one_after_another([own for each in ids if (own := _steps(model, details[0], each, world))])
        )
    return [*filter(None, visits)]


def _openings(model: AppModel, place: str, sources: Sequence[Source], world: World) -> list[list[Step]]:
    """No view tells of a catalogue that the state only mirrors, but an operation may search it."""
    # Searching for a record by its name does not find out that name, or that it is on a list.
    sources = [
        each for each in sources if each.other is not GONE and each.value != name_in(each.record(world.state))
    ]
    ids = list(dict.fromkeys(_id_of(world.state, each) for each in sources)) if _EACH in place else []
    for operation in _operations_on(model, place) if len(ids) <= _MOST_OPENED else ():
        if naming := _naming_steps(operation, steps := operation.search_steps):
            view = _view_through(operation, steps[: naming[-1] + 1])
            return [*filter(None, (_steps(model, view, each, world) for each in ids))]
    return []


def _operations_on(model: AppModel, place: str) -> list[Operation]:
    """Those whose first argument is a record with that place."""
    home = {each.name for each in model.collections if place.startswith(each.path + _EACH)}
    return [each for each in model.operations if each.arguments and each.arguments[0].collection in home]


def _naming_steps(operation: Operation, steps: Sequence[OperationStep]) -> list[int]:
    return [at for at, each in enumerate(steps) if operation.arguments[0].name in names_in(each.params)]


def _view_through(operation: Operation, steps: Sequence[OperationStep]) -> View:
    return View.model_construct(name=operation.name, arguments=operation.arguments[:1], steps=steps)


def _one_after_another(visits: Sequence[list[Step]]) -> list[Step]:
    """Back leads to the list, if the ways differ only in the step that opens the record."""
    steps = [*visits[0]] if visits else []
    for visit in visits[1:]:
        back = [] if visit[-2].id == PICK else [Step("system.back")]
        steps += [*back, *visit[-2:]] if visit[:-2] == visits[0][:-2] else visit
    return steps


def _id_of(state: dict[str, object], source: Source) -> object:
    depth = next((at for at, part in enumerate(source.address, start=1) if isinstance(part, int)), 0)
    record = value_at(state, source.address[:depth])
    return record.get(key_of(record)) if isinstance(record, dict) else None


def _steps(model: AppModel, view: View, record: object, world: World) -> list[Step]:
    way = Operation.model_construct(name=view.name, arguments=view.arguments, steps=view.steps)
    with suppress(TaskkitError):
        steps = Call.of(way, {each.name: record for each in view.arguments}, world).steps()
        return [*way_to_first_page(model), *(_by_its_day(each, world) for each in steps), Step("system.skim")]
    return []


def _by_its_day(step: Step, world: World) -> Step:
    """A parameter may hold the day of a record, but hardly its timestamp."""
    if step.id != PICK or "wheel" in step.params or not isinstance(stamp := step.params.get("value"), int):
        return step
    return step.given(value=str(Clock(world.state).moment(stamp).date()))
