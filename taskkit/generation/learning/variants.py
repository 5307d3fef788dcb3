"""Goals made from one that acts on an item: found by searching, or done to all that match."""

from __future__ import annotations

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress

from taskkit.appmodel.bench import Unsuitable
from taskkit.base.templates import constant, sole_placeholder
from taskkit.crawl.moves import fields_of
from taskkit.crawl.walk import Walk
from taskkit.generation.composing.joining import steps_between
from taskkit.generation.goal import Goal, Leg, StepData, call, substituted
from taskkit.generation.learning.about import steps_for
from taskkit.generation.learning.bench import Bench
from taskkit.generation.learning.copies import WORD, amount, copies_for
from taskkit.generation.learning.fitting import LOOK_ALIKE
from taskkit.phone.steps import Step, parse_step
from taskkit.program.lexicon import fill

FEWEST_CHANGED, MOST_CHANGED = 2, 3


async def search_goals(bench: Bench, goal: Goal, search_pages: Sequence[Walk]) -> AsyncIterator[Goal]:
    """The goal with each way through a search that ends where its own choice of the item does."""
    item = goal.item
    if item is None or item.picked_at is None or not (noun := goal.slots.get("noun")):
        return
    values = {name: value for variable in goal.variables for name, value in variable.rows[0].items()}
    name, own_id = substituted([item.name, item.id], values, finally_=True)
    own = [parse_step(step, values) for step in goal.steps[: item.picked_at + 1]]
    arrival = goal.route.pages[item.picked_at + 1].partition(" ")[0]
    stays = arrival == goal.route.pages[item.picked_at].partition(" ")[0]
    that = fill(bench.lexicon.words.that_item, noun=noun)
    deeds = [clause.replace(goal.slots["item"], that) for clause in goal.clauses]
    clauses = [bench.lexicon.say("search", item=goal.slots["bare_item"], deed=deed) for deed in deeds]
    for page in (each for each in search_pages if fields_of(each)):
        for keys in ([], [Step("system.enter")]):
            with suppress(Unsuitable):
                results = await bench.walk(
                    [*page.steps, Step("system.type", {"value": name}), *keys], dict(page.prepare)
                )
                for step, written in _choosers(results, name, own_id, goal):
                    is_same = (
                        step.id == own[-1].id
                        if stays
                        else (await bench.onward(results, step)).sight.route == arrival
                    )
                    if is_same:
                        typing = Step("system.type", {"value": item.name}).to_json()
                        way = [*steps_for(page.steps, None), typing, *steps_for(keys, None), written]
                        yield goal.but(
                            kind="search",
                            stem=f"SearchAnd{goal.stem}",
                            capabilities=["search", *goal.capabilities],
                            steps=[*way, *goal.steps[item.picked_at + 1 :]],
                            clauses=[each[at % len(each)] for at, each in enumerate(clauses)],
                            direct=goal.steps,
                        )


def _choosers(results: Walk, name: str, own_id: object, goal: Goal) -> list[tuple[Step, StepData]]:
    """The steps that may choose the item among the results, each with its template."""
    assert goal.item is not None
    tagged = [
        (Step(control.id, {key: value}), Step(constant(control.id), {key: goal.item.id}).to_json())
        for control in results.controls
        for key, value in control.params.items()
        if control.id and not control.covered and str(value) == str(own_id)
    ]
    by_name = (Step("system.tap", {"text": name}), Step("system.tap", {"text": goal.item.name}).to_json())
    return tagged or ([by_name] if name in results.texts else [])


def bulk_goal(bench: Bench, goal: Goal) -> Goal:
    item, check = goal.item, goal.checks[0]
    name, own_id = (sole_placeholder(item.name), sole_placeholder(item.id)) if item else (None, None)
    if not (item and item.records and item.picked_at is not None and name and own_id):
        raise Unsuitable("its steps do not choose among the records of a list")
    copies = copies_for(
        bench, item.records, item.key, item.name_field, goal.variable_of(own_id).rows[0][own_id], MOST_CHANGED
    )
    own_path = f"{item.records}[{item.key}={item.id}]."
    if goal.kind != "edit" and check.name == "value" and check.args[0].startswith(own_path):
        wanted = {check.args[0].removeprefix(own_path): check.args[1]}
    elif goal.kind == "delete" and check.args[0] == item.records:
        wanted = None
    else:
        raise Unsuitable("it neither marks nor deletes the record itself")
    if any(goal.slots["item"] not in clause for clause in goal.clauses):
        raise Unsuitable("its words cannot be said of several records")
    rounds = [goal.given({name: copy_name, own_id: copy}) for copy, copy_name in copies.names.items()]
    between = steps_between(goal, goal)
    if between is None:
        raise Unsuitable("no way back to the list is known")
    again = [[*between.back, *each.steps[between.skipped :]] for each in rounds]
    counts = range(FEWEST_CHANGED + 1, MOST_CHANGED + 1)
    each = bench.lexicon.say("each", **copies.slots, place=goal.slots["list_place"])[0]
    # The copies take over the unmet start of the record that they are made from.
    original = goal.given({name: "", own_id: constant(copies.like)})
    return original.but(
        kind="bulk",
        stem=f"{goal.stem}ForAllMatches",
        doc="every record that has the word is changed as requested, and no other",
        variables=[*original.variables, copies.word, amount(FEWEST_CHANGED, MOST_CHANGED)],
        setup=[*(step for step in original.setup if step.name != LOOK_ALIKE), *copies.setup("{amount}")],
        checks=[call("each", item.records, item.key, item.name_field, WORD, wanted)],
        steps=[*rounds[0].steps, *(step for steps in again[1:FEWEST_CHANGED] for step in steps)],
        legs=[
            Leg(parameter="amount", values=[n for n in counts if n >= at], steps=again[at - 1])
            for at in counts
        ],
        clauses=[clause.replace(goal.slots["item"], each) for clause in goal.clauses],
        item=None,
    )
