"""One simulated phone: its state, its apps, and replaying steps on it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.files import write_atomic
from taskkit.phone import bridge
from taskkit.phone.bridge import PageFault, PhoneError, call, first_line, time_limit
from taskkit.phone.gestures import Act, Focus, Gesture
from taskkit.phone.look import Look
from taskkit.phone.mirror import State, StateMirror
from taskkit.phone.records import Control, Moment, Replay, StepFailure, StepRecord, Survey, failure_message
from taskkit.phone.steps import InvalidStep, Step, parse_step
from taskkit.phone.window import Window
from taskkit.sdk import sheet

__all__ = ["Control", "Moment", "Phone", "PhoneError", "Replay", "State", "StepFailure", "StepRecord"]

MAX_PLAYED_STEPS = 300
SECONDS_PER_STEP = 2.0
LOAD_SECONDS = 15.0

Solution = Callable[[Look], Iterable[object]]

# A page that lives on keeps a little of every episode.
RESETS_A_PAGE = 100
# Enough to change an id made of seconds, and too little to change the minute that a page shows.
_HESITATION_MS = 1013


class Phone:
    """A page that runs a simulator. `Browser.new_phone` makes one."""

    def __init__(self, page: Page, url: str, window: Window) -> None:
        self.page = page
        self.url = url
        self.resets = 0
        self.reloads = 0
        self._late_scripts: list[str] = []
        self._window = window
        self._mirror = StateMirror()

    async def load(self, app_ids: Sequence[str] | None = ()) -> None:
        """Boot the simulator, and take the state in which it starts as the pristine one."""
        remedy = "Start the simulator, or check its address."
        try:
            response = await self.page.goto(self.url, wait_until="commit", timeout=LOAD_SECONDS * 1000)
        except PlaywrightError as error:
            cause = first_line(error).removeprefix("Page.goto: ").removesuffix(f" at {self.url}")
            raise PhoneError(f"cannot open the simulator at {self.url}: {cause}", remedy=remedy) from error
        if response and not response.ok:
            raise PhoneError(f"{self.url} answers with HTTP status {response.status}", remedy=remedy)
        async with time_limit("starting the simulator"):
            await self._window.shrink()
        await call(self.page, "starting the simulator", "start", _listed(app_ids), self._late_scripts)

    async def close(self) -> None:
        with suppress(PhoneError):
            async with time_limit("closing"):
                await self.page.context.close()

    async def reset(self, app_ids: Sequence[str] | None = None) -> None:
        """Go back to the pristine state, with the data of these apps loaded (of all apps for None)."""
        self.resets += 1
        if self.resets % RESETS_A_PAGE == 0 or not await self._reset_in_place(app_ids):
            await self.reboot(app_ids)

    async def _reset_in_place(self, app_ids: Sequence[str] | None) -> bool:
        # A page that has thrown or wandered off may yet be mended by a reload. A hung one is not.
        with suppress(PageFault):
            # Its code would first run in the middle of an episode, which costs a reload.
            if self.resets == 1 and not await call(self.page, "resetting", "resetInPlace", []):
                await call(self.page, "loading the AnswerSheet", "openApp", sheet.APP)
            return not await call(self.page, "resetting", "resetInPlace", _listed(app_ids))
        return False

    async def reboot(self, app_ids: Sequence[str] | None = ()) -> None:
        """The slow reset, which also undoes what comparing states cannot see."""
        self.reloads += 1
        with suppress(PageFault):
            self._late_scripts += await call(self.page, "resetting", "wipe")
        await self.load(app_ids)

    async def hesitate(self, milliseconds: int = _HESITATION_MS) -> None:
        """Make the rest of this episode happen a moment later, with other random numbers."""
        await call(self.page, "letting time pass", "hesitate", milliseconds)

    async def wait_for_data(self, app_ids: Sequence[str] | None = None) -> None:
        await call(self.page, "loading the apps' data", "loadData", _listed(app_ids))

    async def get_state(self) -> State:
        """The whole state, as a copy that the caller may change."""
        await self._read_state()
        return self._mirror.copy()

    async def peek_state(self) -> State:
        """The whole state, only to be read: unchanged sections are shared between calls, and with moments."""
        await self._read_state()
        return self._mirror.shared()

    async def _read_state(self) -> None:
        known, token = self._mirror.ask()
        self._mirror.hear(token, await call(self.page, "reading the state", "changedSections", known, token))

    async def set_state(self, patch: Mapping[str, Any], deep: bool = True, reload: bool = False) -> None:
        """Merge `{"apps": ..., "os": ...}` into the state, and let the page show it."""
        check_patch(patch)
        if unknown := await call(self.page, "setting the state", "setState", dict(patch), deep):
            raise await self._unknown_app(unknown[0])
        if reload:
            async with time_limit("reloading"), self.page.expect_event("load", timeout=0):
                await call(self.page, "reloading", "reloadKeepingState")
            await self.wait_for_data([])

    async def route(self) -> dict[str, str]:
        """The `app` in front and its `path`; empty on the home screen."""
        route: dict[str, str] = await call(self.page, "reading the route", "route")
        return route

    async def open_app(self, app_id: str) -> None:
        if await call(self.page, f"opening {app_id}", "openApp", app_id) is None:
            raise await self._unknown_app(app_id)

    async def _unknown_app(self, app_id: str) -> TaskkitError:
        return unknown_name("app", app_id, await call(self.page, "listing the apps", "installedApps"))

    async def open_link(self, app_id: str, route: str) -> None:
        """Jump to a route of an open app, as a link would. No solution can do that."""
        await call(self.page, f"opening {route}", "openLink", app_id, route)

    async def close_apps(self) -> None:
        """Swipe every app away, as a user may. What they stored stays."""
        await call(self.page, "closing the apps", "closeApps")

    async def warm_apps(self, app_ids: Iterable[str]) -> None:
        """Open each app once, and end on the home screen."""
        for app_id in app_ids:
            await self.open_app(app_id)
        await self.go_home()

    async def go_home(self) -> None:
        await call(self.page, "going home", "goHome")

    async def screenshot(self, path: Path | None = None) -> bytes:
        """The screen as a PNG, also saved to `path` if one is given."""
        async with time_limit("taking a screenshot"):
            image = await self._window.screenshot()
        if path is not None:
            write_atomic(path, image, overwrite=True)
        return image

    async def controls(self) -> list[Control]:
        """What the foreground offers, including the controls that need scrolling."""
        return [Control.from_page(found) for found in await call(self.page, "listing controls", "controls")]

    async def survey(self) -> Survey:
        return Survey.model_validate(await call(self.page, "surveying the page", "survey"))

    async def texts(self) -> list[str]:
        """The runs of text that the foreground shows, in order, including those that need scrolling."""
        return [text for row in await self.rows() for text in row]

    async def rows(self) -> list[list[str]]:
        """The same runs, with those that stand side by side together."""
        rows: list[list[str]] = await call(self.page, "reading the page", "rows")
        return rows

    async def act(self, gesture: Gesture) -> Act:
        """Carry out a person's gesture, and name the step that would repeat it."""
        done = await call(self.page, "using the phone", "act", gesture.model_dump(exclude_none=True))
        if "refused" in done:
            raise TaskkitError(done["refused"])
        return Act.model_validate(done)

    async def focus(self) -> Focus | None:
        field = await call(self.page, "reading the page", "focus")
        return field and Focus.model_validate(field)

    async def replay(self, steps: Sequence[Step], *, screenshot: Path | None = None) -> Replay:
        """Take the steps until one fails. Only then is the screenshot saved."""
        sent = _sendable(steps)
        outcome = await call(self.page, "replaying steps", "replay", sent, seconds=_seconds_for(len(sent)))
        return await self._read_outcome(outcome, 0, screenshot)

    async def trace(
        self, steps: Sequence[Step], *, rows: bool = False, screenshot: Path | None = None
    ) -> tuple[Replay, list[Moment]]:
        """Replay, and give the phone as it was after each step that was taken."""
        return await self._trace(steps, rows, 0, screenshot)

    async def _trace(
        self, steps: Sequence[Step], rows: bool, first_index: int, screenshot: Path | None
    ) -> tuple[Replay, list[Moment]]:
        known, token = self._mirror.ask()
        given = (_sendable(steps), rows, known, token)
        outcome = await call(self.page, "replaying steps", "trace", *given, seconds=_seconds_for(len(steps)))
        moments = []
        for taken in outcome["records"]:
            self._mirror.hear(token, taken["sections"])
            moments.append(Moment(self._mirror.shared(), taken["route"], taken["rows"]))
        return await self._read_outcome(outcome, first_index, screenshot), moments

    async def play(
        self, solution: Solution, values: Mapping[str, Any], *, screenshot: Path | None = None
    ) -> Replay:
        """Take the steps that `solution(look)` yields; `look` shows the phone after the steps so far."""
        await self._read_state()
        look = Look(self._mirror.shared, await self.rows())
        steps = solution(look)
        if not isinstance(steps, Iterable) or isinstance(steps, str | Mapping):
            raise InvalidStep(f"the solution gave {steps!r}, not steps", remedy="Yield each step.")
        records: list[StepRecord] = []
        for index, raw in enumerate(steps):
            step = parse_step(raw, values)
            if index == MAX_PLAYED_STEPS:
                cause = f"the solution goes on past the limit of {MAX_PLAYED_STEPS} steps"
                place = await call(self.page, "reading the route", "place")
                endless = {"kind": "endless", "message": cause, "place": place}
                return Replay(records, await self._failure(index, step, endless, screenshot))
            taken, moments = await self._trace([step], True, index, screenshot)
            records += taken.steps
            if taken.failure:
                return Replay(records, taken.failure)
            look.turn_to(moments[0].rows)
        return Replay(records)

    async def fill_sheet(
        self, answers: Sequence[str | list[str]], *, submit: bool = True, screenshot: Path | None = None
    ) -> Replay:
        """Open the AnswerSheet and give one answer per field: a list for a repeatable one."""
        texts = [
            [*map(str, answer)] if isinstance(answer, list | tuple) else str(answer) for answer in answers
        ]
        seconds = _seconds_for(sum(len(text) if isinstance(text, list) else 1 for text in texts))
        outcome = await call(
            self.page, "filling the AnswerSheet", "fillSheet", texts, submit, seconds=seconds
        )
        return await self._read_outcome(outcome, 0, screenshot)

    async def _read_outcome(
        self, outcome: Mapping[str, Any], first_index: int, screenshot: Path | None
    ) -> Replay:
        records = [StepRecord.from_page(Step(**taken["step"]), taken) for taken in outcome["records"]]
        if not (failed := outcome["failure"]):
            return Replay(records)
        index = first_index + len(records)
        return Replay(records, await self._failure(index, Step(**failed["step"]), failed, screenshot))

    async def _failure(
        self, index: int, step: Step, failed: Mapping[str, Any], screenshot: Path | None
    ) -> StepFailure:
        offered = (
            [*map(Control.from_page, failed["offered"])] if "offered" in failed else await self.controls()
        )
        if screenshot is not None:
            await self.screenshot(screenshot)
        message = failure_message(index, step, failed["message"], failed["place"], offered)
        return StepFailure(index, step, failed["kind"], message, offered, screenshot)


def _listed(app_ids: Sequence[str] | None) -> list[str] | None:
    return None if app_ids is None else list(app_ids)


def _sendable(steps: Sequence[Step]) -> list[dict[str, Any]]:
    return [{"id": step.id, "params": dict(step.params)} for step in steps]


def _seconds_for(steps: int) -> float:
    return bridge.CALL_SECONDS + steps * SECONDS_PER_STEP


def check_patch(patch: object) -> None:
    """Simulators ignore what they do not know, which would leave a task set up wrongly in silence."""
    remedy = 'Write {"apps": {"<app>": {...}}}, {"os": {...}} or both.'
    if not isinstance(patch, Mapping):
        raise TaskkitError(f"a state patch is a dict, not a {type(patch).__name__}", remedy=remedy)
    for key, section in patch.items():
        if key not in ("apps", "os"):
            raise TaskkitError(f"the state patch has the unknown key {key!r}", remedy=remedy)
        if section is not None and not isinstance(section, Mapping):
            raise TaskkitError(f"{key!r} in the state patch is not a dict", remedy=remedy)
