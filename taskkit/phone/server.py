"""Serve a simulator's static files on the loopback interface."""

from __future__ import annotations

import sys
import threading
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path, PurePosixPath
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import unquote

from taskkit.base.errors import TaskkitError

LOOPBACK = "127.0.0.1"

# `mimetypes` asks the operating system, which may call JavaScript text/plain and so break modules.
_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json; charset=utf-8",
    ".md": "text/plain; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".xml": "application/xml",
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".ico": "image/x-icon",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
    ".otf": "font/otf",
    ".ttf": "font/ttf",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".mp3": "audio/mpeg",
    ".mp4": "video/mp4",
    ".wav": "audio/wav",
    ".webm": "video/webm",
    ".pdf": "application/pdf",
    ".wasm": "application/wasm",
}


@dataclass(frozen=True)
class Site:
    """What to serve: folders by URL prefix, and generated content by URL path, which comes first."""

    mounts: Mapping[str, Path]
    files: Mapping[str, bytes] = field(default_factory=dict)

    def read(self, url_path: str) -> bytes | None:
        """The content at a decoded URL path. Nothing outside the mounted folders is ever read."""
        parts = _segments(url_path)
        if any(part.startswith(".") or "\\" in part or "\0" in part for part in parts):
            return None
        for path, content in self.files.items():
            if _segments(path) == parts:
                return content
        for prefix in sorted(self.mounts, key=len, reverse=True):
            mount = _segments(prefix)
            if parts[: len(mount)] != mount:
                continue
            try:
                folder = self.mounts[prefix].resolve()
                file = folder.joinpath(*parts[len(mount) :]).resolve()
                if file.is_relative_to(folder) and file.is_file():
                    return file.read_bytes()
            except OSError:
                continue
        return None


def _segments(url_path: str) -> list[str]:
    return [part for part in url_path.split("/") if part]


class Server(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 128

    def __init__(self, site: Site, port: int, handler: type[Handler]) -> None:
        super().__init__((LOOPBACK, port), handler)
        self.site = site
        self.port = self.server_address[1]
        # A chosen port outlives this process in a person's browser cache; a random one does not.
        self.cache_control = "no-cache" if port else "max-age=86400"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def is_for_us(self) -> bool:
        """A page elsewhere can point its own host name at loopback."""
        port = self.server.port
        return self.headers.get("Host", "").lower() in (f"{LOOPBACK}:{port}", f"localhost:{port}")

    def do_GET(self) -> None:
        if not self.is_for_us():
            return self._refuse(HTTPStatus.FORBIDDEN)
        if not self.path.startswith("/"):
            return self._refuse(HTTPStatus.BAD_REQUEST)
        path = unquote(self.path.partition("?")[0])
        if path.endswith("/"):
            path += "index.html"
        content = self.server.site.read(path)
        if content is None:
            return self._refuse(HTTPStatus.NOT_FOUND)
        return self._send(content, PurePosixPath(path).suffix.lower())

    do_HEAD = do_GET

    def _send(self, content: bytes, suffix: str) -> None:
        version = f'"{len(content):x}-{zlib.crc32(content):x}"'
        unchanged = self.headers.get("If-None-Match") == version
        self.send_response(HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK)
        self.send_header("Content-Type", _CONTENT_TYPES.get(suffix, "application/octet-stream"))
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", self.server.cache_control)
        self.send_header("ETag", version)
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        if self.command == "GET" and not unchanged:
            self.wfile.write(content)

    def _refuse(self, status: HTTPStatus) -> None:
        self.send_response(status)
        self.send_header("Content-Type", _CONTENT_TYPES[".txt"])
        self.send_header("Content-Length", str(len(status.phrase)))
        # A launcher may ask for the same missing file each time that it is shown.
        self.send_header("Cache-Control", self.server.cache_control)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(status.phrase.encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Standard error is for taskkit's own progress."""


@contextmanager
def serve(site: Site, port: int = 0, handler: type[Handler] = Handler) -> Iterator[str]:
    """Serve `site` while the block runs, on a free port unless one is given, and yield its URL."""
    try:
        server = Server(site, port, handler)
    except (OSError, OverflowError) as error:
        raise TaskkitError(
            f"cannot listen on {LOOPBACK}:{port}: {error}", remedy="Choose another port, or 0 for a free one."
        ) from error
    thread = threading.Thread(target=server.serve_forever, args=(0.05,), name="taskkit-site", daemon=True)
    thread.start()
    try:
        yield f"http://{LOOPBACK}:{server.port}/"
    finally:
        server.shutdown()
        server.server_close()
