"""Telling an app that only another branch of a task acts in from one that has something to tell."""

from __future__ import annotations

from taskkit.proof.instance import Instance
from taskkit.proof.solver.models import models_for
from taskkit.proof.sources import watched
from taskkit.state.edits import Address


def is_for_another_branch(instance: Instance, app: str) -> bool:
    """The task lets an operation change it, and the judge at most checks that nothing there is new.

    One whose state the judge never reads, such as a gallery, is not allowed to change, and so is not excused.
    """
    start, own = instance.baseline, _lists_added_to(instance, app)
    roots: list[Address] = [("apps", app), ("os", "providers", app)]
    before: dict[Address, None] = {}
    after: dict[Address, None] = {}
    with instance.blame("the judge"):
        instance.session.adapter.goal_checks(
            instance.fresh_task(), watched(start, roots, before), watched(start, roots, after)
        )
    lists = [{address[: 3 + (address[0] == "os")] for address in reads} for reads in (before, after)]
    is_allowed = any(path.startswith(entry) for entry in instance.allowed_changes(start) for path in own)
    return is_allowed and lists[0] <= lists[1]


def _lists_added_to(instance: Instance, app: str) -> list[str]:
    operations = (each for model in models_for(instance) if model.app == app for each in model.operations)
    return [each.effects[0].path for each in operations if each.effects and each.effects[0].kind == "create"]
