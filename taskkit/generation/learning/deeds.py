"""Telling from an operation's effect what kind of goal it serves."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from taskkit.appmodel.bench import Unsuitable
from taskkit.appmodel.calls import id_of, names_in
from taskkit.appmodel.example import Example, with_one_field
from taskkit.appmodel.facts import Slot
from taskkit.appmodel.format import Operation
from taskkit.appmodel.words import matches
from taskkit.base.templates import constant
from taskkit.codegen.names import pascal, words
from taskkit.generation.goal import Goal, call
from taskkit.generation.learning.about import about_of
from taskkit.generation.learning.bench import Bench
from taskkit.generation.learning.drafting import Deed
from taskkit.generation.learning.extras import with_extras, with_time
from taskkit.generation.learning.options import option_goals
from taskkit.generation.learning.records import create_goal, delete_goal, edit_goal
from taskkit.generation.learning.switches import flag_goals, labelled_goal, membership_goals
from taskkit.state.paths import Added, Filter, Segment

_BIN_WORDS = {"trashed", "deleted"}


async def goals_of(bench: Bench, operation: Operation, *, is_reverse: bool) -> list[Goal]:
    """The goals that an operation could serve, still to be fitted. A reverse has the steps of another."""
    if sum(each.type == "record" for each in operation.arguments) > 1:
        raise Unsuitable("it acts on two records, which no family words")
    typed = [each for each in operation.arguments if each.is_typed and not each.extra]
    written = [each for each in typed if each.type in ("text", "number")]
    written = [
        each for each in written if not (each.optional and matches(bench.own.words.secrets, each.name))
    ]
    if any(not each.optional for each in typed if each.type not in ("text", "number")):
        raise Unsuitable("it needs a day or a time, which no family words")
    further = [each for each in operation.arguments if each.extra and each.type == "text"]
    if operation.effects[0].kind == "create" and (written or further):
        return await _creations(bench, operation, [each.name for each in written or further[:1]])
    if written:
        goals, problems = [], []
        for argument in [*written, *further]:
            try:
                example = await Example.of(bench, with_one_field(operation, argument))
                goals.append(edit_goal(_deed(bench, example, example.place), argument))
            except Unsuitable as problem:
                problems.append(problem)
        if not goals:
            raise problems[0]
        return goals
    example = await Example.of(bench, operation)
    return (
        _set_goals(bench, example)
        if example.effect.kind == "set"
        else _list_goals(bench, example, is_reverse)
    )


def _set_goals(bench: Bench, example: Example) -> list[Goal]:
    value, choice = example.value, example.choice
    if not isinstance(value, str | bool | int | float):
        raise Unsuitable(f"no family judges a change such as the one of {example.effect.path}")
    if names_in(example.effect.value) and not choice:
        # A field that now holds the id of the chosen item, as a default address does.
        deed = _deed(bench, example, example.place, value)
        if deed.about and deed.about.pick.value == str(value):
            return [labelled_goal(deed, call("value", deed.path, deed.about.id), None)]
        raise Unsuitable(f"an instruction could not say what {example.effect.path} is to become")
    deed = _deed(bench, example, example.place)
    if choice and choice.type == "option":
        return option_goals(deed, choice)
    if deed.about and value and _BIN_WORDS & set(words(deed.keys[-1])):
        return [delete_goal(deed, is_soft=True)]
    if isinstance(value, bool):
        return list(flag_goals(deed))
    if deed.about and isinstance(value, str) and value.isalpha():
        return [labelled_goal(deed, call("value", deed.path, constant(value)), example.effect.before)]
    raise Unsuitable(f"an instruction could not say what {example.effect.path} is to become")


def _list_goals(bench: Bench, example: Example, is_reverse: bool) -> list[Goal]:
    """An item joins a list or leaves it. A new record may stand for the item, as one in a cart does."""
    place, kind, key, member = example.place, example.effect.kind, None, example.value
    if kind == "delete" and isinstance(last := place[-1], Filter):
        place, key, member = place[:-1], last.field, last.value
        about = about_of(bench, example.walk, example.place)
    elif kind == "delete":
        raise Unsuitable(f"no family judges a change such as the one of {example.effect.path}")
    else:
        key, member = _link(example) if kind == "create" else (None, member)
        if member is None:
            raise Unsuitable("it adds a record that holds nothing an instruction could ask for")
        about = about_of(bench, example.walk, [*place, Added(str(member))])
    if about is None or about.pick.value != str(member):
        raise Unsuitable("no step chooses the item that it adds or removes")
    deed = Deed(example.call, example.walk, bench, place, about)
    if kind == "delete" and about.items.key == key and not bench.lexicon.verb(deed.keys[-1]):
        return [delete_goal(deed, is_soft=False)]
    return [*membership_goals(deed, kind in ("add", "create"), key, is_reverse=is_reverse)]


async def _creations(bench: Bench, operation: Operation, written: Sequence[str]) -> list[Goal]:
    """The whole form, that with one more thing asked, and its first field alone or with one other."""
    deed, whole = await _creation(bench, operation, written)
    record = (await bench.run(deed.call)).read(Slot("create", deed.effect.path))
    goals = [with_time(deed, form, given, record) for form, given in [(whole, {}), *with_extras(deed, whole)]]
    for kept in ({written[0], other} for other in written):
        with suppress(Unsuitable):
            if len(kept) < len(written) and all(operation.argument(n).optional for n in {*written} - kept):
                deed, short = await _creation(bench, operation, kept)
                stem = f"{short.stem}With{pascal((short.carrier or '').removeprefix('new_'))}"
                goals.append(with_time(deed, short.but(stem=stem), {}, record))
    return goals


async def _creation(
    bench: Bench, operation: Operation, fields: Sequence[str] | set[str]
) -> tuple[Deed, Goal]:
    """A new record may be for an item by lying in it, or by holding its id, as a comment does."""
    given: Mapping[str, Any] = {
        a.name: a.example if a.name in fields else None for a in operation.arguments if a.is_typed
    }
    example = await Example.of(bench, operation, given)
    deed, (link, linked) = _deed(bench, example, example.place), _link(example)
    if link and not deed.about:
        deed = _deed(bench, example, example.place, linked)
    else:
        link = None
    return deed, create_goal(deed, await bench.run(example.call), link)


def _link(example: Example) -> tuple[str | None, Any]:
    """The field in which a new record holds the id of an item, and that id."""
    for argument in example.given("record", "option"):
        value = example.call.values[argument.name]
        for key in example.fields_holding(argument)[:1]:
            return key, id_of(value) if argument.type == "record" else value["key"]
    return None, None


def _deed(bench: Bench, example: Example, segments: Sequence[Segment], item: object = None) -> Deed:
    """`item` is the id of the item that it is about, if that is not in the path."""
    about = about_of(bench, example.walk, segments if item is None else [*segments, Added(str(item))])
    return Deed(example.call, example.walk, bench, segments, about)
