import asyncio
import base64
import json
import subprocess
import sys

import pytest

from taskkit.workspace.pool.processes import await_end, is_alive
from tests.mcp_server.client import agent_in
from tests.workspaces import with_hall

HANGING_TASK = """\
import pathlib, time
from taskkit.sdk import CriteriaTask


class Hang(CriteriaTask):
    apps = ["clock"]
    templates = ["Wait."]
    criteria = {"settings.risingVolume": True}

    async def _prepare(self, env):
        print("this must not reach the client")
        pathlib.Path(__file__).parents[2].joinpath("hanging").touch()
        time.sleep(100)
"""


async def cancel_some_steps(agent):
    started = agent.started()
    call = asyncio.create_task(agent.call("try_steps", steps=["settings.use24Hours.toggle"] * 299))
    await asyncio.sleep(0.3)
    call.cancel()
    await asyncio.to_thread(await_end, started, 8)
    assert len(started) > 2
    assert not any(map(is_alive, started))


async def from_nothing_to_a_proven_task(agent, workspace):
    assert (workspace / (await agent.call("init"))["guide"]).is_file()
    assert (await agent.call("list_tasks"))["total"] == 0
    assert "clock" in [app["id"] for app in (await agent.call("list_apps"))["items"]]
    [screen] = (await agent.call("list_screens", app="clock", find="rising"))["items"]
    [action] = screen["actions"]
    steps = [
        move["id"]
        for move in (await agent.call("find_paths", app="clock", targets=[action]))["ways"]["items"][0]
    ]

    opened = await agent.call("open_phone", app="clock", screenshot=False)
    assert steps[0] in [control["step"] for control in opened["controls"]["items"]]
    [change] = (await agent.call("try_steps", steps=steps))["changes"]["items"]
    assert base64.b64decode(agent.images[0].data).startswith(b"\x89PNG")
    looks = [agent.call("query_state", path=change["path"]), agent.call("look_at_phone", part="steps")]
    state, looked = await asyncio.gather(*looks)
    assert (state["value"], looked["steps"]["items"]) == (True, steps)
    await cancel_some_steps(agent)
    assert await agent.call("close_phone") == {"was_open": True}

    spec = {
        "name": "RiseGently",
        "apps": ["clock"],
        "templates": ["Turn on rising volume in Clock.", "Make my alarms start quietly and get louder."],
        "criteria": {change["path"]: change["after"]},
        "optimal_paths": [steps],
    }
    [draft] = (await agent.call("draft_task", spec=spec, seeds=1))["tasks"]
    assert (draft["id"], draft["verdict"]) == ("clock.RiseGently", "proven")
    assert "proving clock.RiseGently" in agent.progress
    file = workspace / draft["file"]
    assert file.read_text(encoding="utf-8") == draft["code"]
    assert (await agent.call("lint", paths=[draft["file"]]))["total"] == 0
    [user] = (await agent.call("describe_screen", app="clock", node=action))["tasks"]["items"]
    assert (user["id"], user["actions"]) == (draft["id"], [action])

    file.write_text(draft["code"] + '    expected_changes = ["apps.clock"]\n', encoding="utf-8")
    proofs = await agent.call("validate", tasks=[draft["id"]], seeds=1, probes=["solution", "side-effect"])
    [problem] = proofs["items"][0]["problems"]
    assert (proofs["verdicts"], problem["probe"]) == ({"faulty": 1}, "side-effect")
    assert len(problem["changes"]) > 1
    [finding, *_] = (await agent.call("lint", paths=[draft["file"]]))["items"]
    assert (await agent.call("explain_rule", rule=finding["rule"]))["items"][0]["good"]


async def tools_describe_themselves(agent):
    tools = {tool.name: tool for tool in (await agent.client.list_tools()).tools}
    assert all(tool.description for tool in tools.values())
    assert sum(len(tool.model_dump_json(exclude_none=True)) for tool in tools.values()) < 25_000
    writing = {name for name, tool in tools.items() if not tool.annotations.read_only_hint}
    assert {"draft_task", "new_app", "try_steps"} <= writing
    assert writing.isdisjoint({"list_apps", "describe_screen", "query_state", "lint"})
    schema = await agent.client.read_resource("taskkit://schemas/task-spec")
    assert "criteria" in json.loads(schema.contents[0].text)["properties"]
    helpers = await agent.call("list_helpers", app="clock", find="match_date")
    assert helpers["items"][0]["import_line"] == "from taskkit.sdk import match_date"
    rules = await agent.call("explain_rule", rule="TK")
    rest = await agent.call("explain_rule", rule="TK", offset=rules["next_offset"])
    assert rest["items"][0]["code"] > rules["items"][-1]["code"]


