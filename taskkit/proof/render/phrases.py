"""The parts of a proof in words, the same in every report."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import Any

from taskkit.appmodel.crawl.record import StateChange
from taskkit.base.plurals import counted
from taskkit.proof.report import Cause, Counterexample, TaskProof

_CONTEXT = 20
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """`text` with the characters that XML forbids, or that reorder a line, spelled out."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def shortened(text: str, limit: int) -> str:
    rest = len(text) - limit
    return text if rest <= _CONTEXT else f"{text[:limit]}… ({rest} more characters)"


def seeds_text(seeds: Iterable[int]) -> str:
    """Such as "seed 3" or "seeds 0-4, 7"."""
    ordered = sorted(set(seeds))
    runs: list[list[int]] = []
    for seed in ordered:
        if runs and seed > 0 and runs[-1][-1] == seed - 1:
            runs[-1].append(seed)
        else:
            runs.append([seed])
    parts = (f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return f"seed{'s' * (len(ordered) > 1)} {', '.join(parts)}"


def value_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def step_text(step: str | dict[str, Any]) -> str:
    """A badly written step, which may be the very fault, is shown as it was written."""
    if isinstance(step, str):
        return step
    params = step.get("params") or {}
    if "id" not in step or step.keys() - {"id", "params"} or not isinstance(params, dict):
        return value_text(step)
    shown = ", ".join(f"{name}={value_text(value)}" for name, value in params.items())
    return f"{step['id']}({shown})" if shown else str(step["id"])


def sides_of(change: StateChange, limit: int) -> tuple[str, str]:
    """The value before and after. Long ones are shown from where they begin to differ."""
    before, after = value_text(change.before), value_text(change.after)
    differences = (index for index, (old, new) in enumerate(zip(before, after, strict=False)) if old != new)
    shared = next(differences, 0)
    if shared > limit // 2 and max(len(before), len(after)) > limit:
        before, after = (f"…{side[shared - _CONTEXT :]}" for side in (before, after))
    return shortened(before, limit), shortened(after, limit)


def answers_text(example: Counterexample, limit: int) -> str:
    answers = ", ".join(shortened(value_text(answer), limit) for answer in example.answers)
    return answers if example.submitted else f"{answers} (not submitted)".lstrip()


def cause_text(cause: Cause) -> str:
    return f"the {cause.kind} {cause.name} ({cause.file}:{cause.line})"


def instances_text(proof: TaskProof) -> str:
    """Such as "5 instances replayed, 12 screened"."""
    counts = [(count, how) for how, count in (proof.instances or ()) if count]
    return ", ".join(
        f"{count if at else counted(count, 'instance')} {how}" for at, (count, how) in enumerate(counts)
    )


def tried_text(proof: TaskProof) -> str:
    """Such as "31 wrong runs refused, 8 right ones accepted"."""
    tried = proof.tried
    if not (tried and (tried.wrong_refused or tried.right_accepted)):
        return ""
    wrong, right = counted(tried.wrong_refused, "wrong run"), counted(tried.right_accepted, "right one")
    return f"{wrong} refused, {right} accepted"


def lacks_data_text(proof: TaskProof) -> str:
    files = f"these data files are empty or mere pointers: {', '.join(proof.lacks_data)}"
    if proof.verdict in ("faulty", "error"):
        return f'the verdict "{proof.verdict}" may not be the task\'s fault, as {files}'
    return files
