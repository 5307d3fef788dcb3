"""Names for operations and their arguments, from the state that they change."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import count

from taskkit.appmodel.calls import names_in
from taskkit.appmodel.crawl.explore.names import unused
from taskkit.appmodel.facts import Slot
from taskkit.appmodel.format import ArgumentType, Operation
from taskkit.base.names import singular, snake, words

_FILLER_WORDS = {"is", "settings", "enabled", "ids", "id", "list", "providers", "ts", "at"}


def argument_name(slot: Slot, operation: Operation, kind: ArgumentType = "text") -> str:
    taken = [each.name for each in operation.arguments]
    said = [word for word in words(slot.keys[-1]) if word not in _FILLER_WORDS] if slot.keys else []
    plain = {"date": "day", "time": "time", "duration": "duration"}.get(kind)
    if plain:
        said = [plain] if plain not in taken else [*said[:1], plain]
    return unused(snake("_".join(said)), taken)


def named(operations: Sequence[Operation], taken: Container[str] = ()) -> list[Operation]:
    """Each with the shortest name that no other would have."""
    choices = [list(dict.fromkeys(_names(each))) for each in operations]
    firsts = [names[0] for names in choices]
    given: list[str] = []
    for names in choices:
        own = names[1:] or names if firsts.count(names[0]) > 1 else names
        numbered = (f"{own[-1]}_{number}" for number in count(2))
        given.append(next(n for group in (own, numbered) for n in group if n not in given and n not in taken))
    return [each.but(name=name) for each, name in zip(operations, given, strict=True)]


def _names(operation: Operation) -> Iterator[str]:
    effect = operation.effects[0]
    keys = Slot(effect.kind, effect.path).keys
    keys = keys[1:] if effect.path.startswith("os.providers.") and len(keys) > 1 else keys
    records = [each.name for each in operation.arguments if each.type == "record"]
    typed = [each for each in operation.arguments if each.type != "record"]
    kinds = {each.type for each in typed if not each.optional or each.type == "text"}
    # `messagesByChatId` holds messages.
    home = "_".join(words(keys[-1].partition("By")[0])) if keys else ""
    noun = home if home.endswith("_ids") or singular(home) == "item" else singular(home)
    of = [name for name in records if name in names_in(effect.path)]
    member = next((name for name in records if name not in of), "entry")
    if effect.kind == "delete":
        stems = [["delete", *(of[-1:] or [noun])], ["delete", *of[-1:], "from", home]]
        # The item stays, and only its line in a cart goes.
        stems = stems[1:] if of and not home.startswith(of[-1][:-1]) else stems
    elif effect.kind in ("add", "remove") or (effect.kind == "create" and not kinds and member != "entry"):
        verb, link = ("remove", "from") if effect.kind == "remove" else ("add", "to")
        # `selectedCityIds` says what it holds.
        says_it = not of and set(words(member)) <= set(words(f"{home} {noun}"))
        short = [_plain(noun)] if says_it else [member, link, *(of or [_plain(home)])]
        stems = [[verb, *short], [verb, member, link, *of, home]]
    elif effect.kind == "create":
        is_a_message = noun == "message" or (bool(of) and "chat" in words(home))
        verb, link, noun = ("send", "to", "message") if is_a_message else ("create", "for", noun)
        tags = [step.id for step in operation.steps if step.id in operation.actions]
        hint = [] if kinds else words(" ".join(tags[-1:]))[1:-1]
        place = words(" ".join(keys[:-1])) or words(" ".join(tags[-1:]))[:1]
        stems = [
            [verb, *hint, noun],
            [verb, *hint, noun, link, *records] if records else [verb, *hint, *place, noun],
        ]
    elif len({each.path for each in operation.effects if each.kind == "set"}) > 1 and len(typed) > 1:
        stems = [["edit", *(of or keys[-2:-1])], ["edit", *of, *keys[-2:]]]
    else:
        inner = keys[1:] if of else keys
        topics = [[*of, *map(_plain, inner[-length:])] for length in range(1, len(inner) + 1)] or [of]
        topics = topics[1:] if len(topics) > 1 and not of and len(words(" ".join(topics[0]))) < 2 else topics
        verb, value = _verb(operation)
        stems = [[verb, *topic, *value] for topic in topics]
    for stem in stems:
        yield snake("_".join(dict.fromkeys(words(" ".join(stem)))), "operation")


def _verb(operation: Operation) -> tuple[str, list[str]]:
    value = operation.effects[0].value
    if isinstance(value, bool):
        is_power = words(operation.effects[0].path)[-1] in ("enabled", "on", "active")
        return (("disable", "enable") if is_power else ("unmark", "mark"))[value], []
    if names_in(value):
        return "switch" if operation.argument(min(names_in(value))).type == "switch" else "set", []
    return "set", ["to", *words(str(value))[:2]] if words(str(value)) else []


def _plain(key: str) -> str:
    return " ".join(word for word in words(key) if word not in _FILLER_WORDS)
