"""What recorded steps did: their effects, the step behind each, and those that a person probably meant."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterable, Sequence

from taskkit.appmodel.allow_list import search_traces
from taskkit.appmodel.crawl.lab import changes_between
from taskkit.appmodel.facts import moment_of
from taskkit.appmodel.lasting_changes import seems_to_last
from taskkit.appmodel.options import SELECT
from taskkit.appmodel.polarity import stored_when_on
from taskkit.appmodel.traces import is_trace
from taskkit.author.recording.draft import PAGE, DraftStep, Effect, Recording
from taskkit.author.recording.effects import effects_of, home_of
from taskkit.author.recording.items import holds_id, picks_of
from taskkit.author.recording.questions import questions_of
from taskkit.author.recording.scene import Stage, Taken, retake
from taskkit.author.recording.stored_values import as_given, mentions
from taskkit.author.recording.values import values_of
from taskkit.base.errors import TaskkitError
from taskkit.base.names import words
from taskkit.phone.steps import Step
from taskkit.state.diff import Change
from taskkit.state.paths import Key, parse
from taskkit.workspace.session import Session

MAX_STEPS = 100
MAX_EFFECTS = 500

_OPEN = "system.open"
_LONGEST_CHOICE = 3
_FROM_THE_CLOCK = "the app takes it from the clock"


async def observe(session: Session, app: str, steps: Sequence[Step]) -> Recording:
    """`steps` start in `app`, on a pristine phone."""
    apps, steps = _as_a_task_starts(session, app, steps)
    stage = await Stage.of(session, apps)
    session.report("replaying the recording")
    taken = await retake(stage, steps)
    picked = {pick.value for each in taken for pick in picks_of(each)}
    effects = effects_of(changes_between(taken[0].before.state, taken[-1].after.state), picked)
    if len(effects) > MAX_EFFECTS:
        raise TaskkitError(
            f"the recording changes {len(effects)} values, and the limit is {MAX_EFFECTS}",
            remedy="Record less, or write this task by hand.",
        )
    _blame_by_time(taken, effects)
    await _spot_the_clock(stage, steps, effects)
    chosen = await _blame_by_leaving_out(stage, taken, effects) | _blame_by_value(taken, effects)
    by_products = _by_products(effects, chosen)
    chosen |= {effect.path for effect in effects if any(holds_id(effect, item) for item in picked)}
    for effect in effects:
        if (
            moment_of(effect.after) and effect.path not in chosen
        ):  # such as today, which an hour does not change
            effect.obstacle = effect.obstacle or _FROM_THE_CLOCK
        effect.is_on = _shows_as_on(effect, taken) if effect.path in chosen or not effect.record else None
        effect.label = _label(effect, taken, is_chosen=effect.path in chosen)
    _suggest(effects, chosen, by_products)
    effects += [*_page(taken, effects), *await questions_of(stage, taken, picked)]
    values = await values_of(stage, taken, effects)
    searched = dict.fromkeys(str(taken[value.step].app) for value in values if value.kind == "item")
    known = [session.apps[name] for name in apps]
    return Recording(
        apps=apps,
        app_names=[each.name for each in known],
        language=known[0].language,
        steps=[DraftStep(id=each.step.id, params=dict(each.step.params), label=each.label) for each in taken],
        agent_actions=sum(len(each.record.gestures) for each in taken),
        effects=effects,
        values=values,
        search_traces=[path for name in searched for path in search_traces(taken[0].before.state, name)],
    )


def _as_a_task_starts(session: Session, app: str, steps: Sequence[Step]) -> tuple[list[str], list[Step]]:
    """The task's apps, and its steps from where such a task begins."""
    whole = list(steps) if steps and steps[0].id == _OPEN else [Step(_OPEN, {"app": app}), *steps]
    opened = (str(step.params["app"]) for step in whole if step.id == _OPEN)
    apps = list(dict.fromkeys(session.layout.app(name).id for name in opened))
    whole = whole if len(apps) > 1 else whole[1:]
    if not whole:
        raise TaskkitError("nothing was recorded", remedy="Use the phone first.")
    if len(whole) > MAX_STEPS:
        raise TaskkitError(
            f"the recording has {len(whole)} steps, and the limit is {MAX_STEPS}", remedy="Record less."
        )
    return apps, whole


def _slots(changes: Iterable[Change]) -> dict[str, object]:
    return {effect.slot: effect.after for effect in effects_of(changes)}


def _blame_by_time(taken: Sequence[Taken], effects: Sequence[Effect]) -> None:
    """Each effect goes to the last step that touched it."""
    for position, each in enumerate(taken):
        touched = {effect.path for effect in effects_of(each.changes)}
        for effect in effects:
            if effect.path in touched or (effect.step is None and effect.record in touched):
                effect.step = position


async def _spot_the_clock(stage: Stage, steps: Sequence[Step], effects: Sequence[Effect]) -> None:
    """What differs when the steps come later is the app's doing."""
    slots = _slots(await stage.changes_of(steps, later=True) or ())
    for effect in effects:
        if effect.kind in ("value", "field") and slots.get(effect.slot, effect.after) != effect.after:
            effect.obstacle = effect.obstacle or _FROM_THE_CLOCK


