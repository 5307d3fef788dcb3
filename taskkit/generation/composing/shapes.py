"""The shapes of a task: how its goals become one, and the slots that its family's frames can use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from taskkit.appmodel.words import matches
from taskkit.base.templates import escape, placeholder, sole_placeholder
from taskkit.codegen.names import pascal
from taskkit.generation.composing.joining import apart_from, followed_by, merged, steps_between
from taskkit.generation.families import Shape
from taskkit.generation.goal import Goal, Leg, Question, Route, Variable, call
from taskkit.generation.learning.fitting import LOOK_ALIKE
from taskkit.generation.learning.values import NUMBER
from taskkit.program.lexicon import Lexicon, fill
from taskkit.state.diff import RELATIVE_ORDER

# Every value, and every parameter, costs the proof a replay of the whole task.
MAX_VALUES = 3
_VARYING_GOALS = 2
_LONGEST_STEM = 60


@dataclass(frozen=True)
class Setting:
    lexicon: Lexicon
    app_names: dict[str, str]
    rng: Random
    subjects: Counter[str]
    """How many of the app's settings bear each name."""


@dataclass(frozen=True)
class Composed:
    goal: Goal
    slots: Callable[[int], dict[str, str]]
    """For the phrasing of that number."""


def compose(shape: Shape, parts: Sequence[Goal], setting: Setting) -> Composed | None:
    """None if these goals do not go together in this shape."""
    if shape == "single":
        return Composed(parts[0], lambda number: _slots(parts[0], number, setting))
    own: list[Goal] = []
    for part in parts:
        own.append(
            apart_from(_narrowed(part, setting.rng), [name for each in own for name in each.parameters])
        )
    return _COMPOSERS[shape](own, setting)


def _together(parts: Sequence[Goal], setting: Setting) -> Composed | None:
    parts = [*parts[:_VARYING_GOALS], *(_settled(part, setting.rng) for part in parts[_VARYING_GOALS:])]
    goal: Goal | None = parts[0]
    for part in parts[1:]:
        goal = goal and followed_by(goal, part)

    def slots(number: int) -> dict[str, str]:
        clauses = [_clause(part, number + at) for at, part in enumerate(parts)]
        numbered = {f"goal{at}": clause for at, clause in enumerate(clauses, start=1)}
        return {
            "app": _app(parts[0], setting),
            "goals": setting.lexicon.listed(_naming_a_page_once(parts, clauses, setting), clauses=True),
            **numbered,
        }

    doc = ",\nand ".join(part.doc for part in parts)
    return Composed(goal.but(stem=_stem("And", parts), doc=doc), slots) if goal else None


def _naming_a_page_once(parts: Sequence[Goal], clauses: Sequence[str], setting: Setting) -> list[str]:
    """Of settings that follow one another on a page, only the first and those with a namesake name it."""
    places = [part.slots.get("place", "") if part.kind in ("switch", "option") else "" for part in parts]
    return [
        clause.replace(place, "", 1)
        if place == earlier and setting.subjects[part.slots.get("subject", "")] < 2
        else clause
        for part, clause, place, earlier in zip(parts, clauses, places, ["", *places], strict=False)
    ]


def _condition(parts: Sequence[Goal], setting: Setting) -> Composed | None:
    look = _look_at_switch(parts[0]) if parts[0].kind == "switch" else _look_at_number(parts[0], setting)
    if look is None:
        return None
    holds = look.parameters[-1]
    branches = [_settled(part, setting.rng) for part in parts[1:]]
    legs = []
    for value, branch in zip((True, False), branches, strict=True):
        passage = steps_between(look, branch)
        if passage is None:
            return None
        steps = [*passage.back, *branch.steps[passage.skipped :]]
        actions = len(passage.back) + sum(branch.route.costs[passage.skipped :])
        allowed = list(dict.fromkeys([*look.allowed, *branch.allowed]))
        legs.append(Leg(parameter=holds, values=[value], steps=steps, allowed=allowed, actions=actions))
    yes, no = branches
    goal = merged(merged(look, yes), no).but(
        stem=f"If{_stem('Else', branches)}",
        doc=f"if `{holds}`, {yes.doc};\notherwise {no.doc}. The other goal stays unmet",
        capabilities=list(dict.fromkeys(["reasoning", *yes.capabilities, *no.capabilities])),
        checks=[call("either", placeholder(holds), *yes.checks, *no.checks)],
        allowed=[],
        legs=legs,
    )

    def slots(number: int) -> dict[str, str]:
        said = {"test": look.slots["test"], "yes": _clause(yes, number), "no": _clause(no, number + 1)}
        return {"app": _app(look, setting), **said}

    return Composed(goal, slots)


def _look_at_switch(switch: Goal) -> Goal | None:
    if (
        "is_on" not in switch.slots
        or not switch.variables
        or switch.route.pages[-1] != switch.route.pages[-2]
    ):
        return None
    path, route = switch.checks[0].args[0], switch.route
    return switch.but(
        marks=[switch.marks[0].model_copy(update={"effect": "read", "actions": []})],
        variables=[Variable(rows=[{"is_on": True}, {"is_on": False}])],
        setup=[*switch.setup[:-1], call("set", path, "{is_on}")],
        checks=[],
        allowed=[each for each in switch.allowed if each != path],
        steps=switch.steps[:-1],
        slots={"test": switch.slots["is_on"]},
        route=Route(**{**dict(route), "pages": route.pages[:-1], "costs": route.costs[:-1]}),
    )


