"""The recorded steps taken once more, with the page that each was taken on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from taskkit.appmodel.crawl.lab import Lab, Opening, changes_between
from taskkit.appmodel.crawl.observer import Sight
from taskkit.base.errors import TaskkitError
from taskkit.phone.records import StepRecord
from taskkit.phone.steps import Step
from taskkit.state.diff import Change
from taskkit.workspace.adapters import Snapshot
from taskkit.workspace.session import Session


@dataclass(frozen=True)
class Stage:
    """Where a recording is replayed: from the start that its task would have."""

    session: Session
    lab: Lab
    apps: tuple[str, ...]

    @classmethod
    async def of(cls, session: Session, apps: Sequence[str]) -> Stage:
        return cls(session, Lab(await session.phone(), lambda: session.report(None)), tuple(apps))

    async def changes_of(self, steps: Sequence[Step], *, later: bool = False) -> list[Change] | None:
        """None if a step cannot be taken."""
        trial = await self.lab.trial(Opening(self.apps, later=later), [], steps)
        return trial.changes if trial.replay.ok else None


@dataclass(frozen=True)
class Taken:
    step: Step
    record: StepRecord
    page: Sight
    """Before the step."""
    next_page: Sight
    before: Snapshot
    after: Snapshot

    @property
    def changes(self) -> list[Change]:
        return changes_between(self.before.state, self.after.state)

    @property
    def label(self) -> str:
        return self.record.text.partition("\n")[0].strip()

    @property
    def app(self) -> str | None:
        app: str | None = self.before.route.get("app")
        return app

    @property
    def given(self) -> str | None:
        """What it typed, spelt, or turned a wheel to."""
        return str(self.step.params["value"]) if "value" in self.step.params else None

    @property
    def keeps_its_page(self) -> bool:
        return self.before.route == self.after.route


async def retake(stage: Stage, steps: Sequence[Step]) -> list[Taken]:
    phone, start = stage.lab.phone, Opening(stage.apps)
    await stage.lab.go(start)
    taken, page = [], Sight(**dict(await phone.survey()))
    for number, step in enumerate(steps, start=1):
        before = await Snapshot.of(phone)
        replay = await stage.lab.go(start, steps[:number])
        if replay.failure:
            cause = replay.failure.message.partition("\n")[0].removeprefix("step 1, ")
            raise TaskkitError(
                f"the recording does not replay: step {number}, {cause}",
                remedy="Undo back to that step, and take it another way.",
            )
        after, next_page = await Snapshot.of(phone), Sight(**dict(await phone.survey()))
        taken.append(Taken(step, replay.steps[0], page, next_page, before, after))
        page = next_page
    return taken
