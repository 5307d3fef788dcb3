"""`wrong-target`: the right deed on the wrong thing must fail, and the instruction must name one thing."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from difflib import SequenceMatcher
from typing import Any

from taskkit.phone.steps import Step
from taskkit.proof.answers import are_far_apart
from taskkit.proof.case import Case
from taskkit.proof.cues import SETS_A_BOUND, leaves_a_choice, own_words
from taskkit.proof.findings import PASSED, Finding, blamed, gravest, skipped
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.namesakes import Naming
from taskkit.proof.needs import has_the_same_goal
from taskkit.proof.phrases import listed, shown
from taskkit.proof.probes.ambiguity import ambiguous_entity
from taskkit.proof.probes.wrong_answer import is_a_listed_tie
from taskkit.proof.runs import Run, steps_of
from taskkit.proof.spellings import NUMBER, spells
from taskkit.proof.step_roles import moves_of
from taskkit.proof.true_answer import Answer, true_answer
from taskkit.proof.variations.choices import stated_among, swaps_of
from taskkit.state.item_pairs import identity_key

MAX_OTHER_ANSWERS = 3
MAX_SWAPS = 10
_CHECK_THE_CHOICE = "Compare what was chosen with what the instruction asks for."

Params = dict[str, Any]


async def probe_wrong_target(case: Case) -> Finding:
    if finding := await ambiguous_entity(case) or await _another_samples_answer(case):
        return finding
    run = case.solved
    if run is None:
        return skipped(case.why_unsolved)
    if (await case.instance.judge(case.instance.baseline)).success:
        return skipped("doing nothing passes already")
    # Whatever a question's solution changes, it does so to see the answer.
    if run.entries and (
        await case.passes(case.instance.baseline) or not any(m.is_deed for m in moves_of(run))
    ):
        return PASSED if len(case.draws.distinct) > 1 else skipped("the question is always the same")
    tried, warning = False, None
    async for asked, wrong in wrong_runs(case, run):
        tried = True
        case.tried.wrong_refused += bool(wrong and wrong.judgement and not wrong.passed)
        if not (wrong and wrong.judgement and wrong.judgement.success) or await has_the_same_goal(
            case, run, wrong
        ):
            continue
        if wrong.passed:
            return blamed(wrong, f"the judge accepts the solution for {asked} as asked", _CHECK_THE_CHOICE)
        warning = f"the solution for {asked} meets the goal, and only expected_changes refuses it"
    refused = case.tried.wrong_refused
    findings = await _other_choices(case)
    findings += [Finding("passed", warning=warning)] * (tried or case.tried.wrong_refused > refused)
    return gravest(findings) or skipped("no other target was tried on this seed")


async def wrong_runs(case: Case, run: Run) -> AsyncIterator[tuple[str, Run | None]]:
    own = case.instance.params
    variants = [changed for changed in _one_parameter_changed(case, run) if _alters_steps(case, run, changed)]
    for changed in variants:
        if case.is_thorough or any(_overlap(own[name], value) for name, value in changed.items()):
            asked = listed(
                f"{name} {shown(value)}, not {shown(own[name])}" for name, value in changed.items()
            )
            yield asked, await case.follow(changed)
    if case.is_thorough and not variants:
        for asked, steps in _another_item(case, run):
            yield asked, await case.take(steps)


async def _other_choices(case: Case) -> list[Finding]:
    """A choice is surely wrong if the instruction says something of the solution's that is not true of it."""
    if not (run := case.explorable):
        return []
    instruction, findings = case.instance.instruction, []
    is_open = leaves_a_choice(instruction)
    swaps = sorted(await swaps_of(case, run), key=lambda each: not stated_among(each.own_words, instruction))
    for swap in swaps[:MAX_SWAPS]:
        said = stated_among(swap.own_words, instruction)
        is_within_bounds = SETS_A_BOUND.search(own_words(instruction)) and any(
            map(str.isdigit, "".join(said))
        )
        if (
            is_within_bounds
            or (is_open and not said)
            or (said and all(spells("\n".join(swap.words), w) for w in said))
        ):
            continue
        wrong = await case.take_wrong(swap.steps(run))
        if wrong and not await has_the_same_goal(case, run, wrong):
            own = shown((said or swap.own_words)[0])
            choice = f"{shown(swap.words[0])} in place of {own} in step {swap.index + 1}"
            reason = f"the judge accepts a run that chooses {choice}"
            is_settled = bool(said) and not stated_among(swap.words[:1], instruction)
            findings.append(blamed(wrong, reason, _CHECK_THE_CHOICE, is_settled=is_settled))
            if is_settled:
                return findings
    if len(swaps) > MAX_SWAPS:
        case.tried.leave_out(f"{len(swaps) - MAX_SWAPS} of {len(swaps)} other choices on the solution's way")
    return findings


