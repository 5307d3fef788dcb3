"""Options that mean the same in every command."""

from __future__ import annotations

from pathlib import Path

import click


def _own_or_group_directory(ctx: click.Context, _: click.Parameter, value: Path | None) -> Path | None:
    return value or ctx.find_root().obj


workspace_option = click.option(
    "-C",
    "workspace",
    metavar="DIR",
    type=Path,
    callback=_own_or_group_directory,
    help="Work in this workspace.",
)
format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="How to print the result.",
)
url_option = click.option(
    "--url", metavar="URL", help="Use the simulator that runs here, in place of serving one."
)
seeds_option = click.option(
    "--seeds",
    type=click.IntRange(1),
    default=5,
    show_default=True,
    metavar="N",
    help="Prove on the seeds 0 to N-1.",
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1),
    metavar="N",
    help="Run N at once. By default, as many as cores and memory allow.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Spread the work over the Dask cluster of this scheduler."
)
allow_host_option = click.option(
    "--allow-host", "allow_hosts", multiple=True, metavar="HOST", help="Let task code reach this host."
)
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="By default, a free one."
)
solutions_option = click.option(
    "--solutions", type=Path, metavar="FILE", help="Take solutions from this JSON or Python file."
)
junit_option = click.option("--junit", type=Path, metavar="FILE", help="Also write the result as JUnit XML.")
html_option = click.option("--html", type=Path, metavar="FILE", help="Also write it as one HTML page.")
