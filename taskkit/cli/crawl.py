"""`taskkit crawl`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taskkit.cli.options import format_option, jobs_option, scheduler_option, url_option, workspace_option
from taskkit.cli.output import note, show, show_json
from taskkit.cli.progress import progress_text

if TYPE_CHECKING:
    from taskkit.appmodel.crawl.record import Crawl
    from taskkit.workspace.pool.progress import Progress


@click.command()
@click.argument("apps", metavar="[APP]...", nargs=-1)
@click.option(
    "--budget", type=click.IntRange(1), metavar="N", help="Controls to try where nothing is declared."
)
@click.option("--fresh", is_flag=True, help="Forget the cached crawl first.")
@click.option(
    "--emit-declaration",
    "draft",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Write a draft declaration of what was found, by default to APP.declaration.json.",
)
@click.option("--force", is_flag=True, help="Let the draft replace an existing file.")
@jobs_option
@scheduler_option
@url_option
@format_option
@workspace_option
def command(
    apps: tuple[str, ...],
    draft: str | None,
    force: bool,
    jobs: int | None,
    output_format: str,
    **options: Any,
) -> int:
    """Try every edge and action of an app in a browser, and say why any did not work.

    With no APP, every app is taken. An app with no declaration, or with no declared actions, is explored.
    Exits with 1 if anything declared did not work.

    \b
    Example:
      taskkit crawl wechat
    """
    if len(apps) == 1:
        return _crawl_one(apps[0], draft, output_format, force=force, **options)
    if draft is not None:
        raise click.UsageError("--emit-declaration takes exactly one APP, named before it.")
    return _crawl_several(apps, output_format, jobs=jobs, **options)


def _crawl_one(app: str, draft: str | None, output_format: str, **options: Any) -> int:
    from taskkit.api.crawl import crawl_app
    from taskkit.cli.crawl_text import progress_line, show_crawl

    file = None if draft is None else Path(draft or f"{Path(app).name}.declaration.json")
    with progress_line() as progress:
        result = crawl_app(app, emit_declaration=file, progress=progress, **options)
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
    else:
        show_crawl(result)
    if file:
        note(f"Wrote a draft declaration to {file}.")
    return int(_has_failures(result))


def _crawl_several(apps: tuple[str, ...], output_format: str, **options: Any) -> int:
    from taskkit.api.crawl import crawl_apps
    from taskkit.cli.crawl_text import progress_line, show_crawl

    overall = ""

    def on_progress(progress: Progress) -> None:
        nonlocal overall
        overall = progress_text(progress)
        line(overall)

    with progress_line() as line:
        result = crawl_apps(
            *apps, progress=lambda text: line(f"{overall}; {text}"), on_progress=on_progress, **options
        )
    if output_format == "json":
        show_json(result.model_dump(mode="json"))
    else:
        for crawl in result.crawls:
            show(f"== {crawl.app}", bold=True)
            show_crawl(crawl)
            show()
        for app, error in result.errors.items():
            show(f"{app} could not be crawled: {error}", colour="red")
    return int(bool(result.errors) or any(map(_has_failures, result.crawls)))


def _has_failures(crawl: Crawl) -> bool:
    return any(entry.status != "worked" for entries in (crawl.edges, crawl.actions) for entry in entries)
