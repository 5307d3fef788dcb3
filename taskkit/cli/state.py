"""`taskkit state`"""

from __future__ import annotations

from typing import Any

import click

from taskkit.cli.options import format_option, url_option, workspace_option
from taskkit.cli.output import show, show_json
from taskkit.cli.start_options import seed_of, seed_option, task_option


@click.command("state")
@click.argument("path", default="", required=False)
@click.option("--find", metavar="TEXT", help="List the values and keys below PATH that hold this text.")
@click.option("--offset", type=click.IntRange(0), default=0, metavar="N", help="Start after N entries.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Give N entries. By default, a page.")
@task_option
@seed_option
@url_option
@format_option
@workspace_option
def command(path: str, seed: int | None, output_format: str, **options: Any) -> None:
    """Show the state of a pristine phone at PATH. A long value is outlined, an entry a line.

    PATH is written as in a task. `*` takes every key, `[]` every item, and `[field]` that field of each.

    \b
    Examples:
      taskkit state apps.clock.settings
      taskkit state 'clock.alarms[id=a1].label'
      taskkit state 'clock.alarms[label]'
      taskkit state --find Gym
    """
    from taskkit.api.inspect import query_state
    from taskkit.cli.state_text import state_lines

    view = query_state(path, seed=seed_of(options["task"], seed), **options)
    if output_format == "json":
        show_json(view.model_dump(mode="json"))
    else:
        show("\n".join(state_lines(view, "--offset {}")))
