"""The text form of `taskkit graph --diff`."""

from __future__ import annotations

import json
from collections.abc import Sequence

from taskkit.api.reports import GraphDiff
from taskkit.base.plurals import counted
from taskkit.cli.nav_text import one_line
from taskkit.cli.output import show
from taskkit.nav.comparison import Change
from taskkit.workspace.breakage import TaskFinding

_MARKS = {"added": ("+", "green"), "removed": ("-", "red"), "changed": ("~", "yellow")}


def show_diff(diff: GraphDiff) -> None:
    show(one_line(f"{diff.app}: {diff.old} -> {diff.new}"), bold=True)
    changes, tasks = diff.changes, diff.tasks
    if not changes:
        show("No screen, edge or action changed.")
    _show_changes("Screens", "{id}", changes.screens)
    _show_changes("Edges", "{id}: {source} -> {target}", changes.edges)
    _show_changes("Actions", "{id} on {screen}", changes.actions)
    if changes.renames:
        show("\nLikely renames", bold=True)
    for rename in changes.renames:
        show(f"  {one_line(f'{rename.kind} {rename.old} -> {rename.new}')}")
    _show_findings("Tasks that break", tasks.of("broken"))
    _show_findings("Tasks that did not walk the old graph either", tasks.of("already_broken"))
    _show_findings("Cannot tell without running; use `taskkit validate`", tasks.of("unsure"))
    broken = len({finding.task for finding in tasks.of("broken")})
    summary = f"\nThe change breaks {broken:,} of {counted(tasks.checked, 'task')} with a solution."
    if tasks.without_solution:
        summary += f" Not checked: {tasks.without_solution:,} with none."
    show(summary, colour="red" if broken else None, bold=True)


def _show_changes(heading: str, template: str, changes: Sequence[Change]) -> None:
    if changes:
        show(f"\n{heading}", bold=True)
    for change in changes:
        mark, colour = _MARKS[change.status]
        show(f"  {mark} {one_line(template.format_map(change.names))}", colour=colour)
        for name, values in change.fields.items():
            old, new = (json.dumps(value, ensure_ascii=False) for value in values)
            show(f"      {one_line(name)}: {old} -> {new}")


def _show_findings(heading: str, findings: Sequence[TaskFinding]) -> None:
    if findings:
        show(f"\n{heading}", bold=True)
    for finding in findings:
        show(f"  {one_line(f'{finding.file}:{finding.line}: {finding.task}')}")
        step = f"path {finding.path}, step {finding.step}" if finding.step else ""
        step += f" ({finding.step_id})" if finding.step_id else ""
        show(f"    {one_line(': '.join(filter(None, (step, finding.reason))))}")
