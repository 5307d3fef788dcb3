"""A model behind an OpenAI-compatible endpoint."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import openai

from taskkit.base.errors import TaskkitError

KEY_VARIABLE = "OPENAI_API_KEY"


class Outage(TaskkitError):
    """The endpoint gave no reply, however often it was asked. That is never the agent's failure."""


class Refusal(TaskkitError):
    """The endpoint will answer no request of this run."""


class Endpoint:
    """The library waits and tries again after a rate limit, a time-out or an error of the server."""

    def __init__(
        self, base_url: str, model: str, timeout: float, retries: int, sampling: Mapping[str, Any]
    ) -> None:
        parts = urlsplit(base_url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.password:
            remedy = f"Give one such as http://127.0.0.1:8000/v1, and put the key into {KEY_VARIABLE}."
            raise TaskkitError("the base URL is no address of an endpoint", remedy=remedy)
        self.model, self._sampling, self._key = model, sampling, os.environ.get(KEY_VARIABLE, "")
        self._client = openai.OpenAI(
            base_url=base_url,
            api_key=self._key or "none",
            timeout=timeout,
            max_retries=retries,
            # No proxy and no redirect takes the key and the screens to another host.
            http_client=openai.DefaultHttpxClient(trust_env=False, follow_redirects=False),
        )

    def complete(self, messages: Sequence[Any], options: Mapping[str, Any]) -> tuple[str, int, int]:
        """The reply, and the tokens of the prompt and of the reply."""
        try:
            body = {**options, **self._sampling}
            response = self._client.chat.completions.create(
                model=self.model, messages=messages, extra_body=body
            )
            reply, usage = response.choices[0].message.content or "", response.usage
        except (openai.AuthenticationError, openai.PermissionDeniedError, openai.NotFoundError) as error:
            remedy = f"Check --base-url, --model and {KEY_VARIABLE}."
            raise Refusal(f"the endpoint refuses: {self._told(error)}", remedy=remedy) from None
        except (openai.OpenAIError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise Outage(f"the endpoint gave no reply: {self._told(error)}") from None
        return str(reply), (usage and usage.prompt_tokens) or 0, (usage and usage.completion_tokens) or 0

    def _told(self, error: Exception) -> str:
        return str(error).replace(self._key, "(the key)") if self._key else str(error)


@dataclass
class Model:
    """What an agent asks: call it with messages, and it gives the reply. It counts one episode's tokens."""

    endpoint: Endpoint
    prompt_tokens: int = 0
    completion_tokens: int = 0
    last_reply: str | None = None
    failure: TaskkitError | None = field(default=None, repr=False)
    """Kept, since an agent may catch it and give up."""

    def __call__(self, messages: Sequence[Any], **options: Any) -> str:
        try:
            self.last_reply, prompt, completion = self.endpoint.complete(messages, options)
        except TaskkitError as error:
            self.failure = error
            raise
        self.failure = None
        self.prompt_tokens += prompt
        self.completion_tokens += completion
        return self.last_reply
