"""The options that put the phone where a task starts."""

from __future__ import annotations

import click

task_option = click.option("--task", metavar="ID", help="Start where this task starts.")
seed_option = click.option("--seed", type=int, metavar="N", help="With --task: its seed, by default 0.")


def seed_of(task: str | None, seed: int | None) -> int:
    if seed is not None and task is None:
        raise click.UsageError("--seed goes with --task.")
    return seed or 0
