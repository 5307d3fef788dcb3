"""A look into a folder, a tab or a search on the way, where it leaves a trace that is not allowed."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass, replace

from taskkit.base.names import words
from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.case import Case
from taskkit.proof.cues import SEARCH
from taskkit.proof.instance import Instance
from taskkit.proof.namesakes import Naming
from taskkit.proof.runs import Run
from taskkit.proof.spellings import NUMBER, is_distinctive, shows
from taskkit.proof.step_roles import moves_of, steps_before_a_deed
from taskkit.proof.variations.choices import stated_among
from taskkit.proof.variations.rejoin import rejoined
from taskkit.proof.views import View
from taskkit.state.allow import unexcused
from taskkit.state.diff import Change
from taskkit.state.edits import scalars

MAX_LOOKS = 5
_MAX_TABS = 2


@dataclass(frozen=True)
class Look:
    words: str
    steps: list[Step]
    is_invited: bool
    """The instruction names what is opened or searched for, and that leads to the record or to the answer."""
    is_a_search: bool = False


async def punished_looks(case: Case, run: Run) -> list[Look]:
    """The steps of each are a whole run. A look that leaves nothing forbidden behind counts as accepted."""
    instance, views, found = case.instance, await case.views(), []
    allowed = instance.allowed_changes(run.end)
    async with case.bench() as bench:
        for at, look in [each async for each in _looks(bench, run, views)]:
            steps = [*run.steps[:at], *look.steps]
            if (view := await bench.see(steps)).failed:
                continue
            changes = instance.changes(*(each.snapshot(instance.baseline) for each in (view, views[at])))
            if not are_left_by_looking(instance, changes):
                continue
            helps = _leads_to_the_target(view, run, views)
            look = replace(look, is_invited=look.is_invited and helps)
            if not unexcused(changes, allowed):
                case.tried.right_accepted += 1
            elif look.is_a_search and not helps:
                continue
            elif back := await rejoined(bench, steps, run, views, at):
                found.append(replace(look, steps=[*back, *run.steps[at:]]))
            elif run.entries and not any(move.is_deed for move in moves_of(run)):
                found.append(replace(look, steps=steps))
    return found


def are_left_by_looking(instance: Instance, changes: Sequence[Change]) -> bool:
    return all(instance.is_trace(change.path) and not _is_a_choice(change) for change in changes)


def _leads_to_the_target(view: View, run: Run, views: Sequence[View]) -> bool:
    """Whether the page shows the answer, or offers a record that the solution chooses."""
    texts = [entry for entry in run.entries if is_distinctive(str(entry))]
    records = [step for step, usual in zip(run.steps, views, strict=False) if _record_name(step, usual, run)]
    # A question is also helped by a page that offers the record which it names.
    is_found = bool(run.entries) and any(
        name in control.lines
        for name in _named_records(run)
        for control in view.controls
        if not control.field
    )
    return any(shows(view.rows, text) for text in texts) or any(map(view.offers, records)) or is_found


def _named_records(run: Run) -> list[str]:
    titles = (record.get(key) for _, record in Naming(run.episode).records for key in ("name", "title"))
    return stated_among([each for each in titles if isinstance(each, str)], run.episode.instruction)


def _record_name(step: Step, view: View, run: Run) -> str | None:
    """The words on a step's control, if they are a record's and not the app's own."""
    control, instance = view.page.control_of(step), run.episode
    apps = [instance.baseline.state["apps"].get(app) for app in instance.task.apps]
    held = (value for _, value in scalars([*apps, instance.baseline.state["os"].get("providers")]))
    names = [*control.lines, *control.row] if control and not control.takes_text else []
    return (
        next((str(value) for value in held if value in names and len(str(value)) > 1), None)
        if names
        else None
    )


def _is_a_choice(change: Change) -> bool:
    """`selectedCityIds` holds what the user chose, where `selectedFolderId` holds where they are."""
    names = (words(getattr(segment, "name", ""))[:1] for segment in change.segments[2:-1])
    return any(name in (["selected"], ["active"]) for name in names)


async def _looks(bench: Bench, run: Run, views: Sequence[View]) -> AsyncIterator[tuple[int, Look]]:
    instruction = run.episode.instruction
    first_deed = steps_before_a_deed(run)
    taken = [view.page.control_of(step) for view, step in zip(views, run.steps, strict=False)]
    names = (_record_name(step, view, run) for step, view in zip(run.steps, views, strict=False))
    sought = stated_among([*filter(None, names)], instruction)[-1:] or _named_records(run)[:1]
    known, tabs = {str(own.step) for own in taken if own}, 0
    for at, control in _links(views[: first_deed + 1], instruction):
        step, label = control.step, control.first_words
        if not step or str(step) in known or len(known) >= len(taken) + MAX_LOOKS:
            continue
        if _searches(control) and sought:
            steps = [] if control.takes_text else [step]
            page = (await bench.see([*run.steps[:at], *steps])).page
            for field in [each for each in page.usable if each.takes_text][:1]:
                steps += [field.typing(sought[0]), Step("system.enter")]
                yield at, Look(f"a search for “{sought[0]}”", steps, True, is_a_search=True)
        elif control.takes_text or not label:
            continue
        elif _is_named(control, instruction):
            yield at, Look(f"a look into “{label}”", [step], True)
        elif control.checked is False and (tabs := tabs + 1) <= _MAX_TABS:
            yield at, Look(f"a look into “{label}”", [step], False)
        else:
            continue
        known.add(str(step))


def _links(views: Sequence[View], instruction: str) -> Iterator[tuple[int, Control]]:
    """Those that the instruction names come first."""
    links = [
        (at, control)
        for at, view in enumerate(views)
        for control in view.page.usable
        if view.route and control.gesture == "tap" and (control.kind != "action" or _searches(control))
    ]
    yield from sorted(links, key=lambda each: (not _is_named(each[1], instruction), not _searches(each[1])))


def _is_named(control: Control, instruction: str) -> bool:
    return bool(stated_among([control.first_words], instruction)) and not NUMBER.fullmatch(
        control.first_words
    )


def _searches(control: Control) -> bool:
    return (
        SEARCH.search(" ".join([*words(control.id or ""), control.icon, control.first_line[:20]])) is not None
    )
