"""The environment as an OpenEnv server. Each connection has a phone, which is freed when it closes."""

from __future__ import annotations

import base64
import hmac
from collections.abc import Mapping, Sequence
from typing import Any

from openenv.core.env_server.http_server import create_fastapi_app
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import Action, ConcurrencyConfig, EnvironmentMetadata, Observation, State
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.episodes.prompt import SYSTEM, screen_text
from taskkit.rl.dialogue import Dialogue, Dialogues

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_IDLE_SECONDS = 1800


class PhoneAction(Action):
    reply: str
    """The model's reply, or one action as JSON."""


class PhoneObservation(Observation):
    system_prompt: str = SYSTEM
    instruction: str
    screenshot: str | None
    """A PNG, in Base64."""
    elements: str | None
    info: dict[str, Any]


class PhoneEnvironment(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, dialogues: Dialogues, splits: Mapping[str, Sequence[str]]) -> None:
        super().__init__()
        self._dialogues, self._splits = dialogues, splits
        self._dialogue: Dialogue | None = None
        self._state = State()

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, task: str | None = None
    ) -> PhoneObservation:
        self.close()
        self._dialogue = self._dialogues.begin(task, seed)
        self._state = State(episode_id=episode_id)
        return _observation(self._dialogue, None)

    def step(self, action: PhoneAction, timeout_s: float | None = None) -> PhoneObservation:
        if self._dialogue is None or self._dialogue.has_ended:
            raise TaskkitError("no episode is under way", remedy="Call reset first, over the socket at /ws.")
        reward = self._dialogue.answer(action.reply)
        self._state.step_count += 1
        return _observation(self._dialogue, reward)

    @property
    def state(self) -> State:
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(name="taskkit", description="Tasks on a simulated phone.")

    def list_splits(self) -> list[str]:
        return list(self._splits)

    def list_tasks(self, split: str) -> list[dict[str, str]]:
        if split not in self._splits:
            raise unknown_name("split", split, self._splits)
        return [{"task": each} for each in self._splits[split]]

    def num_tasks(self, split: str) -> int:
        return len(self.list_tasks(split))

    def get_task(self, split: str, index: int) -> dict[str, str]:
        return self.list_tasks(split)[index]

    def get_task_range(
        self, split: str, start: int | None = None, stop: int | None = None
    ) -> list[dict[str, str]]:
        return self.list_tasks(split)[start:stop]

    def close(self) -> None:
        dialogue, self._dialogue = self._dialogue, None
        if dialogue:
            dialogue.close()


def app_for(
    dialogues: Dialogues, splits: Mapping[str, Sequence[str]], at_once: int, token: str | None
) -> ASGIApp:
    app = create_fastapi_app(
        lambda: PhoneEnvironment(dialogues, splits),
        PhoneAction,
        PhoneObservation,
        concurrency_config=ConcurrencyConfig(max_concurrent_envs=at_once, session_timeout=_IDLE_SECONDS),
        env_name="taskkit",
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _may_enter(Headers(scope=scope), token):
            return await app(scope, receive, send)  # type: ignore[no-any-return]
        is_a_socket = scope["type"] == "websocket"
        refusal = WebSocketClose(1008) if is_a_socket else PlainTextResponse("The token is missing.", 401)
        return await refusal(scope, receive, send)

    return guarded


def _may_enter(headers: Headers, token: str | None) -> bool:
    if token:
        return hmac.compare_digest(headers.get("authorization", "").encode(), f"Bearer {token}".encode())
    # A page in the user's browser can reach loopback too, by its own name or with its own origin.
    host = headers.get("host", "")
    return host.rpartition(":")[0] in _LOOPBACK and headers.get("origin") in (None, f"http://{host}")


def _observation(dialogue: Dialogue, reward: float | None) -> PhoneObservation:
    rollout, info = dialogue.player.rollout, dialogue.player.info()
    png, elements = rollout.frame.screenshot, rollout.frame.elements
    told = ("task", "seed", "step", "budget", "invalid", "success", "stop_reason", "error")
    return PhoneObservation(
        done=dialogue.has_ended,
        reward=reward,
        instruction=rollout.opening.instruction,
        screenshot=base64.b64encode(png).decode() if png else None,
        elements=None if elements is None else screen_text(elements),
        info={key: info[key] for key in told if key in info},
    )
