"""A workspace with an app whose every label is markup, a very large app, and a faulty task."""

import json

MARKUP = '<img src=x onerror="document.title=1">粗 &amp; </svg>'

SCREENS = f"""\
import {{ screen, settingRow }} from "/kit/index.js";

export const Home = (page) =>
  screen({{ title: "Hall" }}, settingRow(page, {json.dumps(MARKUP)}, "lamp.toggle", page.data, "on"));
"""

LAX_TASK = """\
from taskkit.sdk import BaseTask


class RisingVolume(BaseTask):
    templates = ["Change <b>Rising volume</b> in Clock."]
    apps = ["clock"]
    expected_changes = ["settings.risingVolume"]
    optimal_paths = [["tab.settings", "settings.risingVolume.toggle"]]

    def check_goals(self, input):
        path = input.route.get("path")
        return [{"field": "route", "expected": "/settings", "actual": path, "passed": path == "/settings"}]
"""

WIDE_TASK = """\
from taskkit.sdk import CriteriaTask


class Rise(CriteriaTask):
    templates = ["Turn on the rising volume."]
    apps = ["clock"]
    criteria = {"settings.risingVolume": True}
    expected_changes = ["settings"]
    optimal_paths = [["tab.settings", "settings.risingVolume.toggle"]]
"""

WALKING_TASK = WIDE_TASK.replace("Rise(", "Walk(").replace(', "settings.risingVolume.toggle"', "")

ASKING_TASK = """\
from taskkit.sdk import BaseTask


class Snooze(BaseTask):
    templates = ["How many minutes does Clock snooze for?"]
    apps = ["clock"]
    objective = "query"
    answer_fields = [{"type": "number", "label": "Minutes"}]
    optimal_paths = [["tab.settings"]]

    def get_expected_response(self, input):
        return [input.apps_init["clock"]["settings"]["snoozeMinutes"]]

    def check_goals(self, input):
        return [{"field": "answer", "expected": 10, "actual": input.answer, "passed": bool(input.answer)}]
"""


def hall():
    action = {"id": "lamp.toggle", "label": MARKUP, "behavior": "toggle"}
    state = {"id": "home.base", "search": {}, "description": MARKUP, "actions": [action]}
    home = {"path": "/", "component": "Home", "entryPoint": "home", "uiStates": [state]}
    ghost = {"id": "ghost.open", "from": "/", "to": "/ghost", "label": MARKUP}
    return {
        "manifest.json": json.dumps({"id": "hall", "name": MARKUP, "language": "en"}),
        "navigation.declaration.json": json.dumps({"app": "hall", "routes": [home], "transitions": [ghost]}),
        "defaults.json": '{"on": false}',
        "screens.js": SCREENS,
    }


def maze(size=400):
    routes = [{"path": "/", "entryPoint": "home"}, *({"path": f"/room{n}"} for n in range(1, size))]
    doors = [
        {"id": f"room{n}.open", "from": routes[(n - 1) // 3]["path"], "to": f"/room{n}"}
        for n in range(1, size)
    ]
    return {
        "navigation.declaration.json": json.dumps({"app": "maze", "routes": routes, "transitions": doors})
    }


def write_workspace(root):
    folders = {
        "apps_nav/hall": hall(),
        "apps_nav/maze": maze(),
        "apps_nav/ruin": {"navigation.declaration.json": '{\n"app":'},
        "tasks/own/defs": {"RisingVolume.py": LAX_TASK},
    }
    for folder, files in folders.items():
        (root / folder).mkdir(parents=True)
        for name, text in files.items():
            (root / folder / name).write_text(text, encoding="utf-8")
    return root
