"""Looking at an app: its screens, its state, its helpers, and a phone to try steps on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from taskkit.base.errors import unknown_name
from taskkit.workspace.layout import find_layout

# Each is imported when it is needed, so that no static command waits for the browser's driver.
if TYPE_CHECKING:
    from taskkit.api.inspection.descriptions import ListedScreen, Screen
    from taskkit.api.inspection.helpers import Helpers
    from taskkit.api.inspection.live import LivePhone
    from taskkit.api.inspection.state import StateView


def describe_screen(
    app: str | Path, node: str | None = None, *, workspace: Path | str | None = None, url: str | None = None
) -> Screen:
    """A screen's actions and transitions, the ways to it and the tasks that use it. No browser is started.

    `node` is a screen's id, a route or an action, as `path` takes them; None is the home screen.
    What a cached crawl saw is added.
    """
    from taskkit.api.inspection.screen import load_atlas

    layout = find_layout(workspace)
    return load_atlas(layout, layout.resolve(app), url=url).screen(node)


def list_screens(
    app: str | Path, find: str | None = None, *, workspace: Path | str | None = None, url: str | None = None
) -> list[ListedScreen]:
    """An app's screens with their actions; with `find`, those whose ids or labels hold each of its words."""
    from taskkit.api.inspection.screen import load_atlas

    layout = find_layout(workspace)
    return load_atlas(layout, layout.resolve(app), tasks=(), url=url).screens(find)


def query_state(
    path: str = "",
    *,
    find: str | None = None,
    offset: int = 0,
    limit: int | None = None,
    task: str | None = None,
    seed: int = 0,
    workspace: Path | str | None = None,
    url: str | None = None,
) -> StateView:
    """What is at `path` on a pristine phone, or where `task` starts on `seed`.

    With `find`, it is the values and keys below `path` that hold that text. A long result comes in pages: of
    `limit` entries from `offset`, or with no limit, of about 6,000 characters.
    """
    from taskkit.api.inspection.pristine import pristine_state
    from taskkit.api.inspection.state import view_of

    if task is None:
        return view_of(
            pristine_state(find_layout(workspace), url), path, find=find, offset=offset, limit=limit
        )
    with open_phone(task=task, seed=seed, workspace=workspace, url=url) as phone:
        return phone.query(path, find=find, offset=offset, limit=limit)


def app_helpers(
    app: str, *, find: str | None = None, kind: str | None = None, workspace: Path | str | None = None
) -> Helpers:
    """The accessors, samplers, checks and constants that an app's tasks can use. Their code is never run.

    `find` keeps those whose signature or doc holds each of its words.
    """
    from taskkit.api.inspection.helpers import HelperKind, helpers_of

    if kind is not None and kind not in get_args(HelperKind):
        raise unknown_name("kind", kind, get_args(HelperKind))
    layout = find_layout(workspace)
    return helpers_of(layout, layout.app(app).id, find=find, kind=kind)


@contextmanager
def open_phone(
    app: str | None = None,
    *,
    task: str | None = None,
    seed: int = 0,
    workspace: Path | str | None = None,
    url: str | None = None,
) -> Iterator[LivePhone]:
    """A phone to try steps on: pristine with `app` open, or set up for `task` on `seed`."""
    from taskkit.api.inspection.live import LivePhone

    with closing(LivePhone(find_layout(workspace), url)) as phone:
        phone.reset(app, task=task, seed=seed)
        yield phone
