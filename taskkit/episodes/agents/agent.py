"""Who turns screens into actions: taskkit's own agent, one of bench_env, or a user's class."""

from __future__ import annotations

import base64
import importlib
import runpy
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Protocol

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.episodes.agents.endpoint import Model
from taskkit.episodes.prompt import messages_for, screen_text
from taskkit.phone.agent import Element
from taskkit.workspace.layout import Layout


@dataclass(frozen=True)
class Screen:
    screenshot: bytes | None
    """A PNG."""
    elements: Sequence[Element] | None
    route: dict[str, str]
    step: int
    """Counted from 1."""


class Agent(Protocol):
    def reset(self, instruction: str) -> None: ...

    def act(self, screen: Screen) -> object:
        """An action, or a reply that holds one."""


AgentMaker = Callable[[Model], Agent]


class DefaultAgent:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.reset("")

    def reset(self, instruction: str) -> None:
        self._instruction, self._replies = instruction, list[str]()

    def act(self, screen: Screen) -> str:
        url = f"data:image/png;base64,{base64.b64encode(screen.screenshot or b'').decode()}"
        shown = {"type": "image_url", "image_url": {"url": url}} if screen.screenshot else None
        messages = messages_for(self._instruction, self._replies, shown or screen_text(screen.elements or ()))
        self._replies.append(self._model(messages))
        return self._replies[-1]


class _BenchEnvAgent:
    def __init__(self, own_class: Any, model: Model) -> None:
        def chat(messages: Sequence[Any], args: dict[str, Any] | None = None, **_: Any) -> Any:
            options = {
                k: v for k, v in (args or {}).items() if not k.startswith("stream") and k != "extra_body"
            }
            reply = model(messages, **options, **(args or {}).get("extra_body") or {})
            return SimpleNamespace(content=reply, latency_s=0.0, reasoning=None, raw=None, usage=None)

        config = importlib.import_module("bench_env.agent").AgentConfig(model_args={}, stream=False)
        self._agent = own_class(llm=SimpleNamespace(chat=chat, model=model.endpoint.model), config=config)

    def reset(self, instruction: str) -> None:
        self._agent.reset(instruction)

    def act(self, screen: Screen) -> object:
        observation = importlib.import_module("bench_env.env.base").Observation
        return self._agent.act(
            observation(screenshot_bytes=screen.screenshot, route=screen.route, step_idx=screen.step)
        )


def agent_named(layout: Layout, name: str | None) -> AgentMaker:
    """`name` is one of bench_env's, `FILE.py:Class` or `module:Class`. This runs that code."""
    if name is None:
        return DefaultAgent
    if str(layout.root) not in sys.path:
        sys.path.append(str(layout.root))
    own = _users_class(layout, name) if ":" in name else _bench_envs_class(layout, name)
    if any(each.__module__.startswith("bench_env.") for each in own.__mro__):
        return lambda model: _BenchEnvAgent(own, model)
    maker: AgentMaker = own
    return maker


def _bench_envs_class(layout: Layout, name: str) -> Any:
    if not layout.is_checkout:
        raise TaskkitError(
            f"there is no agent {name}", remedy="Give FILE.py:Class, or run in a MobileGym checkout."
        )
    try:
        registry = importlib.import_module("bench_env.agent").AGENT_REGISTRY
    except Exception as error:
        raise TaskkitError(
            f"bench_env's agents cannot be loaded: {error}", remedy="Run `taskkit doctor`."
        ) from error
    known = {each: own for each, own in registry.items() if each != "human"}
    if name not in known:
        raise unknown_name("agent", name, known)
    return known[name]


def _users_class(layout: Layout, name: str) -> Any:
    place, _, own = name.rpartition(":")
    try:
        is_a_file = place.lower().endswith(".py")
        names = (
            runpy.run_path(str(layout.root / place)) if is_a_file else vars(importlib.import_module(place))
        )
    except Exception as error:
        message = f"the agent cannot be loaded: {type(error).__name__}: {error}"
        raise TaskkitError(message, file=place, remedy="Correct it, or give another --agent.") from error
    classes = {key: each for key, each in names.items() if isinstance(each, type) and hasattr(each, "act")}
    if own not in classes:
        raise unknown_name("class with a method `act`", own, classes, file=place)
    return classes[own]
