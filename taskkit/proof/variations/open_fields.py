"""A form with a text field filled that the solution leaves empty."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from taskkit.base.names import words
from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.case import Case
from taskkit.proof.cues import CONFIRM, REMARK, is_chinese
from taskkit.proof.effects import creates_a_record, effects
from taskkit.proof.runs import Run
from taskkit.proof.spellings import shows
from taskkit.proof.step_roles import moves_of
from taskkit.proof.views import View
from taskkit.state.edits import walk

MAX_FIELDS = 2
_LONGEST_TEXT = 24


@dataclass(frozen=True)
class Filling:
    label: str
    text: str
    steps: list[Step]
    is_a_remark: bool
    """Unlike a further recipient or a place, it changes nothing about what the record does."""

    def is_all_that_differs(self, right: Run, run: Run) -> bool:
        own, other = (
            {
                (place, address): value
                for place, outcome in effects(each.episode, each.end)
                for address, value in walk(json.loads(outcome))
                if value and not isinstance(value, dict | list)
            }
            for each in (right, run)
        )
        own_count, other_count = (effects(each.episode, each.end).total() for each in (right, run))
        filled = {key for key, value in other.items() if value == self.text}
        return (
            bool(filled)
            and own_count == other_count
            and all(own.get(key) == other.get(key) for key in own.keys() - filled | other.keys() - filled)
        )


async def fillings(case: Case, run: Run) -> list[Filling]:
    commits = [
        move.index for move in moves_of(run) if move.is_deed and any(map(creates_a_record, move.deeds))
    ]
    if not commits:
        return []
    at, views, text, found = commits[0], await case.views(), _fitting_text(case.instance.instruction), []
    places = [
        each
        for each in views[at].page.usable
        if _is_empty(each) or (_is_a_remark(each) and not each.field and each.kind != "action")
    ]
    async with case.bench() as bench:
        for control in sorted(places, key=lambda each: not _is_a_remark(each))[:MAX_FIELDS]:
            if steps := await _filled(bench, run.steps[:at], control, text, run.steps[at], views[at]):
                label = control.first_line or control.name
                found.append(Filling(label, text, [*steps, *run.steps[at:]], _is_a_remark(control)))
    return found


async def _filled(
    bench: Bench, lead: Sequence[Step], control: Control, text: str, commit: Step, form: View
) -> list[Step] | None:
    """A row may open a dialog or a page that has the field."""
    if control.takes_text:
        return [*lead, control.typing(text)]
    assert control.step is not None
    opened = await bench.see(steps := [*lead, control.step])
    field = next(filter(_is_empty, opened.page.usable), None)
    if field is None or control.step == commit:
        return None
    page = (await bench.see(steps := [*steps, field.typing(text)])).page
    buttons = [each.step for each in page.usable if each.step and CONFIRM.search(_wording(each))]
    for closer in (*buttons[-1:], Step("system.enter"), Step("system.back")):
        view = await bench.see([*steps, closer])
        if view.route == form.route and view.offers(commit) and shows(view.rows, text):
            return [*steps, closer]
    return None


def _fitting_text(instruction: str) -> str:
    """The purpose that an instruction ends with, as an agent would copy it."""
    clause = re.split(r"[,，;；:：]", instruction.strip(" .。!！"))[1:][-1:]
    if clause and re.fullmatch(rf"(?:[^\W\d]| ){{2,{_LONGEST_TEXT}}}", clause[0].strip()):
        return clause[0].strip()
    return "提醒" if is_chinese(instruction) else "Reminder"


def _is_empty(control: Control) -> bool:
    is_for_words = control.field is not None and control.field.type in ("text", "textarea")
    return control.takes_text and is_for_words and not control.value


def _is_a_remark(control: Control) -> bool:
    return REMARK.search(_wording(control)) is not None


def _wording(control: Control) -> str:
    return " ".join(
        [*words(control.id or "")[1:], control.icon, control.first_line, control.name, control.beside]
    )
