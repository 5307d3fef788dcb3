"""An invented app's data, and a phone that is only that data."""

import asyncio
from copy import deepcopy

from taskkit.sdk import Observation, judge
from taskkit.sdk.episode import instantiate, start
from taskkit.state.merge import merge

STATE = {
    "apps": {
        "garden": {
            "settings": {"reminders": True, "unit": "ml"},
            "plants": [
                {"id": "p1", "name": "Fern", "room": "Hall", "water": 120, "at": "07:30", "done": False},
                {
                    "id": "p2",
                    "name": "Fern Junior",
                    "room": "Study",
                    "water": 80,
                    "at": "18:00",
                    "done": False,
                },
                {"id": "p3", "name": "绿萝", "room": "Attic", "water": 200, "at": "21:15", "done": False},
            ],
            "tags": ["indoor", "shade"],
        },
        "diary": {"pages": 4},
    },
    "os": {"time": {"timestamp": 1_900_000_000_000}, "settings": {"wifi": True}},
}


class DataPhone:
    def __init__(self):
        self.calls = []
        self.state = {}

    async def reset(self, app_ids=None):
        self.calls.append(("reset", app_ids))
        self.state = deepcopy(STATE)

    async def open_app(self, app, wait_stable=False):
        self.calls.append(("open_app", app))

    async def warm_apps(self, apps):
        self.calls.append(("warm_apps", apps))

    async def get_state(self, required_apps=None):
        return deepcopy(self.state)

    async def set_state(self, patch, deep=True, reload=False):
        self.state = merge(self.state, patch)

    async def get_observation(self):
        return Observation(deepcopy(self.state), {"app": "garden", "path": "/"})


def task_class(base, **attributes):
    return type("Chore", (base,), {"templates": ["Tend the garden"], "apps": ["garden"], **attributes})


class Episode:
    def __init__(self, cls, seed=0, **params):
        self.phone = DataPhone()
        self.task = instantiate(cls, "garden", seed, **params)
        self.baseline = asyncio.run(start(self.task, self.phone))

    def verdict(self, patch=None, *, garden=None, sheet=None, submitted=True, route=None, reply=None):
        state = merge(merge(self.phone.state, patch or {}), {"apps": {"garden": garden or {}}})
        if sheet is not None:
            answers = {str(position): entry for position, entry in enumerate(sheet)}
            state["apps"]["answer_sheet"].update(answers=answers, submitted=submitted)
        return judge(self.task, self.baseline, Observation(state, route or self.baseline.route), reply)
