"""What `new-task` plans with: an action's operation, and the items that it may be done to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from taskkit.appmodel.bench import AppBench, Unsuitable, plain
from taskkit.appmodel.format import Operation
from taskkit.appmodel.lasting import NOTHING_LASTS
from taskkit.appmodel.learner import Learner
from taskkit.author.items import Pick, items_for, path_template, pick_behind, picks_of, step_templates
from taskkit.author.plan import Effect, Plan
from taskkit.author.wording import Wording
from taskkit.base.templates import constant
from taskkit.crawl.performing import perform
from taskkit.crawl.walk import Walk
from taskkit.crawl.walker import Walker
from taskkit.nav.declaration import Action
from taskkit.nav.model import Node
from taskkit.state.paths import Segment, parse


@dataclass(frozen=True)
class Experiments:
    bench: AppBench
    walker: Walker
    wording: Wording
    known: Sequence[Operation]
    """Those of the app's model, if it has been learnt."""

    async def operation_of(self, node: Node, actions: Sequence[Action]) -> Operation:
        """From the model; or else only this one is learnt. Several actions are the options of one."""
        ids = {action.id for action in actions}
        for known in (each for each in self.known if each.tried):
            if ids & {step.id for step in self.bench.call(known).steps()}:
                return known
        learner, problems = Learner(self.bench), []
        for action in actions:
            done = await perform(self.walker, node, action)
            try:
                if not (done.way and done.changes):
                    raise Unsuitable(done.cause or NOTHING_LASTS)
                sketch = await learner.sketch(done.way, plain(done.steps), action.id)
                return await learner.complete(sketch, forms=False)
            except Unsuitable as problem:  # as for the option that is chosen already
                problems.append(problem)
        raise problems[0]

    def plan(
        self,
        effect: Effect,
        walk: Walk,
        page: Walk,
        judged: Sequence[Segment],
        subject: str,
        pick: Pick | None = None,
        **details: Any,
    ) -> Plan:
        """The plan for a walk, widened from its item to all its like. Its deed is done on `page`."""
        pick = pick or pick_behind(judged, picks_of(walk))
        # A plan's paths are from the app's own state.
        own = self.bench.state["apps"][self.bench.app.id]
        pick = pick and replace(pick, page=replace(pick.page, state_of_app=own))
        items = items_for(pick, judged, page) if pick else None
        title = self.wording.page_for(subject, pick.page if pick else page)
        path = path_template(judged, pick, items)
        start = {path_template(parse(key), pick, items): value for key, value in walk.prepare.items()}
        # The task itself starts its goal unmet.
        start.pop(path, None)
        return Plan(
            effect=effect,
            actions=tuple(s.id for s in walk.steps[len(page.steps) :] if not s.id.startswith("system.")),
            steps=tuple(step_templates(walk.steps, pick, items)),
            path=path,
            start={key: constant(value) for key, value in start.items()},
            subject=subject,
            page=None if items and items.source else title,
            items=items,
            **details,
        )
