from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit

import pytest

from taskkit.base.errors import TaskkitError
from taskkit.phone.server import Site, serve


@pytest.fixture
def url(tmp_path):
    files = {
        "site/index.html": "home",
        "site/.env": "hidden",
        "应用 a/界面.js": "app",
        "outside.txt": "outside",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "site/link.txt").symlink_to(tmp_path / "outside.txt")
    mounts = {"/": tmp_path / "site", "/apps/a/": tmp_path / "应用 a"}
    with serve(Site(mounts, {"/apps/index.json": b"[]"})) as address:
        yield address


def get(url, path, **headers):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=30)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response, response.read()


@pytest.mark.parametrize(
    ("path", "content", "content_type"),
    [
        ("/?skin=plain", b"home", "text/html"),
        (quote("/apps/a/界面.js"), b"app", "text/javascript"),
        ("/apps/index.json", b"[]", "application/json"),
    ],
)
def test_serves_folders_and_generated_files(url, capfd, path, content, content_type):
    response, body = get(url, path)
    assert (response.status, body, response.headers.get_content_type()) == (200, content, content_type)
    assert url.startswith("http://127.0.0.1:")
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "path",
    ["/../outside.txt", "/%2e%2e/outside.txt", "/..%5coutside.txt", "/link.txt", "/.env", "/a%00", "/apps/a"],
)
def test_serves_nothing_else(url, path):
    assert get(url, path)[0].status == 404


def test_answers_only_for_itself(url):
    assert get(url, "/", Host="elsewhere.invalid")[0].status == 403
    assert get(url, f"{url}index.html")[0].status == 400


def test_an_unchanged_file_is_not_sent_twice(url):
    first, _ = get(url, "/")
    second, body = get(url, "/", **{"If-None-Match": first.headers["ETag"]})
    assert (second.status, body) == (304, b"")


def test_a_port_in_use_gets_a_remedy(url):
    with pytest.raises(TaskkitError, match="another port"), serve(Site({}), urlsplit(url).port):
        pass
