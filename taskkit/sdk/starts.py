"""Making a task begin with its goal unmet.

This file imports only the standard library, so that a benchmark can have a copy.
"""

from __future__ import annotations

from functools import reduce
from types import SimpleNamespace
from typing import Any


async def flip_if_met(task: Any, env: Any, *switches: str) -> None:
    """For `_post_sample`: if the task's checks hold already, these switches start the other way.

    Each is a path from the root of the state, such as `apps.clock.settings.vibrate`.
    """
    state = await env.get_state()
    start, apps, system = SimpleNamespace(state=state, route={}), state["apps"], state["os"]
    idle = SimpleNamespace(init_obs=start, last_obs=start, route={}, answer=None)
    vars(idle).update(apps=apps, apps_init=apps, os=system, os_init=system)
    if not all(each.get("passed") for each in task.check_goals(idle)):
        return
    for keys in (each.split(".") for each in switches):
        patch: Any = not reduce(lambda node, key: node[key], keys, state)
        for key in reversed(keys):
            patch = {key: patch}
        await env.set_state(patch, deep=True, reload=False)
