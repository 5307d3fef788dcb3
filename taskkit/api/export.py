"""`export`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

from taskkit.api.validate import seed_list
from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.plurals import counted
from taskkit.episodes.export.folder import export_folder
from taskkit.episodes.export.order import Export, Kind, Left, Order, Row
from taskkit.episodes.export.parts import make_part
from taskkit.episodes.export.sides import Sides
from taskkit.episodes.export.split_files import LICENCE_NOTE, assemble
from taskkit.episodes.export.task_set import check_can_write_parquet
from taskkit.episodes.export.verdicts import vet
from taskkit.episodes.host import check_scale, pool_for
from taskkit.episodes.messages import Start
from taskkit.episodes.solution_actions import NoSolution
from taskkit.proof.report import DEFAULT_SEEDS
from taskkit.proof.solutions_file import entries_of
from taskkit.workspace.builds import check_built_for
from taskkit.workspace.fingerprint import digest_of
from taskkit.workspace.layout import find_layout
from taskkit.workspace.pool.progress import Meter, Progress
from taskkit.workspace.selectors import required_tasks


def export(
    kind: Kind,
    *selectors: str | Path,
    out: Path | str,
    seeds: int | Sequence[int] = DEFAULT_SEEDS,
    wrong_turns: float = 0.0,
    scale: int = 1,
    observation: Literal["screenshot", "elements"] = "screenshot",
    solutions: Path | str | None = None,
    force: bool = False,
    include_faulty: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    allow_hosts: Sequence[str] = (),
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Callable[[str], None] | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Export:
    """Write `demos`, `grounding` pairs or a Parquet set of `tasks` into the folder `out`, split by split.

    `seeds` is how many, from 0, or which. `wrong_turns` is the share of demonstrations that try to take one.
    `observation` is what the `messages` of a demonstration show.
    What an earlier run made of an unchanged task is used again. `force` replaces files that were edited.

    Each task is validated first, and one that is faulty is left out unless `include_faulty` is set.
    """
    order = replace(_order(kind, scale, wrong_turns), observation=observation)
    layout = find_layout(workspace)
    tasks = required_tasks(layout, selectors, url)
    check_built_for(layout, tasks, url)
    pool = pool_for(layout, url, allow_hosts, jobs, scheduler)
    written = entries_of(Path(solutions).absolute()) if solutions else {}
    sides, chosen_seeds = Sides(layout), seed_list(seeds)
    leaks = {task.id: leak for task in tasks if (leak := sides.leak_of(task))}

    with export_folder(Path(out), kind, force=force, note=progress) as folder:
        vetted = vet(pool, [task for task in tasks if task.id not in leaks], written, on_progress)
        keys: dict[Start, str] = {}
        refused: list[Left] = []
        for task in tasks:
            own, entry = vetted.get(task.id), written.get(task.id)
            guess = own and kind == "demos" and own.guess and f"it would teach a guess: {own.guess}"
            if own is None or guess or (own.fault and not include_faulty):
                reason = leaks[task.id] if own is None else guess or own.fault or ""
                is_error = own is not None and own.verdict == "error"
                refused += [
                    Left(task=task.id, seed=seed, reason=reason, is_error=is_error) for seed in chosen_seeds
                ]
                continue
            keys |= {
                Start(task, seed, entry.file if entry else None): digest_of(own.key, repr(order), str(seed))
                for seed in chosen_seeds
            }
        missing = [start for start, key in keys.items() if folder.rows_of(key) is None]
        meter, left = Meter(len(keys), len(missing), on_progress), {}
        meter.advance(len(keys) - len(missing))
        with pool.map(make_part, missing, order) as outcomes:
            for outcome in outcomes:
                start = missing[outcome.index]
                if isinstance(outcome.result, TaskkitError):
                    left[start] = _left(start, outcome.result)
                else:
                    folder.keep(keys[start], outcome.result)
                meter.advance(costly=True, seconds=outcome.seconds)

        parts: dict[str, list[list[Row]]] = defaultdict(list)
        for start, key in keys.items():
            if (rows := folder.rows_of(key)) is not None:
                verdict = vetted[start.task.id].verdict
                parts[sides.side_of(start.task)].append([{**row, "verdict": verdict} for row in rows])
        files, splits = assemble(layout, folder.path, kind, parts)
        if splits or refused:  # an earlier run's files may hold what is now refused
            folder.publish(files if splits else {})
    return Export(
        kind=kind,
        folder=str(out),
        splits=splits,
        resumed=len(keys) - len(missing),
        skipped=[*refused, *(left[start] for start in keys if start in left)],
        notes=[*_turns_taken(parts, order), *[LICENCE_NOTE] * layout.is_checkout],
    )


def _order(kind: Kind, scale: int, wrong_turns: float) -> Order:
    if kind not in get_args(Kind):
        raise unknown_name("kind of export", kind, get_args(Kind))
    check_scale(scale)
    if not 0 <= wrong_turns <= 1 or (wrong_turns and kind != "demos"):
        raise TaskkitError(
            "--wrong-turns is a share of the demonstrations", remedy="Give 0 to 1, with `demos`."
        )
    if kind == "tasks":
        check_can_write_parquet()
    return Order(kind, scale, float(wrong_turns))


def _left(start: Start, error: TaskkitError) -> Left:
    is_error = not isinstance(error, NoSolution)
    reason = str(error) if is_error else error.message.partition(": ")[2]
    return Left(task=start.task.id, seed=start.seed, reason=reason, is_error=is_error)


def _turns_taken(parts: dict[str, list[list[Row]]], order: Order) -> list[str]:
    if not order.wrong_turns:
        return []
    strayed = [any(row["wrong"] for row in rows) for each in parts.values() for rows in each]
    return [f"{sum(strayed)} of {counted(len(strayed), 'demonstration')} took a wrong turn."]
