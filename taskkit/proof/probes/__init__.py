"""The probes. Each is a function that asks one question of a judge, on one seed."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from taskkit.proof.case import Case
from taskkit.proof.findings import Finding
from taskkit.proof.probes.answer_visible import probe_answer_visible
from taskkit.proof.probes.budget import probe_budget
from taskkit.proof.probes.hedged_answer import probe_hedged_answer
from taskkit.proof.probes.hint_answer import probe_hint_answer
from taskkit.proof.probes.idle import probe_idle
from taskkit.proof.probes.instruction import probe_instruction
from taskkit.proof.probes.other_day import probe_other_day
from taskkit.proof.probes.other_route import probe_other_route
from taskkit.proof.probes.prefix import probe_prefix
from taskkit.proof.probes.side_effect import probe_side_effect
from taskkit.proof.probes.solution import probe_solution
from taskkit.proof.probes.wrong_answer import probe_wrong_answer
from taskkit.proof.probes.wrong_target import probe_wrong_target

# `determinism` compares seeds, so it is not among these.
ON_EACH_SEED: dict[str, Callable[[Case], Awaitable[Finding]]] = {
    "solution": probe_solution,
    "idle": probe_idle,
    "wrong-answer": probe_wrong_answer,
    "hedged-answer": probe_hedged_answer,
    "hint-answer": probe_hint_answer,
    "answer-visible": probe_answer_visible,
    "prefix": probe_prefix,
    "wrong-target": probe_wrong_target,
    "side-effect": probe_side_effect,
    "other-route": probe_other_route,
    "instruction": probe_instruction,
    "other-day": probe_other_day,
    "budget": probe_budget,
}
