"""The same work on a Dask cluster. Dask only carries the calls: see `remote` for who runs them."""

from __future__ import annotations

import pickle
import queue
import time
import uuid
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import distributed

from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.workspace.fingerprint import Contents
from taskkit.workspace.pool import remote
from taskkit.workspace.pool.work import Call, Outcome, Result, WorkerSetup
from taskkit.workspace.pool.worker import WorkerLost

_CONNECT_SECONDS = 10
_NO_WORKER_SECONDS = 60
_RESUME = "What is finished is cached: run the command again to go on."

_Client: Any = distributed.Client


def run_on_cluster(
    setup: WorkerSetup, calls: Sequence[Call[Result]], jobs: int | None, address: str
) -> Generator[Outcome[Result]]:
    with _connected(address) as client, _announced(client, setup) as run:
        waiting = deque(calls)
        running: dict[Any, int] = {}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        while waiting or running:
            while waiting and len(running) < (jobs or len(calls)):
                call = waiting.popleft()
                # As bytes, since Dask would look through anything else for futures and rebuild it.
                future = client.submit(
                    remote.do, pickle.dumps((run, call)), key=f"taskkit-{run.id}-{call.index}"
                )
                running[future] = call.index
                future.add_done_callback(finished.put)
            future = _next_finished(client, finished, address)
            yield _outcome(future, running.pop(future), address)
            future.release()


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        if not address.strip():
            raise ValueError("the address is empty")
        client = _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise TaskkitError(
            f"cannot reach a Dask scheduler at {address!r}: {error}",
            remedy="Start one with `dask scheduler`, and give its address, such as tcp://127.0.0.1:8786.",
        ) from error
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close()


@contextmanager
def _announced(client: Any, setup: WorkerSetup) -> Iterator[remote.Run]:
    run = remote.Run(uuid.uuid4().hex, setup, Contents().of_taskkit())
    write_atomic(run.marker, "")
    try:
        yield run
    finally:
        run.marker.unlink(missing_ok=True)
        with suppress(Exception):  # a worker that cannot be told ends its idle processes by itself
            if client.status == "running":
                client.run(remote.release, run.id, on_error="ignore", callback_timeout=_CONNECT_SECONDS)


def _next_finished(client: Any, finished: queue.SimpleQueue[Any], address: str) -> Any:
    """Dask would wait for ever for a worker to join, or for its scheduler to come back."""
    staffed = time.monotonic()
    while True:
        with suppress(queue.Empty):
            return finished.get(timeout=2)
        try:
            if client.status != "running":
                raise OSError(client.status)
            if client.nthreads():
                staffed = time.monotonic()
        except OSError as error:
            raise _scheduler_lost(address) from error
        if time.monotonic() - staffed > _NO_WORKER_SECONDS:
            raise TaskkitError(
                f"the cluster at {address} has had no worker for {_NO_WORKER_SECONDS} seconds",
                remedy=f"Start one with `dask worker {address}`. {_RESUME}",
            )


def _outcome(future: Any, index: int, address: str) -> Outcome[Any]:
    if future.cancelled():
        raise _scheduler_lost(address)
    try:
        reply: Outcome[Any] | TaskkitError = pickle.loads(future.result())
    except distributed.KilledWorker:
        return Outcome(index, WorkerLost("every Dask worker that took this on has died"))
    except Exception as error:
        raise TaskkitError(
            f"the cluster at {address} cannot run taskkit: {type(error).__name__}: {error}",
            remedy=remote.SAME_VERSION,
        ) from error
    if isinstance(reply, TaskkitError):
        raise reply
    return reply


def _scheduler_lost(address: str) -> TaskkitError:
    return TaskkitError(f"lost the Dask scheduler at {address}", remedy=_RESUME)
