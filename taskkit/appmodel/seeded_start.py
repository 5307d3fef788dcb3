"""A way that first makes the record that it acts on, as one that starts with such records."""

from __future__ import annotations

from taskkit.appmodel.bench import AppBench, path_of
from taskkit.appmodel.crawl.record import ActionResult, Way
from taskkit.appmodel.world import title_of
from taskkit.state.paths import Filter, parse, render


async def seeded_way(bench: AppBench, action: ActionResult) -> Way | None:
    """With a second record like it, for the operation to be replayed on."""
    assert action.way is not None
    walk = await bench.along(action.way)
    for at, hop in enumerate(walk.hops):
        for change in hop.sight.changes:
            *home, last = parse(change.path)
            is_acted_on = any(each.path.startswith(change.path) for each in action.changes)
            if not (is_acted_on and change.before is None and isinstance(last, Filter)):
                continue
            path, record = render(home), change.after
            title = title_of([record], last.field)
            if (
                not path.startswith(f"{bench.root}.")
                or title not in record
                or isinstance(record[last.field], int)
            ):
                return None
            twin = {**record, last.field: f"{record[last.field]}b", title: f"Second {record[title]}"}
            prepare = {**walk.prepare, **bench.from_app({path: [*bench.world.read(path), record, twin]})}
            # The page on which the form ended is reached as it first was.
            page = next(each for each in (walk.start, *walk.hops) if path_of(each) == path_of(hop))
            seeded = await bench.walk(page.steps, prepare)
            for step in walk.steps[at + 1 :]:
                # With two records, a button is named by its row.
                is_a_tap = step.id == "system.tap" and "gesture" not in step.params
                control = seeded.sight.control_of(step) if is_a_tap else None
                seeded = await bench.onward(seeded, (control and control.step) or step)
            return seeded.way
    return None