def _one_parameter_changed(case: Case, run: Run) -> Iterator[Params]:
    """For each parameter, its likest other value, with those that go with it, as an id goes with a name."""
    instance = case.instance
    typed = [move.typed for move in moves_of(run)]
    seen: list[Params] = []
    for name, value in instance.params.items():
        if NUMBER.fullmatch(str(value)) and SETS_A_BOUND.search(instance.instruction):
            continue
        others = [each for each in case.draws.distinct if each.params.get(name, value) != value]
        if str(value) in typed:  # a judge may let an agent type more than was asked
            others = [each for each in others if str(value) not in str(each.params[name])]
        others = [each for each in others if each.instruction != instance.instruction]
        if not others:
            continue
        other = max(others, key=lambda each: _likeness(value, each.params[name]))
        changed = {
            each: other.task.params[each]
            for each in _linked(case, name)
            if other.params.get(each, instance.params[each]) != instance.params[each]
        }
        if changed.keys() not in (each.keys() for each in seen):
            seen.append(changed)
            yield changed


def _linked(case: Case, name: str) -> list[str]:
    """The parameter, and those whose value it decides or that are drawn with it."""
    samples = [each.params for each in case.draws.distinct]
    groups = [spec.get("fields") or {} for spec in case.instance.task.parameters.values()]

    def decides(one: str, other: str) -> bool:
        pairs = {(repr(sample.get(one)), repr(sample.get(other))) for sample in samples}
        return len(pairs) == len({first for first, _ in pairs})

    return [
        other
        for other in case.instance.params
        if any(name in group and other in group for group in groups)
        or (decides(name, other) and decides(other, name))
    ]


def _overlap(one: object, other: object) -> bool:
    return isinstance(one, str) and isinstance(other, str) and (one in other or other in one)


def _likeness(one: object, other: object) -> tuple[bool, float]:
    return _overlap(one, other), SequenceMatcher(None, str(one), str(other)).ratio()


def _alters_steps(case: Case, run: Run, changed: Params) -> bool:
    assert case.solution is not None
    if case.solution.generator:
        return True
    return steps_of(case.solution.paths[0], {**case.instance.task.params, **changed}) != run.steps


def _another_item(case: Case, run: Run) -> Iterator[tuple[str, list[Step]]]:
    """The same steps on a record that the instruction's words do not fit."""
    naming = Naming(case.instance)
    ids = dict.fromkeys(
        value for step in run.steps for key, value in step.params.items() if _is_id(key, value)
    )
    for own in ids:
        for address, record in naming.records_with_id(own)[:1]:
            said, key = naming.mentions(record), identity_key([record])
            others = (
                each.get(key) for _, each in naming.siblings(address) if not said <= naming.mentions(each)
            )
            if (other := next(others, None)) is not None:
                steps = [
                    Step(
                        step.id,
                        {k: other if v == own and _is_id(k, v) else v for k, v in step.params.items()},
                    )
                    for step in run.steps
                ]
                yield f"{shown(other)}, not {shown(own)}", steps


def _is_id(key: str, value: object) -> bool:
    return key not in ("value", "text", "app", "field", "wheel") and type(value) in (str, int)


async def _another_samples_answer(case: Case) -> Finding | None:
    if await case.why_no_answer():
        return None
    right = (await case.goal()).answer
    tried = 0
    for other in case.draws.distinct:
        answer = None if other.instruction == case.instance.instruction else await answer_of(other)
        if answer is None or not are_far_apart(answer.entries, right.entries):
            continue
        judgement = await case.accepts(answer)
        if judgement and not is_a_listed_tie(case, answer, right, judgement):
            reason = (
                f"the judge accepts {shown(answer.entries)}, the answer to {shown(other.instruction)}, "
                f"where {shown(right.entries)} is right"
            )
            return Finding("failed", reason, exhibit=await case.with_answer(answer))
        if (tried := tried + 1) == MAX_OTHER_ANSWERS:
            break
    return None


async def answer_of(instance: Instance) -> Answer | None:
    try:
        return await true_answer(instance, instance.baseline)
    except BrokenTask:
        return None
