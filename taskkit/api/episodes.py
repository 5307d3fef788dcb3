"""`replay` and `score`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.episodes.episode_file import RecordedEpisode, read_episodes
from taskkit.episodes.host import pool_for
from taskkit.episodes.replay import Divergence, Replayed, Replays, replay_episode
from taskkit.episodes.scoring.oddities import oddities_in
from taskkit.episodes.scoring.results import Result, read_results
from taskkit.episodes.scoring.scores import MIN_EPISODES, Scores, default_ks, scores_of
from taskkit.workspace.builds import check_built_for
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.layout import Layout, find_layout
from taskkit.workspace.pool.progress import Meter, Progress
from taskkit.workspace.selectors import select_tasks


def replay(
    *recordings: Path | str,
    state_only: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    allow_hosts: Sequence[str] = (),
    workspace: Path | str | None = None,
    url: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Replays:
    """Play recorded episodes again, from files or folders, and find the first step of each that diverges.

    With `state_only`, a page that shows something else does not count while the state is the same.
    """
    layout = find_layout(workspace)
    episodes = read_episodes(*recordings)
    if not episodes:
        raise _no_episode(recordings, "Record some with the environment's `record=FOLDER`.")
    tasks = {task.id: task for task in select_tasks(layout, [], may_run=True, url=url)}
    results: dict[int, Divergence | TaskkitError | None] = {
        at: unknown_name("task", each.start.task, tasks)
        for at, each in enumerate(episodes)
        if each.start.task not in tasks
    }
    places = [at for at in range(len(episodes)) if at not in results]
    items = [(tasks[episodes[at].start.task], episodes[at]) for at in places]
    check_built_for(layout, [task for task, _ in items], url)
    pool = pool_for(layout, url, allow_hosts, jobs, scheduler)
    meter = Meter(len(items), len(items), on_progress)
    with pool.map(replay_episode, items, state_only) as outcomes:
        for outcome in outcomes:
            results[places[outcome.index]] = outcome.result
            meter.advance(costly=True, seconds=outcome.seconds)
    return Replays(episodes=[_replayed(layout, each, results[at]) for at, each in enumerate(episodes)])


def _replayed(layout: Layout, episode: RecordedEpisode, found: Divergence | TaskkitError | None) -> Replayed:
    return Replayed(
        file=layout.relative(episode.file),
        line=episode.line,
        task=episode.start.task,
        seed=episode.start.seed,
        steps=len(episode.steps),
        is_whole=episode.end is not None,
        status="same" if found is None else "diverged" if isinstance(found, Divergence) else "error",
        divergence=found if isinstance(found, Divergence) else None,
        reason=str(found) if isinstance(found, TaskkitError) else None,
    )


def score(
    *results: Path | str,
    k: Sequence[int] = (),
    confidence: float = 0.95,
    min_episodes: int = MIN_EPISODES,
    write_difficulty: bool = False,
    write_split: str | None = None,
    take_solutions: bool = False,
    workspace: Path | str | None = None,
    url: str | None = None,
) -> Scores:
    """MobileGym's metrics for recordings, and for the result folders of its runner.

    `k` is for pass@k: by default 1, and as many trials as most instances have. A template is flagged, and
    given a difficulty, once it has `min_episodes` without an error. `write_difficulty` puts that into
    its class, `write_split` names a split for the tasks that are sometimes solved, and `take_solutions`
    keeps the shortest success of each task that has no solution.
    """
    if not 0 < confidence < 1 or min([*k, min_episodes]) < 1:
        remedy = "Give a confidence between 0 and 1, and 1 or more for k and the number of episodes."
        raise TaskkitError("a number is out of range", remedy=remedy)
    found = read_results([Path(each) for each in results])
    if not found.episodes:
        advice = "Give recordings, or a folder with the results.jsonl of MobileGym's runner."
        raise _no_episode(results, " ".join([*found.notes, advice]))
    layout = find_layout(workspace)
    scores = scores_of(found, sorted(set(k)) or default_ks(found.episodes), confidence, min_episodes)
    scores.worth_reading = [*oddities_in(found.episodes, layout)]
    if write_difficulty or write_split or take_solutions:
        from taskkit.episodes.scoring import write_back  # libcst is slow to load

        tasks = {task.id: task for task in select_tasks(layout, [])}
        known = [(tasks[each.id], each) for each in scores.templates if each.id in tasks]
        scores.notes += [write_back.write_split(layout, write_split, known)] if write_split else []
        if take_solutions:
            items = _shortest_successes(
                found.episodes, [task for task, _ in known if not task.solutions], scores
            )
            with pool_for(layout, url, (), None, None).map(write_back.take_as_solution, items) as outcomes:
                scores.notes += sorted(str(outcome.result) for outcome in outcomes)
        scores.notes += write_back.write_difficulties(layout, known) if write_difficulty else ()
    return scores


def _shortest_successes(
    episodes: Sequence[Result], tasks: Sequence[TaskRef], scores: Scores
) -> list[tuple[TaskRef, RecordedEpisode]]:
    """One that may have guessed is no solution."""
    odd = {each.file for each in scores.worth_reading}
    won = sorted(
        (e for e in episodes if e.outcome.success and str(e.file) not in odd), key=lambda each: -each.steps
    )
    shortest = {each.task: each.recording for each in won if each.recording}
    return [(task, shortest[task.id]) for task in tasks if task.id in shortest]


def _no_episode(paths: Sequence[Path | str], remedy: str) -> TaskkitError:
    return TaskkitError("there is no episode here", file=", ".join(map(str, paths)) or None, remedy=remedy)
