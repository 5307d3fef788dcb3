"""Proofs in the terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from taskkit.base.plurals import counted
from taskkit.cli.output import show

if TYPE_CHECKING:
    from taskkit.proof.report import ProbeResult, TaskProof, Validation

VERDICT_COLOURS = {"proven": "green", "faulty": "red", "unproven": "yellow", "error": "red"}
_MARGIN = 10
_FEW_TASKS = 10
_NAMED_MEMBERS = 4


def show_proof(proof: TaskProof) -> None:
    from taskkit.proof.render.phrases import instances_text, tried_text
    from taskkit.proof.render.tally import outcome_of
    from taskkit.proof.render.text import proof_lines

    headline, outcome = f"{proof.verdict:<{_MARGIN}}{proof.id}", outcome_of(proof)
    remarks = [
        *[outcome] * (outcome != proof.verdict),
        instances_text(proof),
        tried_text(proof),
        "cached" * proof.cached,
    ]
    if remark := "; ".join(filter(None, remarks)):
        headline += f" ({remark})"
    show(headline, colour="red" if proof.proof_required else VERDICT_COLOURS.get(outcome))
    for line in proof_lines(proof):
        show(indented(line, _MARGIN))


def show_stored(tasks: Sequence[TaskProof]) -> None:
    for proof in tasks:
        if proof.solving and proof.solving.stored_in:
            show(f"{'wrote':<{_MARGIN}}{proof.id} to {proof.solving.stored_in}")
        elif proof.solving and proof.solving.not_stored:
            show(f"{'unwritten':<{_MARGIN}}{proof.id}: {proof.solving.not_stored}", colour="yellow")


def show_summary(validation: Validation) -> None:
    """A few tasks are still on the screen, and need no tables."""
    tasks = validation.tasks
    many = len(tasks) > _FEW_TASKS
    sections = [_suite_table(tasks), _probe_table(tasks)] if many else []
    for heading, *lines in filter(None, [*sections, _shared_causes(tasks)]):
        show()
        show(heading, bold=True)
        show("\n".join(lines))
    show()
    if many:
        show("\n".join(_remarks(validation)))
    show(", ".join(_verdict_counts(tasks)) or "no tasks")


def probe_lines(probes: Sequence[ProbeResult]) -> Iterator[str]:
    """For each probe, its first failure and its first warning, with all the seeds on which there was one."""
    for name in dict.fromkeys(probe.name for probe in probes):
        results = [probe for probe in probes if probe.name == name]
        if failed := [probe for probe in results if probe.status == "failed"]:
            yield f"{name} failed on {_seeds(failed)}: {failed[0].reason}"
            if failed[0].screenshot:
                yield f"screenshot: {failed[0].screenshot}"
        if warned := [probe for probe in results if probe.warning]:
            yield f"{name} warns on {_seeds(warned)}: {warned[0].warning}"


def passed_probes(probes: Sequence[ProbeResult]) -> str:
    names = dict.fromkeys(probe.name for probe in probes if probe.status == "passed")
    seeds = len({probe.seed for probe in probes})
    return f"{', '.join(names)} passed on {counted(seeds, 'seed')}"


def indented(text: str, width: int) -> str:
    return textwrap.indent(text, " " * width)


def _seeds(probes: Sequence[ProbeResult]) -> str:
    return f"seed{'s' * (len(probes) > 1)} {', '.join(str(probe.seed) for probe in probes)}"


def _verdict_counts(tasks: Sequence[TaskProof]) -> Iterator[str]:
    from taskkit.proof.render.tally import outcome_of

    for verdict in VERDICT_COLOURS:
        if outcomes := [outcome_of(proof) for proof in tasks if proof.verdict == verdict]:
            lacking = len(outcomes) - outcomes.count(verdict)
            required = sum(bool(proof.proof_required) for proof in tasks if proof.verdict == verdict)
            remark = f" ({lacking} lacking data)" * bool(lacking) + f" ({required} failing)" * bool(required)
            yield f"{len(outcomes)} {verdict}{remark}"


def _suite_table(tasks: Sequence[TaskProof]) -> list[str]:
    from taskkit.proof.render.tally import by_suite, outcomes_of

    columns = list(outcomes_of(tasks))
    suites = list(by_suite(tasks).items())
    totals = [("all", list(tasks))] if len(suites) > 1 else []
    rows = [(name, [len(own), *map(outcomes_of(own).get, columns)]) for name, own in suites + totals]
    return _table(["suite", "tasks", *columns], rows)


def _probe_table(tasks: Sequence[TaskProof]) -> list[str]:
    from taskkit.proof.render.findings import NOTED
    from taskkit.proof.render.tally import tasks_by_probe

    counts = {kind: found for kind in NOTED if (found := tasks_by_probe(tasks, kind))}
    probes = dict.fromkeys(probe for found in counts.values() for probe in found)
    rows = [(probe, [found.get(probe) for found in counts.values()]) for probe in probes]
    return _table(["tasks by probe", *counts], rows) if rows else []


def _table(headings: Sequence[str], rows: Sequence[tuple[str, Sequence[int | None]]]) -> list[str]:
    from rich.cells import cell_len, set_cell_size

    cells = [headings, *([name, *(str(count or "-") for count in counts)] for name, counts in rows)]
    first, *widths = (max(map(cell_len, column)) for column in zip(*cells, strict=True))
    return ["  ".join([set_cell_size(name, first), *map(str.rjust, rest, widths)]) for name, *rest in cells]


def _shared_causes(tasks: Sequence[TaskProof]) -> list[str]:
    from taskkit.proof.render.phrases import cause_text
    from taskkit.proof.render.tally import shared_causes

    lines = []
    for group in shared_causes(tasks):
        rest = len(group.tasks) - _NAMED_MEMBERS
        lines.append(f"{len(group.tasks)} tasks fail {group.probe} through {cause_text(group.cause)}")
        lines.append(f"  {', '.join(group.tasks[:_NAMED_MEMBERS])}" + f" and {rest} more" * (rest > 0))
    return ["failures with a shared cause", *lines] if lines else []


def _remarks(validation: Validation) -> Iterator[str]:
    from taskkit.proof.render.tally import solutions_text

    if validation.shard:
        yield "This is shard {} of {}.".format(*validation.shard)
    yield solutions_text(validation.tasks)
    if cached := sum(task.cached for task in validation.tasks):
        yield f"{cached} of the proofs came from the cache."
