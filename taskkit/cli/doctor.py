"""`taskkit doctor`"""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from taskkit.cli.options import format_option, url_option, workspace_option
from taskkit.cli.output import show, show_json

if TYPE_CHECKING:
    from taskkit.api.doctor import Diagnosis


@click.command()
@workspace_option
@url_option
@format_option
def command(workspace: Path | None, url: str | None, output_format: str) -> int:
    """Say what is missing and how to get it. Exit with 1 if taskkit cannot do without it.

    \b
    Example:
      taskkit doctor -C ../mobilegym
    """
    from taskkit.api.doctor import doctor

    diagnosis = doctor(workspace=workspace, url=url)
    if output_format == "json":
        show_json({"ok": diagnosis.ok, **asdict(diagnosis)})
    else:
        _show_text(diagnosis)
    return 0 if diagnosis.ok else 1


def _show_text(diagnosis: Diagnosis) -> None:
    width = max(len(check.name) for check in diagnosis.checks)
    for check in diagnosis.checks:
        failure = ("MISSING", "red") if check.required else ("warning", "yellow")
        status, colour = ("ok", None) if check.ok else failure
        heading = f"{status:<7}  {check.name:<{width}}  "
        show(heading + check.detail, colour=colour)
        if check.remedy:
            show(" " * len(heading) + check.remedy)
    missing = [check.name for check in diagnosis.checks if check.required and not check.ok]
    show()
    show(f"Missing: {', '.join(missing)}." if missing else "Nothing required is missing.", bold=True)
