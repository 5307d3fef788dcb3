"""`taskkit replay`"""

from __future__ import annotations

import json
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taskkit.base.plurals import counted
from taskkit.cli.options import (
    allow_host_option,
    format_option,
    jobs_option,
    scheduler_option,
    url_option,
    workspace_option,
)
from taskkit.cli.output import show, show_json
from taskkit.cli.progress import progress_display

if TYPE_CHECKING:
    from taskkit.episodes.replay import Divergence, Replayed

_CHANGES_SHOWN = 8


@click.command()
@click.argument("recordings", metavar="RECORDING...", nargs=-1, required=True, type=Path)
@click.option("--state-only", is_flag=True, help="Compare the state, and not what the page shows.")
@jobs_option
@scheduler_option
@allow_host_option
@url_option
@format_option
@workspace_option
def command(recordings: tuple[Path, ...], output_format: str, **options: Any) -> int:
    """Play recorded episodes again, and name the first step of each that diverges.

    A RECORDING is a file that the environment wrote, or a folder of them.

    \b
    Example:
      taskkit replay runs
    """
    from taskkit.api.episodes import replay

    with closing(progress_display()) as progress:
        result = replay(*recordings, on_progress=progress.update, **options)
    statuses = Counter(episode.status for episode in result.episodes)
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
    else:
        for episode in result.episodes:
            _show_episode(episode)
        tally = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        show(f"{counted(len(result.episodes), 'episode')}: {tally}", bold=True)
    return int(statuses["same"] < len(result.episodes))


def _show_episode(episode: Replayed) -> None:
    place = f"{episode.file}:{episode.line}  {episode.task}, seed {episode.seed}"
    if episode.divergence:
        show(f"diverged  {place}", colour="red")
        _show_divergence(episode.divergence)
    elif episode.reason:
        show(f"error     {place}", colour="red")
        show(f"  {episode.reason}")
    elif not episode.is_whole:
        show(f"same      {place}: it has no end, and stops after {counted(episode.steps, 'step')}")


def _show_divergence(found: Divergence) -> None:
    from taskkit.api.inspection.outline import outline

    action = f" {json.dumps(found.action, ensure_ascii=False)}" if found.action else ""
    show(f"  {f'step {found.step}{action}' if found.step else 'at the start'}: {found.reason}")
    for side, changes in (("recorded", found.only_recorded), ("replayed", found.only_replayed)):
        for change in changes[:_CHANGES_SHOWN]:
            show(f"    {side}  {change.path}: {outline(change.before, 100)} -> {outline(change.after, 100)}")
        if more := len(changes[_CHANGES_SHOWN:]):
            show(f"    {side}  and {more} more, which --format json lists")
