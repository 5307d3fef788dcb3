"""Turning findings and runs into what a report shows."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from taskkit.appmodel.crawl.record import StateChange
from taskkit.base.errors import TaskkitError
from taskkit.base.files import keep_in_cache
from taskkit.phone.records import Replay
from taskkit.proof.case import Case
from taskkit.proof.causes import cause_of
from taskkit.proof.episode import Episode, open_episode
from taskkit.proof.findings import Exhibit, Finding
from taskkit.proof.instance import Instance
from taskkit.proof.report import Counterexample, ProbeResult, ReplayedStep, Sample
from taskkit.workspace.adapters import Snapshot


def sample_of(case: Case) -> Sample:
    instance, run = case.instance, case.run
    sample = Sample(seed=instance.seed, instruction=instance.instruction, params=instance.params)
    if run:
        sample.steps, sample.sheet_steps, sample.answers = (
            _steps(run.replay),
            _steps(run.sheet),
            [*run.entries],
        )
    return sample


def result_of(name: str, seed: int, finding: Finding) -> ProbeResult:
    return ProbeResult(
        name=name,
        status=finding.status,
        seed=seed,
        reason=finding.reason,
        warning=finding.warning,
        fault=finding.fault,
        lax_path=finding.lax_path,
        withholds_proof=finding.withholds_proof,
    )


async def documented(name: str, instance: Instance, finding: Finding, *, browser: bool) -> ProbeResult:
    """The result of a failure, with its counterexample, its cause and a screenshot."""
    result = result_of(name, instance.seed, finding)
    if (exhibit := finding.exhibit) is None:
        return result
    result.counterexample = Counterexample(
        instruction=instance.instruction,
        steps=[step.to_json() for step in exhibit.steps],
        broke_at=exhibit.broke_at,
        edits=list(exhibit.edits),
        answers=list(exhibit.answer.entries),
        submitted=exhibit.answer.submitted,
        diff=[
            StateChange(path=c.path, before=c.before, after=c.after) for c in instance.changes(exhibit.end)
        ],
    )
    result.cause = await cause_of(instance, finding)
    if browser:
        layout = instance.session.layout
        file = layout.cache_dir / "screenshots" / f"{instance.ref.id}-{name}-seed{instance.seed}.png"
        if keep_in_cache(file, await _photograph(instance, exhibit, shows_sheet=name != "answer-visible")):
            result.screenshot = layout.relative(file)
    return result


async def _photograph(instance: Instance, exhibit: Exhibit, *, shows_sheet: bool) -> bytes:
    async with open_episode(instance.session, instance.ref, instance.seed) as episode:
        phone = episode.phone
        arrived = (await phone.replay(exhibit.steps)).ok
        if exhibit.edits:
            with suppress(TaskkitError):  # an app need not be able to draw a state that it did not make
                await _impose(episode, exhibit.end)
        elif arrived and shows_sheet and exhibit.answer.entries and episode.fields:
            await phone.fill_sheet(exhibit.answer.entries, submit=exhibit.answer.submitted)
        return await phone.screenshot()


async def _impose(episode: Episode, end: Snapshot) -> None:
    patch: dict[str, dict[str, Any]] = {"apps": {}, "os": {}}
    for change in episode.changes(end, await Snapshot.of(episode.phone)):
        group, section = (str(getattr(segment, "name", "")) for segment in change.segments[:2])
        patch[group][section] = end.state[group].get(section)
    await episode.phone.set_state(patch, deep=False)
    if end.route and end.route != await episode.phone.route():
        await episode.phone.open_link(end.route["app"], end.route["path"])


def _steps(replay: Replay | None) -> list[ReplayedStep]:
    return [
        ReplayedStep(
            id=record.step.id,
            params=dict(record.step.params),
            text=record.text,
            point=record.point,
            box=record.box,
            route=record.route.get("path"),
            gestures=record.gestures,
        )
        for record in (replay.steps if replay else ())
    ]
