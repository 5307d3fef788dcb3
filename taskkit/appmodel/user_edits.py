"""What outlasts learning again: an operation's name, and all that a person wrote. Each is replayed first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from taskkit.appmodel.bench import AppBench, Unsuitable
from taskkit.appmodel.calls import BadArgument, Call, choices_of, id_of, names_in
from taskkit.appmodel.crawl.record import Way
from taskkit.appmodel.effect_templates import expectations
from taskkit.appmodel.facts import effects_of
from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.format import AppModel, Argument, Operation
from taskkit.appmodel.learner import Learner
from taskkit.appmodel.minimal_steps import essence_of
from taskkit.appmodel.names import named
from taskkit.appmodel.samples import first_value
from taskkit.appmodel.survey import Report
from taskkit.appmodel.verification import verified
from taskkit.base.errors import TaskkitError


async def with_edits(bench: AppBench, learnt: AppModel, kept: AppModel, report: Report) -> AppModel:
    """`kept` is the model of the workspace, and `learnt` that of the app as it is now."""
    operations, new = [], list(learnt.operations) if learnt is not kept else []
    for old in kept.operations:
        is_own = old.by_hand or old.is_edited
        twin = _twin(old, new, by_name_only=is_own)
        new = [each for each in new if each is not twin]
        if learnt is kept and not old.is_edited:
            operations.append(old)
        elif twin and not is_own and (twin.verified or not old.verified):
            is_broken = old.broken and not twin.verified
            renewed = twin.but(name=old.name, relearnt=twin.steps != old.steps, broken=is_broken)
            operations.append(renewed.sealed())
        elif is_own or old.verified or old.broken:
            report(f"replaying {old.name}")
            now = await replayed(bench, old)
            is_broken = not now.verified and (old.broken or old.verified) and not old.is_edited
            operations.append(now.but(by_hand=is_own, broken=is_broken, relearnt=False).sealed())
    taken = {each.name for each in operations}
    free = [each for each in new if each.name not in taken]
    renamed = named([each for each in new if each.name in taken], taken | {each.name for each in free})
    return learnt.but(operations=[*operations, *free, *(each.sealed() for each in renamed)], words=kept.words)


async def replayed(bench: AppBench, operation: Operation) -> Operation:
    """With what it lacks filled in. One that does not work stays as it was written, with the cause."""
    try:
        whole = _with_examples(bench, operation)
        if whole.effects:
            return await verified(bench, whole, prunes=False)
        if whole.arguments:
            return await verified(bench, await _with_effects(bench, whole))
        call = bench.call(whole)
        learnt = await Learner(bench).learn(Way(prepare=bench.from_app(call.start)), call.steps())
        return learnt.but(name=operation.name, label=operation.label or learnt.label)
    except (Unsuitable, TaskkitError) as problem:
        return operation.but(verified=False, tried=[], problems=[" ".join(str(problem).split("\n"))])


def _twin(old: Operation, new: Sequence[Operation], *, by_name_only: bool) -> Operation | None:
    """The learnt operation that does the same."""
    alike = [each for each in new if old.effects and _purpose(each) == _purpose(old)]
    same_name = (each for each in alike if each.name == old.name)
    return next(same_name, None) or next((each for each in alike if not by_name_only), None)


def _purpose(operation: Operation) -> tuple[Any, ...]:
    effect = operation.effects[0]
    collections = [each.collection for each in operation.arguments if each.type == "record"]
    return effect.kind, shape_of(effect.path), None if names_in(effect.value) else effect.value, collections


def _with_examples(bench: AppBench, operation: Operation) -> Operation:
    arguments: list[Argument] = []
    for argument in operation.arguments:
        example = argument.example
        if example is None and argument.type == "record":
            before = operation.but(arguments=arguments)
            values = Call.of(before, before.example, bench.world).values
            records = choices_of(operation, argument, values, bench.world)
            if not records:
                raise BadArgument(f"`{argument.name}` has no record to choose", remedy="Give it an example.")
            example = id_of(records[0])
        elif example is None:
            position = sum(each.type == argument.type for each in arguments)
            example = argument.options[-1].label if argument.options else first_value(argument.type, position)
        arguments.append(argument.but(example=example))
    return operation.but(arguments=arguments)


async def _with_effects(bench: AppBench, operation: Operation) -> Operation:
    call = bench.call(operation)
    essence = await essence_of(bench, Way(prepare=bench.from_app(call.start)), call.steps(), "")
    effects = effects_of(expectations(call, essence.facts, essence.main, essence.meant), {})
    choices = [each for each in operation.arguments if each.type in ("switch", "option")]
    if len(choices) != 1 or effects[0].kind != "set" or names_in(effects[0].value):
        return operation.but(effects=effects)
    # The one choice decides the one value, so each of its options is taken to see what it stores.
    choice, options = choices[0], []
    for option in choice.options:
        run = await bench.run(bench.call(operation, {choice.name: option.label}))
        options.append(option.but(stored=run.facts.get(essence.main, run.world.read(essence.main.path))))
    arguments = [each.but(options=options) if each is choice else each for each in operation.arguments]
    effects[0] = effects[0].but(value=f"{{{choice.name}.stored}}")
    return operation.but(arguments=arguments, effects=effects)
