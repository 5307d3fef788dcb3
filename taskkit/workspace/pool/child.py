"""The inside of a worker process."""

from __future__ import annotations

import asyncio
import os
import pickle
import queue
import shutil
import sys
import threading
import time
import traceback
from contextlib import suppress
from typing import IO, Any

import psutil

from taskkit.base.errors import TaskkitError
from taskkit.workspace.pool.collector import relax_collector
from taskkit.workspace.pool.network_guard import confine_network
from taskkit.workspace.pool.processes import end_family
from taskkit.workspace.pool.reads import watch_reads
from taskkit.workspace.session import Session

_ORPHAN_SECONDS = 10


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A task that prints or reads must disturb neither this channel nor the command's results.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.dont_write_bytecode = True
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    with suppress(BrokenPipeError):
        asyncio.run(_serve(inbox, replies))
    sys.stdout.flush()
    _end(0)


def _end(status: int) -> None:
    end_family(psutil.Process())
    shutil.rmtree(sys.argv[2], ignore_errors=True)  # its temporary folder, in case the parent is gone
    os._exit(status)  # a thread that a task left running must not keep the worker alive


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue[Any]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(requests))
    inbox.put(None)
    time.sleep(_ORPHAN_SECONDS)
    # The parent is gone, and a task is still busy.
    _end(1)


async def _serve(inbox: queue.SimpleQueue[Any], replies: IO[bytes]) -> None:
    def send(kind: str, content: object) -> None:
        replies.write(pickle.dumps((kind, content)))
        replies.flush()

    layout, url, allow_hosts, browser = inbox.get()
    watch_reads(layout.cache_dir)
    session = None
    try:
        session = Session(layout, url, lambda text: send("progress", text), allow_hosts)
        adapter = asyncio.to_thread(lambda: session.adapter)
        await asyncio.gather(adapter, *([session.phone()] if browser else []))
        confine_network(session.url, allow_hosts)
        relax_collector()
        send("result", None)
        while request := await asyncio.to_thread(inbox.get):
            job, args, kwargs = request
            try:
                send("result", await job(session, *args, **kwargs))
            except TaskkitError as error:
                send("error", error)
            except Exception as error:
                send("crashed", _described(error))
    except TaskkitError as error:
        send("error", error)
    finally:
        if session:
            await session.close()


def _described(error: Exception) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{place.filename}:{place.lineno}: unexpected {type(error).__name__}: {error}"
