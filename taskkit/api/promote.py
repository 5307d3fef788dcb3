"""`promote`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

from taskkit.api.validate import seed_list
from taskkit.author.promotion.destination import destination_of
from taskkit.author.promotion.report import Promotion
from taskkit.author.promotion.run import Request, run
from taskkit.base.errors import TaskkitError
from taskkit.proof.plan import ProofPlan
from taskkit.proof.report import DEFAULT_SEEDS
from taskkit.workspace.layout import find_layout
from taskkit.workspace.ledger import turn_at_ledgers
from taskkit.workspace.selectors import select_tasks
from taskkit.workspace.suite_layout import suite_layout_of


def promote(
    task: str | Path,
    suite: str,
    *,
    name: str | None = None,
    dry_run: bool = False,
    seeds: int | Sequence[int] = DEFAULT_SEEDS,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Callable[[str], None] | None = None,
) -> Promotion:
    """Move a generated task into a hand-written suite, with offline tests from the states of its proof.

    Nothing changes if the task is not proven under its new id, or if a test would fail: the result's
    `status` is then `refused`, with the `reason`.
    """
    suites = suite_layout_of(find_layout(workspace))
    chosen, *others = select_tasks(suites.layout, [str(task)])
    if others:
        raise TaskkitError(
            f"{str(task)!r} names {len(others) + 1} tasks", remedy=f"Give the id of one, such as {chosen.id}."
        )
    if chosen.problem:
        raise TaskkitError(chosen.problem)
    plan = ProofPlan(tuple(seed_list(seeds)), widen=isinstance(seeds, int))
    to = destination_of(suites, chosen, suite, name)
    with nullcontext() if dry_run else turn_at_ledgers(suites.layout, progress):
        return run(suites, Request(chosen, to, plan, dry_run, url, progress or (lambda _: None)))
