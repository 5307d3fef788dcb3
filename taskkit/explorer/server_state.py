"""What the explorer holds between requests: its browsers, its jobs, and what it has read."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from taskkit.api.fix import Proposal
from taskkit.api.inspection.screen import Atlas, load_atlas
from taskkit.appmodel.crawl.cache import RESULT_KEY, journal_of, journals_of
from taskkit.appmodel.crawl.journal import Journal
from taskkit.author.recording.recorder import Recorder
from taskkit.base.errors import unknown_name
from taskkit.episodes.episode_file import recordings_at
from taskkit.explorer.jobs import Jobs
from taskkit.proof.report import TaskProof
from taskkit.workspace.apps import App
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.editions import apps_edition, edition_of, simulator_edition, tasks_edition
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.standby import Standby

_Kept = TypeVar("_Kept")


class ServerState:
    def __init__(
        self, layout: Layout, url: str | None, app: str | Path | None, recordings: Sequence[Path] = ()
    ) -> None:
        self.layout = layout
        self.url = url
        self.jobs = Jobs()
        self.viewer = Standby(layout, url)
        self.recorder = Recorder(layout, url)
        self.proofs: dict[str, tuple[Hashable, TaskProof]] = {}
        """Those of this run that `validate` does not cache, such as errors, each with its `edition`."""
        self.proposals: dict[str, Proposal] = {}
        self._kept: dict[Hashable, tuple[Hashable, Any]] = {}
        self._making: defaultdict[Hashable, threading.Lock] = defaultdict(threading.Lock)
        self.named = None if app is None else layout.resolve(app)
        self.first_view = f"#/graph/{quote(self.named.id, safe='')}" if self.named else ""
        self.recordings = recordings
        """Files and folders to take episodes from. With none, the whole workspace."""
        if recordings:
            names = [
                quote(layout.relative(file), safe="") for path in recordings for file in recordings_at(path)
            ]
            self.first_view = f"#/episode/{names[0]}" if len(names) == 1 else "#/episodes"

    def kept(self, name: Hashable, edition: Hashable, make: Callable[[], _Kept]) -> _Kept:
        """What `make` gave last, for as long as the edition of what it is made from stays the same."""
        with self._making[name]:
            if name not in self._kept or self._kept[name][0] != edition:
                self._kept[name] = (edition, make())
            value: _Kept = self._kept[name][1]
            return value

    def edition(self) -> Hashable:
        return tasks_edition(self.layout), simulator_edition(self.layout)

    def apps(self) -> dict[str, App]:
        """With the one that a declaration's path named on the command line."""
        apps = self.kept("apps", apps_edition(self.layout), self.layout.apps)
        named = self.named
        is_foreign = named and all(app.declaration_path != named.declaration_path for app in apps.values())
        return apps | {named.id: named} if named and is_foreign else apps

    def app(self, name: str) -> App:
        apps = self.apps()
        if name not in apps:
            raise unknown_name("app", name, apps)
        return apps[name]

    def tasks(self) -> list[TaskRef]:
        return self.kept("tasks", tasks_edition(self.layout), Catalog(self.layout).tasks)

    def task(self, task_id: str) -> TaskRef:
        tasks = {task.id: task for task in self.tasks()}
        if task_id not in tasks:
            raise unknown_name("task", task_id, tasks)
        return tasks[task_id]

    def journal(self, app: App) -> Journal:
        edition = edition_of(app.folder), simulator_edition(self.layout)
        return self.kept(("journal", app.id), edition, lambda: journal_of(self.layout, app, self.url))

    def app_edition(self, app: App) -> Hashable:
        """Of its declaration, and of the crawl that adds to it."""
        crawl = self.journal(app).entry_file(RESULT_KEY) if self.has_crawls(app) else None
        return edition_of(*filter(None, [app.declaration_path, crawl]))

    def atlas(self, app: App) -> Atlas:
        return self.kept(
            ("atlas", app.id),
            (self.app_edition(app), tasks_edition(self.layout)),
            lambda: load_atlas(self.layout, app, tasks=self.tasks(), url=self.url),
        )

    def close(self) -> None:
        self.viewer.close()
        self.recorder.worker.close()
        self.jobs.close()

    def has_crawls(self, app: App) -> bool:
        """Of any version. To find the one that is current takes a digest of the whole simulator."""
        return any(journal.entry_file(RESULT_KEY).exists() for journal in journals_of(self.layout, app))
