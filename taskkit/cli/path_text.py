"""Paths and tours as text and as JSON Lines."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

import click

from taskkit.base.plurals import counted
from taskkit.cli.nav_text import columns, one_line
from taskkit.cli.output import plain, show
from taskkit.nav.model import Edge
from taskkit.nav.paths import Steps
from taskkit.nav.tours import Tour
from taskkit.nav.trajectories import Stop, Trajectories


def show_json_lines(values: Iterable[object]) -> None:
    for value in values:
        # As bytes, because JSON is UTF-8 whatever the terminal's encoding. Each line is flushed.
        click.echo(plain(json.dumps(value, ensure_ascii=False)).encode())


def show_one_path(way: Trajectories) -> None:
    ties = f", one of {way.count:,} equally short paths" if way.count and way.count > 1 else ""
    show(one_line(f"{_journey(way)}: {counted(way.length, 'step')}{ties}"), bold=True)
    _show_steps(way.steps, way.stops(way.steps))


def show_paths(way: Trajectories, *, ties_only: bool) -> None:
    show(one_line(f"{_journey(way)}: {_size(way, ties_only)}"), bold=True)
    for number, path in enumerate(way, 1):
        show()
        show(f"Path {number:,}: {counted(len(path), 'step')}", bold=True)
        _show_steps(path, way.stops(path))
    if way.truncated:
        show()
        _show_cut(way, "")


def show_rows(rows: list[Trajectories], *, ties_only: bool) -> None:
    # The actions of one screen share their paths, so those are shown once.
    screens: dict[tuple[str, str], list[Trajectories]] = {}
    for row in rows:
        screens.setdefault((row.app, row.node.id), []).append(row)
    starts = Counter(app for app, _ in {(row.app, row.start) for row in rows})
    for (app, _), screen_rows in screens.items():
        _show_screen(screen_rows, ties_only, starts[app] > 1)
    for app, group in groupby(rows, key=lambda row: row.app):
        counts = [row.count for row in group]
        totals = counted(len(counts), "reachable action")
        if None not in counts:
            totals += f", {counted(sum(filter(None, counts)), 'shortest path' if ties_only else 'path')}"
        show(f"{one_line(app)}: {totals}", bold=True)
    if not rows:
        show("No reachable screen declares an action.")


def show_tour(tour: Tour) -> None:
    for number, walk in enumerate(tour.walks, 1):
        show(one_line(f"Walk {number} from {walk.start}: {counted(len(walk.steps), 'step')}"), bold=True)
        _show_steps(walk.steps, [])
        show()
    reasons = Counter(item.reason for item in tour.uncovered)
    for reason, count in reasons.most_common():
        show(f"{counted(count, tour.cover[:-1])} not covered: {reason}", colour="yellow")
        steps = [item.step for item in tour.uncovered if item.reason == reason]
        for line in columns([(step.id, _place(step)) for step in steps]):
            show(f"  {line}")
        show()
    walks = f"{counted(len(tour.walks), 'walk')}, {counted(tour.length, 'step')}"
    total = counted(tour.total, tour.cover[:-1])
    show(f"{one_line(tour.app)}: {tour.covered:,} of {total} covered by {walks}", bold=True)


def _place(step: Edge) -> str:
    return f"on {step.source}" if step.mode == "action" else f"{step.source} -> {step.target}"


def _journey(way: Trajectories) -> str:
    *earlier, last = way.targets
    through = f" through {', '.join(target.name for target in earlier)}" if earlier else ""
    one_end = way.listing.listed == 1 and way.stops(way.steps)[-1].node == way.node.id
    return f"From {way.start}{through} to {way.node.id if one_end else last.name}"


def _size(way: Trajectories, ties_only: bool) -> str:
    if way.count is not None:
        paths = counted(way.count, "path")
    else:
        paths = (
            f"more than {counted(way.listing.listed, 'path')}" if way.listing.listed else "uncounted paths"
        )
    steps = counted(way.length, "step")
    return f"{paths} of {steps}" if ties_only or way.count == 1 else f"{paths} of {steps} or more"


def _show_cut(way: Trajectories, indent: str) -> None:
    left_out = "more" if way.count is None else f"{way.count - (way.listing.listed or 0):,}"
    show(f"{indent}... {left_out} not listed; ask for more with --limit, -k or --all", colour="yellow")


def _show_steps(path: Steps, stops: list[Stop]) -> None:
    rows = [[_step_row(number, step)] for number, step in enumerate(path, 1)]
    rows.insert(0, [])
    for stop in stops:
        if stop.action:
            rows[stop.after].append(("then", stop.action.id, f"[{stop.action.behavior}]", stop.action.label))
        elif len(stops) > 1:
            rows[stop.after].append(("at", stop.target, "", ""))
    for line in columns([row for group in rows for row in group]):
        show(f"  {line}")


def _step_row(number: int, step: Edge) -> tuple[str, str, str, str]:
    arrow = {"action": "do on", "back": "<-", "replace": "=>"}.get(step.mode, "->")
    return f"{number}.", step.id, f"{arrow} {step.target}", step.label


def _show_screen(rows: list[Trajectories], ties_only: bool, several_starts: bool) -> None:
    way = rows[0]
    origin = f", from {way.start}" if several_starts else ""
    size = f"({_size(way, ties_only)}{origin})" if way.length else "(entry)"
    show(
        "  ".join(one_line(part) for part in (way.app, way.node.id, way.node.description, size) if part),
        bold=True,
    )
    for path in filter(None, way):
        show(f"  via {one_line(' > '.join(edge.id for edge in path))}")
    if way.truncated and way.length:
        _show_cut(way, "  ")
    actions = [row.action for row in rows if row.action]
    for line in columns([(action.id, f"[{action.behavior}]", action.label) for action in actions]):
        show(f"  do  {line}")
    show()
