"""What the tests give a worker to do."""

import os
import socket
import subprocess
import sys
import time

HOARD = []


def spawn(record, **options):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], **options)
    with record.open("a") as stream:
        print(child.pid, file=stream)


async def behave(session, how, record):
    if how == "hang":
        spawn(record, start_new_session=True)
        while True:
            pass
    if how == "exit":
        spawn(record, process_group=0)
        os._exit(3)
    if how == "quit":
        sys.exit(4)
    if how == "raise":
        raise LookupError("no such thing")
    spawn(record)
    return how


async def hoard(session, megabytes):
    HOARD.append(b"x" * (megabytes << 20))
    return os.getpid()


async def order_of(session, words):
    return list(set(words))


async def reach(session, way, port):
    address = ("127.0.0.1", port)
    if way == "simulator":
        address = ("127.0.0.1", int(session.url.rstrip("/").rpartition(":")[2]))
    try:
        with socket.socket(type=socket.SOCK_DGRAM if way == "udp" else socket.SOCK_STREAM) as own:
            own.sendto(b"x", address) if way == "udp" else own.connect(address)
    except PermissionError:
        return "refused"
    return "reached"


async def hours_from_utc(session, _):
    return time.localtime().tm_gmtoff / 3600
