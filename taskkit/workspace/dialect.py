"""What differs between the code written for taskkit's SDK and for MobileGym's: only imports."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Accessor:
    """A `BaseApp` subclass, and the module that it is imported from."""

    module: str
    name: str


@dataclass(frozen=True)
class Dialect:
    sdk: str
    """The module of the task classes."""
    test_helpers: str
    """The module of `make_judge_input`."""
    suite_prefix: str
    """What goes before `app` or `defs` to import from the suite, seen from a task or its test."""
    accessors: Mapping[str, Accessor] = field(default_factory=dict)
    """The accessors that apps already have, by app id."""

    @property
    def app_module(self) -> str:
        return f"{self.suite_prefix}app"
