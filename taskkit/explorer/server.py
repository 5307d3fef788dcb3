"""The explorer's HTTP server: its static files, and its calls for that page alone."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from taskkit.base.errors import TaskkitError
from taskkit.base.resources import bundled
from taskkit.explorer.calls import CALLS
from taskkit.explorer.desk import Desk
from taskkit.explorer.replies import as_json, problem_of
from taskkit.phone.server import Handler, Site, serve
from taskkit.workspace.layout import find_layout

MAX_REQUEST_BYTES = 1 << 20

_POLICY = (
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class _Handler(Handler):
    """Every call is a POST of JSON, which no other site can send unasked."""

    desk: Desk

    def is_for_us(self) -> bool:
        own = f"http://{self.headers.get('Host', '').lower()}"
        # A link from elsewhere may open the page, which changes nothing.
        is_a_visit = self.command == "GET" and self.headers.get("Sec-Fetch-Dest") == "document"
        is_local = self.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none") or is_a_visit
        return super().is_for_us() and is_local and self.headers.get("Origin", own).lower() == own

    def end_headers(self) -> None:
        self.send_header("Content-Security-Policy", _POLICY)
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        super().end_headers()

    def do_POST(self) -> None:
        call = CALLS.get(self.path.removeprefix("/api/")) if self.path.startswith("/api/") else None
        if refusal := self._refusal(is_known=call is not None):
            self.close_connection = True  # the body is still to be read
            return self._reply(refusal, {"problem": {"message": refusal.phrase}})
        assert call is not None
        try:
            given = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, dict) or "desk" in given:
            return self._reply(HTTPStatus.BAD_REQUEST, {"problem": {"message": "send a JSON object"}})
        try:
            return self._reply(HTTPStatus.OK, {"result": call(self.desk, **given)})
        except TaskkitError as error:  # an answer like any other, such as a name that is taken
            return self._reply(HTTPStatus.OK, {"problem": problem_of(error)})
        except Exception as error:
            is_theirs = isinstance(error, ValidationError)
            status = HTTPStatus.BAD_REQUEST if is_theirs else HTTPStatus.INTERNAL_SERVER_ERROR
            return self._reply(status, {"problem": problem_of(error)})

    def _refusal(self, *, is_known: bool) -> HTTPStatus | None:
        length = self.headers.get("Content-Length", "")
        if not self.is_for_us():
            return HTTPStatus.FORBIDDEN
        if not is_known:
            return HTTPStatus.NOT_FOUND
        if self.headers.get_content_type() != "application/json":
            return HTTPStatus.UNSUPPORTED_MEDIA_TYPE
        if not (length.isascii() and length.isdecimal()):
            return HTTPStatus.LENGTH_REQUIRED
        is_long = len(length) > len(str(MAX_REQUEST_BYTES)) or int(length) > MAX_REQUEST_BYTES
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE if is_long else None

    def _reply(self, status: HTTPStatus, content: dict[str, Any]) -> None:
        body = as_json(content)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def explore(
    app: str | Path | None = None,
    *,
    port: int = 0,
    workspace: Path | str | None = None,
    url: str | None = None,
    recordings: Sequence[Path | str] = (),
) -> Iterator[str]:
    """Serve the explorer on loopback while the block runs, and give the URL of the app's graph.

    With `recordings`, which are files or folders of episodes, the URL is theirs.
    """
    site = Site(mounts={"/": bundled("webapp") / "explorer"})
    with closing(
        Desk(find_layout(workspace), url, app, [Path(each).absolute() for each in recordings])
    ) as desk:
        if desk.named:  # so that the page finds its graph laid out. If that fails, the page says why.
            with suppress(TaskkitError):
                CALLS["graph"](desk, app=desk.named.id, by="state")
        handler = type("Handler", (_Handler,), {"desk": desk})
        with serve(site, port, handler) as address:
            yield address + desk.first_view