async def errors_say_what_to_try(agent, workspace):
    outside = workspace.parent / "outside"
    outside.mkdir()
    (workspace / "link").symlink_to(outside)
    blank = {"app": "clock", "blank": True, "name": "Blank"}
    for tool, arguments, advice in [
        ("describe_screen", {"app": "clok"}, "Nearest: clock"),
        ("describe_screen", {"app": "clock", "screen": "/"}, "It takes: app, node"),
        ("describe_scren", {}, "Nearest: describe_screen"),
        ("find_paths", {"app": "clock", "targets": "/"}, "targets: Input should be a valid list"),
        ("try_steps", {"steps": ["tab.world"]}, "Call open_phone first"),
        ("validate", {"tasks": ["*"]}, "unknown task"),
        (
            "draft_task",
            {"spec": {"name": "A", "apps": ["clock"], "template": []}},
            "spec: template: unknown key",
        ),
        ("draft_task", blank | {"suite": "../../outside"}, "cannot name a suite"),
        ("draft_task", blank | {"name": "../../../../outside/A"}, "cannot name a task"),
        ("new_app", {"app_id": "../../outside/app"}, "id"),
        ("validate", {"tasks": [str(outside)]}, "outside the workspace"),
        ("validate", {"tasks": ["link"]}, "outside the workspace"),
        ("lint", {"paths": ["link/.."]}, "outside the workspace"),
    ]:
        assert advice in await agent.refused(tool, **arguments)
    (workspace / "link").unlink()
    assert not [*outside.iterdir(), *workspace.iterdir()]


async def hanging(agent, workspace, tool, **arguments):
    """A call that is stuck in task code, and the processes that it has started."""
    (workspace / "hanging").unlink(missing_ok=True)
    call = asyncio.create_task(agent.call(tool, **arguments))
    while not (workspace / "hanging").exists():
        assert not call.done(), call.result()
        await asyncio.sleep(0.05)
    started = agent.started()
    assert len(started) > 2
    return call, started


def write_hanging_task(workspace):
    (workspace / "tasks/slow").mkdir(parents=True)
    (workspace / "tasks/slow/tasks.py").write_text(HANGING_TASK)


def test_an_agent_gets_from_an_empty_workspace_to_a_proven_task(tmp_path):
    workspace = tmp_path / "工作 区"
    workspace.mkdir()

    async def session():
        async with agent_in(workspace) as agent:
            await tools_describe_themselves(agent)
            await errors_say_what_to_try(agent, workspace)
            await from_nothing_to_a_proven_task(agent, workspace)
            assert (await agent.call("new_app", app_id="pantry"))["folder"] == "apps_nav/pantry"
            assert (await agent.call("describe_screen", app="pantry"))["transitions"]["total"]

    asyncio.run(session())


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["cancel", "close", "terminate"])
def test_no_browser_outlives_a_call_or_the_connection(tmp_path, ending):
    async def session():
        async with agent_in(tmp_path, mode="legacy") as agent:
            await agent.call("open_phone", app="clock")
            call, started = await hanging(agent, tmp_path, "validate", tasks=["slow"], seeds=1)
            if ending == "terminate":
                agent.server.terminate()
            elif ending == "cancel":
                call.cancel()
                await agent.call("close_phone")
                await asyncio.to_thread(await_end, started, 8)
                assert not any(map(is_alive, started))
        await asyncio.gather(call, return_exceptions=True)
        return started

    write_hanging_task(tmp_path)
    started = asyncio.run(session())
    await_end(started, 5)
    assert not any(map(is_alive, started))


@pytest.mark.slow
def test_the_phone_goes_on_after_a_cancelled_call(tmp_path):
    async def session():
        async with agent_in(tmp_path) as agent:
            await agent.call("open_phone", app="clock")
            await agent.call("try_steps", steps=["tab.settings", "settings.risingVolume.toggle"])
            await cancel_some_steps(agent)
            [change] = (await agent.call("look_at_phone", part="changes"))["changes"]["items"]
            assert change["path"] == "apps.clock.settings.risingVolume"

    asyncio.run(session())


@pytest.mark.slow
def test_the_steps_taken_become_a_task(tmp_path):
    async def session():
        async with agent_in(tmp_path) as agent:
            await agent.call("open_phone", app="clock", screenshot=False)
            assert "no step has been taken" in await agent.refused("study_steps")
            await agent.call("try_steps", steps=[{"id": "alarms.item.toggle", "params": {"alarmId": "a1"}}])
            study = await agent.call("study_steps")
            [goal] = [goal["path"] for goal in study["goals"]["items"] if goal.get("suggested")]
            assert goal == "apps.clock.alarms[id=a1].enabled"
            [item] = [value["name"] for value in study["parameters"] if value["kind"] == "item"]
            wording = [f"Switch the alarm {{{item}}}."]
            made = await agent.call("draft_from_steps", templates=wording, parameters={item: None}, seeds=2)
            assert [draft["verdict"] for draft in made["tasks"]] == ["proven"]

    asyncio.run(session())


@pytest.mark.slow
def test_an_app_model_is_read_tried_and_extended(tmp_path):
    async def session():
        async with agent_in(with_hall(tmp_path)) as agent:
            assert "switch_lamp(on: switch)" in (await agent.call("app_model", app="hall"))["items"]
            done = await agent.call(
                "try_operation", app="hall", operation="switch_fan", arguments={"on": True}
            )
            assert (done["steps"], done["changes"]) == (["fan.toggle"], {"apps.hall.fan": True})
            assert "Nearest: switch_fan" in await agent.refused("try_operation", app="hall", operation="fan")
            await agent.call("open_phone", app="hall", screenshot=False)
            await agent.call("try_steps", steps=["lamp.toggle"])
            [added] = (await agent.call("add_operation", name="light_up"))["items"]
            assert (added["name"], added["verified"]) == ("light_up", True)

    asyncio.run(session())


def test_a_missing_extra_prints_the_command_that_installs_it(tmp_path):
    code = "import sys; sys.modules['anyio'] = None; from taskkit.cli.main import main; main(['mcp'])"
    result = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert "-m pip install 'mcp" in result.stderr
