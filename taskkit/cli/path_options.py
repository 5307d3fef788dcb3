"""The options that `path`, `enumerate-paths` and `tour` share."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import click

DEFAULT_LIMIT = 10

start_option = click.option(
    "--from",
    "start",
    metavar="NODE",
    help="Start on this screen or link, such as /chat/42?tab=files, not on the home entry.",
)
deep_links_option = click.option(
    "--deep-links", is_flag=True, help="Where the start does not lead, begin on a screen that a link opens."
)
no_back_option = click.option("--no-back", is_flag=True, help="Never press Back.")
lines_format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "jsonl"], case_sensitive=False),
    default="text",
    help="How to print the result. jsonl prints a line for each path or walk.",
)

_SELECTION = (
    click.option(
        "-k", "--k-shortest", "k", metavar="K", type=click.IntRange(1), help="The K shortest loopless paths."
    ),
    click.option(
        "--max-depth", metavar="N", type=click.IntRange(0), help="Every loopless path of at most N steps."
    ),
    click.option(
        "--limit",
        metavar="N",
        type=click.IntRange(0),
        help=f"List at most N paths to a target (by default {DEFAULT_LIMIT}, or 1 for a plain `path`). "
        "Counts are exact whatever the limit.",
    ),
    click.option("--all", "every", is_flag=True, help="List every path, however many."),
    click.option(
        "--sample", metavar="N", type=click.IntRange(1), help="Draw N of the paths, each equally likely."
    ),
    click.option("--seed", metavar="N", type=int, help="The seed of --sample; 0 by default."),
)


def selection_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options that choose paths. The command gets those that were given in `selection`."""

    @functools.wraps(command)
    def with_selection(*, every: bool, **given: Any) -> Any:
        values = {name: given.pop(name) for name in ("k", "max_depth", "limit", "sample", "seed")}
        selection = {name: value for name, value in values.items() if value is not None}
        if every + len(selection.keys() & {"k", "limit", "sample"}) > 1:
            raise click.UsageError("-k, --limit, --all and --sample each say how many paths: give only one.")
        if "seed" in selection and "sample" not in selection:
            raise click.UsageError("--seed has no effect without --sample.")
        return command(selection={**selection, "limit": None} if every else selection, **given)

    decorated: Callable[..., Any] = with_selection
    for option in reversed(_SELECTION):
        decorated = option(decorated)
    return decorated
