"""The calls of the recorder."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from taskkit.author.report import NewTask
from taskkit.explorer.desk import Desk
from taskkit.explorer.jobs import Job
from taskkit.explorer.task_calls import pictures_of
from taskkit.phone.gestures import Gesture
from taskkit.proof.report import DEFAULT_SEEDS
from taskkit.recording.draft import Choices
from taskkit.recording.recorder import Live, Preview


def recording(desk: Desk) -> dict[str, Any]:
    """Where the recorder stands, so that a page that was reloaded can go on."""
    return {"live": desk.recorder.current(), "recording": desk.recorder.recording}


def start_recording(desk: Desk, app: str) -> int:
    chosen = desk.app(app)
    return _job(desk, f"Open {chosen.name}", lambda: desk.recorder.start(chosen.id))


def act(desk: Desk, gesture: Gesture) -> Live:
    return desk.recorder.act(gesture)


def undo(desk: Desk) -> Live:
    return desk.recorder.undo()


def stop_recording(desk: Desk) -> int:
    return _job(desk, "Study the recording", desk.recorder.stop)


def preview(desk: Desk, choices: Choices) -> Preview:
    return desk.recorder.preview(choices)


def prove_draft(desk: Desk, choices: Choices) -> int:
    def work() -> dict[str, Any]:
        proven = desk.recorder.prove(choices, range(DEFAULT_SEEDS))
        return proven.model_dump() | {"pictures": pictures_of(desk, proven.proof)}

    return _job(desk, "Prove the recorded task", work)


def save_draft(desk: Desk, choices: Choices) -> NewTask:
    return desk.recorder.save(choices)


def _job(desk: Desk, title: str, work: Callable[[], object]) -> int:
    def reporting(job: Job) -> object:
        with desk.recorder.worker.reporting_to(job.report):
            return work()

    link = f"#/record/{quote(desk.recorder.app, safe='')}" if desk.recorder.app else None
    return desk.jobs.start(title, "recording", reporting, link).id


CALLS: list[Callable[..., object]] = [
    recording, start_recording, act, undo, stop_recording, preview, prove_draft, save_draft,
]  # fmt: skip
