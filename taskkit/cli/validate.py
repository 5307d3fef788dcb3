"""`taskkit validate`"""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING, Any

import click

from taskkit.cli.misplaced import warn_of_misplaced_tasks
from taskkit.cli.options import (
    allow_host_option,
    format_option,
    html_option,
    jobs_option,
    junit_option,
    scheduler_option,
    solutions_option,
    url_option,
    workspace_option,
)
from taskkit.cli.output import note, show_json
from taskkit.cli.progress import progress_display
from taskkit.cli.proof_text import show_proof, show_stored, show_summary

if TYPE_CHECKING:
    from taskkit.proof.report import TaskProof, Validation


@click.command()
@click.argument("selectors", metavar="[SELECTOR]...", nargs=-1)
@click.option(
    "--seeds",
    type=click.IntRange(1),
    metavar="N",
    help="Start with the seeds 0 to N-1.  [default: 5, or 40 with --no-browser]",
)
@click.option("--seed", "chosen_seeds", type=int, multiple=True, metavar="S", help="Try only this seed.")
@click.option(
    "--probe",
    "probes",
    multiple=True,
    metavar="NAME",
    help="Run only this probe: solution, idle, wrong-answer, hedged-answer, hint-answer, answer-visible, "
    "prefix, wrong-target, side-effect, other-route, budget or determinism.",
)
@solutions_option
@click.option("--solve", is_flag=True, help="Derive a solution for a task that has none that works.")
@click.option(
    "--write", is_flag=True, help="Store derived solutions in optimal_paths, or in the --solutions file."
)
@click.option("--strict", is_flag=True, help="Fail unless every task is proven.")
@click.option(
    "--strict-solutions", is_flag=True, help="Fail unless every task that has a solution is proven."
)
@click.option("--no-browser", is_flag=True, help="Replay nothing: probe on a cached snapshot of the phone.")
@click.option("--no-cache", is_flag=True, help="Prove every task anew.")
@jobs_option
@scheduler_option
@click.option("--shard", metavar="I/N", help="Take the Ith of N equal parts; see `taskkit merge`.")
@click.option(
    "--time-limit",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="How long one episode may take.",
)
@allow_host_option
@junit_option
@html_option
@url_option
@format_option
@workspace_option
def command(
    selectors: tuple[str, ...],
    seeds: int | None,
    chosen_seeds: tuple[int, ...],
    no_browser: bool,
    no_cache: bool,
    output_format: str,
    **options: Any,
) -> int:
    """Replay tasks in a browser and probe their judges.

    A SELECTOR is a task id, a suite, a glob, a file or a split. With none, every task is taken.

    \b
    Examples:
      taskkit validate
      taskkit validate 'clock.Toggle*' --seeds 20 --html report.html
      taskkit validate clock --solve
    """
    from taskkit.api.validate import validate

    warn_of_misplaced_tasks(options["workspace"])
    with closing(progress_display()) as progress:

        def on_proof(proof: TaskProof) -> None:
            with progress.paused():
                if output_format == "json":
                    note(f"{proof.verdict} {proof.id}")
                else:
                    show_proof(proof)

        result = validate(
            *selectors,
            seeds=chosen_seeds or seeds,
            browser=not no_browser,
            cache=not no_cache,
            on_proof=on_proof,
            on_progress=progress.update,
            **options,
        )
    return conclude(result, output_format)


def conclude(result: Validation, output_format: str) -> int:
    """Print what follows the single proofs, and give the exit status."""
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
    else:
        show_stored(result.tasks)
        show_summary(result)
    return int(any(proof.fails_the_run for proof in result.tasks))
