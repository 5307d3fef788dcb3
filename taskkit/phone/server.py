"""Serve a simulator's static files on the loopback interface."""

from __future__ import annotations

import mimetypes
import socket
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path

import uvicorn
from starlette.datastructures import MutableHeaders
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route, Router
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from taskkit.base.errors import TaskkitError

LOOPBACK = "127.0.0.1"

# The operating system may call JavaScript text/plain, and so break modules.
for _suffix in (".js", ".mjs"):
    mimetypes.add_type("text/javascript", _suffix)


@dataclass(frozen=True)
class Site:
    """What to serve: folders by URL prefix, and generated content by URL path, which comes first."""

    mounts: Mapping[str, Path]
    files: Mapping[str, bytes] = field(default_factory=dict)
    calls: Sequence[BaseRoute] = ()
    headers: Mapping[str, str] = field(default_factory=dict)
    admits: Callable[[Request], bool] = lambda request: True

    def router(self) -> Router:
        generated = (
            Route(path, Response(content, media_type=mimetypes.guess_type(path)[0]))
            for path, content in self.files.items()
        )
        folders = (
            Mount(prefix.rstrip("/"), StaticFiles(directory=self.mounts[prefix], check_dir=False))
            for prefix in sorted(self.mounts, key=len, reverse=True)
        )
        return Router([*self.calls, *generated, *folders], redirect_slashes=False)


def _app_of(site: Site, port: int, cache_control: str) -> ASGIApp:
    router = ExceptionMiddleware(site.router())
    always = {"Cache-Control": cache_control, "X-Content-Type-Options": "nosniff", **site.headers}

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in always.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = _refusal(site, Request(scope), port)
        scope["path"] += "index.html" * scope["path"].endswith("/")
        await (PlainTextResponse(refusal.phrase, refusal) if refusal else router)(
            scope, receive, with_headers
        )

    return app


def _refusal(site: Site, request: Request, port: int) -> HTTPStatus | None:
    # A page elsewhere can point its own host name at loopback.
    is_for_us = request.headers.get("Host", "").lower() in (f"{LOOPBACK}:{port}", f"localhost:{port}")
    if not (is_for_us and site.admits(request)):
        return HTTPStatus.FORBIDDEN
    path = request.scope["path"]
    if not path.startswith("/"):
        return HTTPStatus.BAD_REQUEST
    return HTTPStatus.NOT_FOUND if any(part in path for part in ("/.", "\\", "\0")) else None


@contextmanager
def serve(site: Site, port: int = 0) -> Iterator[str]:
    """Serve `site` while the block runs, on a free port unless one is given, and yield its URL."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise TaskkitError(
            f"cannot listen on {LOOPBACK}:{port}: {error}", remedy="Choose another port, or 0 for a free one."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    own = listener.getsockname()[1]
    # A chosen port outlives this process in a person's browser cache; a random one does not.
    app = _app_of(site, own, "no-cache" if port else "max-age=86400")
    # Standard error is for taskkit's own progress.
    config = uvicorn.Config(
        app, log_config=None, log_level="critical", lifespan="off", ws="none", timeout_keep_alive=3600
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="taskkit-site", daemon=True)
    thread.start()
    try:
        yield f"http://{LOOPBACK}:{own}/"
    finally:
        server.should_exit = server.force_exit = True
        thread.join()
        listener.close()
