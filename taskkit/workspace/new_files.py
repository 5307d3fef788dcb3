"""What `init` and `new-app` need to know of a workspace."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Literal

from taskkit.base.names import pascal
from taskkit.workspace.layout import Layout

AppForm = Literal["kit", "module"]


class NewFiles:
    """The stand-alone workspace. A checkout overrides what differs."""

    app_form: AppForm = "kit"
    """Screens for the bundled phone's kit, or a module of MobileGym."""
    templates = "alone"
    """The folder of the templates for `init` that only this kind of workspace takes."""
    extras = ""
    """What pip must install with taskkit."""
    has_inherited_findings = False
    """Whether it comes with code that the user did not write, on which lint should not fail."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def app_folder(self, app_id: str) -> Path:
        return self.layout.root / "apps_nav" / app_id

    def build_commands(self, app_id: str) -> list[tuple[str, str]]:
        """What to run in the root before a new app is on the phone, and why."""
        return []

    def app_notes(self, app_id: str, name: str) -> list[str]:
        return []


class CheckoutNewFiles(NewFiles):
    app_form = "module"
    templates = "checkout"
    extras = "[mobilegym]"
    has_inherited_findings = True

    def app_folder(self, app_id: str) -> Path:
        return self.layout.root / "apps" / pascal(app_id)

    def build_commands(self, app_id: str) -> list[tuple[str, str]]:
        return [
            (
                f"node scripts/build_nav_artifacts.mjs {self.app_folder(app_id).name}",
                "MobileGym's own checks",
            ),
            ("npm run build", "put the app into dist/; again after each edit"),
        ]

    def app_notes(self, app_id: str, name: str) -> list[str]:
        entry = f"{json.dumps(name, ensure_ascii=False)}: {json.dumps(app_id)}"
        return [
            "MobileGym's runner opens only the apps that it lists. Before you run an agent on this one, "
            f"add {entry} to APP_NAME_MAP in bench_env/env/mobile_gym.py."
        ]


def new_files_of(layout: Layout) -> NewFiles:
    return CheckoutNewFiles(layout) if layout.is_checkout else NewFiles(layout)
