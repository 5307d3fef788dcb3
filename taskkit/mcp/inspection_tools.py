"""The tools that look at apps, tasks and helpers."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from taskkit.api import inspect, navigation
from taskkit.api.inspection.descriptions import ListedScreen
from taskkit.api.inspection.helpers import HelperKind, grouped
from taskkit.api.inspection.pagination import Page, page_of
from taskkit.api.inspection.screen import load_atlas
from taskkit.api.tasks import tasks as list_tasks
from taskkit.mcp.arguments import App, Offset, Words, check_inside
from taskkit.mcp.calls import report
from taskkit.mcp.screen_replies import BriefScreen, BriefWays, brief_screen, brief_ways
from taskkit.workspace.layout import Layout

_HELPERS_A_PAGE = 14_000  # before what they share is left out


class BriefApp(BaseModel):
    id: str
    name: str
    language: str
    declared: bool = Field(default=True, description="If not, crawl_app finds its screens.")
    error: str | None = None


class BriefTask(BaseModel):
    id: str
    file: str
    line: int
    apps: list[str] = []
    template: str = ""
    error: str | None = None


class HelperSource(BaseModel):
    import_line: str
    file: str
    helpers: list[str] = Field(description="Each is `line: signature  # doc`.")


class HelperPage(Page[HelperSource]):
    unreadable: list[str] = Field(default=[], description="For each file that was left out, why.")


class Crawled(BaseModel):
    screens_reached: int
    screens: int
    transitions_that_work: int
    transitions: int
    actions_that_work: int
    actions: int
    untried_controls: int = Field(default=0, description="A larger `budget` tries more of them.")


class Looking:
    def __init__(self, layout: Layout, url: str | None) -> None:
        self._layout, self._root, self._url = layout, layout.root, url

    def list_apps(self, offset: Offset = 0) -> Page[BriefApp]:
        """List the apps of the workspace. An app's `language` is that of its labels, and so of its tasks."""
        apps = [
            BriefApp(
                id=app.id,
                name=app.name,
                language=app.language,
                declared=app.declaration_path is not None,
                error=str(app.error) if app.error else None,
            )
            for app in navigation.apps(workspace=self._root)
        ]
        return page_of(apps, offset)

    def list_tasks(
        self,
        selector: Annotated[str | None, Field(description="A task id, suite, glob, file or split.")] = None,
        app: Annotated[str | None, Field(description="Keep only the tasks on this app.")] = None,
        offset: Offset = 0,
    ) -> Page[BriefTask]:
        """List tasks with their first instruction template. Their code is read and never run."""
        check_inside(self._layout, selector)
        app_id = self._layout.app(app).id if app else None
        tasks = [
            BriefTask(**task.model_dump(exclude={"templates"}), template=next(iter(task.templates), ""))
            for task in list_tasks(*filter(None, [selector]), workspace=self._root)
            if app_id in (None, *task.apps)
        ]
        return page_of(tasks, offset)

    def list_screens(self, app: App, find: Words = None, offset: Offset = 0) -> Page[ListedScreen]:
        """List an app's screens with their actions. `find` searches their ids and labels."""
        check_inside(self._layout, app)
        return page_of(inspect.list_screens(app, find, workspace=self._root, url=self._url), offset)

    def describe_screen(
        self,
        app: App,
        node: Annotated[
            str | None, Field(description="A screen's id, a route or an action's id. By default, home.")
        ] = None,
        part: Annotated[
            Literal["actions", "transitions", "tasks", "shows", "other_states"] | None,
            Field(description="Give only this list, from `offset`."),
        ] = None,
        offset: Offset = 0,
    ) -> BriefScreen:
        """Describe a screen: its actions and transitions, the ways to it, and the tasks that use it.

        After crawl_app it also tells which of them work, and what each action changes in the state.
        """
        check_inside(self._layout, app)
        screen = inspect.describe_screen(app, node, workspace=self._root, url=self._url)
        return brief_screen(screen, part or ("actions" if offset else None), offset)

    def find_paths(
        self,
        app: App,
        targets: Annotated[
            list[str],
            Field(min_length=1, description="Screens, routes or action ids, to reach in this order."),
        ],
        start: Annotated[str | None, Field(description="The screen to start on. By default, home.")] = None,
        limit: Annotated[int, Field(ge=1, le=100, description="How many of the tied shortest.")] = 3,
        offset: Offset = 0,
    ) -> BriefWays:
        """Find the shortest ways to a screen or an action, or through several in turn.

        An action among the targets is a step of each way. Fill in `parameters` from the state.
        """
        check_inside(self._layout, app)
        atlas = load_atlas(self._layout, self._layout.resolve(app), tasks=(), url=self._url)
        return brief_ways(atlas.ways(targets, start=start, limit=limit), offset)

    def list_helpers(
        self, app: App, find: Words = None, kind: HelperKind | None = None, offset: Offset = 0
    ) -> HelperPage:
        """List the accessors, samplers, checks and constants that exist for an app's tasks. Reuse them.

        The app's own come first, then those that serve every app. `total` counts helpers.
        """
        found = inspect.app_helpers(app, find=find, kind=kind, workspace=self._root)
        page = page_of(found.helpers, offset, characters=_HELPERS_A_PAGE)
        sources = [
            HelperSource(
                import_line=group.import_line,
                file=group.file,
                helpers=[
                    f"{h.line}: {h.signature}" + (h.doc and f"  # {h.doc}") + f" LAX: {h.lax}" * bool(h.lax)
                    for h in group.helpers
                ],
            )
            for group in grouped(page.items)
        ]
        return HelperPage(
            items=sources, total=page.total, next_offset=page.next_offset, unreadable=found.unreadable
        )

    def crawl_app(
        self,
        app: App,
        budget: Annotated[
            int | None, Field(ge=1, description="How many controls to try where no action is declared.")
        ] = None,
    ) -> Crawled:
        """Try every transition and action of an app in a browser, so that describe_screen can tell more.

        A large app takes minutes. The result is cached, and a cancelled crawl resumes.
        """
        from taskkit.api.crawl import crawl_app

        check_inside(self._layout, app)
        crawl = crawl_app(app, budget=budget, workspace=self._root, url=self._url, progress=report)
        return Crawled(
            screens_reached=sum(screen.status == "reached" for screen in crawl.screens),
            screens=len(crawl.screens),
            transitions_that_work=sum(edge.status == "worked" for edge in crawl.edges),
            transitions=len(crawl.edges),
            actions_that_work=sum(action.status == "worked" for action in crawl.actions),
            actions=len(crawl.actions),
            untried_controls=crawl.budget.untried if crawl.budget else 0,
        )
