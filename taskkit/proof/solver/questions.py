"""What an agent has to find out: the answer to give, and what it types that the instruction does not say."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.phrases import shown
from taskkit.proof.solution import Unsolved
from taskkit.proof.solver.clues import parts_of
from taskkit.proof.solver.evidence_aim import Allows, Reading
from taskkit.proof.solver.facts import Fact, facts_of
from taskkit.proof.solver.goal_aim import Deed
from taskkit.proof.solver.progress import Check
from taskkit.proof.sources import marked, sources_of
from taskkit.proof.spellings import as_date, spells
from taskkit.proof.true_answer import is_answer_check, true_answer
from taskkit.proof.views import View
from taskkit.runtime.dates import days_in
from taskkit.workspace.adapters import Snapshot

Ask = Callable[[Instance, Snapshot], Awaitable[list[str]]]


async def question_of(bench: Bench, deed: Deed, view: View) -> Reading | None:
    """The reading that the task's answer takes, once the deed has led to `view`."""
    instance = bench.instance
    end = view.snapshot(instance.baseline)
    if all(_is_reckoned(each, instance) for each in await _answers(instance, end)):
        return None
    labels = [str(field.get("label", "")) for field in instance.fields]
    return await _reading(bench, deed, _answers, end, labels, deed.passes)


async def lookup_of(bench: Bench, deed: Deed, steps: Sequence[Step]) -> Reading | None:
    """The reading that must come before these steps, if they type what only the judge told."""
    instance = bench.instance
    typed = {str(step.params["value"]) for step in steps if "value" in step.params}
    unmet = await unmet_deeds(instance, instance.baseline) if typed else []
    wanted = {fact for value in deed.reader.read(unmet).values if value.text in typed for fact in value.facts}
    if not wanted:
        return None
    parts = [part for check in unmet for part in parts_of(check)]

    async def ask(other: Instance, end: Snapshot) -> list[str]:
        found = [part for check in await unmet_deeds(other, end) for part in parts_of(check)]
        return [found[parts.index(fact)] for fact in sorted(wanted)] if len(found) == len(parts) else []

    return await _reading(bench, deed, ask, instance.baseline, [], deed.is_harmless)


def reading_in(bench: Bench, deed: Deed, app: str, typed: Sequence[str]) -> Reading | None:
    """Of the words that the deed types, where it turns on nothing in that app's state."""
    facts = [fact for word in typed if (fact := Fact((word,), (), is_said=False)).can_be_traced][:2]
    clues = replace(deed.reader.read([]), apps=(app,))
    return Reading(bench, facts, clues, deed.is_harmless) if facts else None


async def _reading(
    bench: Bench, deed: Deed, ask: Ask, end: Snapshot, topics: list[str], allows: Allows
) -> Reading:
    instance = bench.instance

    async def reckon(start: Snapshot, end: Snapshot) -> list[str]:
        with suppress(BrokenTask):  # the state is of our own making
            return await ask(instance.starting_at(start), end)
        return []

    sources = await sources_of(
        reckon, instance.baseline, end, instance.task.apps, marked(instance.instruction)
    )
    facts = facts_of(await ask(instance, end), sources, instance.instruction)
    if vague := next((fact for fact in facts if not fact.can_be_traced), None):
        raise Unsolved(
            f"{shown(' '.join(vague.items))} could not be traced to the state, so no page is known to show it"
        )
    addresses = [source.address for fact in facts for source in fact.sources]
    paths = [".".join(part for part in address[2:] if isinstance(part, str)) for address in addresses]
    clues = deed.reader.read([], [*topics, *paths])
    holders = tuple(app for app in clues.apps if any(address[1] == app for address in addresses))
    return Reading(bench, facts, replace(clues, apps=holders or clues.apps[::-1]), allows)


def _is_reckoned(answer: str, instance: Instance) -> bool:
    """Whether it follows from days and numbers that the instruction states. No page has to show that."""
    days = []
    for parts, _ in days_in(instance.instruction.casefold()):
        with suppress(ValueError):
            days.append(date(parts.get("year", instance.now.year), parts.get("month", 0), parts["day"]))
    if len(days) == 1 and (day := as_date(answer)):
        return day != days[0] and spells(instance.instruction, abs((day - days[0]).days))
    return len(days) == 2 and answer in (str(apart := abs((days[0] - days[1]).days)), str(apart + 1))


async def _answers(instance: Instance, end: Snapshot) -> list[str]:
    """One text for each answer, with each of its items on a line."""
    entries = (await true_answer(instance, end)).entries
    stated = (instance.stated_answers(end) if entries else None) or entries
    lists = (each if isinstance(each, list) else entry for each, entry in zip(stated, entries, strict=False))
    return ["\n".join(map(str, each)) if isinstance(each, list) else str(each) for each in lists]


async def unmet_deeds(instance: Instance, end: Snapshot) -> list[Check]:
    return [check for check in (await instance.judge(end)).failed_checks if not is_answer_check(check)]
