"""The docstring of a program's class: what its judge wants, and what its set-up does."""

from __future__ import annotations

import textwrap

from taskkit.appmodel.facts import Slot
from taskkit.program.calls import Bound
from taskkit.program.needs import places_read
from taskkit.program.tree import For, If, Program, has_a_goal
from taskkit.program.types import Types

_WIDTH = 100
_VERDICTS = {
    "create": "has a new record with the requested content",
    "set": "is as requested",
    "add": "has gained the item",
}


def docstring_of(program: Program, types: Types, *, sets_up: bool) -> str:
    said = [_verdict_of(Bound(each, types)) for each in program.calls("goal")]
    said += ["the submitted answer is right"] * bool(program.questions)
    said += ["the agent ends on the page"] * bool(program.ending)
    has_cases = any(
        isinstance(each, If) or (isinstance(each, For) and has_a_goal(each.body)) for each in program.body
    )
    scope = ", each where the program calls for it and nowhere else" * has_cases
    injections = {
        "the goals start unmet": program.calls("goal"),
        "what the task reads is drawn by seed, without ties": places_read(program, types.schema),
    }
    injection = ", and ".join(text for text, holds in injections.items() if holds)
    verdict = textwrap.fill(f"Verdict: {'; '.join(dict.fromkeys(said))}{scope}.", _WIDTH)
    return verdict + f"\nInjection: {injection}." * (sets_up and bool(injection))


def _verdict_of(bound: Bound) -> str:
    effect = next(iter(bound.asked), bound.effect)
    key = Slot(effect.kind, effect.path).keys[-1]
    return f"`{key}` {_VERDICTS.get(effect.kind, 'has lost the item')}"
