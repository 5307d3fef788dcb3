"""`taskkit coverage`"""

from __future__ import annotations

from pathlib import Path

import click

from taskkit.cli.options import format_option, workspace_option
from taskkit.cli.output import show_json


@click.command("coverage")
@click.argument("names", metavar="[APP]...", nargs=-1)
@format_option
@workspace_option
def command(names: tuple[str, ...], output_format: str, workspace: Path | None) -> int:
    """Count the screens and actions that generated tasks reach, beside the hand-written ones.

    With no APP, every app is taken. No task's code is run.

    \b
    Example:
      taskkit coverage clock
    """
    from taskkit.api.coverage import coverage
    from taskkit.cli.coverage_text import show_coverage

    result = coverage(*names, workspace=workspace)
    if output_format == "json":
        show_json(result.model_dump())
    else:
        show_coverage(result)
    return 0
