"""Write docs/rules.md and docs/commands.md from the code. With --check, only say whether they are current."""

from __future__ import annotations

from pathlib import Path

import click

from taskkit.base.files import write_atomic
from taskkit.cli.main import COMMANDS, cli
from taskkit.lint.registry import all_rules
from taskkit.lint.render.rule_page import rules_page

DOCS = Path(__file__).resolve().parent.parent / "docs"


def commands_page() -> str:
    root, parts = click.Context(cli, info_name="taskkit", terminal_width=100), []
    for name in COMMANDS:
        command = cli.get_command(root, name)
        assert command is not None
        parts.append(f"## {name}\n\n```text\n{click.Context(command, root, name).get_help()}\n```\n")
    return "\n".join(["# Commands\n\nThis page is written from each command's `--help`.\n", *parts])


@click.command(help=__doc__)
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if a page is out of date.")
def main(check: bool) -> None:
    pages = {DOCS / "rules.md": rules_page(all_rules()), DOCS / "commands.md": commands_page()}
    for page, text in pages.items():
        if page.is_file() and page.read_text(encoding="utf-8") == text:
            continue
        if check:
            raise SystemExit(f"{page} is out of date: run `python scripts/reference_docs.py`")
        write_atomic(page, text, overwrite=True)


if __name__ == "__main__":
    main()
