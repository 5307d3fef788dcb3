"""Which rules run, and in which files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from taskkit.base.errors import TaskkitError
from taskkit.lint.registry import EVERY_RULE, all_rules, matching_rules, named_rule, unknown_rule
from taskkit.lint.rule import Rule
from taskkit.lint.rules.engine import unreadable_file
from taskkit.lint.settings import Profile, Settings


@dataclass(frozen=True)
class Selection:
    rules: tuple[Rule, ...]
    reports_unreadable: bool
    """Unless that rule is ignored, it runs whatever is selected: an unread file must not pass as clean."""
    exclude: Sequence[str]
    per_file_ignores: Sequence[tuple[str, frozenset[str]]]

    def codes_in(self, file: str) -> set[str]:
        """The rules that may report in a file, which is named from the workspace."""
        if any(_matches(file, glob) for glob in self.exclude):
            return set()
        codes = {rule.code for rule in self.rules}
        if self.reports_unreadable:
            codes.add(unreadable_file.check.code)
        return codes.difference(*(off for glob, off in self.per_file_ignores if _matches(file, glob)))


def choose(
    settings: Settings,
    *,
    profile: Profile | None = None,
    select: Sequence[str] | None = None,
    extend_select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    exclude: Sequence[str] = (),
    per_file_ignores: Mapping[str, Sequence[str]] | None = None,
) -> Selection:
    """The profile's rules, changed by the settings and then by the arguments."""
    with_conventions = (profile or settings.profile) == "mobilegym"
    default = {rule.code: with_conventions or rule.severity != "convention" for rule in all_rules()}
    # A profile given as an argument is a choice of rules, and so takes the place of the file's `select`.
    layers = [
        (None if profile else settings.select, settings.extend_select, settings.ignore),
        (select, extend_select, ignore),
    ]
    switches: dict[str, bool] = {}
    for chosen, added, ignored in layers:
        if chosen is not None:
            default, switches = {}, {}
        changes = [(word, True) for word in _words([*(chosen or ()), *added])]
        changes += [(word, False) for word in _words(ignored)]
        for word, on in sorted(changes, key=lambda change: _precision(change[0])):
            switches |= dict.fromkeys(_codes([word]), on)
    by_file = [*settings.per_file_ignores.items(), *(per_file_ignores or {}).items()]
    rules = tuple(rule for rule in all_rules() if switches.get(rule.code, default.get(rule.code)))
    if not default and not switches:
        raise TaskkitError("no rule is selected", remedy="Give `select` a code, a prefix or a name.")
    return Selection(
        rules,
        switches.get(unreadable_file.check.code, True),
        [*settings.exclude, *exclude],
        [(glob, _codes(words)) for glob, words in by_file],
    )


def _words(selectors: Sequence[str]) -> list[str]:
    return [word for selector in selectors for word in selector.replace(",", " ").split()]


def _codes(selectors: Sequence[str]) -> frozenset[str]:
    codes: set[str] = set()
    for word in _words(selectors):
        if not (rules := matching_rules(word)):
            raise unknown_rule(word)
        codes.update(rule.code for rule in rules)
    return frozenset(codes)


def _precision(selector: str) -> int:
    """The more exact selector wins, and `ignore` wins a tie."""
    rule = named_rule(selector)
    return 0 if selector.upper() == EVERY_RULE else len(rule.code if rule else selector)


def _matches(file: str, glob: str) -> bool:
    """Whether the glob fits the file or a folder around it. One without a slash fits a name at any depth."""
    glob = glob.replace("\\", "/").rstrip("/")
    path = PurePosixPath(file)
    names = [str(place) for place in (path, *path.parents)] + ([] if "/" in glob else list(path.parts))
    glob = glob.removeprefix("./")
    forms = {glob, glob.replace("**/", "")}
    return any(name == form or fnmatchcase(name, form) for name in names for form in forms)
