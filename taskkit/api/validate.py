"""`validate` and `merge`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.proof.batch.demands import Demands, Strictness
from taskkit.proof.batch.job import Assignment
from taskkit.proof.batch.report_files import ReportFiles
from taskkit.proof.batch.reproduce import add_commands, options_of
from taskkit.proof.batch.run import prove_all
from taskkit.proof.batch.shards import merge_reports, parse_shard, places_in, shard_report
from taskkit.proof.groups import groups_of
from taskkit.proof.plan import ProofPlan
from taskkit.proof.report import DEFAULT_SEEDS, PROBES, Origin, TaskProof, Validation
from taskkit.proof.solutions_file import Entry, check_ids, entries_of, store_paths
from taskkit.proof.solver.job import with_solving
from taskkit.workspace.builds import check_built_for
from taskkit.workspace.layout import Layout, find_layout
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.progress import Progress
from taskkit.workspace.pool.work import WorkerSetup
from taskkit.workspace.pool.worker import DEFAULT_TIME_LIMIT
from taskkit.workspace.selectors import required_tasks, select_tasks

SEEDS_WITHOUT_BROWSER = 40


def validate(
    *selectors: str | Path,
    seeds: int | Sequence[int] | None = None,
    probes: Sequence[str] = (),
    workspace: Path | str | None = None,
    url: str | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    allow_hosts: Sequence[str] = (),
    on_proof: Callable[[TaskProof], None] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    browser: bool = True,
    shard: str | tuple[int, int] | None = None,
    cache: bool = True,
    junit: Path | str | None = None,
    html: Path | str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    solutions: Path | str | None = None,
    solve: bool = False,
    write: bool = False,
    strict: bool = False,
    strict_solutions: bool = False,
) -> Validation:
    """Replay tasks in a browser and probe their judges; every task, if no selector is given.

    `seeds` is how many to start with, from 0 (by default 5, or 40 without a browser), or the only seeds to
    try. `on_proof` gets each result once those before it are there. Without `cache`, every task is proven
    anew. `shard` is "I/N", and `junit` and `html` are files to write reports to. A solution in the
    file `solutions` takes the place of the task's own. `solve` derives one where there is none that works,
    and `write` stores that in the task's `optimal_paths`, or in `solutions` if that is given.

    An unproven task has `fails_the_run` if it was proven before, with `strict_solutions` if it has a
    solution, and with `strict` in any case.
    """
    layout = find_layout(workspace)
    plan = _plan(seeds, probes, browser)
    part = None if shard is None else parse_shard(shard)
    reports = ReportFiles(junit, html)
    file = Path(solutions) if solutions else None
    _check_solving(solve, write, browser, file)
    if (strict or strict_solutions) and not plan.can_prove:
        remedy = "Leave out --no-browser, and let the probe `solution` run."
        raise TaskkitError("a strict run wants tasks proven, and this one cannot prove any", remedy=remedy)
    pool = Pool(WorkerSetup(layout, url, time_limit, tuple(allow_hosts), browser), jobs, scheduler)
    selected = required_tasks(layout, selectors, url)
    ids = [task.id for task in selected]
    tasks = [selected[place] for place in places_in(part or (1, 1), ids)]
    check_built_for(layout, tasks, url)

    written = _written(layout, file, ids) if file and (file.exists() or not write) else {}
    assignments = [Assignment(task, plan, written.get(task.id)) for task in tasks]
    if solve:
        assignments = with_solving(assignments, pool.setup, is_to_store=write)
    options = list(options_of(pool.setup))
    origins: dict[Origin, object] = {"own": True, "file": file, "derived": solve}
    strictness: Strictness = "all" if strict else "solutions" if strict_solutions else "lost"
    demands = Demands(layout, strictness, tuple(origin for origin, is_used in origins.items() if is_used))
    proofs = []
    with closing(prove_all(pool, assignments, use_cache=cache, on_progress=on_progress)) as finished:
        for assignment, proof in zip(assignments, _in_order(finished), strict=True):
            task = assignment.task
            demands.apply_to(proof, assignment)
            source = ["--solutions", str(solutions)] if task.id in written else []
            add_commands(
                proof, task, layout, [*options, *source, *["--solve"] * (proof.solution == "derived")]
            )
            proofs.append(proof)
            if on_proof:
                on_proof(proof)

    if write:
        from taskkit.proof.solver.store import store  # libcst is slow to load

        store(layout, tasks, proofs, file)
    result = Validation(tasks=proofs, groups=groups_of(proofs), shard=part)
    if part:
        shared = [repr(plan), *sorted(entry.digest for entry in written.values()), *["solve"] * solve]
        result = shard_report(result, layout, selection=ids, options=shared)
    reports.write(result, layout.root)
    return result


def merge(
    *reports: Path | str,
    junit: Path | str | None = None,
    html: Path | str | None = None,
    workspace: Path | str | None = None,
) -> Validation:
    """The result of a whole run, from the JSON reports of all its shards.

    The screenshots that the reports carry are put in the cache of `workspace`.
    """
    layout = find_layout(workspace)
    files = ReportFiles(junit, html)
    result = merge_reports([Path(report) for report in reports], layout)
    files.write(result, layout.root)
    return result


def seed_list(seeds: int | Sequence[int]) -> Sequence[int]:
    chosen = range(seeds) if isinstance(seeds, int) else list(dict.fromkeys(seeds))
    if not chosen:
        raise TaskkitError("a proof needs at least one seed", remedy="Give --seeds 1 or more.")
    return chosen


def _plan(seeds: int | Sequence[int] | None, probes: Sequence[str], browser: bool) -> ProofPlan:
    if seeds is None:
        seeds = DEFAULT_SEEDS if browser else SEEDS_WITHOUT_BROWSER
    for name in probes:
        if name not in PROBES:
            raise unknown_name("probe", name, PROBES)
    return ProofPlan(
        seeds=tuple(seed_list(seeds)),
        widen=isinstance(seeds, int),
        probes=tuple(name for name in PROBES if name in probes or not probes),
        browser=browser,
    )


def _check_solving(solve: bool, write: bool, browser: bool, file: Path | None) -> None:
    if write and not solve:
        raise TaskkitError("--write stores what --solve finds", remedy="Give --solve too.")
    if solve and not browser:
        raise TaskkitError("--solve needs the browser", remedy="Leave out --no-browser.")
    if write and file:
        store_paths(file, {})  # refuses a file that it could not add to, before the run and not after it


def _written(layout: Layout, file: Path, selected_ids: Sequence[str]) -> dict[str, Entry]:
    entries = entries_of(file.absolute())
    if not entries.keys() <= set(selected_ids):
        check_ids(file, {*selected_ids, *(task.id for task in select_tasks(layout, []))})
    return entries


def _in_order(finished: Iterable[tuple[int, TaskProof]]) -> Iterator[TaskProof]:
    early: dict[int, TaskProof] = {}
    due = 0
    for index, proof in finished:
        early[index] = proof
        while due in early:
            yield early.pop(due)
            due += 1
