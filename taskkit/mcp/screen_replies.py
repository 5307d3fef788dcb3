"""Screens and ways in brief."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from taskkit.api.inspection.descriptions import Move, Screen, ScreenAction, ScreenTask, Ways
from taskkit.api.inspection.offers import WrittenStep, written
from taskkit.api.inspection.outline import abridged_change
from taskkit.api.inspection.pagination import Page, page_of
from taskkit.appmodel.crawl.record import RecordedStep, ShownValue, StateChange, Status
from taskkit.phone.steps import Step

_CHANGES_AN_ACTION = 4
_NO_ACTIONS = "No action is declared here. open_phone shows the real controls, and crawl_app tries them."
_FIRST_PAGE = {"actions": 3_500, "transitions": 2_500, "tasks": 700, "shows": 500, "other_states": 400}


class BriefMove(BaseModel):
    id: str
    label: str = ""
    target: str
    params: dict[str, Any] = Field(default={}, description="Those that choose this target.")
    parameters: dict[str, Any] = {}
    status: Status | None = Field(default=None, description="What the crawl found.")
    cause: str | None = None
    steps: list[WrittenStep] = Field(default=[], description="As the crawl took it, if more than its id.")


class BriefAction(BaseModel):
    id: str
    label: str = ""
    behavior: str = "other"
    parameters: dict[str, Any] = {}
    status: Status | None = Field(default=None, description="What the crawl found.")
    cause: str | None = None
    steps: list[WrittenStep] = Field(default=[], description="As the crawl took it, if more than its id.")
    changes: list[StateChange] = []
    more_changes: int = Field(default=0, description="try_steps shows them all.")


class BriefScreen(BaseModel):
    id: str
    description: str = ""
    component: str = ""
    crawled: bool = Field(description="Until crawl_app has run, nothing has a `status` or `changes`.")
    ways: list[list[str]] = Field(default=[], description="Shortest ways from the home screen, by id.")
    way_count: int = 0
    working_way: list[WrittenStep] = Field(
        default=[], description="One that the crawl took from a fresh phone."
    )
    problem: str | None = Field(default=None, description="Why it cannot be reached, or was not.")
    hint: str | None = None
    actions: Page[BriefAction] | None = None
    transitions: Page[BriefMove] | None = None
    tasks: Page[ScreenTask] | None = None
    shows: Page[ShownValue] | None = Field(default=None, description="The values of the state on it.")
    other_states: Page[str] | None = Field(default=None, description="The other screens of its route.")


class BriefWays(BaseModel):
    start: str
    node: str = Field(description="The screen on which they end.")
    count: int | None = Field(description="How many are as short.")
    ways: Page[list[BriefMove]]


def brief_screen(screen: Screen, part: str | None, offset: int) -> BriefScreen:
    """The start of every list, or one `part` from `offset`."""
    lists: dict[str, Sequence[Any]] = {
        "actions": list(map(_action, screen.actions)),
        "transitions": list(map(_move, screen.transitions)),
        "tasks": screen.tasks,
        "shows": screen.shows,
        "other_states": screen.other_states,
    }
    if part:
        return BriefScreen.model_validate(
            {"id": screen.id, "crawled": screen.crawled, part: vars(page_of(lists[part], offset))}
        )
    way = screen.crawled_way
    pages = {
        name: vars(page_of(items, characters=_FIRST_PAGE[name]))
        for name, items in lists.items()
        if items or name == "actions"
    }
    return BriefScreen.model_validate(
        {
            **screen.model_dump(include={"id", "description", "component", "crawled", "way_count"}),
            "ways": [list(map(_name, moves)) for moves in screen.ways],
            "working_way": _written(way.steps) if way and not (way.link or way.prepare) else [],
            "problem": screen.unreachable or screen.cause,
            "hint": None if screen.crawled or screen.actions else _NO_ACTIONS,
            **pages,
        }
    )


def brief_ways(ways: Ways, offset: int) -> BriefWays:
    page = page_of([list(map(_move, moves)) for moves in ways.ways], offset)
    return BriefWays(start=ways.start, node=ways.node, count=ways.count, ways=page)


def _written(steps: Sequence[RecordedStep]) -> list[WrittenStep]:
    return [written(step.to_step()) for step in steps]


def _name(move: Move) -> str:
    is_untagged = move.id.startswith("system.") and move.steps
    return str(move.steps[0].to_step() if is_untagged else Step(move.id, move.params))


def _own_steps(thing: Move | ScreenAction) -> list[WrittenStep]:
    steps = _written(thing.steps)
    return [] if steps == [thing.id] else steps


def _move(move: Move) -> BriefMove:
    return BriefMove(**move.model_dump(exclude={"steps"}), steps=_own_steps(move))


def _action(action: ScreenAction) -> BriefAction:
    return BriefAction(
        **action.model_dump(exclude={"steps", "changes", "description"}),
        steps=_own_steps(action),
        changes=list(map(abridged_change, action.changes[:_CHANGES_AN_ACTION])),
        more_changes=len(action.changes[_CHANGES_AN_ACTION:]),
    )
