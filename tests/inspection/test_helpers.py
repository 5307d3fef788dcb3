import importlib
import json

from taskkit.api.inspect import app_helpers

APP = '''\
from taskkit.sdk import BaseApp

raise SystemExit("it was run")

SNOOZES = [5, 10]
_HIDDEN = 1


class Clock(BaseApp):
    """The clock's state.

    More words.
    """

    @property
    def alarms(self) -> list:
        """闹钟."""

    def check_rings(self, label, *, times: int = 1) -> dict: ...

    @staticmethod
    def any_alarm(env_state, rng): ...

    def _private(self): ...
'''


def write_suite(folder, suite, source, apps=None):
    (folder / "tasks" / suite).mkdir(parents=True)
    (folder / "tasks" / suite / "app.py").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    if apps:
        task = f"from taskkit.sdk import BaseTask\nclass One(BaseTask):\n    apps = {apps}\n"
        (folder / "tasks" / suite / "tasks.py").write_text(task)


def own(result):
    return [helper for helper in result.helpers if not helper.shared]


def test_an_apps_helpers_are_read_and_never_run(tmp_path):
    write_suite(tmp_path, "clock", APP)
    helpers = own(app_helpers("Clock", workspace=tmp_path))
    assert [(helper.kind, helper.signature, helper.doc, helper.line) for helper in helpers] == [
        ("constant", "SNOOZES = [5, 10]", "", 5),
        ("class", "class Clock(BaseApp)", "The clock's state.", 9),
        ("property", "Clock.alarms: list", "闹钟.", 16),
        ("check", "Clock.check_rings(label, *, times: int=1) -> dict", "", 19),
        ("sampler", "Clock.any_alarm(env_state, rng)", "", 22),
    ]
    assert (helpers[2].import_line, helpers[2].file) == (
        "from tasks.clock.app import Clock",
        "tasks/clock/app.py",
    )
    assert [h.name for h in own(app_helpers("clock", find="闹钟", workspace=tmp_path))] == ["Clock.alarms"]
    assert [h.name for h in app_helpers("clock", kind="sampler", workspace=tmp_path).helpers] == [
        "Clock.any_alarm"
    ]


def test_only_suites_that_are_about_the_app_count(tmp_path):
    write_suite(tmp_path, "mornings", "EARLY = 1", apps=["clock", "shop"])
    write_suite(tmp_path, "errands", "LATE = 1", apps=["shop"])
    write_suite(tmp_path, "shop", "CART = 1", apps=["shop", "clock"])
    assert [helper.name for helper in own(app_helpers("clock", workspace=tmp_path))] == ["EARLY"]


def test_each_import_line_of_the_sdk_works(tmp_path):
    helpers = app_helpers("clock", workspace=tmp_path).helpers
    assert {"match_value", "BaseApp.get_list", "JudgeInput.apps_init"} <= {helper.name for helper in helpers}
    for helper in helpers:
        _, module, _, name = helper.import_line.split()
        assert hasattr(importlib.import_module(module), name)


def test_a_broken_file_is_named_and_the_rest_is_listed(tmp_path, command):
    write_suite(tmp_path, "clock", "A_B = 1\ndef (")
    status, text, warnings = command("helpers", "clock")
    assert (status, "match_value(" in text) == (1, True)
    assert "tasks/clock/app.py:2: not valid Python" in warnings
    assert len(json.loads(command("helpers", "clock", "--format", "json")[1])["unreadable"]) == 1


def test_a_checkout_has_its_own_and_bench_envs(checkout):
    helpers = {helper.name: helper for helper in app_helpers("wechat", workspace=checkout).helpers}
    assert helpers["Wechat"].import_line == "from bench_env.task.wechat.app import Wechat"
    assert any(helper.kind == "sampler" and not helper.shared for helper in helpers.values())
    assert helpers["BaseApp.get"].shared
    assert not any(helper.import_line.startswith("from taskkit") for helper in helpers.values())