def _look_at_number(reading: Goal, setting: Setting) -> Goal | None:
    if reading.carries != NUMBER or reading.carrier is None:
        return None
    own = reading.variable_of(reading.carrier)
    assert own.draw is not None
    low, high = own.draw.args
    limit = round((low + high) // 2, 1 - len(str(low)))
    reach = min(limit - low, high - limit)
    sides = Variable(
        rows=[
            {reading.carrier: limit + reach, "is_above": True},
            {reading.carrier: limit - reach, "is_above": False},
        ],
        draw=call("either_side", placeholder(reading.carrier), "{is_above}", limit, reach),
    )
    test = setting.lexicon.say("is_above", what=reading.clauses[0], limit=str(limit))[0]
    variables = [*(each for each in reading.variables if each is not own), sides]
    return reading.but(variables=variables, questions=[], slots={"test": test})


def _handover(parts: Sequence[Goal], setting: Setting) -> Composed | None:
    source, sink = parts
    lexicon = setting.lexicon
    if not (source.carrier and sink.carrier and (sink.takes_any_text or sink.carries == source.carries)):
        return None
    if matches(lexicon.words.secrets, source.slots["field"]):
        return None
    only = lexicon.words.only_number if source.carries == NUMBER else lexicon.words.only_text
    carried = fill(lexicon.words.carried, field=source.slots["field"], only=escape(only))
    clauses = [clause.replace(lexicon.quoted(placeholder(sink.carrier)), carried) for clause in sink.clauses]
    sink = sink.but(clauses=clauses).given({sink.carrier: placeholder(source.carrier)})
    opening = {"id": "system.open", "params": {"app": source.apps[0]}}
    route = Route(costs=[1, *source.route.costs])
    goal = followed_by(source.but(questions=[], steps=[opening, *source.steps], route=route), sink)
    assert goal is not None

    def slots(number: int) -> dict[str, str]:
        said = {"what": _clause(source, number), "clause": _clause(sink, number)}
        return {"source": _app(source, setting), "target": _app(sink, setting), **said}

    topic, target = source.stem.removeprefix("Read"), sink.stem.removeprefix("Create").removeprefix("Set")
    return Composed(
        goal.but(
            stem=f"Carry{pascal(source.apps[0])}{topic}To{pascal(sink.apps[0])}{target}",
            doc=f"{sink.doc}.\nThat text is the value which the first app shows, and nothing more",
            capabilities=["extract", "handoff", *sink.capabilities],
        ),
        slots,
    )


def _act_then_ask(parts: Sequence[Goal], setting: Setting) -> Composed | None:
    deed, count = parts
    assert count.item is not None
    listed, check = count.item, deed.checks[0]
    if deed.kind == "create" and check.args[0] == listed.records and listed.name_field in check.args[1]:
        given = {sole_placeholder(check.args[1][listed.name_field]): count.slots["spare_name"]}
    elif deed.item and check.name == "holds" and deed.item.records == listed.records:
        given = {sole_placeholder(deed.item.name): listed.name, sole_placeholder(deed.item.id): listed.id}
    else:
        return None
    if None in given or (deed.item and deed.item.name_field != listed.name_field):
        return None
    deed = deed.given({str(name): value for name, value in given.items()})
    deed = deed.but(setup=[each for each in deed.setup if each.name != LOOK_ALIKE])
    asked = count.questions[0]
    fact = call("count", *asked.fact.args, 1 if deed.kind == "create" else -1)
    goal = followed_by(deed, count.but(questions=[Question(label=asked.label, is_number=True, fact=fact)]))
    # An app that sorts the list as it saves also moves the copies.
    resorted = f"{listed.records}.{RELATIVE_ORDER.name}"
    doc = f"{deed.doc},\nand the submitted answer is the number of records that then have the word"
    if goal is None:
        return None
    return Composed(
        goal.but(
            stem=f"{deed.stem}ThenCount", doc=doc, allowed=list(dict.fromkeys([*goal.allowed, resorted]))
        ),
        lambda number: _slots(count, number, setting) | {"clause": _clause(deed, number)},
    )


_COMPOSERS = {
    "together": _together,
    "condition": _condition,
    "handover": _handover,
    "act_then_ask": _act_then_ask,
}


def _settled(goal: Goal, rng: Random) -> Goal:
    return goal.fixed(lambda variable: rng.randrange(len(variable.rows)))


def _narrowed(goal: Goal, rng: Random) -> Goal:
    def few(variable: Variable) -> Variable:
        count = len(variable.rows)
        is_a_list = variable.draw is None and goal.kind != "count"
        return (
            variable.keeping(sorted(rng.sample(range(count), min(count, MAX_VALUES))))
            if is_a_list
            else variable
        )

    return goal.but(variables=[*map(few, goal.variables)])


def _slots(goal: Goal, number: int, setting: Setting) -> dict[str, str]:
    clause = {"clause": _clause(goal, number)} if goal.clauses else {}
    return {**goal.slots, "app": _app(goal, setting), **clause}


def _clause(goal: Goal, number: int) -> str:
    return goal.clauses[number % len(goal.clauses)]


def _app(goal: Goal, setting: Setting) -> str:
    return escape(setting.app_names[goal.apps[0]])


def _stem(joint: str, parts: Sequence[Goal]) -> str:
    whole = joint.join(part.stem for part in parts)
    return whole if len(whole) <= _LONGEST_STEM else f"{parts[0].stem}{joint}More"
