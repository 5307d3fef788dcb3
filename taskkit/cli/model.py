"""`taskkit model`"""

from __future__ import annotations

from typing import Any

import click

from taskkit.cli.options import format_option, jobs_option, scheduler_option, url_option, workspace_option
from taskkit.cli.output import note, show, show_json


@click.command()
@click.argument("apps", metavar="[APP]...", nargs=-1)
@click.option("--try", "operation", metavar="OPERATION", help="Do this operation on a pristine phone.")
@click.option("--with", "given", multiple=True, metavar="NAME=VALUE", help="An argument for --try.")
@click.option("--fresh", is_flag=True, help="Learn the app anew. What you wrote in its file stays.")
@click.option(
    "--lang", type=click.Choice(["zh", "en"]), help="With en, learn it in MobileGym's English locale."
)
@jobs_option
@scheduler_option
@url_option
@format_option
@workspace_option
def command(
    apps: tuple[str, ...], operation: str | None, given: tuple[str, ...], output_format: str, **options: Any
) -> int:
    """Learn what an app holds and can do, print it, and keep it in app_models/.

    With no APP, every app is taken. Exits with 1 if an operation broke, or if one that you wrote or tried
    does not work.

    \b
    Examples:
      taskkit model wechat
      taskkit model clock --try create_alarm --with time=07:15
    """
    from taskkit.api.model import app_models, try_operation
    from taskkit.cli.crawl_text import progress_line
    from taskkit.cli.model_text import show_model, show_performance

    if (given and not operation) or (operation and len(apps) != 1):
        raise click.UsageError("--try takes exactly one APP, and --with goes with it.")
    if operation and options["lang"]:
        raise click.UsageError("--try works in the app's own language, so leave --lang out.")
    if strays := [pair for pair in given if "=" not in pair]:
        raise click.UsageError(f"--with takes NAME=VALUE, not {strays[0]!r}.")
    with progress_line() as progress:
        result = app_models(*apps, progress=progress, **options)
        place = {"workspace": options["workspace"], "url": options["url"], "progress": progress}
        arguments = {name: value for name, _, value in (pair.partition("=") for pair in given)}
        done = try_operation(apps[0], operation, arguments, **place) if operation else None
    for copy in result.copies:
        note(f"The file held comments or edits that learning does not keep. Its old text is in {copy}.")
    if output_format == "json":
        show_json((done or (result.models[0] if len(apps) == 1 else result)).model_dump(mode="json"))
    elif done:
        show_performance(done)
    else:
        for model in result.models:
            show_model(model, in_full=len(apps) == 1)
        for app, error in result.errors.items():
            show(f"{app} could not be learnt: {error}", colour="red")
    if done:
        return int(not done.worked)
    return int(bool(result.errors) or any(model.needs_mending for model in result.models))
