import json
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

JSON = {"Content-Type": "application/json"}


def ask(address, method, path, body=None, **headers):
    with closing(HTTPConnection(urlsplit(address).netloc, timeout=60)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def call(address, name, **given):
    return json.loads(ask(address, "POST", f"/api/{name}", json.dumps(given), **JSON)[1])


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "attacker.example"},
        {"Origin": "http://attacker.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_origins_and_host_names_are_refused(address, headers):
    assert ask(address, "POST", "/api/workspace", "{}", **JSON, **headers)[0] == 403
    assert ask(address, "GET", "/main.js", **headers)[0] == 403


def test_its_own_origin_is_served_and_a_link_may_open_the_page(address):
    assert ask(address, "POST", "/api/workspace", "{}", **JSON, Origin=address.rstrip("/"))[0] == 200
    status, _, headers = ask(
        address, "GET", "/", **{"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    )
    assert status == 200
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/api/workspace", "{}", {"Content-Type": "text/plain"}, 415),
        ("/api/workspace", None, {**JSON, "Content-Length": "2000000"}, 413),
        ("/api/workspace", "[1", JSON, 400),
        ("/api/workspace", "[" * 100_000, JSON, 400),
        ("/api/workspace", '{"server": 1}', JSON, 400),
        ("/api/graph", '{"app": "hall", "by": "colour"}', JSON, 400),
        ("/api/act", '{"gesture": {"kind": "touch"}}', JSON, 400),
        ("/api/nothing", "{}", JSON, 404),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_a_message(address, path, body, headers, status):
    got, content, _ = ask(address, "POST", path, body, **headers)
    assert got == status
    assert json.loads(content)["problem"]["message"]


def test_no_name_from_the_page_reaches_a_file(address, workspace):
    declaration = str(workspace / "apps_nav/hall/navigation.declaration.json")
    assert "unknown app" in call(address, "graph", app=declaration, by="state")["problem"]["message"]
    assert "unknown task" in call(address, "prove", tasks=["../other.py"])["problem"]["message"]
    assert "not been proven" in call(address, "save_draft", choices={"suite": "../x"})["problem"]["message"]
    assert ask(address, "GET", "/../../pyproject.toml")[0] == 404


def test_the_command_prints_the_address_of_the_apps_graph_and_ends_when_told(workspace):
    command = [sys.executable, "-m", "taskkit", "explore", "HALL", "--no-open"]
    with subprocess.Popen(command, cwd=workspace, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            assert address.endswith("/#/graph/hall")
            assert call(address, "graph", app="hall", by="route")["result"]["entry"] == "/"
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.wait(30) == 0


def test_an_unknown_app_is_refused_before_anything_is_served(run_here):
    result = run_here("explore", "wechta", "--no-open")
    assert (result.returncode, result.stdout) == (2, "")
    assert "Nearest: wechat" in result.stderr
