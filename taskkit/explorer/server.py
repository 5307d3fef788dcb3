"""The explorer's HTTP server: its static files, and its calls for that page alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from http import HTTPStatus
from pathlib import Path

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from taskkit.base.errors import TaskkitError
from taskkit.base.resources import bundled
from taskkit.explorer.calls import CALLS
from taskkit.explorer.replies import as_json, problem_of
from taskkit.explorer.server_state import ServerState
from taskkit.phone.server import Site, serve
from taskkit.workspace.layout import find_layout

MAX_REQUEST_BYTES = 1 << 20

_POLICY = (
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def _is_from_the_page(request: Request) -> bool:
    headers = request.headers
    own = f"http://{headers.get('Host', '').lower()}"
    # A link from elsewhere may open the page, which changes nothing.
    is_a_visit = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    is_local = headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none") or is_a_visit
    return is_local and headers.get("Origin", own).lower() == own


async def _answer(server: ServerState, request: Request) -> Response:
    """Every call is a POST of JSON, which no other site can send unasked."""
    if refusal := _refusal(request):
        return _reply(refusal, problem={"message": refusal.phrase})
    try:
        given = await request.json()
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict) or "server" in given:
        return _reply(HTTPStatus.BAD_REQUEST, problem={"message": "send a JSON object"})
    call = partial(CALLS[request.path_params["name"]], server, **given)
    try:
        return _reply(HTTPStatus.OK, result=await run_in_threadpool(call))
    except TaskkitError as error:  # an answer like any other, such as a name that is taken
        return _reply(HTTPStatus.OK, problem=problem_of(error))
    except Exception as error:
        is_theirs = isinstance(error, ValidationError)
        status = HTTPStatus.BAD_REQUEST if is_theirs else HTTPStatus.INTERNAL_SERVER_ERROR
        return _reply(status, problem=problem_of(error))


def _refusal(request: Request) -> HTTPStatus | None:
    if request.path_params["name"] not in CALLS:
        return HTTPStatus.NOT_FOUND
    if request.headers.get("Content-Type", "").partition(";")[0].lower() != "application/json":
        return HTTPStatus.UNSUPPORTED_MEDIA_TYPE
    if "Content-Length" not in request.headers:
        return HTTPStatus.LENGTH_REQUIRED
    is_long = int(request.headers["Content-Length"]) > MAX_REQUEST_BYTES
    return HTTPStatus.REQUEST_ENTITY_TOO_LARGE if is_long else None


def _reply(status: HTTPStatus, **content: object) -> Response:
    return Response(as_json(content), status, {"Cache-Control": "no-store"}, "application/json")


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
    with closing(
        ServerState(find_layout(workspace), url, app, [Path(each).absolute() for each in recordings])
    ) as server:
        if server.named:  # so that the page finds its graph laid out. If that fails, the page says why.
            with suppress(TaskkitError):
                CALLS["graph"](server, app=server.named.id, by="state")
        site = Site(
            mounts={"/": bundled("webapp") / "explorer"},
            calls=[Route("/api/{name}", partial(_answer, server), methods=["POST"])],
            headers={"Content-Security-Policy": _POLICY, "Cross-Origin-Resource-Policy": "same-origin"},
            admits=_is_from_the_page,
        )
        with serve(site, port) as address:
            yield address + server.first_view
