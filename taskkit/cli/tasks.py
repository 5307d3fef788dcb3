"""`taskkit tasks`"""

from __future__ import annotations

from pathlib import Path

import click

from taskkit.cli.misplaced import warn_of_misplaced_tasks
from taskkit.cli.options import format_option, workspace_option
from taskkit.cli.output import note, show, show_json


@click.command()
@click.argument("selectors", metavar="[SELECTOR]...", nargs=-1)
@format_option
@workspace_option
def command(selectors: tuple[str, ...], output_format: str, workspace: Path | None) -> int:
    """List tasks without running their code. A SELECTOR is a task id, a suite, a glob, a file or a split.

    \b
    Example:
      taskkit tasks 'clock.*'
    """
    from taskkit.api.tasks import tasks

    warn_of_misplaced_tasks(workspace, is_static=True)
    listed = tasks(*selectors, workspace=workspace)
    if output_format == "json":
        show_json([task.model_dump() for task in listed])
    elif not listed:
        note("There is no task yet. Write one with `taskkit new-task APP`.")
    else:
        width = max(len(task.id) for task in listed)
        for task in listed:
            summary = task.error or next(iter(task.templates), "")
            show(
                f"{task.id:<{width}}  {' '.join(summary.split())}".rstrip(),
                colour="red" if task.error else None,
            )
    return int(any(task.error for task in listed))
