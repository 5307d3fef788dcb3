"""The judge inputs of the fixture `taskkit_inputs`."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any

from taskkit.api.inspection.pristine import pristine_state
from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.phone.phone import check_patch
from taskkit.proof.answers import Entry, as_reply
from taskkit.pytest_plugin import jobs
from taskkit.pytest_plugin.settings import Task, task_ref
from taskkit.state.lazy_copy import copied
from taskkit.state.merge import merge
from taskkit.workspace.adapters import Snapshot
from taskkit.workspace.builds import check_built_for
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.in_process import InProcess
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.worker import Worker
from taskkit.workspace.session import Session

Patch = Mapping[str, Any]
Job = Callable[[Session, TaskRef, int], Awaitable[jobs.Episode]]


class JudgeInputs:
    """Whatever it gives is the caller's own, to change at will."""

    def __init__(self, layout: Layout, url: str | None) -> None:
        self._layout = layout
        self._url = url
        self._library = InProcess(layout)
        self._worker: Worker | None = None
        self._episodes: dict[tuple[Job, TaskRef, int], jobs.Episode] = {}

    def pristine(self) -> dict[str, Any]:
        """The state of a fresh phone."""
        state: dict[str, Any] = copied(self._pristine)
        return state

    def build(
        self,
        changes: Patch | None = None,
        *,
        start: Patch | None = None,
        answer: object = None,
        route: Mapping[str, str] | None = None,
    ) -> Any:
        """A `JudgeInput`: the pristine state patched by `start` before, and by `changes` too after.

        `answer` is both the reply and the submitted AnswerSheet; a list holds one for each field.
        """
        if route is not None and not (isinstance(route, Mapping) and "path" in route):
            raise TaskkitError(
                f"{route!r} is no route", remedy='Write {"app": "clock", "path": "/settings"}.'
            )
        before = _patched(self._pristine, start)
        after = _patched(before, changes)
        entries = [] if answer is None else _entries(answer)
        if entries:
            answers = {str(position): entry for position, entry in enumerate(entries)}
            sheet = after["apps"].get("answer_sheet") or {}
            after["apps"]["answer_sheet"] = sheet | {"answers": answers, "submitted": True}
        reply = as_reply(entries) if entries else None
        return self._library.judge_input(Snapshot(before, {}), Snapshot(after, dict(route or {})), reply)

    def solved(self, task: Task, seed: int = 0) -> tuple[Any, Any]:
        """The instance of this seed, and its input once the solution was replayed and the answer given."""
        return self._case(jobs.solved, task, seed)

    def idle(self, task: Task, seed: int = 0) -> tuple[Any, Any]:
        """The instance of this seed, and its input if the agent does nothing."""
        return self._case(jobs.idle, task, seed)

    def judge(self, task: Any, judge_input: Any) -> Any:
        """The `JudgeResult` as the runner gets it, with the answer from the AnswerSheet if there is one."""
        if isinstance(task, str | type):
            raise TaskkitError("an instance is judged", remedy="Call the class, or use solved() or idle().")
        return self._library.judge(task, judge_input)

    def close(self) -> None:
        if self._worker:
            self._worker.stop()

    @cached_property
    def _pristine(self) -> dict[str, Any]:
        return pristine_state(self._layout, self._url)

    def _case(self, job: Job, task: Task, seed: int) -> tuple[Any, Any]:
        ref = task_ref(self._layout, task)
        if (job, ref, seed) not in self._episodes:
            check_built_for(self._layout, [ref], self._url)
            # Not the phone's worker, since a test may use both.
            self._worker = self._worker or Worker(self._layout, url=self._url, browser=False)
            self._episodes[job, ref, seed] = self._worker.run(job, ref, seed)
        episode = self._episodes[job, ref, seed]
        before, after = (Snapshot(copied(at.state), dict(at.route)) for at in (episode.before, episode.after))
        instance = (self._library.task_class(ref) if isinstance(task, str) else task)(
            **deepcopy(episode.params)
        )
        vars(instance).update(deepcopy(episode.attributes), _suite=ref.suite, _env_state=before.state)
        return instance, self._library.judge_input(before, after, episode.reply)


def _patched(state: dict[str, Any], patch: Patch | None) -> dict[str, Any]:
    check_patch({} if patch is None else patch)
    sections = {group: dict(section) for group, section in (patch or {}).items() if section}
    for app in sections.get("apps", {}).keys() - state["apps"].keys():
        raise unknown_name("app", app, state["apps"])
    return merge(state, sections)


def _entries(answer: object) -> Sequence[Entry]:
    return [
        [*map(str, each)] if isinstance(each, list | tuple) else str(each)
        for each in (answer if isinstance(answer, list | tuple) else [answer])
    ]
