"""`lint` and `rule`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import get_args

from taskkit.base.errors import TaskkitError, nearest, unknown_name
from taskkit.base.files import in_any_case
from taskkit.lint.baseline import (
    DEFAULT_BASELINE,
    Fingerprint,
    baseline_to_replace,
    entries_of,
    read_baseline,
    save_baseline,
)
from taskkit.lint.files import with_loose_files
from taskkit.lint.outcome import Outcome, fixed_outcome
from taskkit.lint.project import Project
from taskkit.lint.registry import all_rules, matching_rules, unknown_rule
from taskkit.lint.report import LintResult, RuleInfo
from taskkit.lint.selection import choose
from taskkit.lint.settings import Profile, Settings, find_settings, read_settings
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.layout import Layout, find_layout
from taskkit.workspace.selectors import select_tasks


def lint_paths(
    *paths: str | Path,
    workspace: Path | str | None = None,
    config: Path | str | None = None,
    profile: Profile | None = None,
    select: Sequence[str] | None = None,
    extend_select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    exclude: Sequence[str] = (),
    per_file_ignores: Mapping[str, Sequence[str]] | None = None,
    baseline: Path | str | bool = True,
    write_baseline: bool = False,
    fix: bool = False,
    diff: bool = False,
) -> LintResult:
    """Check these files, folders, apps or tasks, or the whole workspace, without running any of them.

    `baseline` is a path, True for the workspace's own, or False for none. `fix` applies the safe fixes and
    reports what is left; `diff` only works out what `fix` would change.
    """
    if profile is not None and profile not in get_args(Profile):
        raise unknown_name("profile", profile, get_args(Profile))
    if write_baseline and (diff or baseline is False):
        message = "--write-baseline cannot go with --diff or --no-baseline"
        raise TaskkitError(message, remedy="Run them one after the other.")
    layout = lint_layout(paths, workspace)
    project = _project_of([each for path in paths for each in _meant(path, layout, workspace)], layout)
    settings = _settings(layout, None if config is None else _existing(config, layout, workspace))
    selection = choose(
        settings,
        profile=profile,
        select=None if select is None else _listed(select),
        extend_select=_listed(extend_select),
        ignore=_listed(ignore),
        exclude=_listed(exclude),
        per_file_ignores={glob: _listed(words) for glob, words in (per_file_ignores or {}).items()},
    )
    if not isinstance(baseline, bool):
        baseline = _located(baseline, layout, workspace)
    baseline_file = _baseline_file(layout, settings, baseline, write_baseline)
    accepted: Counter[Fingerprint] = Counter()
    if baseline_file:
        accepted = baseline_to_replace(baseline_file) if write_baseline else read_baseline(baseline_file)

    if fix or diff:
        outcome, result = fixed_outcome(project, selection, accepted, write=not diff)
    else:
        outcome = Outcome(project(), selection, accepted)
        result = outcome.result()
    if write_baseline and baseline_file and not result.failures:
        save_baseline(baseline_file, entries_of(outcome.new_baseline()))
        statistics = result.statistics.model_copy(update={"by_rule": {}, "baselined": len(outcome.hits)})
        written = {"written_baseline": layout.relative(baseline_file), "statistics": statistics}
        return result.model_copy(update={"findings": [], "stale_baseline": [], **written})
    return result


def rules(*selectors: str) -> list[RuleInfo]:
    """The lint rules with these codes, prefixes or names, or all of them."""
    for selector in selectors:
        if not matching_rules(selector):
            raise unknown_rule(selector)
    codes = {rule.code for selector in selectors for rule in matching_rules(selector)}
    chosen = (rule for rule in all_rules() if rule.code in codes or not selectors)
    return [RuleInfo.model_validate(rule, from_attributes=True) for rule in chosen]


def lint_layout(paths: Sequence[str | Path], workspace: Path | str | None) -> Layout:
    """The workspace that was asked for; failing that, the one checkout that all the paths lie in."""
    layout = find_layout(workspace)
    if workspace is None and paths:
        places = [Path(path).expanduser().resolve() for path in paths]
        around = {
            find_layout(place if place.is_dir() else place.parent) for place in places if place.exists()
        }
        if len(around) == 1 and (other := around.pop()).is_checkout:
            return other
    return layout


def _listed(words: Sequence[str]) -> Sequence[str]:
    return [words] if isinstance(words, str) else words


def _located(path: str | Path, layout: Layout, workspace: Path | str | None) -> Path:
    """A relative path starts where the user is, which `-C` changes; failing that, at the root."""
    starts = (Path(workspace or ".").expanduser().resolve(), layout.root, Path.cwd())
    places = [start / Path(path).expanduser() for start in starts]
    place = next((place for place in places if place.exists()), places[0])
    # A link inside the workspace keeps its name there, by which the readers know it.
    return place if place.is_relative_to(layout.root) and ".." not in place.parts else place.resolve()


def _existing(path: str | Path, layout: Layout, workspace: Path | str | None) -> Path:
    place = _located(path, layout, workspace)
    if not place.exists():
        raise TaskkitError("there is no such file or folder", file=path, remedy="Check its name.")
    return place


def _meant(name: str | Path, layout: Layout, workspace: Path | str | None) -> list[Path | TaskRef]:
    """What is no path may be an app or a selector, as in other commands."""
    if _located(name, layout, workspace).exists() or not re.fullmatch(r"[^/\\]+", str(name)):
        return [_existing(name, layout, workspace)]
    apps = layout.apps()
    found: list[Path | TaskRef] = [
        app.folder for app in apps.values() if app.id.casefold() == str(name).casefold()
    ]
    with suppress(TaskkitError):
        found += select_tasks(layout, [str(name)])
    if not found:
        known = [*apps, *(each for task in select_tasks(layout, []) for each in (task.id, task.suite))]
        remedy = f"Check its name. The nearest apps and tasks: {', '.join(nearest(str(name), known, 3))}"
        raise TaskkitError("there is no such file or folder", file=name, remedy=remedy)
    return found


def _project_of(meant: Sequence[Path | TaskRef], layout: Layout) -> Callable[[], Project]:
    """Each pass of `--fix` reads the files anew."""
    paths = [each for each in meant if isinstance(each, Path)]
    tasks = {each.id: each.file for each in meant if isinstance(each, TaskRef)}
    files = [file for file in dict.fromkeys(tasks.values()) if not any(map(file.is_relative_to, paths))]
    neighbours = {task.id for task in select_tasks(layout, []) if task.file in files} if files else set()
    return partial(Project, layout, with_loose_files(layout, [*paths, *files]), neighbours - tasks.keys())


def _settings(layout: Layout, config: Path | None) -> Settings:
    if config is None:
        return find_settings(layout.root)
    if settings := read_settings(config):
        return settings
    remedy = "Add a [lint] table, or [tool.taskkit.lint] in a pyproject.toml."
    raise TaskkitError("the file has no lint settings", file=config, remedy=remedy)


def _baseline_file(layout: Layout, settings: Settings, baseline: Path | bool, writing: bool) -> Path | None:
    if not isinstance(baseline, bool):
        return baseline
    file = in_any_case(layout.root / (settings.baseline or DEFAULT_BASELINE))
    return file if baseline and (writing or settings.baseline or file.exists()) else None
