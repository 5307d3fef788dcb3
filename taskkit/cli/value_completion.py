"""What the shell offers for a value. It goes by the value's name in `--help`, which all commands share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from taskkit.base.errors import TaskkitError

Source = Callable[[Path | None], Iterable[str]]

# The shell takes an answer line by line, and puts it on the command line unquoted.
_PLAIN_WORD = re.compile(r"[\w.+-]+")


def _apps(workspace: Path | None) -> Iterable[str]:
    from taskkit.workspace.layout import find_layout

    return find_layout(workspace).apps()


def _tasks(workspace: Path | None) -> Iterable[str]:
    from taskkit.workspace.layout import find_layout
    from taskkit.workspace.selectors import select_tasks

    return (task.id for task in select_tasks(find_layout(workspace), []))


def _selectors(workspace: Path | None) -> Iterable[str]:
    from taskkit.workspace.layout import find_layout
    from taskkit.workspace.selectors import split_members

    tasks = list(_tasks(workspace))
    return (*tasks, *(task.partition(".")[0] for task in tasks), *split_members(find_layout(workspace)))


def _rules(_: Path | None) -> Iterable[str]:
    from taskkit.lint.registry import all_rules

    return (word for rule in all_rules() for word in (rule.code, rule.name))


def _probes(_: Path | None) -> Iterable[str]:
    from taskkit.proof.report import PROBES

    return PROBES


_SOURCES: dict[str, Source] = {
    "APP": _apps,
    "SELECTOR": _selectors,
    "TASK": _tasks,
    "--task": _tasks,
    "--probe": _probes,
    "RULES": _rules,
    "CODE": _rules,
}
_PLACES = {"DIR": "dir", "FILE": "file", "PATH": "file", "REPORT": "file", "RECORDING": "file"}


def with_completions(command: click.Command) -> click.Command:
    for parameter in command.params:
        name = (parameter.metavar or parameter.human_readable_name).strip("[].")
        source = _SOURCES.get(parameter.opts[0]) or _SOURCES.get(name)
        if source or name in _PLACES:
            parameter.shell_complete = partial(_offers, source, _PLACES.get(name, "file"))  # type: ignore[method-assign]
    return command


def _offers(source: Source | None, place: str, ctx: click.Context, typed: str) -> list[CompletionItem]:
    """Names that begin as typed, or else files. No code of the workspace is run."""
    workspace = ctx.params.get("workspace") or ctx.find_root().params.get("directory")
    names: set[str] = set()
    with suppress(TaskkitError, OSError):
        names = set(source(workspace) if source else ())
    offered = sorted(name for name in names if name.startswith(typed) and _PLAIN_WORD.fullmatch(name))
    return [*map(CompletionItem, offered)] or [CompletionItem(typed, type=place)]
