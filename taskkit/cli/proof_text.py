"""Proofs in the terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from taskkit.proof.report import ProbeResult

VERDICT_COLOURS = {"proven": "green", "faulty": "red", "unproven": "yellow", "error": "red"}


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
    return f"{', '.join(names)} passed on {seeds} seed{'s' * (seeds != 1)}"


def indented(text: str, width: int) -> str:
    return textwrap.indent(text, " " * width)


def _seeds(probes: Sequence[ProbeResult]) -> str:
    return f"seed{'s' * (len(probes) > 1)} {', '.join(str(probe.seed) for probe in probes)}"
