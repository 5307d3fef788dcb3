"""`taskkit new-task`"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taskkit.cli.options import format_option, seeds_option, url_option, workspace_option
from taskkit.cli.output import note, show, show_json
from taskkit.cli.proof_text import VERDICT_COLOURS, indented, passed_probes, probe_lines
from taskkit.phone.steps import Step

if TYPE_CHECKING:
    from taskkit.author.report import NewTask, NewTasks

_MARGIN = 15


@click.command()
@click.argument("apps", metavar="[APP]...", nargs=-1)
@click.option("--action", "actions", multiple=True, metavar="ID", help="Write a task for this action.")
@click.option(
    "--family", metavar="NAME", help="set_switch, choose_option, type_value, act_on_item or read_value."
)
@click.option("--program", type=Path, metavar="FILE", help="Build the class from this task program.")
@click.option(
    "--instruction",
    "instructions",
    multiple=True,
    metavar="TEXT",
    help="With --program: what the agent is told.",
)
@click.option("--lang", metavar="zh|en", help="With --program: the language of a derived instruction.")
@click.option("--spec", type=Path, metavar="FILE", help="Build the class from this task spec.")
@click.option("--blank", metavar="NAME", help="Scaffold a task over the APPs, to finish by hand.")
@click.option("--answer-sheet", is_flag=True, help="With --blank: a question in place of check_goals.")
@click.option("--name", metavar="NAME", help="The name of the class.")
@click.option("--suite", metavar="NAME", help="The suite to write into.")
@click.option("--with-test", is_flag=True, help="Add an offline pytest with a passing and a failing case.")
@seeds_option
@url_option
@format_option
@workspace_option
def command(apps: tuple[str, ...], output_format: str, **options: Any) -> int:
    """Write a task for an app and prove it in a browser.

    It picks something that no task covers yet, does it on the phone, and learns the judge from what changed.

    \b
    Examples:
      taskkit new-task clock
      taskkit new-task clock --action settings.risingVolume.toggle --with-test
      taskkit new-task --program tell_total.py
      taskkit new-task shop --blank TellPrice
    """
    result = _write(apps, **options)
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
    else:
        for task in result.tasks:
            show_task(task)
        # What was passed over on the way to a task is only worth a line in the JSON.
        for skipped in result.skipped if options["actions"] or options["program"] or not result.tasks else ():
            show(f"skipped {skipped.subject}: {skipped.reason}", colour="yellow")
    fell_short = not result.tasks or (options["actions"] and result.skipped)
    return int(bool(fell_short or any(task.rejected for task in result.tasks)))


def _write(
    apps: tuple[str, ...],
    actions: tuple[str, ...],
    family: str | None,
    program: Path | None,
    instructions: tuple[str, ...],
    lang: str | None,
    spec: Path | None,
    blank: str | None,
    answer_sheet: bool,
    **common: Any,
) -> NewTasks:
    from taskkit.api.new_task import blank_task, new_task, task_from_program, task_from_spec

    learning = {"--action": actions, "--family": family}
    if program is not None:
        others = {"--spec": spec, "--blank": blank, "--answer-sheet": answer_sheet, "APP": apps}
        _refuse("--program", {**learning, **others})
        return task_from_program(program, instructions=instructions, lang=lang, progress=note, **common)
    if instructions or lang:
        raise click.UsageError("--instruction and --lang go with --program.")
    if blank is not None:
        _refuse(
            "--blank",
            {**learning, "--spec": spec, "--name": common["name"], "--with-test": common["with_test"]},
        )
        return blank_task(
            blank, *apps, answer_sheet=answer_sheet, suite=common["suite"], workspace=common["workspace"]
        )
    if answer_sheet:
        raise click.UsageError(
            "--answer-sheet goes with --blank. To learn a question, give --family read_value."
        )
    if spec is not None:
        _refuse("--spec", learning)
        return task_from_spec(spec, *apps, progress=note, **common)
    if len(apps) != 1:
        raise click.UsageError("Name one APP; `taskkit apps` lists them. Only --blank takes several.")
    return new_task(apps[0], actions=actions, family=family, progress=note, **common)


def _refuse(option: str, others: Mapping[str, object]) -> None:
    for other, value in others.items():
        if value:
            raise click.UsageError(f"{other} cannot go with {option}.")


def show_task(task: NewTask) -> None:
    show(f"\n{task.id}", bold=True)
    failed = [probe.seed for probe in task.probes if probe.status == "failed"]
    if sample := next((sample for sample in task.samples if sample.seed in failed or not failed), None):
        _show_row("Instruction", sample.instruction)
        steps = (
            f"{number}. {Step(step.id, step.params)}" for number, step in enumerate(sample.steps, start=1)
        )
        _show_row("Steps", "\n".join(steps))
        _show_row("Answer", ", ".join(map(str, sample.answers)))
    _show_row("Kept in" if task.rejected else "File", task.file)
    _show_row("Program", task.program_file)
    _show_row("Test", task.test_file)
    if task.mutants:
        _show_row("Refuses", "\n".join(f"a run that {each}" for each in task.mutants.refused))
        _show_row("Accepts", "\n".join(f"a run that {each}" for each in task.mutants.accepted))
    details = "\n".join(probe_lines(task.probes)) if failed else task.reason
    _show_row(
        "Verdict", f"{task.verdict}: {details or passed_probes(task.probes)}", VERDICT_COLOURS[task.verdict]
    )
    _show_row("Run it", task.runner_command)


def _show_row(title: str, text: str | None, colour: str | None = None) -> None:
    if text:
        show(f"  {title:<{_MARGIN - 2}}{indented(text, _MARGIN).lstrip()}", colour=colour)
