"""Finished proofs, a file each, named after what they depend on."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from taskkit.base.files import keep_in_cache
from taskkit.proof.batch.inputs import InputReader, Inputs
from taskkit.proof.batch.job import Assignment, Done
from taskkit.proof.report import TaskProof
from taskkit.workspace.fingerprint import Contents
from taskkit.workspace.pool.work import WorkerSetup


class Entry(BaseModel, extra="allow"):
    version: Literal[1] = 1
    key: str
    data: dict[str, str]
    """The digest of each file that the task's code opened."""
    screenshots: dict[str, str]
    proof: TaskProof


class ProofCache:
    """For one run. Files are taken as they were when it first looked at them."""

    def __init__(self, setup: WorkerSetup) -> None:
        self._began = time.time()
        self._setup = setup
        self._root = setup.layout.root
        self._name = cache(setup.layout.relative)
        self._reader = InputReader(setup)

    def inputs_of(self, assignment: Assignment) -> Inputs:
        return self._reader.inputs_of(assignment)

    def get(self, inputs: Inputs) -> Entry | None:
        """None if there is no entry that still holds. A damaged one is simply made again."""
        try:
            entry = Entry.model_validate_json(self._file(inputs.key).read_bytes())
        except (OSError, ValueError):
            return None
        holds = (
            entry.key == inputs.key
            and all(self._reader.contents.of(self._root / name) == was for name, was in entry.data.items())
            and all(Contents().of(self._root / name) == was for name, was in entry.screenshots.items())
        )
        return entry if holds else None

    def put(self, inputs: Inputs, done: Done) -> None:
        """Keep a proof, unless another run might well give another."""
        proof = done.proof
        data = inputs.data_files(done.reads)
        may_be_chance = proof.error or any(probe.flaky for probe in proof.probes)
        sees_more = inputs.code.is_opaque or self._setup.allow_hosts
        if may_be_chance or sees_more or self._edited_meanwhile([*inputs.code.files, *data]):
            return
        screenshots = {probe.screenshot for probe in proof.probes if probe.screenshot}
        entry = Entry(
            key=inputs.key,
            data={self._name(file): self._reader.contents.of(file) for file in data},
            screenshots={name: Contents().of(self._root / name) for name in screenshots},
            proof=proof,
        )
        with suppress(ValueError):  # text that JSON cannot hold
            keep_in_cache(self._file(entry.key), entry.model_dump_json())

    def _file(self, key: str) -> Path:
        return self._setup.layout.cache_dir / "proofs" / f"{key}.json"

    def _edited_meanwhile(self, files: Iterable[Path]) -> bool:
        """If so, there is no telling which content the worker saw."""
        for file in files:
            with suppress(OSError):
                if self._began <= file.stat().st_mtime <= time.time():
                    return True
        return False
