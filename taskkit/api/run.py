"""`run`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from taskkit.api.validate import seed_list
from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.base.installation import install_remedy
from taskkit.base.jsonfile import read_model
from taskkit.base.locks import turn_at
from taskkit.episodes.agents.report import Run
from taskkit.episodes.host import Host
from taskkit.episodes.messages import Start, Wants
from taskkit.episodes.rollout import Rules
from taskkit.episodes.scoring.results import read_results
from taskkit.episodes.scoring.scores import MIN_EPISODES, scores_of
from taskkit.workspace.builds import check_built_for
from taskkit.workspace.layout import find_layout
from taskkit.workspace.pool.capacity import default_jobs
from taskkit.workspace.pool.progress import Meter, Progress
from taskkit.workspace.selectors import required_tasks

_REPORT = "run.json"


def run(
    *selectors: str | Path,
    base_url: str,
    model: str,
    out: Path | str,
    seeds: int | Sequence[int] = 1,
    agent: str | None = None,
    observation: Literal["screenshot", "elements"] = "screenshot",
    scale: int | None = None,
    at_once: int = 8,
    max_steps: int | None = None,
    temperature: float | None = None,
    max_tokens: int | None = None,
    timeout: float = 300,
    retries: int = 6,
    jobs: int | None = None,
    workspace: Path | str | None = None,
    url: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Run:
    """Let a model behind an OpenAI-compatible endpoint play tasks, and record the episodes in `out`.

    The key is read from OPENAI_API_KEY. Given the same folder again, it plays only what is missing.
    `agent` is one of bench_env's by its name, or a class as `FILE.py:Class`.
    """
    if find_spec("openai") is None:
        raise TaskkitError("`run` needs the openai library", remedy=install_remedy("run"))
    from taskkit.episodes.agents.agent import agent_named
    from taskkit.episodes.agents.endpoint import Endpoint
    from taskkit.episodes.agents.runner import Runner

    if min(at_once, max_steps or 1, jobs or 1) < 1 or observation not in ("screenshot", "elements"):
        raise TaskkitError("an option is out of range", remedy="See `taskkit run --help`.")
    layout, folder = find_layout(workspace), Path(out)
    tasks = required_tasks(layout, selectors, url)
    check_built_for(layout, tasks, url)
    sampling = {
        k: v for k, v in {"temperature": temperature, "max_tokens": max_tokens}.items() if v is not None
    }
    endpoint, make_agent = Endpoint(base_url, model, timeout, retries, sampling), agent_named(layout, agent)
    # bench_env's agents were made for its screen of 1080 by 2400 pixels.
    scale = scale or (3 if agent and ":" not in agent else 1)
    settings = {
        "model": model,
        "agent": agent,
        "observation": observation,
        "scale": scale,
        "max_steps": max_steps,
    }
    _check_is_free(folder)
    with turn_at(folder / ".lock", None, "another run into this folder"):
        report = _resumed(folder, settings | sampling)
        done = {(each.task, each.seed): each for each in report.episodes}
        wanted = [Start(task, seed) for seed in seed_list(seeds) for task in tasks]
        missing = [
            each for each in wanted if (own := done.get((each.task.id, each.seed))) is None or own.error
        ]
        hosts = [Host(layout, url, scale) for _ in range(min(jobs or default_jobs(browser=True), at_once))]
        wants = Wants(screenshot=observation == "screenshot", elements=observation == "elements")
        runner = Runner(hosts, endpoint, make_agent, wants, Rules(max_steps), folder)
        meter = Meter(len(wanted), len(missing), on_progress)
        meter.advance(len(wanted) - len(missing))
        _save(folder, report)
        with closing(runner.played(missing, at_once)) as episodes:
            for played in episodes:
                done[played.task, played.seed] = played
                report.episodes = [done[key] for key in sorted(done)]
                report.prompt_tokens += played.prompt_tokens
                report.completion_tokens += played.completion_tokens
                _save(folder, report)
                meter.advance(costly=True)
    report.episodes = [done[key] for key in sorted((each.task.id, each.seed) for each in wanted)]
    report.resumed = len(wanted) - len(missing)
    results = read_results([folder / each.file for each in report.episodes if each.file and not each.error])
    report.scores = scores_of(results, [1], 0.95, MIN_EPISODES) if results.episodes else None
    return report


def _check_is_free(folder: Path) -> None:
    is_own = (folder / _REPORT).is_file()
    if folder.exists() and not (is_own or (folder.is_dir() and not any(folder.glob("[!.]*")))):
        raise TaskkitError(
            "this is no empty folder, and no earlier run's", file=folder, remedy="Give --out a new one."
        )


def _resumed(folder: Path, settings: dict[str, Any]) -> Run:
    if not (folder / _REPORT).exists():
        return Run(settings=settings)
    report = read_model(folder / _REPORT, Run)
    if other := next(
        (key for key in settings | report.settings if settings.get(key) != report.settings.get(key)), None
    ):
        message = f"the run in this folder had the {other} {report.settings.get(other)!r}"
        raise TaskkitError(message, file=folder / _REPORT, remedy="Give the same, or another --out.")
    report.episodes = [
        each for each in report.episodes if each.error or (folder / (each.file or "")).is_file()
    ]
    return report


def _save(folder: Path, report: Run) -> None:
    write_atomic(
        folder / _REPORT, report.model_dump_json(indent=1, exclude={"scores", "resumed"}), overwrite=True
    )
