"""One job over many items, on this machine's cores or on a Dask cluster."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Concatenate, TypeVar

from taskkit.base.errors import TaskkitError
from taskkit.base.installation import install_remedy
from taskkit.workspace.pool.capacity import default_jobs
from taskkit.workspace.pool.local import run_locally
from taskkit.workspace.pool.work import Call, Outcome, Result, WorkerSetup
from taskkit.workspace.session import Session

Item = TypeVar("Item")


@dataclass(frozen=True)
class Pool:
    """`jobs` is how many items run at once: by default, what fits the machine or the cluster."""

    setup: WorkerSetup
    jobs: int | None = None
    scheduler: str | None = None
    progress: Callable[[str], None] | None = None
    """Gets what local jobs give to `session.report`, on the thread that reads the outcomes."""

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise TaskkitError(f"{self.jobs} jobs would do nothing", remedy="Give --jobs 1 or more.")
        if self.scheduler is not None and find_spec("distributed") is None:
            raise TaskkitError("--scheduler needs Dask", remedy=install_remedy("dask"))

    @contextmanager
    def map(
        self,
        job: Callable[Concatenate[Session, Item, ...], Awaitable[Result]],
        items: Sequence[Item],
        *shared: object,
    ) -> Iterator[Iterator[Outcome[Result]]]:
        """The outcomes of `job(session, item, *shared)`, as they come. Leaving the block ends every worker.

        An item that hangs, raises or ends its worker has an error for its result, and the others go on.
        With no items, nothing is started.
        """
        calls = [Call(index, job, (item, *shared)) for index, item in enumerate(items)]
        with closing(self._run(calls)) as outcomes:
            yield outcomes

    def _run(self, calls: Sequence[Call[Result]]) -> Generator[Outcome[Result]]:
        if not calls:
            return
        if self.scheduler is None:
            jobs = self.jobs or default_jobs(browser=self.setup.browser)
            yield from run_locally(self.setup, calls, jobs, self.progress)
        else:
            from taskkit.workspace.pool.cluster import run_on_cluster

            yield from run_on_cluster(self.setup, calls, self.jobs, self.scheduler)
