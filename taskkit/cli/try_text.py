"""What some steps did, in words."""

from __future__ import annotations

from collections.abc import Sequence

from taskkit.api.inspection.offers import Offer
from taskkit.api.inspection.sights import Attempt, Check, Judged, Sight, TakenStep, TaskStart
from taskkit.api.inspection.state import StateView
from taskkit.base.plurals import counted
from taskkit.cli.nav_text import one_line
from taskkit.cli.output import show
from taskkit.cli.screen_text import change_text, show_section
from taskkit.cli.state_text import state_lines
from taskkit.proof.render.phrases import step_text, value_text

_CONTROLS, _ROWS, _CHANGES = 40, 30, 15


def show_start(start: TaskStart | None) -> None:
    if start:
        show(f"{start.id}, seed {start.seed}", bold=True)
        show(f"  {start.instruction}")
        for name, value in start.params.items():
            show(f"  {{{name}}} = {value_text(value)}")
        for field in start.answer_fields:
            show(f"  answer field: {value_text(field)}")


def show_attempt(attempt: Attempt, *, in_full: bool) -> None:
    def some(lines: Sequence[str], count: int) -> list[str]:
        rest = 0 if in_full else len(lines) - count
        return [*lines[:count], f"… and {rest} more, which --all lists"] if rest > 1 else list(lines)

    show_section("Steps", [f"{number}. {_taken(step)}" for number, step in enumerate(attempt.taken, 1)])
    if failure := attempt.failure:
        show(f"\n{failure.message}", colour="red")
        if failure.nearest:
            show(f"  Nearest: {', '.join(map(step_text, failure.nearest))}")
        if failure.hint:
            show(f"  {failure.hint}")
    if attempt.taken:
        show_section("Changes", some(list(map(change_text, attempt.changes)), _CHANGES) or ["none"])
    page = attempt.page
    show_section(f"Text of {_place(page)}", some(page.text, _ROWS) or ["none"])
    show_section("Controls", some(list(map(_offer, page.controls)), _CONTROLS) or ["none"])


def show_view(view: StateView) -> None:
    show_section("State", "\n".join(state_lines(view, "give a longer path")).split("\n"))


def show_judged(judged: Judged | None) -> None:
    if judged is None:
        return
    why = (
        "the goal is met, but more was changed"
        if judged.success
        else f"{judged.progress:.0%} of the goal is met"
    )
    show(
        "\nVerdict: passed" if judged.passed else f"\nVerdict: not passed, {why}",
        colour="green" if judged.passed else "red",
        bold=True,
    )
    for check in judged.checks:
        show(f"  {_check(check)}")
    for change in judged.unexpected_changes:
        show(f"  unexpected  {change_text(change)}")
    if judged.true_answers and not judged.success:
        show(f"  true answer: {', '.join(map(value_text, judged.true_answers))}")


def _taken(step: TakenStep) -> str:
    parts = [
        step_text(step.step),
        step.route and f"→ {step.route}",
        step.changes and f"({counted(step.changes, 'change')})",
    ]
    return "  ".join(map(str, filter(None, parts)))


def _place(page: Sight) -> str:
    if not page.app:
        return "the home screen"
    notes = [f"screen {page.screen}"] * (page.screen not in (None, page.route)) + [
        "keyboard open"
    ] * page.keyboard
    return f"{page.app} {page.route}" + (f" ({', '.join(notes)})" if notes else "")


def _offer(offer: Offer) -> str:
    step = step_text(offer.step) if offer.step else "(scroll to it first)"
    notes = [
        offer.label,
        "" if offer.checked is None else "[on]" if offer.checked else "[off]",
        f"[holds {value_text(offer.value)}]" if offer.value else "",
        f"[{offer.gesture}]" * (offer.gesture != "tap" and offer.gesture not in step),
        "[disabled]" * offer.disabled,
    ]
    return "  ".join([step, *map(one_line, filter(None, notes))])


def _check(check: Check) -> str:
    if check.passed:
        return f"passed      {check.field}"
    return (
        f"failed      {check.field}: expected {value_text(check.expected)}, found {value_text(check.actual)}"
    )
