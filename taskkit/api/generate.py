"""`generate`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

from taskkit.api.validate import seed_list
from taskkit.author.families import Family, Library
from taskkit.author.generation.publisher import Selection
from taskkit.author.generation.report import Generated
from taskkit.author.generation.run import Request, run
from taskkit.author.generation.splits import DEFAULT_NAME, check_split_name
from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.levels import BUDGETS
from taskkit.lint.goal_overlap import check_listed_ids
from taskkit.lint.project import Project
from taskkit.program.lexicon import Lexicon
from taskkit.proof.report import DEFAULT_SEEDS
from taskkit.workspace.apps import App, Language
from taskkit.workspace.builds import check_built
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout, find_layout
from taskkit.workspace.ledger import generated_tasks, turn_at_ledgers
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.progress import Progress
from taskkit.workspace.pool.work import WorkerSetup
from taskkit.workspace.simulator import check_can_run_tasks, runnable_app

_ANSWER_SHEET = "answer_sheet"


def generate(
    *apps: str,
    families: Sequence[str] = (),
    difficulties: Sequence[str] = (),
    min_operators: int = 0,
    count: int | None = None,
    seed: int = 0,
    lang: str | None = None,
    suite: str | None = None,
    split: str = DEFAULT_NAME,
    seeds: int | Sequence[int] = DEFAULT_SEEDS,
    jobs: int | None = None,
    scheduler: str | None = None,
    workspace: Path | str | None = None,
    url: str | None = None,
    progress: Callable[[str], None] | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Generated:
    """Write proven tasks for these apps, or for all, with their train and test splits.

    `seed` decides which goals are joined and how tasks are worded, and `seeds` on which each is proven.
    """
    layout = find_layout(workspace)
    if count is not None and count < 1:
        raise TaskkitError(f"a count of {count} asks for nothing", remedy="Give 1 or more.")
    language = lang and _one_of("language", lang.lower(), get_args(Language))
    chosen = [app.in_locale(language) for app in _apps(layout, apps)]
    languages = {app.id: language or app.language for app in chosen}
    library = Library(layout)
    wanted = library.families(_listed(families))
    levels = [_one_of("difficulty", level.upper(), list(BUDGETS)) for level in _listed(difficulties)]
    selection = Selection(suite, count, levels, min_operators)
    request = Request(
        chosen, library, wanted, not families, languages, selection, seed, seed_list(seeds), split
    )
    _refuse_early(layout, request)
    pool = Pool(WorkerSetup(layout, url), jobs, scheduler, progress)
    check_can_run_tasks(layout, url, browser=scheduler is None)
    check_built(layout, [app.id for app in chosen], url)
    with turn_at_ledgers(layout, progress):
        return run(request, pool, on_progress)


def _apps(layout: Layout, names: Sequence[str]) -> list[App]:
    if names:
        return sorted({runnable_app(layout, name) for name in names}, key=lambda app: app.id)
    return [app for name, app in sorted(layout.apps().items()) if name != _ANSWER_SHEET]


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _one_of(kind: str, name: str, known: Sequence[str]) -> str:
    if name not in known:
        raise unknown_name(kind, name, known)
    return name


def _refuse_early(layout: Layout, request: Request) -> None:
    """Refuse now what would otherwise fail after minutes in the browser."""
    check_split_name(request.split)
    generated_tasks(layout)
    apps = [app.id for app in request.apps]
    suites = [conventions_of(layout).default_suite(each) for each in (*([app] for app in apps), apps) if each]
    check_listed_ids(Project(layout), [request.selection.suite] if request.selection.suite else suites)
    if request.selection.suite is not None:
        conventions_of(layout).suite_folder(request.selection.suite)
    for language in {*request.languages.values()}:
        Lexicon.of(layout, language)
    _ = request.library.patterns
    for family in request.families:
        _check_frames(family, {*request.languages.values()}, is_named=not request.balanced)


def _check_frames(family: Family, languages: set[str], *, is_named: bool) -> None:
    spoken = [language for language in sorted(languages) if family.frames(language)]
    if is_named and not spoken:
        raise TaskkitError(
            f"the family {family.name} has no phrasings in {' or '.join(sorted(languages))}",
            remedy=f"Add generators/{family.name}/{min(languages)}.toml, or choose another --lang.",
        )
