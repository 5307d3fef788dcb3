"""The server: its tools, and how it ends."""

from __future__ import annotations

import json
import os
import signal
from contextlib import suppress
from importlib.metadata import version

import psutil

from taskkit.base.jsonfile import schema_of
from taskkit.mcp.calls import ACTS, READS, ToolServer
from taskkit.mcp.inspection_tools import Looking
from taskkit.mcp.model_tools import Modelling
from taskkit.mcp.phone_tools import PhoneTools
from taskkit.mcp.recorder_tools import RecordingTools
from taskkit.mcp.scaffold_tools import Scaffolding
from taskkit.mcp.task_tools import SPEC_SCHEMA_URI, Authoring
from taskkit.program.codegen.spec import TaskSpec
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.processes import await_end, descendants

_ENDINGS = (signal.SIGTERM, signal.SIGINT)
_GRACE_SECONDS = 1.0

_INSTRUCTIONS = """\
taskkit writes tasks for mobile GUI agents, and proves each by replaying it in a browser.
A task is a Python class with an instruction, a start state, a judge and a solution.
The workspace is {root}, and paths are relative to it.

The short way: call app_model for each app, then draft_task with a `program` of a few lines over its lists and
operations. It derives the start state, the judge and the solution, and proves the task.

Where no operation fits, do the task yourself with open_phone and try_steps, then call study_steps and
draft_from_steps. list_apps, list_screens, describe_screen, query_state and list_tasks show what there is.
For a judge of your own, draft a blank task and edit its file, with what list_helpers offers.
Then lint, and validate until it is proven. fix proposes edits for a faulty task.

A list with a `next_offset` goes on: call again with that `offset`. Keys at their default are left out."""


def build_server(layout: Layout, url: str | None, phone: PhoneTools) -> ToolServer:
    instructions = _INSTRUCTIONS.format(root=layout.root)
    server = ToolServer(
        "taskkit", instructions=instructions, version=version("gui-taskkit"), log_level="WARNING"
    )
    looking, authoring = Looking(layout, url), Authoring(layout, url)
    scaffolding, recording = Scaffolding(layout), RecordingTools(layout, url, phone)
    server.offer(scaffolding.init, ACTS)
    server.offer(scaffolding.new_app, ACTS)
    server.offer(looking.list_apps, READS)
    server.offer(looking.list_tasks, READS)
    server.offer(looking.list_screens, READS)
    server.offer(looking.describe_screen, READS)
    server.offer(looking.find_paths, READS)
    server.offer(looking.list_helpers, READS)
    server.offer(looking.crawl_app, ACTS)
    modelling = Modelling(layout, url, recording)
    server.offer(modelling.app_model, ACTS)
    server.offer(modelling.try_operation, ACTS)
    server.offer(modelling.add_operation, ACTS)
    server.offer(phone.query_state, READS)
    server.offer(phone.open_phone, ACTS)
    server.offer(phone.try_steps, ACTS)
    server.offer(phone.look_at_phone, READS)
    server.offer(phone.judge_phone, ACTS)
    server.offer(phone.close_phone, ACTS)
    server.offer(recording.study_steps, ACTS)
    server.offer(recording.draft_from_steps, ACTS)
    server.offer(authoring.draft_task, ACTS)
    server.offer(authoring.lint, READS)
    server.offer(authoring.explain_rule, READS)
    server.offer(authoring.validate, ACTS)
    server.offer(authoring.fix, ACTS)
    server.offer(authoring.reword, ACTS)

    @server.resource(SPEC_SCHEMA_URI, mime_type="application/schema+json")
    def task_spec_schema() -> str:
        """The JSON Schema of the `spec` of draft_task."""
        return json.dumps(schema_of(TaskSpec), ensure_ascii=False, separators=(",", ":"))

    return server


def serve(layout: Layout, url: str | None) -> None:
    """Answer on standard output until standard input ends. No browser outlives this."""
    os.chdir(layout.root)  # a relative path must mean the same wherever the client started the server
    phone = PhoneTools(layout, url)
    for number in _ENDINGS:
        signal.signal(number, _end_at_once)
    try:
        build_server(layout, url, phone).run("stdio")
    finally:
        phone.close_phone()


def _end_at_once(number: int, _: object) -> None:
    """An orderly exit would wait for the thread that reads standard input, and clients soon kill."""
    for ending in _ENDINGS:
        signal.signal(ending, signal.SIG_IGN)
    family = descendants(psutil.Process())
    for member in family:
        with suppress(psutil.Error):
            member.terminate()
    await_end(family, _GRACE_SECONDS)
    for member in {*family, *descendants(psutil.Process())}:
        with suppress(psutil.Error):
            member.kill()
    os._exit(128 + number)