async def _blame_by_leaving_out(stage: Stage, taken: Sequence[Taken], effects: Sequence[Effect]) -> set[str]:
    """A form's choices show only when it is saved. Gives the paths of the effects that hang on one."""
    chosen = set()
    steps, last = [each.step for each in taken], max((effect.step or 0 for effect in effects), default=0)
    async for position, changes in _without_each_choice(stage, taken, last):
        slots = _slots(changes)
        for effect in effects:
            record = next((each for each in effects if each.path == effect.record), None)
            # Without its option, a setting is saved as it was.
            is_option = not record and SELECT in steps[position].id and position < (effect.step or 0)
            is_there = is_option or (record or effect).slot in slots
            is_open = effect.kind in ("value", "field") and not effect.obstacle
            if is_open and is_there and slots.get(effect.slot) != effect.after:
                effect.step = position
                chosen.add(effect.path)
    return chosen


async def _without_each_choice(
    stage: Stage, taken: Sequence[Taken], last: int
) -> AsyncIterator[tuple[int, list[Change]]]:
    """An option in a sheet can be left out only with the steps that open and close the sheet."""
    steps = [each.step for each in taken]
    for first in range(last):
        stage.session.report(f"trying without step {first + 1}")
        for end in range(first + 1, min(first + _LONGEST_CHOICE, last) + 1):
            if taken[first].before.route == taken[end - 1].after.route:
                changes = await stage.changes_of([*steps[:first], *steps[end:]])
                if changes is not None:
                    yield min(first + 1, end - 1), changes
                    break


def _blame_by_value(taken: Sequence[Taken], effects: Sequence[Effect]) -> set[str]:
    """The paths of the effects that hold what a step gave."""
    chosen = set()
    for effect in (each for each in effects if each.kind in ("value", "field", "joined")):
        givers = [at for at, each in enumerate(taken) if each.given and as_given(each.given, effect.after)]
        partly = [at for at, each in enumerate(taken) if each.given and mentions(each.given, effect.after)]
        if givers or partly:
            chosen.add(effect.path)
            effect.step = effect.step if effect.step in (givers or partly) else (givers or partly)[-1]
            effect.obstacle = None if effect.obstacle == _FROM_THE_CLOCK and givers else effect.obstacle
    return chosen


def _own_key(effect: Effect) -> str:
    keys = [part.name for part in parse(effect.path)[2:] if isinstance(part, Key)]
    is_keyed_record = effect.kind == "created" and isinstance(parse(effect.path)[-1], Key)
    return ["", "", *keys][-2 if is_keyed_record else -1]


def _shows_as_on(effect: Effect, taken: Sequence[Taken]) -> bool | None:
    each = taken[effect.step] if effect.step is not None else None
    if each is None or not isinstance(effect.after, bool) or not each.keeps_its_page:
        return None
    sense = stored_when_on(each.step, each.page, each.next_page, effect.after)
    return None if sense is None else sense == effect.after


def _label(effect: Effect, taken: Sequence[Taken], *, is_chosen: bool) -> str:
    """The words on a field or a switch say more than a key of the state; those on a Save button do not.

    Nor do those on a switch that shows no state: "Sound" may store `muted`.
    """
    step = taken[effect.step] if effect.step is not None else None
    is_field = step and is_chosen and step.given is not None and as_given(step.given, effect.after)
    is_switch = effect.is_on is not None
    shown = step.label if step and (is_field or is_switch) and step.label != step.given else ""
    return shown.rstrip(":：… ") if any(map(str.isalpha, shown)) else " ".join(words(_own_key(effect)))


def _by_products(effects: Sequence[Effect], chosen: set[str]) -> set[str]:
    """New records that the app put beside the one that was written, such as a reply to a message."""
    written = {effect.record for effect in effects if effect.path in chosen}
    created = [effect for effect in effects if effect.kind == "created"]
    homes = {(home_of(effect), effect.step) for effect in created if effect.path in written}
    return {each.path for each in created if each.path not in written and (home_of(each), each.step) in homes}


def _suggest(effects: Sequence[Effect], chosen: set[str], by_products: set[str]) -> None:
    for effect in effects:
        is_meant = seems_to_last(parse(effect.path)[2:]) and not is_trace(effect.path)
        if effect.kind == "field":
            # A flag or a quantity that an agent could change, and that nobody asked it to.
            effect.is_default = effect.path not in chosen and effect.after in (True, False)
            is_meant = effect.path in chosen or effect.is_default
        elif effect.kind == "created":
            is_written = any(each.record == effect.path and each.path in chosen for each in effects)
            is_meant = is_meant or (is_written and "search" not in effect.path.lower())
        effect.suggested = is_meant and not effect.obstacle and effect.path not in by_products
    meant = {effect.path for effect in effects if effect.suggested}
    counts = [effect for effect in effects if _is_a_count(effect) and effect.path not in chosen]
    for effect in effects:
        # A count that goes with a deed, such as that of likes, is the app's own book-keeping.
        is_by_product = effect in counts and any(
            other.suggested and other.step == effect.step for other in effects if other not in counts
        )
        if is_by_product or (effect.record and effect.record not in meant):
            effect.suggested = False


def _is_a_count(effect: Effect) -> bool:
    return effect.kind == "value" and type(effect.after) in (int, float)


def _page(taken: Sequence[Taken], effects: Sequence[Effect]) -> list[Effect]:
    start, end = taken[0].before.route, taken[-1].after.route
    if not end or end == start:
        return []
    arrival = max(at for at, each in enumerate(taken) if not each.keeps_its_page)
    return [
        Effect(
            path=PAGE,
            kind="page",
            before=start.get("path"),
            after=end["path"],
            label=taken[arrival].label or end["path"],
            step=arrival,
            suggested=not any(effect.suggested for effect in effects),
        )
    ]
