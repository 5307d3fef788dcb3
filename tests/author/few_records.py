"""Bundled apps with fewer records, since a proof draws each one."""

import json
import shutil

from taskkit.base.resources import bundled

KEPT = {
    # One chat is pinned, one is muted, two are unread, and one contact has no chat.
    "wechat": {"chats": ("c1", "c2", "c8"), "contacts": ("c1", "c2", "c8", "c14"), "requests": ("r1", "r2")},
    "shop": {"items": ("i1", "i2", "i4", "i12")},
}


def add_small_app(workspace, app):
    file = shutil.copytree(bundled("apps_nav") / app, workspace / "apps_nav" / app) / "defaults.json"
    data = json.loads(file.read_bytes())
    data |= {name: [each for each in data[name] if each["id"] in ids] for name, ids in KEPT[app].items()}
    file.write_text(json.dumps(data))
