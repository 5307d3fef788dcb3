"""What to ask of each task in a proof."""

from __future__ import annotations

from dataclasses import dataclass, field

from taskkit.proof.report import DEFAULT_SEEDS, PROBES


@dataclass(frozen=True)
class ProofPlan:
    seeds: tuple[int, ...] = tuple(range(DEFAULT_SEEDS))
    widen: bool = True
    """Also try further seeds: those that draw a value not yet tried, and those that look wrong."""
    probes: tuple[str, ...] = PROBES
    browser: bool = True
    """Without one, tasks are set up on a snapshot of the phone and nothing is replayed."""
    keeps_runs: bool = field(default=False, repr=False)
    """Runs are recorded, and one that was replayed before is judged from its record."""

    @property
    def can_prove(self) -> bool:
        return self.browser and "solution" in self.probes
