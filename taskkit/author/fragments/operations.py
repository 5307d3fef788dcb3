"""Telling from an operation's effect what kind of goal it serves."""

from __future__ import annotations

from taskkit.appmodel.bench import Unsuitable
from taskkit.appmodel.calls import names_in
from taskkit.appmodel.example import Example, with_one_field
from taskkit.appmodel.format import Operation
from taskkit.appmodel.words import matches
from taskkit.author.fragments.bench import Bench
from taskkit.author.fragments.deed import Deed
from taskkit.author.fragments.forms import creations, editing
from taskkit.author.fragments.fragment import Fragment
from taskkit.author.fragments.options import choosing
from taskkit.author.fragments.switches import deleting, flagging, membership, pressing
from taskkit.base.names import words
from taskkit.program.schema import EACH
from taskkit.state.paths import Filter

NEEDS_A_DAY = "it needs a day or a time, which no family words"

_BIN_WORDS = {"trashed", "deleted"}


async def fragments_of(bench: Bench, operation: Operation, *, is_reverse: bool = False) -> list[Fragment]:
    """The goals that an operation could serve, still to be tried. A reverse has the steps of another."""
    if not operation.tried:
        raise Unsuitable(f"its operation does not work: {operation.problems[-1]}")
    if sum(each.type == "record" for each in operation.arguments) > 1:
        raise Unsuitable("it acts on two records, which no family words")
    typed = [each for each in operation.arguments if each.is_typed and not each.extra]
    written = [each for each in typed if each.type in ("text", "number")]
    secrets = [
        each for each in written if matches(bench.own.words.secrets, f"{each.name} {each.label or ''}")
    ]
    if not all(each.optional for each in secrets):
        raise Unsuitable("its form asks for a password or a code, which an instruction cannot make up")
    written = [each for each in written if each not in secrets]
    if any(not each.optional for each in typed if each.type not in ("text", "number")):
        raise Unsuitable(NEEDS_A_DAY)
    further = [each for each in operation.arguments if each.extra and each.type == "text"]
    if operation.effects[0].kind == "create" and (written or further):
        if _is_inside_one_record(operation):
            raise Unsuitable("it works inside one record alone, which no instruction could name")
        return await creations(bench, operation, [each.name for each in written or further[:1]])
    if written:
        fragments, problems = [], []
        for argument in [*written, *further]:
            try:
                example = await Example.of(bench, with_one_field(operation, argument))
                fragments.append(editing(Deed.at(bench, example, example.place), argument))
            except Unsuitable as problem:
                problems.append(problem)
        if not fragments:
            raise problems[0]
        return fragments
    example = await Example.of(bench, operation)
    return (
        _of_a_value(bench, example)
        if example.effect.kind == "set"
        else _of_a_list(bench, example, is_reverse)
    )


def _is_inside_one_record(operation: Operation) -> bool:
    """Its steps open a record by a fixed id, and its list lies under that id."""
    fixed = (own for step in operation.steps for own in step.params.values() if not names_in(own))
    ids = (own for own in fixed if isinstance(own, str) and not own.isalpha() and len(own) > 1)
    return any(own in operation.effects[0].path for own in ids)


def _of_a_value(bench: Bench, example: Example) -> list[Fragment]:
    value, choice = example.value, example.choice
    if not isinstance(value, str | bool | int | float):
        raise Unsuitable(f"no family judges a change such as the one of {example.effect.path}")
    deed = Deed.at(bench, example, example.place)
    if names_in(example.effect.value) and not choice:
        # A field that now holds the id of the chosen item, as a default address does.
        if deed.item and deed.item.own_id == str(value):
            return [pressing(deed)]
    elif choice and choice.type == "option":
        return choosing(deed, choice)
    elif deed.item and value and _BIN_WORDS & set(words(deed.keys[-1])):
        return [deleting(deed)]
    elif isinstance(value, bool):
        return list(flagging(deed))
    elif deed.item and isinstance(value, str) and value.isalpha():
        return [pressing(deed)]
    raise Unsuitable(f"an instruction could not say what {example.effect.path} is to become")


def _of_a_list(bench: Bench, example: Example, is_reverse: bool) -> list[Fragment]:
    """An item joins a list or leaves it. A new record may stand for the item, as one in a cart does."""
    place, kind = example.place, example.effect.kind
    if kind == "delete" and not isinstance(place[-1], Filter):
        raise Unsuitable(f"no family judges a change such as the one of {example.effect.path}")
    if kind == "create" and not any(map(example.fields_holding, example.given("record", "option"))):
        raise Unsuitable("it adds a record that holds nothing an instruction could ask for")
    deed = Deed.at(bench, example, place[:-1] if kind == "delete" else place)
    if deed.item is None or (kind in ("add", "remove") and not names_in(example.effect.value)):
        raise Unsuitable("no step chooses the item that it adds or removes")
    # One that goes by another key, as a book on a shelf does, only stands for the item.
    key = deed.item.listed and bench.schema.key(deed.item.listed.path + EACH)
    if kind == "delete" and getattr(place[-1], "field", "") == key and not bench.lexicon.verb(deed.keys[-1]):
        return [deleting(deed)]
    return [membership(deed, is_reverse=is_reverse)]
