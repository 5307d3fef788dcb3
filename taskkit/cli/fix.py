"""`taskkit fix`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from taskkit.base.plurals import counted
from taskkit.cli.options import format_option, jobs_option, seeds_option, url_option, workspace_option
from taskkit.cli.output import show, show_json
from taskkit.cli.progress import progress_text

if TYPE_CHECKING:
    from taskkit.proof.repair.report import Repairs


@click.command()
@click.argument("selectors", metavar="[SELECTOR]...", nargs=-1)
@click.option("--write", is_flag=True, help="Apply the diff.")
@seeds_option
@jobs_option
@url_option
@format_option
@workspace_option
def command(selectors: tuple[str, ...], output_format: str, **options: Any) -> int:
    """Mend faulty tasks: find the smallest edit for each finding, prove it, and print the diff.

    Nothing is changed without --write. Exits with 1 if a finding is left, or a file could not be written.

    \b
    Example:
      taskkit fix clock --write
    """
    from taskkit.api.fix import fix
    from taskkit.cli.crawl_text import progress_line

    with progress_line() as line:
        result = fix(*selectors, on_progress=lambda progress: line(progress_text(progress)), **options)
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
    else:
        _show(result)
    return int(any(each.left for each in result.tasks) or any(each.not_written for each in result.files))


def _show(result: Repairs) -> None:
    for line in (line for each in result.files for line in each.diff.splitlines()):
        show(line, colour={"+": "green", "-": "red"}.get(line[:1]))
    for task in result.tasks:
        show(f"\n{task.id}: {task.before}" + (f", now {task.after}" if task.edits else ""), bold=True)
        for edit in task.edits:
            show(f"  mended: {edit}")
        for left in task.left:
            show(f"  left: {left.probe}: {left.finding}", colour="red")
            show(f"    {left.remedy}")
    for shared in result.shared:
        show(
            f"\nThe edit to {shared.edit} may change the scores of {', '.join(shared.tasks)}.",
            colour="yellow",
        )
        if shared.not_replayed:
            show(f"  No right run was tried on {', '.join(shared.not_replayed)}, for want of a solution.")
    for each in (each for each in result.files if each.not_written):
        show(f"{each.file} was left alone: {each.not_written}", colour="red")
    mended = sum(each.after == "proven" for each in result.tasks)
    is_pending = result.files and not any(each.written or each.not_written for each in result.files)
    advice = " Run it with --write to apply the diff." if is_pending else ""
    show(
        f"\n{mended} of {counted(len(result.tasks), 'task')} mended.{advice}"
        if result.tasks
        else "Nothing is faulty."
    )
