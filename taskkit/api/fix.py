"""`fix`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from taskkit.api.validate import seed_list
from taskkit.base.errors import TaskkitError
from taskkit.base.files import rewrite, write_atomic
from taskkit.lint.file_edits import file_diff
from taskkit.proof.plan import ProofPlan
from taskkit.proof.repair.report import FixedFile, Repairs
from taskkit.proof.repair.rounds import Mender
from taskkit.proof.repair.shadow import shadow_of
from taskkit.proof.report import DEFAULT_SEEDS
from taskkit.workspace.builds import check_built_for
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.layout import Layout, find_layout
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.progress import Progress
from taskkit.workspace.pool.work import WorkerSetup
from taskkit.workspace.selectors import required_tasks


def fix(
    *selectors: str | Path,
    write: bool = False,
    seeds: int | Sequence[int] = DEFAULT_SEEDS,
    jobs: int | None = None,
    workspace: Path | str | None = None,
    url: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Repairs:
    """Find the smallest edit for each finding of these tasks, and prove them again with it.

    An edit is kept only if its finding is gone and every right run still passes. The result has the diffs.
    With `write` they are applied, unless one of the files has changed meanwhile.
    """
    proposal = propose_fix(selectors, find_layout(workspace), url, seeds, jobs, on_progress)
    return proposal.written() if write else proposal.repairs


@dataclass(frozen=True)
class Proposal:
    repairs: Repairs
    root: Path
    before: dict[str, bytes]
    after: dict[str, bytes]

    def written(self) -> Repairs:
        _write(self.root, self.repairs.files, self.before, self.after)
        return self.repairs


def propose_fix(
    selectors: Sequence[str | Path],
    layout: Layout,
    url: str | None,
    seeds: int | Sequence[int] = DEFAULT_SEEDS,
    jobs: int | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Proposal:
    tasks = required_tasks(layout, selectors, url)
    known = {each.id for each in Catalog(layout).tasks()}
    if stray := next((each for each in tasks if each.id not in known), None):
        raise TaskkitError(
            "it lies in no suite", file=stray.file, remedy="Move it into one, and name it there."
        )
    check_built_for(layout, tasks, url)
    plan = ProofPlan(tuple(seed_list(seeds)), widen=isinstance(seeds, int), keeps_runs=True)
    with shadow_of(layout) as shadow:
        mender = Mender(shadow, Pool(WorkerSetup(shadow.layout, url), jobs), plan, on_progress)
        result = Repairs(tasks=mender.mend([each.id for each in tasks]), shared=mender.shared)
        edited = dict(sorted(shadow.files_with(mender.kept).items()))
    before = {name: shadow.originals[name] for name in edited}
    result.files = [
        FixedFile(file=name, diff=file_diff(name, before[name], own)) for name, own in edited.items()
    ]
    return Proposal(result, layout.root, before, edited)


def _write(root: Path, files: Sequence[FixedFile], before: dict[str, bytes], after: dict[str, bytes]) -> None:
    """The edits were proven together, so none is made if one file has changed. A new file comes first."""
    held = {name: (root / name).read_bytes() if (root / name).exists() else b"" for name in before}
    changed = next((name for name in before if held[name] != before[name]), None)
    for each in sorted(files, key=lambda each: bool(before[each.file])):
        try:
            if changed:
                raise TaskkitError(f"{changed} changed while the tasks were being proven")
            if before[each.file]:
                rewrite((root / each.file).resolve(), before[each.file], after[each.file])
            else:
                write_atomic(root / each.file, after[each.file])
            each.written = True
        except TaskkitError as error:
            each.not_written = error.message
