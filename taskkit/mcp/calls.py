"""What every tool call gets: a short reply, progress, cancelling, and errors that say what to try."""

from __future__ import annotations

import base64
import json
import logging
import queue
import re
import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from itertools import count
from typing import Any

import anyio
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent, ToolAnnotations
from pydantic import BaseModel, ValidationError

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.workspace.pool.cancellation import Cancellation

READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
ACTS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)

_HEARTBEAT_SECONDS = 5.0
_POLL_SECONDS = 0.1

# The library's remedies speak of commands and flags.
_IN_TOOLS = {
    "`taskkit model": "the tool app_model",
    "`taskkit crawl": "the tool crawl_app",
    "`taskkit new-task": "the tool draft_task",
    "`taskkit validate": "the tool validate",
    "`taskkit fix": "the tool fix",
    "`taskkit lint": "the tool lint",
    "`taskkit apps": "the tool list_apps",
    "`taskkit tasks": "the tool list_tasks",
    "--from": "the argument `start` of find_paths, or `declaration` of new_app",
    "--suite": "the argument `suite`",
    "--name": "the argument `name`",
    "--seeds": "the argument `seeds`",
}

_reports: ContextVar[queue.SimpleQueue[str]] = ContextVar("reports")


def report(text: str) -> None:
    """Tell the client how the call that this thread serves is going."""
    _reports.get().put(text)


class ToolServer(MCPServer[None]):
    """Its tools are plain functions that return a model. The SDK runs each call on a thread."""

    def offer(self, tool: Callable[..., BaseModel], annotations: ToolAnnotations) -> None:
        @wraps(tool)
        def answering(**arguments: Any) -> CallToolResult:
            try:
                return _result(tool(**arguments))
            except (TaskkitError, OSError) as error:
                raise ToolError(_for_an_agent(error)) from None

        description = re.sub(r"(?<=\S)\n *(?=\S)", " ", tool.__doc__ or "")
        description = re.sub(r"\n +", "\n", description).strip()
        # Schemas of the replies would take three times as much of an agent's context as all the rest.
        self.add_tool(answering, description=description, annotations=annotations, structured_output=False)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> Any:
        await self._check_names(name, arguments)
        cancellation, reports = Cancellation(), queue.SimpleQueue[str]()
        _reports.set(reports)
        async with anyio.create_task_group() as group:
            finished = anyio.Event()
            group.start_soon(_watch, context, reports, finished, cancellation)
            try:
                with cancellation.scope():
                    return await super().call_tool(name, arguments, context)
            except ToolError as error:
                failure = _explained(name, error)  # raised here, it would join a group
            finally:
                finished.set()
        raise failure

    async def _check_names(self, name: str, arguments: dict[str, Any]) -> None:
        """The SDK drops an unknown argument in silence, and the reply would then answer another question."""
        tools = {tool.name: tool for tool in await self.list_tools()}
        if name not in tools:
            raise ToolError(str(unknown_name("tool", name, tools)))
        known = list(tools[name].input_schema.get("properties", ()))
        for argument in arguments:
            if argument not in known:
                raise ToolError(
                    f"{name} has no argument {argument!r}\n  It takes: {', '.join(known) or 'none'}"
                )


async def _watch(
    context: Context[None, Any] | None,
    reports: queue.SimpleQueue[str],
    finished: anyio.Event,
    cancellation: Cancellation,
) -> None:
    """A thread cannot be cancelled, but the workers that it waits for can."""
    began = last = time.monotonic()
    numbers = count(1)
    try:
        while not finished.is_set():
            with anyio.move_on_after(_POLL_SECONDS):
                await finished.wait()
            if reports.empty() and time.monotonic() - last > _HEARTBEAT_SECONDS:
                reports.put(f"still working, after {time.monotonic() - began:.0f} s")
            while not reports.empty():
                text, last = reports.get(), time.monotonic()
                if context:
                    await context.report_progress(next(numbers), message=_encodable(text))
    finally:
        if not finished.is_set():
            cancellation.cancel()


def _result(reply: BaseModel) -> CallToolResult:
    """What is at its default is left out. A reply's `screenshot` goes beside it, as an image."""
    data = reply.model_dump(exclude_defaults=True)
    text = _encodable(json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str))
    content: list[ContentBlock] = [TextContent(type="text", text=text)]
    if isinstance(image := getattr(reply, "screenshot", None), bytes):
        content.append(
            ImageContent(type="image", data=base64.b64encode(image).decode(), mime_type="image/png")
        )
    return CallToolResult(content=content, structured_content=json.loads(text))


def _explained(tool: str, error: ToolError) -> ToolError:
    cause = error.__cause__
    if isinstance(error, UnexpectedToolError):
        logging.getLogger(__name__).error("%s failed", tool, exc_info=cause)
        text = f"{tool} failed through a fault of taskkit's own: {cause!r}"
        return ToolError(f"{_encodable(text)}\n  The server's log has the traceback.")
    if isinstance(cause, ValidationError):
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in cause.errors()[:5])
        return ToolError("\n  ".join([f"the arguments of {tool} do not fit its schema", *faults]))
    return ToolError(str(cause or error))


def _for_an_agent(error: Exception) -> str:
    text = _encodable(str(error))
    remedy = getattr(error, "remedy", None) or ""
    return text + "".join(f" Here, that is {tool}." for words, tool in _IN_TOOLS.items() if words in remedy)


def _encodable(text: str) -> str:
    """Half an emoji, as an app may leave when it cuts a text, would break the connection."""
    return text.encode(errors="replace").decode()
