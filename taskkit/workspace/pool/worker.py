"""A process in which task code runs, so that a task that hangs or exits costs only itself."""

from __future__ import annotations

import os
import pickle
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from types import TracebackType
from typing import IO, Any, Concatenate, ParamSpec, Self, TypeVar, cast

import psutil

from taskkit.base.errors import TaskkitError
from taskkit.base.resources import PACKAGE
from taskkit.phone.bridge import TIME_ZONE
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.cancellation import on_cancel
from taskkit.workspace.pool.processes import await_end, descendants, end_family, memory_of
from taskkit.workspace.pool.zones import tz_setting
from taskkit.workspace.session import Session
from taskkit.workspace.simulator import check_can_run_tasks

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

DEFAULT_TIME_LIMIT = 120.0
_START_SECONDS = 180.0
_STOP_SECONDS = 10.0
# Chromium puts a socket two levels below it, and the path of a socket holds about a hundred bytes.
_LONGEST_TEMPORARY_FOLDER = 40

# Not multiprocessing: that imports the caller's main module again, which a plain script does not survive.
# The collector would only slow the loading of modules. `relax_collector` turns it on again.
_CHILD = (
    "import gc, sys; gc.disable(); sys.path.append(sys.argv[1]); "
    "from taskkit.workspace.pool.child import main; main()"
)


class WorkerLost(TaskkitError):
    """The worker died or fell silent. The next job gets a new one."""


class Worker:
    """Runs `async def job(session, ...)` functions one at a time. The process starts with the first."""

    def __init__(
        self,
        layout: Layout,
        *,
        url: str | None = None,
        progress: Callable[[str], None] | None = None,
        time_limit: float = DEFAULT_TIME_LIMIT,
        allow_hosts: Sequence[str] = (),
        browser: bool = True,
        hash_seed: int = 0,
        nested: bool = False,
    ) -> None:
        """`time_limit` bounds the seconds between two signs of life, which is about one episode.

        Without `browser`, none is needed or opened until a job asks for the phone. `hash_seed` fixes the
        order of sets. A `nested` worker belongs to another worker, and is ended with it.
        """
        check_can_run_tasks(layout, url, browser=browser)
        self._setup = (layout, url, tuple(allow_hosts), browser)
        # Judges read the phone's timestamps in local time, and must agree with what it shows.
        self._environment = {"TZ": tz_setting(TIME_ZONE), "PYTHONHASHSEED": str(hash_seed)}
        self._nested = nested
        self._scratch = ""
        self._aborted = False
        self._progress = progress
        self._time_limit = time_limit
        self._process: subprocess.Popen[bytes] | None = None
        self._messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        on_cancel(self.abort)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._stop(patience=_STOP_SECONDS if error is None else 0)

    def start(self) -> None:
        """Open the simulator and the browser, or raise why that cannot be done."""
        if self._process is not None:
            return
        if not self._nested:
            # A worker that is killed removes nothing, and nor does its browser.
            is_too_long = (
                os.name == "posix" and len(os.fsencode(tempfile.gettempdir())) > _LONGEST_TEMPORARY_FOLDER
            )
            self._scratch = tempfile.mkdtemp(prefix="taskkit-", dir="/tmp" if is_too_long else None)
            self._environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), self._scratch)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _CHILD, PACKAGE.parent, self._scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **self._environment},
            start_new_session=not self._nested,  # Ctrl-C is the parent's to handle
        )
        self._leader = psutil.Process(self._process.pid)
        self._messages = queue.SimpleQueue()
        threading.Thread(target=_forward, args=(self._process.stdout, self._messages), daemon=True).start()
        try:
            self._exchange(self._setup, _START_SECONDS)
        except TaskkitError as error:
            self._stop(patience=_STOP_SECONDS)
            # No task is to blame yet, so this must not pass for a lost worker.
            raise TaskkitError(error.message, file=error.file, line=error.line, remedy=error.remedy) from None

    def run(
        self,
        job: Callable[Concatenate[Session, Arguments], Awaitable[Result]],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        on_cancel(self.abort)
        self.start()
        return cast("Result", self._exchange((job, args, kwargs), self._time_limit))

    def stop(self) -> None:
        """End the process. The next job gets a new one."""
        self._stop(patience=_STOP_SECONDS)

    def abort(self) -> None:
        """From another thread: make the job that is running, and any later one, fail at once."""
        self._aborted = True
        self._messages.put(("aborted", None))

    @property
    def is_aborted(self) -> bool:
        return self._aborted

    def memory(self) -> int | None:
        """The resident bytes of the process and its browser, if it is running."""
        return memory_of(self._leader) if self._process else None

    def _exchange(self, request: object, time_limit: float) -> Any:
        assert self._process and self._process.stdin
        with suppress(OSError):  # a dead worker is noticed below
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
        while not self._aborted:
            try:
                kind, content = self._messages.get(timeout=time_limit)
            except queue.Empty:
                self._stop(patience=0)
                raise WorkerLost(
                    f"an episode did not end within {time_limit:g} seconds",
                    remedy="Look for an endless loop or wait in the task, or raise --time-limit.",
                ) from None
            if kind == "result":
                return content
            if kind == "error":
                raise content
            if kind == "crashed":
                self.stop()  # there is no telling what state the job left it in
                raise WorkerLost(content)
            if kind == "closed":
                status = self._stop(patience=_STOP_SECONDS)
                raise WorkerLost(f"the process that ran the task ended with status {status}")
            if content and self._progress:
                self._progress(content)
        self._stop(patience=0)
        raise WorkerLost("the run was stopped")

    def _stop(self, *, patience: float) -> int | None:
        process, self._process = self._process, None
        if process is None or process.stdin is None:
            return None
        family = descendants(self._leader)
        try:
            with suppress(OSError):
                process.stdin.close()
            await_end([self._leader], patience)
        finally:
            with suppress(psutil.Error):
                self._leader.kill()
            end_family(self._leader, family)
            shutil.rmtree(self._scratch, ignore_errors=True)
        return process.wait()


def _forward(stream: IO[bytes], messages: queue.SimpleQueue[tuple[str, Any]]) -> None:
    with stream, suppress(Exception):
        while True:
            messages.put(pickle.load(stream))
    messages.put(("closed", None))
