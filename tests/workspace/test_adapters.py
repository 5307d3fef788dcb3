"""Task code may change the states that it is given, and no other instance or judgement sees that."""

import asyncio
import json
import sys

import pytest

from taskkit.sdk import BaseTask
from taskkit.workspace.adapters import adapter_for
from taskkit.workspace.layout import find_layout
from taskkit.workspace.snapshot_phone import SnapshotPhone, Still, Stills

STATE = {"os": {"settings": {"wifi": True}}, "apps": {"notes": {"items": [1]}, "clock": {"alarms": [7]}}}


class Scribbler(BaseTask):
    templates = ("Do nothing",)
    apps = ("notes",)

    async def _post_sample(self, env):
        state = await env.get_state()
        state["apps"]["clock"]["alarms"].append(8)
        state["os"]["settings"]["wifi"] = False

    def check_goals(self, input):
        input.apps["clock"]["alarms"].append(9)
        return [{"field": "alarms", "passed": True}]


@pytest.fixture
def adapter(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    return adapter_for(find_layout(tmp_path))


@pytest.fixture
def stills(tmp_path):
    for name, state in {"_pristine": STATE, "notes": {}}.items():
        (tmp_path / f"{name.encode().hex()}.json").write_text(json.dumps(Still(state=state).model_dump()))
    return Stills(tmp_path, phone=None)


async def scribble(adapter, stills):
    task = adapter.instantiate(Scribbler, "suite", 0, {})
    start = await adapter.start(task, adapter.env(SnapshotPhone(stills)))
    return start, await adapter.judge(task, start, start, None), await stills.pristine()


def test_what_task_code_writes_into_a_state_stays_there(adapter, stills):
    start, judgement, pristine = asyncio.run(scribble(adapter, stills))
    assert start.state == pristine.state == STATE
    assert [warning["field"] for warning in judgement.warnings] == ["apps.clock.alarms[+=9]"]
