"""The values of a recording that could be parameters, each with others to take its place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from taskkit.appmodel.options import SELECT, rivals_of
from taskkit.appmodel.words import matches, read_generator
from taskkit.author.recording.draft import MAX_VALUES, Effect, Option, Value
from taskkit.author.recording.effects import effects_of
from taskkit.author.recording.items import item_values
from taskkit.author.recording.scene import Stage, Taken
from taskkit.author.recording.stored_values import as_given, is_number, mentions, number_in
from taskkit.base.names import snake
from taskkit.program.lexicon import Vocabulary
from taskkit.state.paths import Key, parse

MAX_OPTIONS = 12


async def values_of(stage: Stage, taken: Sequence[Taken], effects: Sequence[Effect]) -> list[Value]:
    vocabulary = read_generator(
        stage.session.layout, f"{stage.session.apps[stage.apps[0]].language}.toml", Vocabulary
    )
    usable = [effect for effect in effects if not effect.obstacle]
    values = list(item_values(taken, usable))
    named = {value.recorded.label for value in values}
    for position, each in enumerate(taken):
        own = [effect for effect in usable if effect.step == position and effect.kind in ("value", "field")]
        if each.given is not None and each.given not in named:
            values += _text(vocabulary, position, taken, usable)
        elif SELECT in each.step.id:
            values += await _option(stage, position, taken, own)
        else:
            values += _switch(vocabulary, position, own)
    _name_apart(values)
    return sorted(values, key=lambda value: value.step)


def _name_of(effect: Effect) -> str:
    return snake([part.name for part in parse(effect.path) if isinstance(part, Key)][-1])


def _name_apart(values: Sequence[Value]) -> None:
    taken = {"route", "apps"}
    for value in values:
        names = (f"{value.name}{number if number > 1 else ''}" for number in count(1))
        value.name = next(name for name in names if taken.isdisjoint({name, f"{name}_id", f"{name}_option"}))
        taken |= {value.name, value.id_parameter}


def _text(
    vocabulary: Vocabulary, position: int, taken: Sequence[Taken], effects: Sequence[Effect]
) -> list[Value]:
    each = taken[position]
    text = each.given or ""

    def is_anothers(effect: Effect) -> bool:
        other = taken[effect.step].given if effect.step not in (None, position) else None
        return other is not None and as_given(other, effect.after)

    open_ = [e for e in effects if e.kind in ("value", "field", "joined") and not is_anothers(e)]
    exact = [effect for effect in open_ if as_given(text, effect.after)]
    holders = [effect for effect in open_ if effect in exact or mentions(text, effect.after)]
    if not holders:
        return []
    main = next((effect for effect in exact if effect.suggested), (exact or holders)[0])
    name = _name_of(main) if exact else snake(each.label, _name_of(main))
    others = (
        _rival_values(each) or _near_numbers(text) or _texts_for(vocabulary, each.label, each.step.id, name)
    )
    if is_number(main.after):
        text, others = str(main.after), [str(number_in(o)) for o in others if number_in(o) is not None]
    labels = list(dict.fromkeys([text, *others]))[:MAX_VALUES]
    return [
        Value(
            name=name,
            kind="text",
            label=each.label if each.label != each.given else main.label,
            step=position,
            options=[Option(label=label, given=label) for label in labels],
            effects=[effect.path for effect in holders],
        )
    ]


def _texts_for(vocabulary: Vocabulary, *clues: str) -> list[str]:
    """Values that a person might type into a field, by the first of its names that tells its kind."""
    *kinds, other = vocabulary.texts
    return next((kind for clue in clues for kind in kinds if matches(kind.match, clue)), other).values


def _rival_values(each: Taken) -> list[str]:
    """The values of the like controls beside it, unless they are the keys that spelt it."""
    like = [control for control in each.page.controls if control.id == each.step.id and control.value is None]
    values = [str(control.params["value"]) for control in like if "value" in control.params]
    return values if len(set(values)) > 1 and any(len(value) > 1 for value in values) else []


def _near_numbers(text: str) -> list[str]:
    if not text.isdecimal() or not text.isascii():
        return []
    if len(text) > 4:  # a code or a phone number, which keeps its length and its beginning
        return [f"{text[:-2]}{(int(text[-2:]) + step) % 100:02}" for step in (17, 42)]
    number = int(text)
    step = 5 if number % 5 == 0 else 1
    near = [number + step, number + 2 * step if number <= step else number - step]
    return [str(other).zfill(len(text) if text.startswith("0") else 0) for other in near]


def _switch(vocabulary: Vocabulary, position: int, effects: Sequence[Effect]) -> Iterator[Value]:
    flags = [effect for effect in effects if effect.kind == "value" and isinstance(effect.after, bool)]
    for effect in sorted(flags, key=lambda effect: not effect.suggested)[:1]:
        # If the screen does not show its state, its label is its key, which is on when true.
        on_value = effect.is_on is None or effect.is_on == effect.after
        said = {on_value: vocabulary.on, not on_value: vocabulary.off}
        yield Value(
            name=_name_of(effect),
            kind="switch",
            label=effect.label,
            step=position,
            options=[Option(label=said[on], given=on, stored=on) for on in (effect.after, not effect.after)],
            effects=[effect.path],
        )


async def _option(
    stage: Stage, position: int, taken: Sequence[Taken], effects: Sequence[Effect]
) -> list[Value]:
    """What each other option stores shows only by taking it."""
    each, steps = taken[position], [one.step for one in taken]
    own = each.step.id.rpartition(SELECT)[2]
    plain = [effect for effect in effects if isinstance(effect.after, str | int | float)]
    effect = next((effect for effect in plain if effect.suggested), plain[0] if plain else None)
    if effect is None:
        return []
    options = [Option(label=each.label or own, given=own, stored=effect.after)]
    rivals = rivals_of(each.step, each.page, [key for key in each.step.params if key != "value"])
    for rival in [other for other in rivals if other.step.id != each.step.id][:MAX_OPTIONS]:
        stage.session.report(f"trying {rival.step.id}")
        changes = await stage.changes_of([*steps[:position], rival.step, *steps[position + 1 :]])
        stored = {other.slot: other.after for other in effects_of(changes or ())}
        value = stored.get(effect.slot, effect.before)
        is_new = all(value != option.stored and rival.label != option.label for option in options)
        if changes is not None and is_new and isinstance(value, str | int | float):
            options.append(Option(label=rival.label, given=rival.key, stored=value))
    name, paths = _name_of(effect), [effect.path]
    found = Value(name=name, kind="option", label=effect.label, step=position, options=options, effects=paths)
    return [found] if len(options) > 1 else []
