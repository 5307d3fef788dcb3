"""Reading one app's state."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Self

from taskkit.sdk.errors import TaskDefinitionError
from taskkit.state.paths import lookup
from taskkit.state.values import same


class BaseApp:
    """An accessor for one app's state. Subclass it to name what a suite's judges read."""

    def __init__(self, state: dict[str, Any], init: dict[str, Any] | None = None) -> None:
        self._state = state
        self._init_state = init

    @property
    def raw(self) -> dict[str, Any]:
        """The state itself."""
        return self._state

    @property
    def has_init(self) -> bool:
        """Whether the initial state was given."""
        return self._init_state is not None

    @cached_property
    def init(self) -> Self:
        """The same accessor, on the initial state."""
        if self._init_state is None:
            name = type(self).__name__
            raise TaskDefinitionError(
                f"{name} was given no initial state",
                remedy=f"Write {name}(input.apps[app], init=input.apps_init[app]).",
            )
        return type(self)(self._init_state)

    @staticmethod
    def get_by_path(obj: Any, path: str, default: Any = None) -> Any:
        """The value at `path` in any state, or `default` where it is missing or null."""
        value = lookup(obj, path)
        return default if value is None else value

    def get(self, path: str, default: Any = None) -> Any:
        """The value at `path`, or `default` where it is missing or null."""
        return self.get_by_path(self._state, path, default)

    def get_list(self, path: str) -> list[Any]:
        """The list at `path`, or an empty one."""
        items = self.get(path)
        return items if isinstance(items, list) else []

    def field_changed(self, path: str) -> bool:
        """Whether the value at `path` differs from the initial one."""
        return not same(self.init.get(path), self.get(path))

    def list_added(self, path: str) -> set[Any]:
        """The plain values that joined the list."""
        return set(self.get_list(path)).difference(self.init.get_list(path))

    def list_removed(self, path: str) -> set[Any]:
        """The plain values that left the list."""
        return set(self.init.get_list(path)).difference(self.get_list(path))

    def contains_new(self, path: str, item: Any) -> bool:
        """Whether `item` joined the list."""
        return item in self.get_list(path) and item not in self.init.get_list(path)

    def no_longer_contains(self, path: str, item: Any) -> bool:
        """Whether `item` left the list."""
        return item in self.init.get_list(path) and item not in self.get_list(path)
