"""The text form of `taskkit report`."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence

from taskkit.api.reports import Report
from taskkit.base.plurals import counted
from taskkit.cli.nav_text import columns, one_line
from taskkit.cli.output import show

_WIDTH = 110


def show_reports(reports: Sequence[Report]) -> None:
    for report in reports:
        _show_report(report)
    if len(reports) > 1:
        _show_totals(reports)


def _show_report(report: Report) -> None:
    health = report.health
    show(f"{one_line(report.app)}: {counted(len(health.depths), 'screen')}", bold=True)
    _heading(len(health.unreachable), "unreachable screen")
    for screen in health.unreachable:
        show(f"    {one_line(screen.id)}")
        _show_wrapped(screen.message, "      ")
    _heading(len(health.dangling), "dangling edge")
    for edge in health.dangling:
        show(f"    {one_line(f'{edge.id}: {edge.source} -> {edge.target}')}")
        _show_wrapped(edge.message, "      ")
    show(f"  {counted(len(health.dead_ends), 'dead end')}, with no way on but Back")
    _show_list(health.dead_ends)
    show("  Depth, in steps from the entry")
    levels: dict[int, list[str]] = {}
    for screen_id, depth in health.depths.items():
        if depth is not None:
            levels.setdefault(depth, []).append(screen_id)
    for depth in sorted(levels):
        _show_list(levels[depth], f"{depth:>5}  ")
    _show_coverage(report)
    show()


def _show_coverage(report: Report) -> None:
    show(f"  No task covers {len(report.uncovered):,} of {counted(len(report.actions), 'action')}")
    rows = [
        (action.id, action.label, "" if action.reachable else "(unreachable)") for action in report.uncovered
    ]
    for line in columns(rows):
        show(f"    {line}")
    if report.tasks_without_solution:
        show(f"  Not counted: {counted(len(report.tasks_without_solution), 'task')} with no written solution")
    if report.unreadable_tasks:
        show(f"  Not counted, as they cannot be read: {', '.join(report.unreadable_tasks)}", colour="yellow")


def _heading(count: int, noun: str) -> None:
    show(f"  {counted(count, noun)}", colour="yellow" if count else None)


def _show_list(names: Iterable[str], lead: str = "    ") -> None:
    _show_wrapped(", ".join(names), lead)


def _show_wrapped(text: str, lead: str) -> None:
    wrapper = textwrap.TextWrapper(
        _WIDTH, lead, " " * len(lead), break_long_words=False, break_on_hyphens=False
    )
    for line in wrapper.wrap(one_line(text)):
        show(line)


def _show_totals(reports: Sequence[Report]) -> None:
    counts = [
        [
            len(part)
            for part in (
                r.health.depths,
                r.health.unreachable,
                r.health.dangling,
                r.health.dead_ends,
                r.uncovered,
            )
        ]
        for r in reports
    ]
    rows = [["App", "Screens", "Unreachable", "Dangling edges", "Dead ends", "Uncovered actions"]]
    rows += [[report.app, *map(str, row)] for report, row in zip(reports, counts, strict=True)]
    rows.append(["Total", *(str(sum(column)) for column in zip(*counts, strict=True))])
    for number, line in enumerate(columns(rows)):
        show(line, bold=number in (0, len(rows) - 1))
