"""Coverage as a table: a row for each app and kind of task."""

from __future__ import annotations

import textwrap

from taskkit.author.generation.coverage import AppCoverage, Coverage, Reach
from taskkit.base.levels import BUDGETS
from taskkit.cli.nav_text import columns
from taskkit.cli.output import note, show


def show_coverage(coverage: Coverage) -> None:
    rows = [["app", "written", "tasks", "no steps", "screens", "actions", *BUDGETS]]
    for app in coverage.apps:
        kinds = [("generated", app.generated), ("by hand", app.hand_written)]
        shown = [(kind, reach) for kind, reach in kinds if reach.tasks] or [("-", app.generated)]
        rows += [["" if at else app.app, kind, *_cells(app, reach)] for at, (kind, reach) in enumerate(shown)]
    for number, line in enumerate(columns(rows)):
        show(line, bold=not number)
    if with_families := [app for app in coverage.apps if app.generated.families]:
        show("\nFamilies", bold=True)
    for app in with_families:
        counts = ", ".join(f"{family}={count}" for family, count in app.generated.families.items())
        show(textwrap.fill(f"  {app.app}: {counts}", 100, subsequent_indent="    ", break_on_hyphens=False))
    if any(app.hand_written.without_solution for app in coverage.apps):
        show("\nA task with no steps adds nothing to screens and actions, whatever it does.")
    if coverage.unreadable_tasks:
        note(f"Not counted, since they cannot be read: {', '.join(coverage.unreadable_tasks)}")


def _cells(app: AppCoverage, reach: Reach) -> list[str]:
    shares = [(len(reach.screens), app.screens), (len(reach.actions), app.actions)]
    return [
        str(reach.tasks),
        str(reach.without_solution),
        *(f"{part}/{'?' if whole is None else whole}" for part, whole in shares),
        *(str(reach.difficulties.get(level, 0)) for level in BUDGETS),
    ]
