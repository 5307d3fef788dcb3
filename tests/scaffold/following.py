"""Doing to the starter app what the guide says, with the guide's own code."""

import re


def blocks(guide, language):
    return re.findall(rf"^```{language}\n(.*?)^```", guide, re.DOTALL | re.MULTILINE)


def phrase(guide, start):
    """The guide's inline code that starts so."""
    return re.search(f"`({re.escape(start)}[^`]*)`", guide)[1]


def insert(file, anchor, text):
    before, found, after = file.read_text(encoding="utf-8").partition(anchor)
    assert found, f"{file.name} has no {anchor!r}"
    file.write_text(before + found + text + after, encoding="utf-8")


def write_tasks(root, guide):
    file = root / re.search(r"`(\S*/pantry/tasks\.py)`", guide)[1]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(*blocks(guide, "python"), encoding="utf-8")


def follow_alone(root, guide):
    app = root / "apps_nav" / "pantry"
    route, transitions = blocks(guide, "json")
    insert(app / "defaults.json", "{", phrase(guide, '"orders"') + ",")
    insert(app / "navigation.declaration.json", '"routes": [', route + ",")
    insert(app / "navigation.declaration.json", '"transitions": [', transitions + ",")
    insert(app / "screens.js", "const actions = [", phrase(guide, "iconButton("))
    insert(app / "screens.js", "import {", "switchRow,")
    insert(app / "screens.js", '"/kit/index.js";\n', *blocks(guide, "js"))
    write_tasks(root, guide)


def follow_in_checkout(root, guide):
    app = root / "apps" / "Pantry"
    route, transitions = blocks(guide, "json")
    insert(app / "data" / "defaults.json", "{", phrase(guide, '"orders"') + ",")
    insert(app / "types.ts", "PantryState {", phrase(guide, "orders: "))
    insert(app / "navigation.declaration.ts", "routes: [", route + ",")
    insert(app / "navigation.declaration.ts", "transitions: [", transitions + ",")
    insert(app / "PantryApp.tsx", "<Routes>", phrase(guide, "<Route "))
    insert(app / "PantryApp.tsx", '"./navigation";\n', 'import OrderPage from "./pages/OrderPage";\n')
    insert(app / "pages" / "ListPage.tsx", "<>", phrase(guide, "<IconButton "))
    insert(app / "pages" / "ListPage.tsx", "{ IcPlus,", " IcCart,")
    (app / "pages" / "OrderPage.tsx").write_text(*blocks(guide, "tsx"), encoding="utf-8")
    write_tasks(root, guide)
