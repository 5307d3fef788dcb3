"""The phone, as a task's set-up sees it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Protocol


@dataclass
class Observation:
    """The phone at one moment: `state` is `{"apps", "os"}`, and `route` is `{"app", "path"}`."""

    state: dict[str, Any] = field(default_factory=dict)
    route: dict[str, Any] = field(default_factory=dict)


class Env(Protocol):
    """What `setup`, `_prepare`, `_post_sample` and `teardown` receive."""

    @property
    def page(self) -> Any:
        """The Playwright page that shows the phone."""

    async def reset(self, app_ids: list[str] | None = None) -> None:
        """Restore the default data and go to the home screen."""

    async def open_app(self, app: str, /, *, wait_stable: bool = False) -> None:
        """Bring an app to the front."""

    async def warm_apps(self, apps: list[str], /) -> None:
        """Open each app once, and end on the home screen."""

    async def get_state(self, *, required_apps: list[str] | None = None) -> dict[str, Any]:
        """A snapshot of all state."""

    async def set_state(self, patch: dict[str, Any], /, *, deep: bool = True, reload: bool = False) -> None:
        """Patch the state. Objects merge and lists are replaced."""

    async def get_observation(self) -> Observation:
        """The state and the foreground route."""
