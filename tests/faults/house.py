"""A small workspace on which every long command has something to do, and what a run leaves in it."""

import json
import re

SCREENS = """\
import { screen, settingRow } from "/kit/index.js";

export const Home = (page) =>
  screen(
    { title: "Room" },
    settingRow(page, "Lamp", "lamp.toggle", page.data, "lamp"),
    settingRow(page, "Fan", "fan.toggle", page.data, "fan"),
  );
"""
PLAIN_SCREENS = """\
import { h, screen } from "/kit/index.js";

const light = (page, name) => h("button", { onclick: () => (page.data[name] = true) }, name);
export const Home = (page) => screen({ title: "Room" }, light(page, "lamp"), light(page, "fan"));
"""
TASK = """\
from taskkit.sdk import CriteriaTask


class {name}(CriteriaTask):
    templates = ["Turn on the {device}."]
    apps = ["hall"]
    criteria = {{"{judged}": True}}
    optimal_paths = [["{device}.toggle"]]
"""


def build_house(folder):
    actions = [{"id": f"{each}.toggle", "label": each, "behavior": "toggle"} for each in ("lamp", "fan")]
    state = {"id": "home.base", "search": {}, "description": "Home", "actions": actions}
    home = {"path": "/", "component": "Home", "entryPoint": "home", "uiStates": [state]}
    files = {
        "apps_nav/hall/manifest.json": json.dumps({"id": "hall", "name": "Hall", "language": "en"}),
        "apps_nav/hall/navigation.declaration.json": json.dumps(
            {"app": "hall", "routes": [home], "transitions": []}
        ),
        "apps_nav/hall/defaults.json": '{"lamp": false, "fan": false}',
        "apps_nav/hall/screens.js": SCREENS,
        "tasks/own/defs/Lamp.py": TASK.format(name="Lamp", device="lamp", judged="lamp"),
        "tasks/own/defs/Fan.py": TASK.format(name="Fan", device="fan", judged="fan"),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def undeclare(app):
    """Leave it with plain buttons and no declared action, so that it must be explored."""
    (app / "screens.js").write_text(PLAIN_SCREENS)
    (app / "defaults.json").write_text('{"lamp": false, "fan": false}')
    home = {"path": "/", "component": "Home", "entryPoint": "home"}
    (app / "navigation.declaration.json").write_text(json.dumps({"app": app.name, "routes": [home]}))


def files_of(folder):
    """All but caches and the hidden files, which nothing reads, that a killed write may leave."""
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(re.match(r"\.taskkit|__pycache__|\.\w{32}\.tmp", part) for part in name.parts)
    }


def outcome_of(ended, folder):
    """What a command said in JSON and left on disk, less its times and what an earlier run had done."""
    passing = {"seconds", "cached", "resumed", "changes", "statistics"}

    def lasting(found):
        found = {key: value for key, value in found.items() if key not in passing}
        return found | {"status": "written"} if found.get("status") == "unchanged" else found

    assert ended.stdout, ended.stderr
    said = json.loads(ended.stdout.replace(folder.as_posix(), ""), object_hook=lasting)
    files = {name: content for name, content in files_of(folder).items() if not name.endswith(".xml")}
    return {"status": ended.returncode, "said": said, "files": files}
