"""The values on a recording's last page that its task could ask for."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from taskkit.appmodel.crawl.lab import Opening
from taskkit.appmodel.crawl.observer import Sight
from taskkit.appmodel.crawl.shown import values_on
from taskkit.author.recording.draft import Effect
from taskkit.author.recording.scene import Stage, Taken
from taskkit.base.names import words
from taskkit.state.merge import as_patch
from taskkit.state.paths import Filter, Key, lookup, parse


async def questions_of(stage: Stage, taken: Sequence[Taken], picked: Collection[str]) -> list[Effect]:
    """Those that the steps left alone. In a list, only those of a record that a step chose."""
    steps, start, end = [each.step for each in taken], taken[0].before.state, taken[-1].after.state

    async def look(probes: dict[str, Any]) -> Sight:
        replay = await stage.lab.go(Opening(stage.apps, as_patch(probes)), steps)
        return Sight(**dict(await stage.lab.phone.survey())) if replay.ok else Sight(failure="failed")

    stage.session.report("finding what the last page shows")
    own = {"apps": {app: start["apps"].get(app) for app in stage.apps}}
    questions = []
    for shown in await values_on(taken[-1].next_page, own, steps, look):
        place, value = parse(shown.path), lookup(start, shown.path)
        is_named = all(part.value in picked for part in place if isinstance(part, Filter))
        if is_named and value == lookup(end, shown.path):
            label = shown.label or " ".join(words([part.name for part in place if isinstance(part, Key)][-1]))
            questions.append(
                Effect(path=shown.path, kind="answer", after=value, label=label, step=len(steps) - 1)
            )
    return questions
