"""The calls of the recorder."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from taskkit.author.recording.draft import Choices
from taskkit.author.recording.recorder import Live, Preview
from taskkit.author.report import NewTask
from taskkit.explorer.jobs import Job
from taskkit.explorer.server_state import ServerState
from taskkit.explorer.task_calls import pictures_of
from taskkit.phone.gestures import Gesture
from taskkit.proof.report import DEFAULT_SEEDS


def recording(server: ServerState) -> dict[str, Any]:
    """Where the recorder stands, so that a page that was reloaded can go on."""
    return {"live": server.recorder.current(), "recording": server.recorder.recording}


def start_recording(server: ServerState, app: str) -> int:
    chosen = server.app(app)
    return _job(server, f"Open {chosen.name}", lambda: server.recorder.start(chosen.id))


def act(server: ServerState, gesture: Gesture) -> Live:
    return server.recorder.act(gesture)


def undo(server: ServerState) -> Live:
    return server.recorder.undo()


def redo(server: ServerState) -> Live:
    return server.recorder.redo()


def draft_outcome(server: ServerState, choices: Choices) -> dict[str, Any]:
    """What a page that was reloaded had shown."""
    found = server.recorder.outcome(choices)
    return {"proven": _pictured(server, found)} if isinstance(found, Preview) else {"saved": found}


def _pictured(server: ServerState, proven: Preview) -> dict[str, Any]:
    return proven.model_dump() | {"pictures": pictures_of(server, proven.proof)}


def stop_recording(server: ServerState) -> int:
    return _job(server, "Study the recording", server.recorder.stop)


def preview(server: ServerState, choices: Choices) -> Preview:
    return server.recorder.preview(choices)


def prove_draft(server: ServerState, choices: Choices) -> int:
    def work() -> dict[str, Any]:
        return _pictured(server, server.recorder.prove(choices, range(DEFAULT_SEEDS)))

    return _job(server, "Prove the recorded task", work)


def save_draft(server: ServerState, choices: Choices) -> NewTask:
    return server.recorder.save(choices)


def _job(server: ServerState, title: str, work: Callable[[], object]) -> int:
    def reporting(job: Job) -> object:
        with server.recorder.worker.reporting_to(job.report):
            return work()

    link = f"#/record/{quote(server.recorder.app, safe='')}" if server.recorder.app else None
    return server.jobs.start(title, "recording", reporting, link).id


CALLS: list[Callable[..., object]] = [
    recording, start_recording, act, undo, redo, stop_recording, preview, prove_draft, draft_outcome,
    save_draft,
]  # fmt: skip
