"""The controls among which a step chose, and one step that takes any of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.appmodel.calls import names_in
from taskkit.appmodel.format import OperationStep, Option
from taskkit.base.templates import constant, escape
from taskkit.phone.records import Control, Survey
from taskkit.phone.steps import Step

MAX_OPTIONS = 16
SELECT = ".select."


@dataclass(frozen=True)
class Rival:
    label: str
    step: Step
    key: Any = None
    """What tells its step from the others': the end of its id, or a param."""

    def option(self, stored: Any) -> Option:
        return Option(label=self.label, stored=stored, key=self.key)


def rivals_of(step: Step, page: Survey, fixed: Sequence[str] = ()) -> list[Rival]:
    """The control that a step takes, and its like on the page. `fixed` are the params that name an item."""
    worded = [each for each in page.usable if each.first_line and not each.field]
    own = page.control_of(step)
    if step.id == "system.tap":
        like = [each for each in worded if own and _is_alike(each, own) and "gesture" not in step.params]
        found = [Rival(each.first_words, Step(step.id, {"text": each.first_words})) for each in like]
    elif SELECT in step.id and len({each.id for each in worded if _group(each) == _group(own)}) > 1:
        item = {key: value for key, value in step.params.items() if key in fixed}
        like = [each for each in worded if _group(each) == _group(own)]
        found = [
            Rival(each.first_line, Step(str(each.id), item), str(each.id).rpartition(SELECT)[2])
            for each in like
        ]
    elif len(keys := [key for key in step.params if key not in fixed]) == 1:
        like = [each for each in worded if each.id == step.id and keys[0] in each.params]
        found = [
            Rival(each.first_line, step.given(**{keys[0]: each.params[keys[0]]}), each.params[keys[0]])
            for each in like
        ]
    else:
        return []
    different = list({str(each.step): each for each in reversed(found)}.values())[::-1]
    return different if len(different) > 1 else []


def chooser(name: str, rivals: Sequence[Rival], like: OperationStep | None = None) -> OperationStep:
    """The step that takes the option `name`. `like` is that of one of them, which may name an item."""
    first, second = rivals[0], rivals[1]
    item = {key: value for key, value in like.params.items() if names_in(value)} if like else {}
    if first.step.id != second.step.id:
        return OperationStep(
            id=escape(first.step.id.removesuffix(first.key)) + f"{{{name}.key}}", params=item
        )
    own = f"{{{name}}}" if first.key is None else f"{{{name}.key}}"
    params = {
        key: constant(v) if v == second.step.params[key] else own for key, v in first.step.params.items()
    }
    return OperationStep(id=escape(first.step.id), params=params | item)


def _group(control: Control | None) -> str | None:
    return control.id.rpartition(SELECT)[0] if control and control.id and SELECT in control.id else None


def _is_alike(control: Control, own: Control) -> bool:
    return control.shape == own.shape and not control.id and bool(control.text) and control.gesture == "tap"
