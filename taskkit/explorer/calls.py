"""Every call that the page can make, by its name under /api/. Arguments are checked against the types."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pydantic import ConfigDict, validate_call

from taskkit.explorer import app_calls, episode_calls, model_calls, record_calls, task_calls
from taskkit.explorer.server_state import ServerState

NEWS_SECONDS = 25


def news(server: ServerState, since: int) -> dict[str, Any]:
    return server.jobs.news(since, NEWS_SECONDS)


def result(server: ServerState, job: int) -> object:
    return server.jobs.get(job).result


def cancel(server: ServerState, job: int, gently: bool = False) -> None:
    server.jobs.cancel(job, gently=gently)


_checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))
_functions: list[Callable[..., object]] = [news, result, cancel]
_functions += [*app_calls.CALLS, *task_calls.CALLS, *record_calls.CALLS, *episode_calls.CALLS]
_functions += model_calls.CALLS

CALLS = {function.__name__: _checked(function) for function in _functions}
