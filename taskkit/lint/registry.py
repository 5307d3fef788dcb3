"""Finding the rules, and what a code, a prefix or a name means."""

from __future__ import annotations

import importlib
from functools import cache
from pathlib import Path

from taskkit.base.errors import TaskkitError, nearest
from taskkit.lint import rules
from taskkit.lint.rule import Rule

EVERY_RULE = "ALL"


@cache
def all_rules() -> tuple[Rule, ...]:
    """The `check` of every file in `rules/<group>/`, by code."""
    files = Path(rules.__file__).parent.glob("[!_.]*/[!_.]*.py")
    modules = (f"{rules.__name__}.{file.parent.name}.{file.stem}" for file in files)
    found: list[Rule] = [importlib.import_module(module).check for module in modules]
    return tuple(sorted(found, key=lambda rule: rule.code))


def named_rule(selector: str) -> Rule | None:
    """The rule with exactly this code or name, in any letter case."""
    wanted = selector.strip().casefold().replace("_", "-")
    return next((rule for rule in all_rules() if wanted in (rule.code.casefold(), rule.name)), None)


def matching_rules(selector: str) -> list[Rule]:
    """The rules that a code, the start of a code, a name or `ALL` means. There may be none."""
    if rule := named_rule(selector):
        return [rule]
    prefix = selector.strip().upper()
    if prefix == EVERY_RULE:
        return list(all_rules())
    return [rule for rule in all_rules() if prefix.startswith("TK") and rule.code.startswith(prefix)]


def nearest_rules(selector: str) -> str:
    """A remedy for a selector that means no rule."""
    by_word = {word: rule for rule in all_rules() for word in (rule.code, rule.name)}
    close = dict.fromkeys(
        f"{by_word[word].code} {by_word[word].name}" for word in nearest(selector, by_word, 3)
    )
    return f"Nearest: {', '.join(close)}. `taskkit rule` lists them all."


def unknown_rule(selector: str) -> TaskkitError:
    return TaskkitError(f"unknown rule {selector!r}", remedy=nearest_rules(selector))
