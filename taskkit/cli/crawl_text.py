"""A crawl in the terminal."""

from __future__ import annotations

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from taskkit.appmodel.crawl.record import ActionResult, Crawl, EdgeResult
from taskkit.base.plurals import counted
from taskkit.cli.nav_text import columns, one_line
from taskkit.cli.output import note, show

_SECONDS_BETWEEN_LOG_LINES = 3
_CHANGES_SHOWN = 3


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """One line that is rewritten in a terminal; in a log, a line every few seconds."""
    if sys.stderr.isatty():
        with Console(stderr=True).status("starting") as status:
            yield lambda text: status.update(Text(one_line(text), no_wrap=True, overflow="ellipsis"))
        return
    last = -float("inf")

    def log(text: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            note(one_line(text))

    yield log


def show_crawl(crawl: Crawl) -> None:
    worked = [action for action in crawl.actions if action.status == "worked"]
    show_table("What the actions change", [(action.id, _effect(action)) for action in worked])
    show_table("Moves that work and are not declared", [_move(move) for move in crawl.undeclared])
    helped = [edge for edge in crawl.edges if edge.note]
    show_table("Edges that worked with help", [(edge.id, edge.note or "") for edge in helped])
    _show_failures("Edges that did not work", crawl.edges)
    _show_failures("Actions that did not work", crawl.actions)
    reached = sum(screen.status == "reached" for screen in crawl.screens)
    show(f"{one_line(crawl.app)}: {reached} of {counted(len(crawl.screens), 'screen')} reached", bold=True)
    show(_tally(crawl.edges, "edge"))
    show(_tally(crawl.actions, "action"))
    if idle := [action.id for action in worked if action.behavior == "submit" and not action.changes]:
        advice = "If an earlier page must be filled in first, check it with `taskkit try`."
        show(f"Submitting stored nothing: {one_line(', '.join(dict.fromkeys(idle)))}. {advice}")
    if crawl.budget:
        untried = f"; {crawl.budget.untried} left untried" if crawl.budget.untried else ""
        show(
            f"{counted(crawl.budget.spent, 'other control')} tried, of {crawl.budget.limit} allowed{untried}"
        )


def _effect(action: ActionResult) -> str:
    paths = [change.path for change in action.changes]
    more = f" and {len(paths) - _CHANGES_SHOWN} more" if len(paths) > _CHANGES_SHOWN else ""
    fleeting = " (gone when the app closes)" if action.persists is False else ""
    effect = ", ".join(paths[:_CHANGES_SHOWN]) + more + fleeting if paths else "nothing"
    return f"{effect} ({action.note})" if action.note else effect


def _move(move: EdgeResult) -> tuple[str, str]:
    return str(move.steps[-1].to_step()), f"{move.source} -> {move.target}"


def show_table(title: str, rows: Sequence[Sequence[str]]) -> None:
    if rows:
        show(title, bold=True)
        for line in columns(rows):
            show(f"  {line}")
        show()


def _show_failures(title: str, entries: Sequence[EdgeResult | ActionResult]) -> None:
    failed = [entry for entry in entries if entry.status != "worked"]
    if failed:
        show(title, bold=True)
        for entry in failed:
            place = (
                f"{entry.source} -> {entry.target}" if isinstance(entry, EdgeResult) else f"on {entry.node}"
            )
            show(f"  {one_line(entry.id)}  {one_line(place)}", colour="yellow")
            show(f"    {entry.status}: {one_line(entry.cause or '')}")
            if entry.screenshot:
                show(f"    {entry.screenshot}")
        show()


def _tally(entries: Sequence[EdgeResult | ActionResult], noun: str) -> str:
    statuses = Counter[str](entry.status for entry in entries)
    worked = statuses.pop("worked", 0)
    rest = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    return f"{worked} of {counted(len(entries), noun)} worked" + (f" ({rest})" if rest else "")
