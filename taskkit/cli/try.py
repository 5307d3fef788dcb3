"""`taskkit try`"""

# ruff: noqa: N999

from __future__ import annotations

from pathlib import Path

import click

from taskkit.base.errors import TaskkitError
from taskkit.cli.options import format_option, url_option, workspace_option
from taskkit.cli.output import show_json
from taskkit.cli.start_options import seed_of, seed_option, task_option


@click.command("try")
@click.argument("app")
@click.argument("words", metavar="[STEP]...", nargs=-1)
@click.option("--screenshot", type=Path, metavar="FILE", help="Save the last page to this .png file.")
@task_option
@seed_option
@click.option("--answer", "answers", multiple=True, metavar="TEXT", help="With --task: one for each field.")
@click.option("--state", "paths", multiple=True, metavar="PATH", help="Also show the state here, at the end.")
@click.option("--all", "in_full", is_flag=True, help="List every control, row of text and change.")
@url_option
@format_option
@workspace_option
def command(
    *,
    app: str,
    words: tuple[str, ...],
    screenshot: Path | None,
    task: str | None,
    seed: int | None,
    answers: tuple[str, ...],
    paths: tuple[str, ...],
    in_full: bool,
    url: str | None,
    output_format: str,
    workspace: Path | None,
) -> int:
    """Open APP on a fresh phone, take steps, and show what they changed and what the page then offers.

    A STEP is an id followed by any params as key=value, or id(key="value"), or JSON as in `optimal_paths`.
    With --task, {name} is one of its parameters, and its judge gives a verdict. It exits with 1 if a step
    fails, or if the judge refuses the steps.

    \b
    Examples:
      taskkit try clock
      taskkit try clock alarms.item.toggle alarmId=a1
      taskkit try clock system.tap text=Settings --screenshot page.png
      taskkit try clock '[{"id": "alarm.open", "params": {"alarmId": "a1"}}, "system.back"]'
    """
    from taskkit.api.inspect import open_phone
    from taskkit.api.inspection.step_syntax import read_steps
    from taskkit.cli.try_text import show_attempt, show_judged, show_start, show_view

    if answers and task is None:
        raise click.UsageError("--answer goes with --task.")
    if screenshot and (screenshot.suffix.lower() != ".png" or screenshot.is_dir()):
        raise TaskkitError("a screenshot is written as PNG", file=screenshot, remedy="Name a .png file.")
    steps = read_steps(words)
    with open_phone(app, task=task, seed=seed_of(task, seed), workspace=workspace, url=url) as phone:
        attempt = phone.try_steps(*steps)
        if screenshot:
            phone.screenshot(screenshot)
        start, views, judged, problem = phone.task, [], None, None
        try:
            for path in paths:
                views.append(phone.query(path))
            judged = phone.judge(*answers) if task and not attempt.failure else None
        except TaskkitError as error:  # the steps are worth showing though the judge is not written yet
            problem = error
    if output_format == "json":
        parts = {"task": start, "verdict": judged}
        show_json(
            attempt.model_dump(mode="json")
            | {name: part.model_dump(mode="json") if part else None for name, part in parts.items()}
            | {"state": [view.model_dump(mode="json") for view in views]}
            | {"screenshot": str(screenshot) if screenshot else None}
        )
    else:
        show_start(start)
        show_attempt(attempt, in_full=in_full)
        for view in views:
            show_view(view)
        show_judged(judged)
    if problem:
        raise problem
    return int(bool(attempt.failure or (judged and (steps or answers) and not judged.passed)))
