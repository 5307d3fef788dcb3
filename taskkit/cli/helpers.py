"""`taskkit helpers`"""

from __future__ import annotations

from pathlib import Path

import click

from taskkit.cli.options import format_option, workspace_option
from taskkit.cli.output import note, show, show_json


@click.command("helpers")
@click.argument("app")
@click.option("--find", metavar="WORDS", help="Only those whose signature or doc has these words.")
@click.option("--kind", metavar="KIND", help="class, property, method, function, sampler, check or constant.")
@format_option
@workspace_option
def command(app: str, find: str | None, kind: str | None, output_format: str, workspace: Path | None) -> int:
    """List the accessors, samplers, checks and constants that an app's tasks can use, without running them.

    The app's own come first, then those that serve every app. Each line starts with its line in the file.

    \b
    Example:
      taskkit helpers wechat --kind sampler
    """
    from taskkit.api.inspect import app_helpers
    from taskkit.api.inspection.helpers import grouped

    result = app_helpers(app, find=find, kind=kind, workspace=workspace)
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
    else:
        for number, group in enumerate(grouped(result.helpers)):
            show("\n" * (number > 0) + group.file, bold=True)
            show(group.import_line, colour="cyan")
            for helper in group.helpers:
                show(f"{helper.line:>5}  {helper.signature}" + (f"  # {helper.doc}" if helper.doc else ""))
                if helper.lax:
                    show(f"{'':>5}  lax: {helper.lax}", colour="yellow")
        if not result.helpers:
            note("No helper fits. Leave --find or --kind out to see all.")
    for problem in result.unreadable:
        note(f"warning: {problem}")
    return int(bool(result.unreadable))
