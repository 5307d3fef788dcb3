"""One run of `validate` in which each faulty task meets only the probe that is to catch it."""

from dataclasses import replace

import pytest

import taskkit
from taskkit.api import validate as proving
from taskkit.proof.batch.job import Assignment


def validate_aimed(probe_of, *selectors, **options):
    """`probe_of` goes by class name. A task that it does not name gets every probe."""

    def assign(task, plan, written):
        if task.name in probe_of:
            plan = replace(plan, probes=tuple(dict.fromkeys(["solution", probe_of[task.name]])))
        return Assignment(task, plan, written)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(proving, "Assignment", assign)
        return taskkit.validate(*selectors, **options)
