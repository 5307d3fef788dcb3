"""A Dask scheduler, or a worker of the one at an address, on loopback only.

python -m tests.pool.cluster [ADDRESS]
"""

import asyncio
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

LOOPBACK = "127.0.0.1"


@contextmanager
def running_cluster(workers):
    """The scheduler's address, and the processes of the workers."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "tests.pool.cluster", *arguments]
            process = subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        def address_of(process):
            address = process.stdout.readline().decode().strip()
            assert address.startswith(f"tcp://{LOOPBACK}:")
            return address

        address = address_of(start())
        processes = [start(address) for _ in range(workers)]
        assert len(set(map(address_of, processes))) == workers
        yield address, processes


def stay_on_loopback(event, arguments):
    """Dask finds its own address by connecting towards a public one, wherever it is not told it."""
    if event in ("socket.connect", "socket.bind") and arguments[1][0] != LOOPBACK:
        raise SystemExit(f"{event} {arguments[1]}")


async def serve(scheduler=None):
    import distributed

    where = {"host": LOOPBACK, "port": 0, "dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}
    node = distributed.Worker(scheduler, nthreads=1, **where) if scheduler else distributed.Scheduler(**where)
    async with node:
        print(node.address, flush=True)
        await node.finished()


if __name__ == "__main__":
    sys.addaudithook(stay_on_loopback)
    asyncio.run(serve(*sys.argv[1:]))
