"""`taskkit crawl`"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from taskkit.cli.options import format_option, url_option, workspace_option
from taskkit.cli.output import note, show_json


@click.command()
@click.argument("app", metavar="APP")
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
@url_option
@format_option
@workspace_option
def command(app: str, draft: str | None, output_format: str, **options: Any) -> int:
    """Try every edge and action of an app in a browser, and say why any did not work.

    An app with no declaration, or with no declared actions, is explored. Exits with 1 if anything declared
    did not work.

    \b
    Example:
      taskkit crawl wechat
    """
    from taskkit.api.crawling import crawl_app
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
    return int(
        any(entry.status != "worked" for entries in (result.edges, result.actions) for entry in entries)
    )
