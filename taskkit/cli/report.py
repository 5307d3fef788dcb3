"""`taskkit report`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from taskkit.base.errors import TaskkitError
from taskkit.cli.graph_options import graph_options
from taskkit.cli.nav_text import report_skipped
from taskkit.cli.options import format_option, workspace_option
from taskkit.cli.output import show_json

if TYPE_CHECKING:
    from taskkit.api.graph_source import GraphOptions


@click.command("report")
@click.argument("names", metavar="[APP]...", nargs=-1)
@graph_options
@workspace_option
@format_option
def command(names: tuple[str, ...], options: GraphOptions, workspace: Path | None, output_format: str) -> int:
    """Report unreachable screens and why, dangling edges, dead ends, depths, and actions that no task covers.

    APP is an app's id, or the path of a declaration. With none, every app is taken.

    \b
    Example:
      taskkit report navigation.declaration.ts
    """
    from taskkit.api.reports import report
    from taskkit.cli.report_text import show_reports

    errors: list[TaskkitError] = []
    reports = report(*names, on_error=errors.append, workspace=workspace, **options)
    if output_format == "json":
        show_json([app_report.to_json() for app_report in reports])
    else:
        show_reports(reports)
    return report_skipped(errors)
