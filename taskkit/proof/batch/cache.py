"""Finished proofs, a file each, named after what they depend on."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from taskkit.base.files import keep_in_cache
from taskkit.pool.work import WorkerSetup
from taskkit.proof.batch.inputs import InputReader, Inputs
from taskkit.proof.batch.job import Assignment, Done
from taskkit.proof.batch.lines import Spans, with_lines_moved
from taskkit.proof.report import TaskProof
from taskkit.workspace.fingerprint import Contents


class Entry(BaseModel):
    version: Literal[1] = 1
    key: str
    files: str
    spans: Spans
    data: dict[str, str]
    """The digest of each file that the task's code opened."""
    apps: dict[str, str]
    """The digest of each app that its solution opened."""
    screenshots: dict[str, str]
    proof: TaskProof


@dataclass(frozen=True)
class Hit:
    entry: Entry
    is_certain: bool
    """If not, other code of its files has changed: it holds if they can still be imported."""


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

    def get(self, inputs: Inputs) -> Hit | None:
        entry = self._read(inputs.key)
        if entry is None:
            return None
        if entry.files == inputs.files:
            return Hit(entry, is_certain=True)
        spans = self._spans(inputs)
        if proof := with_lines_moved(entry.proof, entry.spans, spans):
            update = {"files": inputs.files, "spans": spans, "proof": proof}
            return Hit(entry.model_copy(update=update), is_certain=False)
        return None

    def put(self, inputs: Inputs, done: Done) -> None:
        """Keep a proof, unless another run might well give another."""
        proof = done.proof
        data = inputs.data_files(done.reads)
        may_be_chance = proof.error or any(probe.flaky for probe in proof.probes)
        if may_be_chance or self._edited_meanwhile([*inputs.reach.statements, *data]):
            return
        steps = (step for sample in proof.samples for step in sample.steps)
        apps = {str(step.params.get("app")) for step in steps if step.id == "system.open"}
        screenshots = {probe.screenshot for probe in proof.probes if probe.screenshot}
        self.write(
            Entry(
                key=inputs.key,
                files=inputs.files,
                spans=self._spans(inputs),
                data={self._name(file): self._reader.contents.of(file) for file in data},
                apps={app: self._reader.of_app(app) for app in apps},
                screenshots={name: Contents().of(self._root / name) for name in screenshots},
                proof=proof,
            )
        )

    def write(self, entry: Entry) -> None:
        with suppress(ValueError):  # text that JSON cannot hold
            keep_in_cache(self._file(entry.key), entry.model_dump_json())

    def _read(self, key: str) -> Entry | None:
        """None if there is no entry that still holds. A damaged one is simply made again."""
        try:
            entry = Entry.model_validate_json(self._file(key).read_bytes())
        except (OSError, ValueError):
            return None
        seen = entry.data | entry.screenshots
        holds = (
            entry.key == key
            and all(self._reader.contents.of(self._root / name) == digest for name, digest in seen.items())
            and all(self._reader.of_app(app) == digest for app, digest in entry.apps.items())
        )
        return entry if holds else None

    def _file(self, key: str) -> Path:
        return self._setup.layout.cache_dir / "proofs" / f"{key}.json"

    def _spans(self, inputs: Inputs) -> Spans:
        return {
            self._name(file): [(part.first, part.last) for part in statements]
            for file, statements in inputs.reach.statements.items()
        }

    def _edited_meanwhile(self, files: Iterable[Path]) -> bool:
        """If so, there is no telling which content the worker saw."""
        for file in files:
            with suppress(OSError):
                if self._began <= file.stat().st_mtime <= time.time():
                    return True
        return False
