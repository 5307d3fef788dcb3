"""`taskkit reword`"""

from __future__ import annotations

from typing import Any

import click

from taskkit.cli.new_task import show_task
from taskkit.cli.options import format_option, seeds_option, url_option, workspace_option
from taskkit.cli.output import note, show_json


@click.command()
@click.argument("task")
@click.argument("instructions", metavar="INSTRUCTION...", nargs=-1, required=True)
@seeds_option
@url_option
@format_option
@workspace_option
def command(task: str, instructions: tuple[str, ...], output_format: str, **options: Any) -> int:
    """Give a task other instructions, and prove it again.

    Each must say every parameter, as {name}. Exits with 1, and changes nothing, if the proof fails.

    \b
    Example:
      taskkit reword clock.DeleteAlarm "I no longer need the alarm “{alarm}”."
    """
    from taskkit.api.reword import reword

    result = reword(task, *instructions, progress=note, **options)
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
    else:
        show_task(result.tasks[0])
    return int(result.tasks[0].rejected)
