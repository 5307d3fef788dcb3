"""Instances of a task, and a replay of one with a picture and a diff for each step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from taskkit.appmodel.crawl.record import StateChange
from taskkit.phone.records import StepRecord
from taskkit.phone.steps import Step
from taskkit.phone.window import as_data_url
from taskkit.proof.answers import as_reply
from taskkit.proof.episode import Episode, open_episode
from taskkit.proof.kept_solutions import usual_solution
from taskkit.proof.report import Sample
from taskkit.proof.runs import follow
from taskkit.proof.solution import Unsolved
from taskkit.proof.true_answer import Answer, true_answer
from taskkit.workspace.adapters import Judgement, Snapshot
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session


class Frame(BaseModel):
    """The phone after a step; the first is the start."""

    title: str
    label: str = Field(default="", description="The step's declared label, or the words on its control.")
    screenshot: str
    aimed_at: tuple[int, int] | None = Field(
        default=None, description="Where the step touched the frame before, if it did so without scrolling."
    )
    route: dict[str, Any]
    agent_actions: int = 0
    changes: list[StateChange] = []
    failure: str | None = None
    reward: float | None = None


class Film(BaseModel):
    seed: int
    instruction: str
    params: dict[str, Any]
    frames: list[Frame]
    has_solution: bool
    judgement: Judgement | None
    reply: str | None = Field(default=None, description="The answer, if it was given in words.")


async def sample(session: Session, task: TaskRef, seed: int) -> Sample:
    async with open_episode(session, task, seed) as episode:
        return Sample(seed=seed, instruction=episode.instruction, params=episode.params)


async def film(
    session: Session, task: TaskRef, seed: int, steps: Sequence[Step] | None, answer: Answer | None
) -> Film:
    """Of these steps and this answer; by default, of the task's solution and its true answer."""
    steps = await _solution(session, task, seed) if steps is None else steps
    async with open_episode(session, task, seed) as episode:
        camera = _Camera(episode)
        await camera.shoot("Start")
        for number, step in enumerate(steps or (), start=1):
            session.report(f"step {number}/{len(steps or ())}")
            replay = await episode.phone.replay([step])
            if replay.failure:
                await camera.shoot(str(step), failure=replay.failure.message.replace("step 1, ", "", 1))
                break
            await camera.shoot(str(step), replay.steps)
        is_whole = steps is not None and not camera.frames[-1].failure
        if is_whole and answer is None:
            answer = await true_answer(episode, camera.last)
        return Film(
            reply=as_reply(answer.entries) if answer and answer.entries and not episode.fields else None,
            seed=seed,
            instruction=episode.instruction,
            params=episode.params,
            judgement=await _answer_and_judge(episode, camera, answer)
            if is_whole and answer is not None
            else None,
            frames=camera.frames,
            has_solution=steps is not None,
        )


async def _solution(session: Session, task: TaskRef, seed: int) -> list[Step] | None:
    """A generator's steps are known only once it has run."""
    async with open_episode(session, task, seed) as episode:
        solution = usual_solution(session.layout, task, episode.task)
        try:
            return (await follow(episode, solution)).steps if solution else None
        except Unsolved:
            return None


async def _answer_and_judge(episode: Episode, camera: _Camera, answer: Answer) -> Judgement | None:
    if not (answer.entries and episode.fields):
        return await episode.judge(camera.last, as_reply(answer.entries) if answer.entries else None)
    sheet = await episode.phone.fill_sheet(answer.entries, submit=answer.submitted)
    title = f"Answer: {as_reply(answer.entries)}"
    await camera.shoot(title, sheet.steps, failure=sheet.failure.message if sheet.failure else None)
    return await episode.judge(camera.last) if sheet.ok else None


class _Camera:
    def __init__(self, episode: Episode) -> None:
        self.frames: list[Frame] = []
        self.last = episode.baseline
        self._episode = episode

    async def shoot(self, title: str, taken: Sequence[StepRecord] = (), failure: str | None = None) -> None:
        phone = self._episode.phone
        before, self.last = self.last, await Snapshot.of(phone)
        changes = self._episode.changes(self.last, before) if self.frames else []
        gestures = sum(len(record.gestures) for record in taken)
        self.frames.append(
            Frame(
                title=title,
                label=self._label(taken[0], before) if len(taken) == 1 else "",
                screenshot=as_data_url(await phone.screenshot()),
                aimed_at=taken[0].point if gestures == 1 else None,
                route=self.last.route,
                agent_actions=gestures,
                changes=[StateChange(path=c.path, before=c.before, after=c.after) for c in changes],
                failure=failure,
            )
        )

    def _label(self, record: StepRecord, before: Snapshot) -> str:
        """An icon has no words but those that it happens to stand beside."""
        graph = self._episode.session.graph(before.route.get("app", ""))
        labels = {edge.id: edge.label.partition(" → ")[0] for edge in graph.edges} if graph else {}
        labels |= {action.id: action.label for _, action in graph.actions()} if graph else {}
        return labels.get(record.step.id) or record.text.partition("\n")[0]
