"""One episode on one phone, in a worker."""

from __future__ import annotations

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

from taskkit.episodes.actions import SPOKEN, Action
from taskkit.episodes.messages import Frame, Opening, Start, Wants
from taskkit.nav.routes import screens_at
from taskkit.phone.agent import Glance, glance, hold_time, perform
from taskkit.phone.phone import Phone
from taskkit.proof.episode import BrokenTask, Episode
from taskkit.proof.instance import set_up
from taskkit.sdk import sheet
from taskkit.sdk.episode import budget
from taskkit.state.allow import unexcused
from taskkit.state.diff import Change, diff
from taskkit.state.signatures import NewIds, digest
from taskkit.workspace.adapters import Judgement, Snapshot
from taskkit.workspace.session import Session


class Handset:
    """A phone on which an episode does not depend on those before it.

    An app's data enters the state when the app is first opened, and an agent may open any. So all are loaded.
    """

    def __init__(self, phone: Phone, pristine: dict[str, Any], locale: str) -> None:
        self.phone = phone
        self.locale = locale
        self.pristine = pristine
        self._digests: dict[str, str] = {}

    @classmethod
    async def new(cls, session: Session, scale: int, locale: str) -> Handset:
        phone = await session.new_phone(scale, locale)
        await phone.wait_for_data(None)
        return cls(phone, await phone.peek_state(), locale)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.phone, name)

    async def reset(self, app_ids: Sequence[str] | None = None) -> None:
        await self.phone.reset(None)

    def digest_of(self, app: str) -> str:
        if app not in self._digests:
            own = self.pristine["apps"].get(app) or {}
            self._digests[app] = digest({key: value for key, value in own.items() if key != "_temp"})
        return self._digests[app]


@asynccontextmanager
async def open_play(session: Session, handset: Handset, start: Start) -> AsyncIterator[Play]:
    session.report(None)
    async with set_up(session, start.task, start.seed, None, handset) as (task, baseline):
        episode = Episode(session, start.task, start.seed, task, baseline)
        episode.phone = handset.phone
        if start.version == 1:
            await hold_time(handset.phone)
        yield Play(episode, handset, start.version)


class Play:
    def __init__(self, episode: Episode, handset: Handset, version: int) -> None:
        self.episode = episode
        self.taken: list[Action] = []
        self.view = ""
        """A digest of what the page of the last frame held, wherever it was scrolled to."""
        self._handset = handset
        self._version = version
        self._reply: str | None = None
        self._last = handset.pristine
        self._screenshot: bytes | None = None
        """Of the screen as it is. Words leave it so."""

    def opening(self, lead_in: Sequence[Action] = ()) -> Opening:
        episode, task = self.episode, self.episode.task
        with episode.blame("working out the budget"):
            allowed = budget(task)
        return Opening(
            episode.instruction, episode.params, list(task.apps), task.difficulty, allowed, (*lead_in,)
        )

    async def act(self, action: Action) -> str | None:
        """Gives why the action cannot be taken, in which case only time has passed."""
        self.episode.session.report(None)
        refusal = None if action["type"] in SPOKEN else await self._perform(action)
        if action["type"] == "ANSWER":
            self._reply = action["value"]
        self.taken.append(action)
        return refusal

    async def _perform(self, action: Action) -> str | None:
        self._screenshot = None
        if action["type"] == "AWAKE" and self._version > 1:
            action = action | {
                "app": self.episode.session.adapter.app_named(action["value"], self._installed)
            }
        return await perform(self.episode.phone, action)

    @cached_property
    def _installed(self) -> dict[str, str]:
        return {app["id"]: app["name"] for app in self._handset.pristine["os"].get("installedApps", [])}

    async def frame(self, wants: Wants) -> Frame:
        phone = self.episode.phone
        if wants.screenshot and self._screenshot is None:
            self._screenshot = await phone.screenshot()
        seen = await glance(phone, elements=wants.elements)
        state, pristine = await phone.peek_state(), self._handset.pristine
        so_far = self._changes(pristine, state)
        new_ids = NewIds(so_far, pristine)
        route = {key: new_ids.in_text(text) for key, text in seen.route.items()}
        lasting = [[each.path, each.before, each.after] for each in new_ids.in_changes(so_far)]
        start = [self.episode.instruction, *map(self._handset.digest_of, self.episode.task.apps)]
        before, self._last, self.view = self._last, state, digest(new_ids.in_text(seen.shown))
        return Frame(
            route=route,
            screen=self._screen(seen),
            keyboard=seen.keyboard,
            state_hash=digest([start, lasting, route, self._reply]),
            page_hash=digest([self.view, seen.scrolled, seen.keyboard]),
            changes=new_ids.in_changes(self._changes(before, state)),
            judgement=await self._judge(Snapshot(state, seen.route)),
            screenshot=self._screenshot if wants.screenshot else None,
            elements=seen.elements,
        )

    @cached_property
    def _ignored(self) -> list[str]:
        ignored = self.episode.session.adapter.package.BaseTask.always_ignore
        return [path for path in ignored if path != f"apps.{sheet.APP}"]

    def _changes(self, before: dict[str, Any], after: dict[str, Any]) -> list[Change]:
        return unexcused(diff(before, after), self._ignored)

    def _screen(self, seen: Glance) -> str:
        graph = self.episode.session.graph(seen.route["app"]) if seen.route else None
        screens = screens_at(graph, seen.route["path"]) if graph else []
        return screens[0].id if screens else seen.route.get("path", "")

    async def _judge(self, now: Snapshot) -> Judgement:
        """A judge that breaks midway may yet work at the end, so that is no error of the episode so far."""
        try:
            return await self.episode.judge(now, self._reply)
        except BrokenTask as error:
            return replace(_UNJUDGED, error=str(error))


_UNJUDGED = Judgement(success=False, clean=True, progress=0.0, checks=[], warnings=[], error=None)
