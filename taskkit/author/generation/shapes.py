"""The shapes of a task: how its fragments become one program, and the slots that its frames can use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from taskkit.appmodel.crawl.explore.names import unused
from taskkit.appmodel.traces import is_trace
from taskkit.appmodel.words import matches
from taskkit.author.families import Frames, Shape
from taskkit.author.fragments.fragment import Choice, Fragment, literal
from taskkit.author.fragments.listings import matching
from taskkit.author.fragments.values import NUMBER
from taskkit.base.names import pascal, words
from taskkit.base.templates import escape, placeholder
from taskkit.program.lexicon import Lexicon, fill

# Every value, and every parameter, costs the proof a replay of the whole task.
MAX_VALUES = 4
_VARYING_GOALS = 4
_LONGEST_STEM = 60


@dataclass(frozen=True)
class Setting:
    lexicon: Lexicon
    app_names: Mapping[str, str]
    rng: Random
    subjects: Counter[str] = field(default_factory=Counter)
    """How many of the app's settings bear each name."""


@dataclass(frozen=True)
class Composed:
    whole: Fragment
    slots: Callable[[int], dict[str, str]]
    """For the phrasing of that number."""

    def program(self, frames: Frames, seed: int) -> str:
        """MobileGym's RL flow uses only the first phrasing, so which that is differs from task to task."""
        rng, count = Random(f"{seed} {self.whole.judge}"), len(frames.sentences)
        frame, clause = rng.randrange(count), rng.randrange(count)
        return self.whole.program(
            [frames.filled((frame + at) % count, self.slots(clause + at)) for at in range(count)]
        )


def alone(part: Fragment, setting: Setting) -> Composed:
    return Composed(part, lambda number: _slots(part, number, setting))


def compose(
    shape: Shape, parts: Sequence[Fragment], setting: Setting, beside: Sequence[bool] = ()
) -> Composed | None:
    """None if these goals do not go together in this shape. Those `beside` the first share its record."""
    own: list[Fragment] = []
    for at, part in enumerate(_narrowed(each, setting.rng) for each in parts):
        taken = [name for each in own for name in each.picks]
        for name in (each for each in [*part.picks] if each in taken):
            part = part.renamed(name, unused(name, [*taken, *part.picks]))
        if at and at < len(beside) and beside[at] and part.listed:
            if (pair := _on_one_record(own[0], part, setting)) is None:
                return None
            own[0], part = pair
        own.append(part)
    return _COMPOSERS[shape](own, setting)


def is_beside(part: Fragment, first: Fragment) -> bool:
    """Whether both are about a record of one list, or else on one page."""
    if not (_record_of(part) and _record_of(first)):
        return not ("item" in part.slots or "item" in first.slots) and part.page == first.page
    return _record_of(part) == _record_of(first) and {part.kind, first.kind} <= {"mark", "read"}


def _record_of(part: Fragment) -> tuple[str, str] | None:
    choice = part.picks.get(part.listed.pick if part.listed else "")
    return (choice.records, choice.by) if choice and choice.records else None


def _on_one_record(first: Fragment, part: Fragment, setting: Setting) -> tuple[Fragment, Fragment] | None:
    if not (first.listed and part.listed and _record_of(part)):
        return first, part
    name, own = first.listed.pick, part.listed.pick
    other = part.picks[own].values
    both = [at for at, value in enumerate(first.picks[name].values) if value in other]
    if len(both) < 2 or not part.slots["noun"] or any(part.slots["item"] not in c for c in part.clauses):
        return None
    that = fill(setting.lexicon.words.that_item, noun=part.slots["noun"])
    part = part.but(clauses=[each.replace(part.slots["item"], that) for each in part.clauses])
    return (
        first.but(picks={**first.picks, name: first.picks[name].keeping(both)}),
        part.given(own, f"${name}", placeholder(name)),
    )


def are_independent(one: Fragment, other: Fragment) -> bool:
    """Whether neither judges or changes what the other does."""
    return not any(
        f"{mine}.".startswith(f"{theirs}.") or f"{theirs}.".startswith(f"{mine}.")
        for mine in _footprint(one)
        for theirs in _footprint(other)
    )


def can_share_a_task(part: Fragment) -> bool:
    """Another language would change the words of the goals that follow."""
    return not {"language", "locale"} & {word for mark in part.marks for word in words(" ".join(mark.paths))}


def _together(parts: Sequence[Fragment], setting: Setting) -> Composed | None:
    parts = [*parts[:_VARYING_GOALS], *(_settled(part, setting.rng) for part in parts[_VARYING_GOALS:])]

    def slots(number: int) -> dict[str, str]:
        clauses = [_clause(part, number) for part in parts]
        numbered = {f"goal{at}": clause for at, clause in enumerate(clauses, start=1)}
        return {
            "app": _app(parts[0], setting),
            "goals": setting.lexicon.listed(_naming_a_page_once(parts, clauses, setting), clauses=True),
            **numbered,
        }

    return Composed(_joined(parts, stem=_stem("And", parts)), slots)


def _naming_a_page_once(parts: Sequence[Fragment], clauses: Sequence[str], setting: Setting) -> list[str]:
    """Of settings that follow one another on a page, only the first and those with a namesake name it."""
    places = [part.slots.get("place", "") if part.kind in ("switch", "option") else "" for part in parts]
    return [
        clause.replace(place, "", 1)
        if place == earlier and setting.subjects[part.slots.get("subject", "")] < 2
        else clause
        for part, clause, place, earlier in zip(parts, clauses, places, ["", *places], strict=False)
    ]


