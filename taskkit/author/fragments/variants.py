"""Goals made from one that acts on a record: found by searching, done to all that match, or to a new one."""

from __future__ import annotations

import re
from collections.abc import Sequence

from taskkit.appmodel.bench import Unsuitable
from taskkit.appmodel.calls import names_in
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.format import Operation
from taskkit.appmodel.record_ways import choosing_step, with_search
from taskkit.author.fragments.bench import Bench, as_written
from taskkit.author.fragments.fragment import Fragment, literal
from taskkit.author.fragments.listings import Matches
from taskkit.author.fragments.values import kind_of, made_up
from taskkit.base.templates import sole_placeholder
from taskkit.program.lexicon import fill

_CHANGED = range(2, 4)


async def by_search(
    bench: Bench, fragment: Fragment, operation: Operation, pages: Sequence[Walk]
) -> Fragment:
    at, noun = choosing_step(operation), fragment.slots.get("noun")
    found = operation if operation.search_steps else await with_search(bench, operation, pages, always=True)
    if at is None or not (noun and found.search_steps):
        raise Unsuitable("no search finds its record")
    way = found.search_steps[: len(found.search_steps) - len(operation.steps[at + 1 :])]
    that = fill(bench.lexicon.words.that_item, noun=noun)
    deeds = [clause.replace(fragment.slots["item"], that) for clause in fragment.clauses]
    clauses = [bench.lexicon.say("search", item=fragment.slots["bare_item"], deed=deed) for deed in deeds]
    return fragment.but(
        kind="search",
        stem=f"SearchAnd{fragment.stem}",
        lines=[f"{fragment.lines[0].removesuffix(')')}, via={literal(as_written(way))})"],
        clauses=[each[turn % len(each)] for turn, each in enumerate(clauses)],
    )


def for_all_matches(bench: Bench, fragment: Fragment, operation: Operation) -> Fragment:
    listed, at, effect = fragment.listed, choosing_step(operation), operation.effects[0]
    if at is None or listed is None or names_in([[each.id, each.params] for each in operation.steps[:at]]):
        raise Unsuitable("its steps do not choose among the records of a list")
    if fragment.setup:  # on a record that set-up adds
        fragment = fragment.but(
            lines=[each.replace(f"{listed.pick}_made", f"${listed.pick}") for each in fragment.lines]
        )
    if fragment.kind not in ("mark", "delete") or not effect.path.startswith(f"{listed.path}["):
        raise Unsuitable("it neither marks nor deletes the record itself")
    if any(fragment.slots["item"] not in clause for clause in fragment.clauses):
        raise Unsuitable("its words cannot be said of several records")
    matches = Matches.of(bench, listed)
    every = bench.lexicon.say("each", **matches.slots, place=fragment.slots["list_place"])[0]
    clauses = [clause.replace(fragment.slots["item"], every) for clause in fragment.clauses]
    one = fragment.but(clauses=clauses).given(listed.pick, listed.pick, "")
    return one.but(
        kind="bulk",
        stem=f"{fragment.stem}ForAllMatches",
        picks={**one.picks, **matches.picks},
        setup=[matches.scatter(_CHANGED)],
        lines=[
            bench.look(operation.steps[:at], start=operation.start),
            f"for {listed.pick} in {matches.code}:",
            f"    {one.lines[0]}",
        ],
        slots={**one.slots, **matches.slots},
        listed=None,
    )


def on_a_new_record(bench: Bench, fragment: Fragment) -> Fragment:
    """Set-up adds the record under a made-up name, as the app's own form would."""
    listed = fragment.listed
    kind = listed and kind_of(bench, [listed.path.rpartition(".")[2], *listed.field.split(".")])
    for operation in (each for each in bench.schema.model.operations if each.tried) if listed else ():
        effect = operation.effects[0]
        if not (listed and listed.pick and (effect.kind, effect.path) == ("create", listed.path)):
            continue
        naming = sole_placeholder(effect.fields.get(listed.field))
        is_enough = all(each.optional or each.name == naming for each in operation.arguments)
        if naming and is_enough and kind in bench.own.words.texts:
            made = f"{listed.pick}_made"
            return fragment.but(
                picks={**fragment.picks, listed.pick: made_up(bench, listed.pick, kind)},
                setup=[f"{made} = given({bench.name}.{operation.name}({naming}=${listed.pick}))"],
                lines=[re.sub(rf"\${listed.pick}\b", made, each) for each in fragment.lines],
            )
    raise Unsuitable("no form of the app makes such a record")
