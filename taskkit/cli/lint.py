"""`taskkit lint`"""

from __future__ import annotations

from pathlib import Path

import click

from taskkit.cli.options import format_option, workspace_option
from taskkit.cli.output import note, show, show_json


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--select", multiple=True)
@click.option("--profile")
@format_option
@workspace_option
def command(
    paths: tuple[str, ...],
    select: tuple[str, ...],
    profile: str | None,
    output_format: str,
    workspace: Path | None,
) -> int:
    """Check apps, tasks and splits without running them."""
    from taskkit.api.linting import lint_paths

    result = lint_paths(*paths, workspace=workspace, select=select, profile=profile)
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
    else:
        for finding in result.findings:
            show(f"{finding.file}:{finding.line}: {finding.rule} {finding.message}")
    for failure in result.failures:
        note(f"{failure.where} failed on {failure.file}: {failure.error}")
    return 2 if result.failures else int(bool(result.findings))