def _condition(parts: Sequence[Fragment], setting: Setting) -> Composed | None:
    look, (yes, no) = parts[0], (_settled(part, setting.rng) for part in parts[1:])
    if not look.test:
        return None
    if look.kind == "switch":
        read = look.marks[0].model_copy(update={"effect": "read", "actions": []})
        look = look.but(marks=[read], picks={}, lines=[])
    whole = _joined(
        [look, yes, no],
        stem=f"If{_stem('Else', [yes, no])}",
        lines=[*look.lines, f"if {look.test}:", f"    {yes.lines[0]}", "else:", f"    {no.lines[0]}"],
        agent_actions=look.agent_actions + max(yes.agent_actions, no.agent_actions),
    )

    def slots(number: int) -> dict[str, str]:
        said = {"test": look.slots["test"], "yes": _clause(yes, number), "no": _clause(no, number + 1)}
        return {"app": _app(look, setting), **said}

    return Composed(whole, slots)


def _handover(parts: Sequence[Fragment], setting: Setting) -> Composed | None:
    (source, sink), said = parts, setting.lexicon.words
    if not (sink.typed and (sink.takes_any_text or sink.carries == source.carries)):
        return None
    if matches(said.secrets, source.slots["field"]):
        return None
    only = said.only_number if source.carries == NUMBER else said.only_text
    carried = fill(said.carried, field=source.slots["field"], only=escape(only))
    clauses = [
        clause.replace(setting.lexicon.quoted(placeholder(sink.typed)), carried) for clause in sink.clauses
    ]
    (value,) = source.asked.values()
    is_alone = "$only" in said.carried or not sink.takes_any_text
    code = value if sink.carries == NUMBER else f"{'exactly' if is_alone else 'mentions'}({value})"
    sink = sink.but(clauses=clauses).given(sink.typed, code, carried)

    def slots(number: int) -> dict[str, str]:
        clauses = {"what": _clause(source, number), "clause": _clause(sink, number)}
        return {"source": _app(source, setting), "target": _app(sink, setting), **clauses}

    topic, target = source.stem.removeprefix("Read"), sink.stem.removeprefix("Create").removeprefix("Set")
    stem = f"Carry{pascal(source.apps[0])}{topic}To{pascal(sink.apps[0])}{target}"
    return Composed(_joined([source, sink], stem=stem), slots)


def _act_then_ask(parts: Sequence[Fragment], setting: Setting) -> Composed | None:
    deed, count = parts
    own, counted = deed.listed, count.listed
    if not (
        own and counted and own.pick in deed.picks and (own.path, own.field) == (counted.path, counted.field)
    ):
        return None
    if deed.kind == "create" and not deed.picks[own.pick].records:
        name = count.slots["spare_name"]
        deed = deed.given(own.pick, f"f{literal(name)}", name)
    elif deed.marks[0].effect == "delete" and deed.marks[0].paths == [own.path] and not deed.setup:
        first = f"{matching(deed.picks[own.pick].records, own.field)}.first()"
        deed = deed.given(own.pick, own.pick, f"{{{own.pick}_name}}")
        deed = deed.but(
            lines=[f"{own.pick} = {first}", f"{own.pick}_name = {own.pick}.{own.field}", *deed.lines]
        )
    else:
        return None
    return Composed(
        _joined([deed, count], stem=f"{deed.stem}ThenCount", asked=count.asked),
        lambda number: _slots(count, number, setting) | {"clause": _clause(deed, number)},
    )


_COMPOSERS = {
    "together": _together,
    "condition": _condition,
    "handover": _handover,
    "act_then_ask": _act_then_ask,
}


def _joined(parts: Sequence[Fragment], **details: Any) -> Fragment:
    """One after another. It asks no question, unless `details` has one."""
    whole: dict[str, Any] = {
        "marks": [mark for part in parts for mark in part.marks],
        "picks": {name: choice for part in parts for name, choice in part.picks.items()},
        "setup": [line for part in parts for line in part.setup],
        "lines": [line for part in parts for line in part.lines],
        "agent_actions": sum(part.agent_actions for part in parts),
    }
    return Fragment(kind=parts[0].kind, **whole | details)


def _footprint(part: Fragment) -> set[str]:
    """Two goals may leave the same traces. What one is judged by is no trace, whatever it is called."""

    def root(path: str) -> str:
        return path.partition("[")[0].partition(".{")[0].partition(".*")[0]

    judged = [
        *(path for mark in part.marks for path in mark.paths),
        *[part.listed.path if part.listed else ""],
    ]
    return {
        *map(root, filter(None, judged)),
        *(each for each in map(root, part.changes) if not is_trace(each)),
    }


def _settled(part: Fragment, rng: Random) -> Fragment:
    """With one value for each choice. Records and made-up texts are still drawn."""
    for name, choice in part.picks.items():
        if not (choice.records or choice.drawn):
            part = part.fixed(name, rng.randrange(len(choice.values)))
    return part


def _narrowed(part: Fragment, rng: Random) -> Fragment:
    def kept(choice: Choice) -> Choice:
        size = len(choice.values)
        return (
            choice
            if choice.records
            else choice.keeping(sorted(rng.sample(range(size), min(size, MAX_VALUES))))
        )

    return part.but(picks={name: kept(choice) for name, choice in part.picks.items()})


def _slots(part: Fragment, number: int, setting: Setting) -> dict[str, str]:
    clause = {"clause": _clause(part, number)} if part.clauses else {}
    return {**part.slots, "app": _app(part, setting), **clause}


def _clause(part: Fragment, number: int) -> str:
    return part.clauses[number % len(part.clauses)]


def _app(part: Fragment, setting: Setting) -> str:
    return escape(setting.app_names[part.apps[0]])


def _stem(joint: str, parts: Sequence[Fragment]) -> str:
    whole = joint.join(part.stem for part in parts)
    return whole if len(whole) <= _LONGEST_STEM else f"{parts[0].stem}{joint}More"
