"""`doctor`: what is missing, and how to get it."""

from __future__ import annotations

import http.client
import os
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

from taskkit.api.machine_checks import Check, check_chromium, check_cjk_font, check_graphviz, check_python
from taskkit.base.errors import TaskkitError
from taskkit.workspace.builds import REBUILD_REMEDY, signs_of_an_old_build
from taskkit.workspace.checkout_needs import DIST_REMEDY, EXTRA_REMEDY, missing_modules
from taskkit.workspace.layout import Layout, find_layout
from taskkit.workspace.protocol_gaps import MISMATCH_REMEDY, protocol_gaps

_URL_SECONDS = 10
_CONNECTIONS: dict[str, type[http.client.HTTPConnection]] = {
    "http": http.client.HTTPConnection,
    "https": http.client.HTTPSConnection,
}


@dataclass(frozen=True)
class Diagnosis:
    checks: tuple[Check, ...]

    @property
    def ok(self) -> bool:
        """Nothing required is missing."""
        return all(check.ok for check in self.checks if check.required)


def doctor(*, workspace: Path | str | None = None, url: str | None = None) -> Diagnosis:
    """Check this machine, the workspace, and the simulator at `url`. The workspace is left as it was."""
    layout = find_layout(workspace)
    checks = [check_python(), check_chromium(), check_graphviz(), check_cjk_font()]
    checks += [*_check_workspace(layout), _check_cache(layout.cache_dir)]
    if layout.is_checkout:
        gaps = [Check("protocol", False, gap, MISMATCH_REMEDY) for gap in protocol_gaps(layout)]
        checks += [_check_extra(), *gaps]
    if url is not None:
        checks.append(_check_url(url))
    elif layout.is_checkout:
        checks.append(_check_dist(layout.root / "dist"))
        checks += [Check("build", False, sign, REBUILD_REMEDY) for sign in signs_of_an_old_build(layout)]
    return Diagnosis(tuple(checks))


def _check_workspace(layout: Layout) -> list[Check]:
    place = f"{'MobileGym checkout' if layout.is_checkout else 'stand-alone'} at {layout.root}"
    try:
        apps = layout.apps()
    except TaskkitError as error:
        return [Check.from_error("workspace", error)]
    if not apps:
        return [Check("workspace", False, f"{place} has no apps", "Give a complete workspace with -C DIR.")]
    # An app that cannot be read does not keep the others from working.
    broken = [Check.from_error("app", app.error, required=False) for app in apps.values() if app.error]
    return [Check("workspace", True, f"{place}; apps: {', '.join(sorted(apps))}"), *broken]


def _check_cache(folder: Path) -> Check:
    # The cache is made on first use, so the nearest folder that exists answers for it.
    existing = next(place for place in (folder, *folder.absolute().parents) if os.path.lexists(place))
    try:
        with tempfile.TemporaryFile(dir=existing, buffering=0) as file:
            file.write(b"\n")
    except OSError as error:
        return Check(
            "cache",
            False,
            f"cannot write to {folder}: {error.strerror}",
            "Make it a writable folder, or set TASKKIT_CACHE_DIR to one.",
        )
    return Check("cache", True, f"{folder} is writable")


def _check_extra() -> Check:
    if missing := missing_modules():
        return Check("mobilegym-extra", False, f"bench_env cannot import {', '.join(missing)}", EXTRA_REMEDY)
    return Check("mobilegym-extra", True, "what bench_env imports is installed")


def _check_dist(folder: Path) -> Check:
    if (folder / "index.html").is_file():
        return Check("dist", True, f"the simulator is built in {folder}")
    return Check("dist", False, f"the simulator is not built: {folder} has no index.html", DIST_REMEDY)


def _check_url(url: str) -> Check:
    start_it = "Start the simulator there, or leave out --url to have taskkit serve one."
    try:
        status = _http_status(url)
    except (OSError, http.client.BadStatusLine, http.client.LineTooLong) as error:
        return Check("url", False, f"{url} does not answer: {error}", start_it)
    except (ValueError, http.client.HTTPException):
        return Check("url", False, f"{url!r} is not an HTTP URL", "Write it like http://127.0.0.1:3000.")
    if status >= http.HTTPStatus.BAD_REQUEST:
        return Check("url", False, f"{url} answers with HTTP {status}", start_it)
    return Check("url", True, f"{url} answers")


def _http_status(url: str) -> int:
    """Ask that host alone: no proxy is used and no redirect is followed."""
    parts = urlsplit(url)
    if parts.scheme not in _CONNECTIONS or not parts.hostname:
        raise http.client.InvalidURL(url)
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    with closing(_CONNECTIONS[parts.scheme](parts.hostname, parts.port, timeout=_URL_SECONDS)) as connection:
        connection.request("GET", quote(target, safe="/%?&=:@+,;"))
        return connection.getresponse().status
