"""Fuzz one parser with atheris, which must be installed: `python -m tests.fuzz.run TARGET SECONDS`."""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["taskkit"]):
    from taskkit import TaskkitError
    from tests.fuzz import targets

target = getattr(targets, sys.argv[1])
scratch = Path(tempfile.mkdtemp(prefix="taskkit-fuzz-"))
for name in ("corpus", "workspace"):
    (scratch / name).mkdir()
for number, seed in enumerate(targets.SEEDS[target]):
    (scratch / "corpus" / str(number)).write_text(seed, encoding="utf-8")


def one(data):
    with suppress(TaskkitError):
        target(data, scratch / "workspace")


options = [f"-max_total_time={sys.argv[2]}", "-timeout=10", f"-artifact_prefix={scratch}/"]
atheris.Setup([sys.argv[0], str(scratch / "corpus"), *options], one)
atheris.Fuzz()
