"""`taskkit promote`"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from taskkit.base.plurals import counted
from taskkit.cli.options import format_option, seeds_option, url_option, workspace_option
from taskkit.cli.output import note, show, show_json

if TYPE_CHECKING:
    from taskkit.author.promotion.report import Promotion


@click.command()
@click.argument("task")
@click.argument("suite")
@click.option("--name", metavar="NAME", help="Give the class this name.")
@click.option("--dry-run", is_flag=True, help="Prove and test the move, show its diff, and change nothing.")
@seeds_option
@url_option
@format_option
@workspace_option
def command(task: str, suite: str, output_format: str, **options: Any) -> int:
    """Move a generated task into a hand-written suite, with offline tests.

    The task is proven under its new id first, and the suite's tests are run. Exits with 1, and changes
    nothing, if either fails.

    \b
    Example:
      taskkit promote clock.ToggleRisingVolume daily
    """
    from taskkit.api.promote import promote

    result = promote(task, suite, progress=note, **options)
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
    elif result.status == "refused":
        _show_refusal(result)
    else:
        _show(result)
    return int(result.status == "refused")


def _show_refusal(result: Promotion) -> None:
    from taskkit.proof.render.text import proof_lines

    show(f"{result.old_id} was not moved: {result.reason}", colour="red")
    for line in proof_lines(result.proof) if result.proof.verdict == "faulty" else ():
        if line != f"in {result.proof.file}":
            show(f"  {line}")


def _show(result: Promotion) -> None:
    is_dry = result.status == "dry-run"
    for each in result.files if is_dry else ():
        if each.change == "edited" or each.file in (result.file, result.test_file):
            show(each.diff.replace("\r\n", "\n"))
    show(f"{result.old_id} {'would become' if is_dry else 'is now'} {result.id}", bold=True)
    for each in result.files:
        show(f"  {each.change:<8} {each.file}")
    kinds = Counter(case.kind for case in result.cases)
    show(f"Proven on {counted(len(result.proof.samples), 'seed')}.", colour="green")
    show(f"Offline cases: {', '.join(f'{number} {kind}' for kind, number in kinds.items())}.")
    if result.tests_passed is not None:
        show(f"{counted(result.tests_passed, 'test')} passed, the suite's own included.")
    for finding in result.findings:
        show(f"{finding.file}:{finding.line}: {finding.rule} {finding.message}", colour="yellow")
    for text in result.notes:
        show(f"Note: {text}", colour="yellow")
    if is_dry:
        show("Nothing was changed.")
