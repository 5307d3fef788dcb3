"""Write docs/rules.md from the lint rules. With --check, only say whether it is current."""

from __future__ import annotations

from pathlib import Path

import click

from taskkit.base.files import write_atomic
from taskkit.lint.registry import all_rules
from taskkit.lint.render.rule_page import rules_page

PAGE = Path(__file__).resolve().parent.parent / "docs" / "rules.md"


@click.command(help=__doc__)
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if the page is out of date.")
def main(check: bool) -> None:
    text = rules_page(all_rules())
    if PAGE.is_file() and PAGE.read_text(encoding="utf-8") == text:
        return
    if check:
        raise SystemExit(f"{PAGE} is out of date: run `python scripts/rule_docs.py`")
    write_atomic(PAGE, text, overwrite=True)


if __name__ == "__main__":
    main()
