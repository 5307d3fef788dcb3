"""Goals that only open a page."""

from __future__ import annotations

from urllib.parse import unquote

from taskkit.appmodel.bench import Unsuitable, opens_page
from taskkit.appmodel.lasting import plainly_lasting
from taskkit.author.items import picks_of
from taskkit.base.templates import escape
from taskkit.codegen.names import pascal, words
from taskkit.crawl.walk import Walk
from taskkit.generation.goal import Goal, call
from taskkit.generation.learning.about import about_of, prepared, steps_for
from taskkit.generation.learning.bench import Bench
from taskkit.generation.learning.pages import page_name, places
from taskkit.generation.learning.trying import PAGE
from taskkit.state.paths import Key
from taskkit.workspace.ledger import GoalMark


def visit_goal(bench: Bench, walk: Walk) -> Goal:
    route = walk.sight.route or ""
    if walk.origin is None or not opens_page(walk) or "?" in route or "search" in words(route):
        raise Unsuitable("it is a state of a page, which other ways reach under another address")
    if any(hop.move[0].typed is not None or plainly_lasting(hop.sight.changes) for hop in walk.hops):
        raise Unsuitable("the way to it does more than walk")
    parts = [unquote(part) for part in route.split("/")]
    about = about_of(bench, walk, [Key("apps"), Key(bench.app.id), *map(Key, parts[1:])])
    is_own_page = about is not None and about.picked_at == len(walk.hops) - 1
    name = "" if is_own_page else page_name(bench, walk)
    is_an_items = bool(picks_of(walk)) or ":" in walk.node.route_path
    if name is None or name == bench.app.name or (is_an_items and not (about and about.items.source)):
        raise Unsuitable("the page has no name that tells it from the others")
    if name and not any(name in text for text in walk.texts):
        raise Unsuitable("only the button that opens the page has a name")
    slots = (about.slots(bench) if about else places(bench, walk, name)) | {"subject": escape(name)}
    if is_own_page and not slots.get("noun"):
        raise Unsuitable("with no word for the item, an instruction cannot say which of its pages is meant")
    is_item = [about is not None and part == about.pick.value for part in parts]
    address = "/".join(
        about.id if about and item else escape(p) for p, item in zip(parts, is_item, strict=True)
    )
    fixed = [part for part, item in zip(parts, is_item, strict=True) if not item]
    return Goal(
        kind="visit",
        stem=f"Open{pascal(*fixed[-2:])}Page",
        doc="the agent ends on the page",
        marks=[GoalMark(app=bench.app.id, effect="visit", paths=[walk.node.route_path])],
        capabilities=["nav"],
        variables=[about.variable] if about else [],
        setup=[*prepared(bench, walk, about), *(about.look_alike(bench) if about else ())],
        checks=[call(PAGE, address)],
        steps=steps_for(walk.steps, about),
        clauses=bench.lexicon.say(
            "visit_details" if is_own_page else "visit_item" if about else "visit", **slots
        ),
        slots=slots,
        item=about.item if about else None,
    )
