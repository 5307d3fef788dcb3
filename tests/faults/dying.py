"""Runs a command that sends itself a signal, just before its Nth write or after some seconds.

Run as `python dying.py SIGNAL write|seconds AMOUNT ARGUMENT...`.
"""

import itertools
import os
import signal
import sys
import threading

from taskkit.cli.main import main

name, when, amount, *arguments = sys.argv[1:]
writes = itertools.count(1)


def die():
    os.kill(os.getpid(), signal.Signals[name])


def before_each_write(event, details):
    if event in ("os.rename", "os.link") and str(details[0]).endswith(".tmp") and next(writes) == int(amount):
        die()


signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits that it is ignored
if when == "write":
    sys.addaudithook(before_each_write)
else:
    timer = threading.Timer(float(amount), die)
    timer.daemon = True
    timer.start()
main(arguments)
