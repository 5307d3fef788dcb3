"""The calls of the list of recorded episodes and of one episode."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from taskkit.api.inspection.visual import episodes as recorded
from taskkit.base.errors import TaskkitError
from taskkit.episodes.episode_file import RecordedEpisode, episodes_in, recordings_at
from taskkit.explorer.jobs import Job
from taskkit.explorer.server_state import ServerState
from taskkit.workspace.editions import edition_of


def _files(server: ServerState) -> dict[str, Path]:
    """The page can name no other file."""
    named = [file for path in server.recordings for file in recordings_at(path)]
    files = named if server.recordings else recorded.recordings_below(server.layout.root)
    return {server.layout.relative(file): file for file in files}


def episodes(server: ServerState) -> list[dict[str, Any]]:
    return [
        row
        for name, file in _files(server).items()
        for row in server.kept(("episodes", name), edition_of(file), lambda: _rows(name, file))  # noqa: B023
    ]


def _rows(name: str, file: Path) -> list[dict[str, Any]]:
    try:
        return [_row(name, each) for each in episodes_in(file)]
    except TaskkitError as error:
        return [{"file": name, "line": 1, "task": name, "instruction": str(error), "ending": "error"}]


def _row(name: str, each: RecordedEpisode) -> dict[str, Any]:
    return {
        "file": name,
        "line": each.line,
        **each.start.model_dump(include={"task", "seed", "instruction"}),
        "steps": len(each.steps),
        "reward": sum(step.reward for step in each.steps),
        "ending": recorded.ending_of(each),
        "stop_reason": each.end and each.end.stop_reason,
    }


def _episode(server: ServerState, name: str, line: int) -> RecordedEpisode:
    file = _files(server).get(name)
    found = next((each for each in episodes_in(file) if each.line >= line), None) if file else None
    if found is None:
        remedy = "Name its folder with `taskkit explore --recording PATH`."
        raise TaskkitError("there is no recorded episode here", file=name, line=line, remedy=remedy)
    return found


def episode(server: ServerState, file: str, line: int = 1) -> dict[str, Any]:
    found = _episode(server, file, line)
    return _row(file, found) | {"film": recorded.film_of(found)}


def rerun(server: ServerState, file: str, line: int = 1) -> int:
    found = _episode(server, file, line)
    task = server.task(found.start.task)

    def work(_: Job) -> recorded.Rerun:
        server.viewer.renew_if_edited(task.apps)
        return server.viewer.run(recorded.rerun, task, found)

    return server.jobs.start(f"Replay {task.id}", "looking", work).id


CALLS: list[Callable[..., object]] = [episodes, episode, rerun]
