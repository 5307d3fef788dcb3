"""Taking recorded steps from the start that their task would have."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from taskkit.phone.phone import Phone
from taskkit.phone.steps import Step
from taskkit.state.allow import unexcused
from taskkit.state.diff import Change, diff
from taskkit.workspace.adapters import Snapshot
from taskkit.workspace.session import Session


async def begin(session: Session, apps: Sequence[str]) -> Phone:
    """A task on one app starts in it, and a task on several on the home screen."""
    session.report(None)
    phone = await session.phone()
    await phone.reset(apps)
    await (phone.open_app(apps[0]) if len(apps) == 1 else phone.warm_apps(apps))
    return phone


@dataclass(frozen=True)
class Replayer:
    session: Session
    apps: Sequence[str]

    def changes(self, before: Snapshot, after: Snapshot) -> list[Change]:
        """Those that a judge would see."""
        ignored = self.session.adapter.package.BaseTask.always_ignore
        return unexcused(diff(before.state, after.state), ignored)

    async def changes_of(self, steps: Sequence[Step]) -> list[Change] | None:
        """None if a step cannot be taken."""
        phone = await begin(self.session, self.apps)
        start = await Snapshot.of(phone)
        if not (await phone.replay(steps)).ok:
            return None
        return self.changes(start, await Snapshot.of(phone))
