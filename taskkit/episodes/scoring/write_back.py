"""What runs give back to their tasks: a difficulty, a split to train on, and a solution."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from taskkit.base.errors import TaskkitError
from taskkit.base.files import rewrite, write_atomic
from taskkit.base.levels import BUDGETS
from taskkit.episodes.actions import TOUCHES, Action
from taskkit.episodes.episode_file import RecordedEpisode
from taskkit.episodes.export.sides import TRAIN, Sides
from taskkit.episodes.messages import Start
from taskkit.episodes.play import open_play
from taskkit.episodes.scoring.scores import TemplateScore
from taskkit.episodes.stage import stage_of
from taskkit.lint.splits import is_as_written, split_text
from taskkit.phone.steps import Step
from taskkit.proof.episode import Episode, open_episode
from taskkit.proof.kept_solutions import keep
from taskkit.proof.repair.edits import SetAttributes
from taskkit.proof.runs import take
from taskkit.proof.solver.parameters import generalised
from taskkit.proof.solver.script import yielding
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.session import Session

_SHEET = "answer_sheet"
_GESTURES = {"DOUBLE_TAP": "doubleTap", "LONG_PRESS": "longPress"}


def write_difficulties(layout: Layout, scores: Sequence[tuple[TaskRef, TemplateScore]]) -> Iterator[str]:
    """The level sets the budget, so a task keeps the one by which it was measured as `max_steps`."""
    for task, score in scores:
        if (level := score.proposed_difficulty) in (None, score.difficulty):
            continue
        kept = {"max_steps": str(BUDGETS[score.difficulty])} if score.difficulty in BUDGETS else {}
        edit = SetAttributes(layout.relative(task.file), task.name, {"difficulty": json.dumps(level)}, kept)
        try:
            before = task.file.read_bytes()
            rewrite(task.file.resolve(), before, edit.applied(before))
            yield f"{task.id} is now {level}."
        except TaskkitError as error:
            yield f"{task.id} was left alone: {error.message}."


def write_split(layout: Layout, name: str, scores: Sequence[tuple[TaskRef, TemplateScore]]) -> str:
    """Of the tasks that are sometimes solved. In any other group, no episode has an advantage."""
    if not name.replace("_", "").replace("-", "").isalnum():
        raise TaskkitError(f"{name!r} cannot name a split", remedy="Use letters, digits, _ and -.")
    sides, file = Sides(layout), conventions_of(layout).splits_folder / f"{name}.txt"
    middling = [task for task, score in scores if 0 < score.successes < score.episodes]
    ids = [task.id for task in middling if sides.side_of(task) == TRAIN and not sides.leak_of(task)]
    if file.exists() and not is_as_written(file):
        raise TaskkitError("somebody else wrote or edited this split", file=file, remedy="Give another name.")
    write_atomic(file, split_text(ids), overwrite=True)
    held = f" {len(middling) - len(ids)} more are kept for testing." * (len(ids) < len(middling))
    return f"{layout.relative(file)} lists the {len(ids)} that are sometimes solved.{held}"


async def take_as_solution(session: Session, item: tuple[TaskRef, RecordedEpisode]) -> str:
    """Each tap becomes the step of its control, so that the solution serves other seeds too."""
    task, recorded = item
    handset, steps = (await stage_of(session, 1).seat(0)).handset, list[Step]()
    async with open_play(
        session, handset, Start(task, recorded.start.seed, version=recorded.start.version)
    ) as play:
        for line, before in zip(recorded.steps, [recorded.start, *recorded.steps], strict=False):
            if line.action and not line.invalid:
                steps += (
                    await _steps_for(play.episode, line.action)
                    if _SHEET not in (before.app, line.app)
                    else []
                )
                await play.act(line.action)
    async with open_episode(session, task, recorded.start.seed) as episode:
        if not (steps and (await take(episode, steps)).passed):
            return f"{task.id} got no solution: the steps of {recorded.file.name} do not pass."
    file = keep(session.layout, task, yielding(generalised(steps, episode.params)))
    return f"{task.id} has {recorded.file.name} as its solution, in {file and session.layout.relative(file)}."


async def _steps_for(episode: Episode, action: Action) -> list[Step]:
    kind, steps = action["type"], []
    if "point" in action and kind in (*TOUCHES, "TYPE"):
        x, y = action["point"]
        boxed = [
            (each.box, each.step)
            for each in (await episode.phone.survey()).open_controls
            if each.box and each.step
        ]
        under = [(box, step) for box, step in boxed if box[0] <= x <= box[2] and box[1] <= y <= box[3]]
        under.sort(key=lambda pair: (pair[0][2] - pair[0][0]) * (pair[0][3] - pair[0][1]))
        is_plain = under and kind not in _GESTURES and under[0][1].id != "system.type"
        gesture = {"gesture": _GESTURES[kind]} if kind in _GESTURES else {}
        steps.append(
            under[0][1] if is_plain and kind != "TYPE" else Step("system.tap", {"point": [x, y], **gesture})
        )
    if kind == "TYPE":
        steps.append(Step("system.type", {"value": action["value"]}))
    elif kind in ("SWIPE", "DRAG"):
        steps.append(Step("system.swipe", {"from": action["point1"], "to": action["point2"]}))
    elif kind in ("BACK", "HOME", "ENTER"):
        steps.append(Step(f"system.{kind.lower()}"))
    elif kind == "AWAKE":
        names = {app.id: app.name for app in episode.session.apps.values()}
        steps.append(Step("system.open", {"app": episode.session.adapter.app_named(action["value"], names)}))
    return steps
