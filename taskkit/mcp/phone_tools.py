"""The tools of the server's one phone."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from taskkit.api import inspect
from taskkit.api.inspection.offers import Offer, WrittenStep, written
from taskkit.api.inspection.outline import abridged_change
from taskkit.api.inspection.pagination import Page, page_of
from taskkit.api.inspection.sights import FailedStep, Judged, Sight, TakenStep, TaskStart
from taskkit.api.inspection.state import StateView
from taskkit.appmodel.crawl.record import StateChange
from taskkit.base.errors import TaskkitError
from taskkit.mcp.arguments import Offset, check_inside
from taskkit.workspace.layout import Layout

if TYPE_CHECKING:
    from taskkit.api.inspection.live import LivePhone

_CONTROLS, _TEXT, _CHANGES, _CHECKS = 3_000, 1_000, 2_000, 4_000

Picture = Annotated[bool, Field(description="Whether to send an image of the page too.")]


class PhoneReply(BaseModel):
    """look_at_phone gives the rest of a list."""

    task: TaskStart | None = None
    taken: list[TakenStep] = []
    failure: FailedStep | None = None
    changes: Page[StateChange] | None = Field(default=None, description="Those that a judge would see.")
    app: str | None = Field(default=None, description="None on the home screen.")
    route: str | None = None
    screen: str | None = Field(default=None, description="The declared screen that the route is.")
    keyboard: bool = Field(default=False, description="If it is open, `system.back` only closes it.")
    text: Page[str] | None = Field(default=None, description="Row by row, including what needs scrolling.")
    controls: Page[Offer] | None = None
    steps: Page[WrittenStep] | None = Field(default=None, description="All since the phone was opened.")
    screenshot: SkipJsonSchema[bytes | None] = Field(default=None, exclude=True)


class BriefVerdict(Judged):
    """Failed checks come first."""

    more_checks: int = 0
    more_unexpected_changes: int = Field(default=0, description="look_at_phone lists every change.")


class Closed(BaseModel):
    was_open: bool


class PhoneTools:
    def __init__(self, layout: Layout, url: str | None) -> None:
        self._layout, self._url = layout, url
        self._phone: LivePhone | None = None
        self._turn = threading.Lock()

    @contextmanager
    def held(self) -> Iterator[LivePhone]:
        """The open phone, which no other call can touch meanwhile."""
        with self._turn:
            if self._phone is None:
                raise TaskkitError("no phone is open", remedy="Call open_phone first.")
            yield self._phone

    def open_phone(
        self,
        app: Annotated[str | None, Field(description="The app to open. With none, the home screen.")] = None,
        task: Annotated[str | None, Field(description="A task's id: start where that task starts.")] = None,
        seed: Annotated[int, Field(description="Which instance of the task.")] = 0,
        screenshot: Picture = True,
    ) -> PhoneReply:
        """Open the phone in its pristine state, or in a task's start state. Call it again to start over.

        The reply lists the controls on offer, each with the exact step that works it.
        """
        from taskkit.api.inspection.live import LivePhone

        check_inside(self._layout, app)
        check_inside(self._layout, task, to_run=True)
        with self._turn:
            phone = self._phone or LivePhone(self._layout, self._url)
            try:
                start = phone.reset(app, task=task, seed=seed)
                reply = _reply(phone, phone.look(), screenshot, task=start)
            except BaseException:
                if phone is not self._phone:
                    phone.close()
                raise
            self._phone = phone
            return reply

    def try_steps(
        self,
        steps: Annotated[
            list[str | dict[str, Any]],
            Field(min_length=1, description='Each is an id, or {"id": "...", "params": {...}}.'),
        ],
        screenshot: Picture = True,
    ) -> PhoneReply:
        """Take steps on the open phone, from where it is, until one fails. Gives the state diff and the page.

        Steps are written as in a task's `optimal_paths`, and {name} is a parameter of the open task. A step
        scrolls to its control by itself. Besides the app's ids there are system.back(page), system.home,
        system.enter, system.skim, system.open(app), system.type(value, field), system.tap(text | icon |
        role | point, row, index, gesture), system.swipe(direction), system.drag(from, to),
        system.pick(wheel, value) and system.wait(seconds).
        """
        with self.held() as phone:
            attempt = phone.try_steps(*steps)
            changes = page_of(list(map(abridged_change, attempt.changes)), characters=_CHANGES)
            return _reply(
                phone, attempt.page, screenshot, taken=attempt.taken, failure=attempt.failure, changes=changes
            )

    def look_at_phone(
        self,
        part: Annotated[
            Literal["controls", "text", "changes", "steps"] | None,
            Field(description="Give only this list. `changes` and `steps` are all since open_phone."),
        ] = None,
        offset: Offset = 0,
        screenshot: Picture = False,
    ) -> PhoneReply:
        """Look at the open phone without touching it, or get the rest of a long list."""
        with self.held() as phone:
            if part is None and not offset:
                return _reply(phone, phone.look(), screenshot, task=phone.task)
            reply = PhoneReply(screenshot=phone.screenshot() if screenshot else None)
            if part == "changes":
                reply.changes = page_of(list(map(abridged_change, phone.changes())), offset)
            elif part == "steps":
                reply.steps = page_of(list(map(written, phone.steps)), offset)
            elif part == "text":
                reply.text = page_of(phone.look().text, offset)
            else:
                reply.controls = page_of(phone.look().controls, offset)
            return reply

    def judge_phone(
        self,
        answers: Annotated[
            list[str | int | float | list[str | int | float]] | None,
            Field(description="For a task that asks: one for each answer field. They count as submitted."),
        ] = None,
    ) -> BriefVerdict:
        """Ask the judge of the task that the phone was opened on what it makes of the phone as it is.

        If the task's file was edited, the new judge answers, after the steps so far were taken again.
        """
        with self.held() as phone:
            judged = phone.judge(*answers or ())
        changes = page_of(list(map(abridged_change, judged.unexpected_changes)), characters=_CHANGES).items
        checks = page_of(sorted(judged.checks, key=lambda check: check.passed), characters=_CHECKS).items
        return BriefVerdict(
            **judged.model_dump(exclude={"checks", "unexpected_changes"}),
            checks=checks,
            more_checks=len(judged.checks) - len(checks),
            unexpected_changes=changes,
            more_unexpected_changes=len(judged.unexpected_changes) - len(changes),
        )

    def query_state(
        self,
        path: Annotated[
            str,
            Field(
                description="Such as apps.home.rooms[id=r1].name or os.settings. `*` takes every key, "
                "`[]` every item, and `[field]` that field of each. Empty for the root."
            ),
        ] = "",
        find: Annotated[
            str | None, Field(description="List the values and keys below `path` that hold this text.")
        ] = None,
        pristine: Annotated[
            bool, Field(description="Read a fresh phone's state though one is open.")
        ] = False,
        offset: Offset = 0,
    ) -> StateView:
        """Read the open phone's state, or with none open, the pristine one. Long values are outlined."""
        with self._turn:
            if self._phone and not pristine:
                return self._phone.query(path, find=find, offset=offset)
        return inspect.query_state(path, find=find, offset=offset, workspace=self._layout.root, url=self._url)

    def close_phone(self) -> Closed:
        """Close the phone and its browser."""
        with self._turn:
            phone, self._phone = self._phone, None
            if phone:
                phone.close()
        return Closed(was_open=phone is not None)


def _reply(phone: LivePhone, page: Sight, screenshot: bool, **more: Any) -> PhoneReply:
    return PhoneReply(
        **more,
        app=page.app,
        route=page.route,
        screen=None if page.screen == page.route else page.screen,
        keyboard=page.keyboard,
        text=page_of(page.text, characters=_TEXT),
        controls=page_of(page.controls, characters=_CONTROLS),
        screenshot=phone.screenshot() if screenshot else None,
    )
