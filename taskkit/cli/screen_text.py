"""A screen in words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from taskkit.api.inspection.descriptions import ListedScreen, Move, Screen, ScreenAction
from taskkit.api.inspection.outline import abridged_change
from taskkit.appmodel.crawl.record import RecordedStep, StateChange, Way
from taskkit.base.plurals import counted
from taskkit.cli.nav_text import columns, one_line
from taskkit.cli.output import note, show
from taskkit.proof.render.phrases import sides_of, value_text

_CHANGES_AN_ACTION = 5
_PASSING_TASKS = 5
_SHOWN_VALUES = 12
_VALUE = 300


def show_screens(screens: Sequence[ListedScreen]) -> None:
    if not screens:
        note("No screen or action has these words. Try fewer, or words of the app's own language.")
    for screen in screens:
        show(one_line(f"{screen.id}  {screen.description}"), bold=True)
        for line in columns(list(screen.actions.items())):
            show(f"  {line}")


def show_screen(screen: Screen) -> None:
    component = f"({screen.component})" if screen.component else ""
    show(
        "  ".join(map(one_line, filter(None, (screen.app, screen.id, screen.description, component)))),
        bold=True,
    )
    show_section("Ways here", list(_ways(screen)))
    show_section("Actions", list(_actions(screen.actions)) or ["none known"])
    show_section("Transitions", list(_transitions(screen.transitions)))
    show_section("Other states of this route", screen.other_states)
    shown = [[value.path, value.label or ""] for value in screen.shows]
    show_section("Shows", _at_most(columns(shown), _SHOWN_VALUES))
    show_section("Tasks", _tasks(screen))
    show_section("Screenshot", [screen.screenshot] if screen.screenshot else [])
    if not screen.crawled:
        note(f"\nTo see what works and what each action changes, run `taskkit crawl {screen.app}`.")


def show_section(title: str, lines: Sequence[str]) -> None:
    if lines:
        show(f"\n{title}", bold=True)
    for line in lines:
        show(f"  {line}")


def change_text(change: StateChange) -> str:
    return f"{change.path}: {' → '.join(sides_of(abridged_change(change), _VALUE))}"


def _at_most(lines: list[str], count: int) -> list[str]:
    rest = len(lines) - count
    return [*lines[:count], f"… and {rest} more, which --format json has"] if rest > 1 else lines


def _ways(screen: Screen) -> Iterator[str]:
    for way in screen.ways:
        yield " → ".join(map(_named, way)) or "It is the home screen."
    if (rest := screen.way_count - len(screen.ways)) > 0:
        yield f"… and {rest:,} more that are as short"
    if screen.unreachable:
        yield f"None. {screen.unreachable}"
    if screen.crawled_way and screen.crawled_way != Way():
        yield f"crawled: {_crawled(screen.crawled_way)}"
    if screen.cause:
        yield f"The crawl did not get here: {screen.cause}"


def _crawled(way: Way) -> str:
    parts = [f"set {path} to {value_text(value)}" for path, value in way.prepare.items()]
    return "; ".join(filter(None, [*parts, way.link and f"open the link {way.link}", _steps(way.steps)]))


def _steps(steps: Sequence[RecordedStep]) -> str:
    return " → ".join(str(step.to_step()) for step in steps)


def _named(thing: Move | ScreenAction) -> str:
    if thing.id.startswith("system.") and thing.steps:
        return _steps(thing.steps)
    chosen = thing.params if isinstance(thing, Move) else {}
    parts = [*thing.parameters, *(f"{key}={value_text(value)}" for key, value in chosen.items())]
    return f"{thing.id}({', '.join(parts)})" if parts else thing.id


def _findings(thing: Move | ScreenAction) -> Iterator[str]:
    if thing.cause:
        yield f"    {one_line(thing.cause)}"
    if thing.steps and _steps(thing.steps) != _named(thing):
        yield f"    as {_steps(thing.steps)}"


def _actions(actions: Sequence[ScreenAction]) -> Iterator[str]:
    rows = [(_named(action), action.behavior, action.status or "", action.label) for action in actions]
    for action, line in zip(actions, _table(rows), strict=True):
        yield line
        yield from _findings(action)
        yield from (
            f"    {text}" for text in _at_most(list(map(change_text, action.changes)), _CHANGES_AN_ACTION)
        )


def _transitions(moves: Sequence[Move]) -> Iterator[str]:
    rows = [(_named(move), f"→ {move.target}", move.status or "", move.label) for move in moves]
    for move, line in zip(moves, _table(rows), strict=True):
        yield line
        yield from _findings(move)


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Without the columns that are empty."""
    filled = [column for column in zip(*rows, strict=True) if any(column)]
    return columns(list(zip(*filled, strict=True)))


def _tasks(screen: Screen) -> list[str]:
    acting = [
        (task.id, f"{task.file}:{task.line}", ", ".join(task.actions))
        for task in screen.tasks
        if task.actions
    ]
    passing = [task.id for task in screen.tasks if not task.actions]
    names = ", ".join(_at_most(passing, _PASSING_TASKS))
    return [
        *columns(acting),
        *([f"{counted(len(passing), 'task')} only coming here: {names}"] if passing else []),
    ]
