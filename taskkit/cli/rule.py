"""`taskkit rule`"""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

import click

from taskkit.cli.options import format_option
from taskkit.cli.output import show, show_json

if TYPE_CHECKING:
    from taskkit.lint.report import RuleInfo


@click.command()
@click.argument("selectors", metavar="[CODE]...", nargs=-1)
@format_option
def command(selectors: tuple[str, ...], output_format: str) -> None:
    """Explain a lint rule, given by its code or name. With a prefix such as TK3, or nothing, list rules.

    \b
    Example:
      taskkit rule unknown-state-path
    """
    from taskkit.api.lint import rules
    from taskkit.lint.registry import named_rule

    found = rules(*selectors)
    if output_format == "json":
        show_json([rule.model_dump() for rule in found])
    elif selectors and all(map(named_rule, selectors)):
        for rule in found:
            _explain(rule)
    else:
        width = max(len(rule.name) for rule in found)
        for rule in found:
            mark = "fixable" if rule.fixable else ""
            show(f"{rule.code}  {rule.name:<{width}}  {rule.severity:<10}  {mark:<7}  {rule.summary}")


def _explain(rule: RuleInfo) -> None:
    from taskkit.lint.render.rule_page import changed_files

    show(f"{rule.code} {rule.name} ({rule.severity}{', fixable' if rule.fixable else ''})", bold=True)
    show(f"\n{rule.reason}\n")
    for verdict, colour, files in (
        ("Bad", "red", rule.bad),
        ("Good", "green", changed_files(rule.bad, rule.good)),
    ):
        for name, text in files.items():
            show(f"{verdict}, {name}:", colour=colour)
            show(textwrap.indent(text, "    "))
