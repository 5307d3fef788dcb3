"""A run as one HTML page that needs nothing else. Only its filters need JavaScript."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from taskkit.base.plurals import counted
from taskkit.proof.render import findings, phrases, tally
from taskkit.proof.render.findings import NOTED, Finding, findings_of
from taskkit.proof.render.screenshots import Screenshots
from taskkit.proof.report import PROBES, Group, TaskProof, Validation

_FOLDER = Path(__file__).with_name("page")
_GRAVEST_FIRST = ("faulty", "error", "lacks data", "unproven", "proven")


def html_of(validation: Validation, root: Path) -> str:
    """`root` is the workspace, from which the paths of screenshots start."""
    templates = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"findings": findings, "phrases": phrases, "tally": tally, "counted": counted}
    templates.globals |= {"PROBES": PROBES, "NOTED": NOTED, "screenshots": Screenshots(root)}
    templates.filters |= {"printable": phrases.printable, "shortened": phrases.shortened, "digest": _digest}
    tasks = validation.tasks
    page = templates.get_template("report.html").render(
        style=(_FOLDER / "report.css").read_text("utf-8"),
        script=(_FOLDER / "report.js").read_text("utf-8"),
        shard=validation.shard,
        tasks=tasks,
        gravest_first=sorted(tasks, key=lambda task: (_GRAVEST_FIRST.index(tally.outcome_of(task)), task.id)),
        groups=[(group, *_example_of(group, tasks)) for group in tally.shared_causes(tasks)],
    )
    return phrases.printable(page)


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _example_of(group: Group, tasks: Sequence[TaskProof]) -> tuple[str, Finding]:
    proofs = {task.id: task for task in tasks}
    failures = (
        (task, finding)
        for task in group.tasks
        for finding in findings_of(proofs[task], "failed", "flaky")
        if finding.probe == group.probe
    )
    # A probe may fail for another cause on another seed.
    return min(failures, key=lambda failure: failure[1].example.cause != group.cause)
