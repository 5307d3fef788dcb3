"""What one run of the linter shares between its readers and rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from taskkit.base.errors import TaskkitError
from taskkit.source.python import parse_python
from taskkit.workspace.apps import App
from taskkit.workspace.layout import Layout

_Shared = TypeVar("_Shared")


class Project:
    def __init__(self, layout: Layout, paths: Sequence[Path] = (), spared: Collection[str] = ()) -> None:
        self.layout = layout
        self.paths = tuple(paths)
        """The absolute files and folders that the user named. With none, the whole workspace is meant."""
        self.spared = spared
        """The tasks that only share a file with one that the user named."""
        self.unreadable: dict[Path, TaskkitError] = {}
        """Each becomes one finding, and the run goes on."""
        self.counts: Counter[str] = Counter()
        """What was read, for `--statistics`: `tasks`, `state paths`."""
        self.unknown: Counter[str] = Counter()
        """How much of each could not be resolved, and so was not checked."""
        self.parse_python = cache(parse_python)
        """Every reader and rule gets the same tree of a file."""
        self._named = set(paths)
        self._holders = self._named.union(*(path.parents for path in paths))
        self._shared: dict[object, Any] = {}

    @cached_property
    def apps(self) -> dict[str, App]:
        return self.layout.apps()

    def wants(self, path: Path) -> bool:
        """Whether this file or folder is, holds or lies in something that the user named."""
        return not self.paths or path in self._holders or not self._named.isdisjoint(path.parents)

    def shared(self, make: Callable[[Project], _Shared]) -> _Shared:
        """`make(project)`, made once a run."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast("_Shared", self._shared[make])
