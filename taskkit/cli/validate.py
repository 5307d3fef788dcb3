"""`taskkit validate`"""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from taskkit.cli.options import (
    format_option,
    jobs_option,
    scheduler_option,
    seeds_option,
    url_option,
    workspace_option,
)
from taskkit.cli.output import note, show, show_json
from taskkit.cli.proof_text import VERDICT_COLOURS, indented, probe_lines

if TYPE_CHECKING:
    from taskkit.proof.report import TaskProof

_MARGIN = 10


@click.command()
@click.argument("selectors", metavar="[SELECTOR]...", nargs=-1)
@seeds_option
@click.option("--seed", "chosen_seeds", type=int, multiple=True, metavar="S", help="Try only this seed.")
@click.option(
    "--probe", "probes", multiple=True, metavar="NAME", help="Run only solution, idle or wrong-answer."
)
@click.option(
    "--time-limit",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="How long one episode may take.",
)
@click.option(
    "--allow-host", "allow_hosts", multiple=True, metavar="HOST", help="Let task code reach this host."
)
@click.option("--no-browser", is_flag=True, help="Replay nothing.")
@jobs_option
@scheduler_option
@url_option
@format_option
@workspace_option
def command(
    selectors: tuple[str, ...],
    seeds: int,
    chosen_seeds: tuple[int, ...],
    probes: tuple[str, ...],
    time_limit: float,
    allow_hosts: tuple[str, ...],
    no_browser: bool,
    jobs: int | None,
    scheduler: str | None,
    url: str | None,
    output_format: str,
    workspace: Path | None,
) -> int:
    """Replay tasks in a browser and probe their judges.

    A SELECTOR is a task id, a suite, a glob, a file or a split. With none, every task is taken.
    """
    from taskkit.api.proving import validate

    as_json = output_format == "json"
    result = validate(
        *selectors,
        seeds=chosen_seeds or seeds,
        probes=probes,
        workspace=workspace,
        url=url,
        jobs=jobs,
        scheduler=scheduler,
        browser=not no_browser,
        time_limit=time_limit,
        allow_hosts=allow_hosts,
        on_proof=(lambda proof: note(f"{proof.verdict} {proof.id}")) if as_json else _show_proof,
    )
    verdicts = Counter[str](proof.verdict for proof in result.tasks)
    if as_json:
        show_json(result.model_dump(mode="json"))
    else:
        show("\n" + ", ".join(f"{verdicts[name]} {name}" for name in VERDICT_COLOURS if name in verdicts))
    return int(bool(verdicts["faulty"] or verdicts["error"]))


def _show_proof(proof: TaskProof) -> None:
    show(f"{proof.verdict:<{_MARGIN}}{proof.id}", colour=VERDICT_COLOURS[proof.verdict])
    lines = list(probe_lines(proof.probes))
    if failed := next((probe for probe in proof.probes if probe.status == "failed"), None):
        sample = next(sample for sample in proof.samples if sample.seed == failed.seed)
        lines = [f"{proof.file}, seed {sample.seed}: {sample.instruction}", *lines]
    if proof.verdict in ("unproven", "error") and proof.reason:
        lines.insert(0, proof.reason)
    for line in lines:
        show(indented(line, _MARGIN))
