"""`taskkit init`"""

from __future__ import annotations

from pathlib import Path

import click

from taskkit.cli.nav_text import columns
from taskkit.cli.options import format_option, workspace_option
from taskkit.cli.output import show, show_json
from taskkit.cli.scaffold_text import show_next


@click.command("init")
@click.option(
    "--source",
    metavar="URL|WHEEL",
    help="Where CI installs taskkit from: a git URL, or a wheel in the workspace. It is not on PyPI.",
)
@workspace_option
@format_option
def command(source: str | None, workspace: Path | None, output_format: str) -> None:
    """Set up a workspace, or add to a MobileGym checkout.

    It writes settings, a .gitignore, a GitHub workflow, the MCP configuration and a guide for coding agents.
    Whatever exists is kept, so it is safe to run again. With -C, the folder is made if need be.

    \b
    Example:
      taskkit init --source vendor/gui_taskkit-0.1.0-py3-none-any.whl
    """
    from taskkit.api.scaffold import init

    result = init(source=source, workspace=workspace)
    if output_format == "json":
        show_json(result.model_dump())
        return
    for line in columns([(file.status, file.file, file.purpose) for file in result.files]):
        show(line)
    for file in result.files:
        if file.note:
            show(f"\n{file.file}", bold=True)
            show(f"  {file.note}")
    show_next(result.next)
