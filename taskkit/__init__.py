"""Write tasks for mobile GUI agents, and prove each one by replaying it in a browser.

Each command is a function here. Task classes are in `taskkit.sdk`, and the environment in `taskkit.rl`.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from taskkit.api.coverage import coverage
    from taskkit.api.crawl import crawl_app, crawl_apps
    from taskkit.api.doctor import doctor
    from taskkit.api.episodes import replay, score
    from taskkit.api.export import export
    from taskkit.api.fix import fix
    from taskkit.api.generate import generate
    from taskkit.api.inspect import app_helpers, describe_screen, list_screens, open_phone, query_state
    from taskkit.api.lint import lint_paths, rules
    from taskkit.api.model import add_operation, app_model, app_models, try_operation
    from taskkit.api.navigation import (
        apps,
        enumerate_paths,
        export_action_tasks,
        export_nav,
        graph,
        path,
        stream_paths,
        tour,
    )
    from taskkit.api.new_task import blank_task, new_task, task_from_program, task_from_spec
    from taskkit.api.phone import serve_phone
    from taskkit.api.pictures import draw
    from taskkit.api.promote import promote
    from taskkit.api.record import record_steps, task_from_recording
    from taskkit.api.reports import graph_diff, report
    from taskkit.api.reword import reword
    from taskkit.api.run import run
    from taskkit.api.scaffold import init, new_app
    from taskkit.api.tasks import tasks
    from taskkit.api.validate import merge, validate
    from taskkit.base.errors import TaskkitError
    from taskkit.explorer.server import explore

__all__ = [
    "TaskkitError",
    "add_operation",
    "app_helpers",
    "app_model",
    "app_models",
    "apps",
    "blank_task",
    "coverage",
    "crawl_app",
    "crawl_apps",
    "describe_screen",
    "doctor",
    "draw",
    "enumerate_paths",
    "explore",
    "export",
    "export_action_tasks",
    "export_nav",
    "fix",
    "generate",
    "graph",
    "graph_diff",
    "init",
    "lint_paths",
    "list_screens",
    "merge",
    "new_app",
    "new_task",
    "open_phone",
    "path",
    "promote",
    "query_state",
    "record_steps",
    "replay",
    "report",
    "reword",
    "rules",
    "run",
    "score",
    "serve_phone",
    "stream_paths",
    "task_from_program",
    "task_from_recording",
    "task_from_spec",
    "tasks",
    "tour",
    "try_operation",
    "validate",
]

# Imported on first use, so that a task file or `--help` pays for none of them.
_MODULES = {
    "api.new_task": ("blank_task", "new_task", "task_from_program", "task_from_spec"),
    "api.coverage": ("coverage",),
    "api.crawl": ("crawl_app", "crawl_apps"),
    "api.doctor": ("doctor",),
    "api.episodes": ("replay", "score"),
    "api.export": ("export",),
    "api.generate": ("generate",),
    "api.lint": ("lint_paths", "rules"),
    "api.tasks": ("tasks",),
    "api.model": ("add_operation", "app_model", "app_models", "try_operation"),
    "api.navigation": (
        "apps",
        "enumerate_paths",
        "export_action_tasks",
        "export_nav",
        "graph",
        "path",
        "stream_paths",
        "tour",
    ),
    "api.pictures": ("draw",),
    "api.validate": ("merge", "validate"),
    "api.reports": ("graph_diff", "report"),
    "api.phone": ("serve_phone",),
    "api.inspect": ("app_helpers", "describe_screen", "list_screens", "open_phone", "query_state"),
    "api.promote": ("promote",),
    "api.run": ("run",),
    "api.fix": ("fix",),
    "api.reword": ("reword",),
    "api.record": ("record_steps", "task_from_recording"),
    "api.scaffold": ("init", "new_app"),
    "explorer.server": ("explore",),
    "base.errors": ("TaskkitError",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
