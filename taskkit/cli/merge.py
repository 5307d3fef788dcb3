"""`taskkit merge`"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from taskkit.cli.options import format_option, html_option, junit_option, workspace_option
from taskkit.cli.proof_text import show_proof
from taskkit.cli.validate import conclude


@click.command()
@click.argument("reports", metavar="REPORT...", nargs=-1, required=True, type=Path)
@junit_option
@html_option
@format_option
@workspace_option
def command(reports: tuple[Path, ...], output_format: str, **options: Any) -> int:
    """Put the JSON reports of a run's shards together, and report as `validate` does.

    \b
    Example:
      taskkit validate --shard 1/2 --format json > 1.json
      taskkit validate --shard 2/2 --format json > 2.json
      taskkit merge 1.json 2.json --html report.html
    """
    from taskkit.api.validate import merge

    result = merge(*reports, **options)
    if output_format == "text":
        for proof in result.tasks:
            show_proof(proof)
    return conclude(result, output_format)
