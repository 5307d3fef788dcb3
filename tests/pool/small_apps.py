"""Two apps of one screen each, and a third whose declaration is broken."""

import json

SCREENS = """\
import { screen, settingRow } from "/kit/index.js";

export const Home = (page) =>
  screen({ title: "Room" }, settingRow(page, "Lamp", "lamp.toggle", page.data, "on"));
"""


def write_apps(folder):
    action = {"id": "lamp.toggle", "label": "Lamp", "behavior": "toggle"}
    state = {"id": "home.base", "search": {}, "description": "Home", "actions": [action]}
    home = {"path": "/", "component": "Home", "entryPoint": "home", "uiStates": [state]}
    for app in ("hall", "attic", "ruin"):
        declaration = {"app": app, "routes": [home], "transitions": []}
        files = {
            "manifest.json": json.dumps({"id": app, "name": app, "language": "en"}),
            "navigation.declaration.json": "{" if app == "ruin" else json.dumps(declaration),
            "defaults.json": '{"on": false}',
            "screens.js": SCREENS,
        }
        (folder / "apps_nav" / app).mkdir(parents=True)
        for name, text in files.items():
            (folder / "apps_nav" / app / name).write_text(text)
