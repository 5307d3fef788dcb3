"""What runs inside a Dask worker. Task code does not: each thread hands it to a guarded process of ours."""

from __future__ import annotations

import pickle
import socket
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.workspace.fingerprint import Contents
from taskkit.workspace.pool.work import Lane, WorkerSetup

SAME_VERSION = "Install the same version of gui-taskkit[dask] here, on the scheduler and on every worker."

_IDLE_SECONDS = 60.0
_MARKER_SECONDS = 5.0


@dataclass(frozen=True)
class Run:
    id: str
    setup: WorkerSetup
    code: str
    """The digest of the caller's taskkit."""

    @property
    def marker(self) -> Path:
        """A file that the caller keeps while the run lasts. Whoever sees it shares the caller's cache."""
        return self.setup.layout.cache_dir / "runs" / self.id


_lock = threading.Lock()
_lanes: dict[Lane, str] = {}
"""Every open lane, with the id of its run."""
_idle: dict[Lane, threading.Timer] = {}


def do(request: bytes) -> bytes:
    """A run and one of its calls, to the call's outcome or to an error that ends the run."""
    run, call = pickle.loads(request)
    lane = None
    try:
        lane = _idle_lane(run) or _new_lane(run)
        return pickle.dumps(lane.do(call))
    except TaskkitError as error:
        error.message += f" (on the Dask worker at {socket.gethostname()})"
        return pickle.dumps(error)
    finally:
        if lane:
            _rest(lane)


def release(run_id: str) -> None:
    """End the processes of a run. This is called on Dask's event loop, so it must not wait."""
    with _lock:
        for lane in [lane for lane, owner in _lanes.items() if owner == run_id]:
            del _lanes[lane]
            if lane in _idle:
                _idle.pop(lane).cancel()
                threading.Thread(target=lane.worker.stop).start()
            else:
                lane.worker.abort()


def _idle_lane(run: Run) -> Lane | None:
    with _lock:
        lane = next((lane for lane in _idle if _lanes[lane] == run.id), None)
        if lane:
            _idle.pop(lane).cancel()
        return lane


def _new_lane(run: Run) -> Lane:
    _check_shared(run)
    lane = Lane(run.setup)
    with _lock:
        _lanes[lane] = run.id
    return lane


def _rest(lane: Lane) -> None:
    """Keep the lane for the next call, but not for ever: a caller that was killed releases nothing."""
    with _lock:
        if lane in _lanes:
            timer = _idle[lane] = threading.Timer(_IDLE_SECONDS, _expire, (lane,))
            timer.daemon = True
            timer.start()
            return
    lane.worker.stop()


def _expire(lane: Lane) -> None:
    with _lock:
        if _idle.get(lane) is not threading.current_thread():
            return
        del _idle[lane], _lanes[lane]
    lane.worker.stop()


def _check_shared(run: Run) -> None:
    layout = run.setup.layout
    remedy = "Mount the workspace and its cache folder at the same paths on every Dask worker."
    if not layout.root.is_dir():
        raise TaskkitError("the workspace is missing", file=layout.root, remedy=remedy)
    deadline = time.monotonic() + _MARKER_SECONDS  # a network file system shows a new file late
    while not run.marker.exists():
        if time.monotonic() > deadline:
            raise TaskkitError("the cache folder is not the caller's", file=layout.cache_dir, remedy=remedy)
        time.sleep(0.2)
    if Contents().of_taskkit() != run.code:
        raise TaskkitError("taskkit's code differs from the caller's", remedy=SAME_VERSION)
