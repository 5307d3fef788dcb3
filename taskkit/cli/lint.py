"""`taskkit lint`"""

from __future__ import annotations

import gc
from pathlib import Path
from typing import Any

import click

from taskkit.cli.options import workspace_option
from taskkit.nav.collector import collector_paused


def _by_glob(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, list[str]]:
    ignores: dict[str, list[str]] = {}
    for value in values:
        glob, _colon, rules = value.rpartition(":")
        if not glob or not rules:
            raise click.BadParameter(f"write GLOB:RULES, such as 'tasks/old/*:TK3', not {value!r}")
        ignores.setdefault(glob, []).append(rules)
    return ignores


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option(
    "--profile",
    type=click.Choice(["default", "mobilegym"], case_sensitive=False),
    help="mobilegym turns the conventions on too.",
)
@click.option("--select", multiple=True, metavar="RULES", help="Run only these rules.")
@click.option("--extend-select", multiple=True, metavar="RULES", help="Run these rules too.")
@click.option("--ignore", multiple=True, metavar="RULES", help="Do not run these rules.")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Report nothing in these files.")
@click.option(
    "--per-file-ignores",
    multiple=True,
    metavar="GLOB:RULES",
    callback=_by_glob,
    help="Ignore rules in some files.",
)
@click.option("--config", metavar="FILE", help="Read the settings from this TOML file.")
@click.option("--baseline", metavar="FILE", help="Report only the findings that are not in this baseline.")
@click.option("--no-baseline", is_flag=True, help="Report the baseline's findings too.")
@click.option(
    "--write-baseline",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Accept today's findings in the baseline.",
)
@click.option("--fix", is_flag=True, help="Apply the safe fixes, and report what is left.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and write nothing.")
@click.option("--statistics", is_flag=True, help="Count the findings by rule, and what was unknown.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "sarif", "github"], case_sensitive=False),
    default="text",
    help="How to print the result.",
)
@workspace_option
def command(
    paths: tuple[str, ...],
    select: tuple[str, ...],
    baseline: str | None,
    no_baseline: bool,
    write_baseline: str | None,
    diff: bool,
    statistics: bool,
    output_format: str,
    workspace: Path | None,
    **options: Any,
) -> int:
    """Check apps, tasks and splits without running them.

    A PATH is a file, a folder, an app or a selector of tasks. With none, the whole workspace is
    checked. RULES are codes, prefixes of codes or names, with commas between them; `taskkit rule` lists them.

    \b
    Examples:
      taskkit lint
      taskkit lint tasks --select TK3 --format sarif
      taskkit lint --write-baseline
    """
    if no_baseline and baseline:
        raise click.UsageError("Give --baseline or --no-baseline, not both.")
    with collector_paused():
        from taskkit.api.lint import lint_layout, lint_paths
        from taskkit.cli.lint_text import show_result

        result = lint_paths(
            *paths,
            workspace=workspace,
            select=select or None,
            baseline=False if no_baseline else write_baseline or baseline or True,
            write_baseline=write_baseline is not None,
            diff=diff,
            **options,
        )
        # The process is about to end, and collecting every syntax tree first would only delay that.
        gc.freeze()
    show_result(result, lint_layout(paths, workspace).root, output_format, diff=diff, statistics=statistics)
    return 2 if result.failures else int(bool(result.findings))
