"""Programs on the bundled phone. The apps are learnt once, and each test takes a copy of that workspace."""

import asyncio
import json
import shutil
from contextlib import closing
from dataclasses import replace

import pytest

import taskkit
from taskkit.author.recording.draft import Choices
from taskkit.author.recording.recorder import Recorder
from taskkit.base.errors import TaskkitError
from taskkit.proof.episode import open_episode
from taskkit.state.merge import merge
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.layout import find_layout
from taskkit.workspace.pool.worker import Worker
from tests.docs.manual import PAGES, blocks
from tests.mcp_server.client import agent_in
from tests.recording.using import use

ORDER = """\
# 下单
order = shop.create_order(note=pick())
clock.create_alarm(label=order.number, time=clock.alarms.smallest("time").time - minutes(30))
"""


@pytest.fixture(scope="module", autouse=True)
def own_cache():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TASKKIT_CACHE_DIR", raising=False)
        yield


@pytest.fixture(scope="module")
def learnt(tmp_path_factory, own_cache):
    folder = tmp_path_factory.mktemp("learnt")
    taskkit.app_models("clock", "shop", workspace=folder)
    return folder


@pytest.fixture
def workspace(learnt, tmp_path):
    return shutil.copytree(learnt, tmp_path / "我的 work")


def build(workspace, text, **options):
    (workspace / "chore.py").write_text(text, encoding="utf-8")
    return taskkit.task_from_program("chore.py", workspace=workspace, **{"seeds": 1, **options}).tasks[0]


def test_a_result_is_carried_into_another_app(workspace, run_here):
    (workspace / "order and wake.py").write_bytes(ORDER.replace("\n", "\r\n").encode("utf-8-sig"))
    ended = run_here(
        "new-task", "--program", "order and wake.py", "--seeds", "1", "--format", "json", cwd=workspace
    )
    (task,) = json.loads(ended.stdout)["tasks"]
    assert (ended.returncode, task["id"], task["verdict"]) == (0, "crossapp.OrderAndWake", "proven")
    assert "ranks the other way round (line 3)" in task["mutants"]["refused"]
    assert "says the values inside a sentence (line 3)" in task["mutants"]["accepted"]
    assert (workspace / task["program_file"]).read_text(encoding="utf-8") == ORDER
    assert 'Copy(records(state,"apps.shop.cart")' in "".join(
        (workspace / task["file"]).read_text("utf-8").split()
    )
    assert taskkit.lint_paths(workspace=workspace).findings == []


@pytest.mark.slow
def test_a_count_is_seen_and_the_kept_program_builds_it_again(workspace):
    task = build(
        workspace, "ask(shop.items.where(price=above(pick(20, 30))).count())", instructions=["Over {price}?"]
    )
    assert task.verdict == "proven"
    assert task.samples[0].instruction.startswith(("Over 20?", "Over 30?"))
    assert any(step.id == "system.skim" and step.gestures for step in task.samples[0].steps)

    kept, file = workspace / task.program_file, workspace / task.file
    with pytest.raises(TaskkitError, match="another program has the name Chore"):
        build(workspace, "ask(shop.user.points)")
    kept.write_text("ask(shop.user.points)\n")
    assert taskkit.task_from_program(kept, workspace=workspace, seeds=1).tasks[0].id == task.id
    assert "user.points" in file.read_text(encoding="utf-8")

    file.write_bytes(edited := file.read_bytes() + b"# mine\n")
    with pytest.raises(TaskkitError, match="edited since it was built"):
        taskkit.task_from_program(kept, workspace=workspace)
    assert file.read_bytes() == edited


def test_a_plain_program_gives_a_declarative_class_a_spec_and_a_test(workspace, tool):
    text = (
        'alarm = pick(clock.alarms, among=["Stand-up", "Wake up"])\nclock.set_alarm_repeat(alarm, "Daily")\n'
    )
    task = build(workspace, text, with_test=True)
    assert task.verdict == "proven"
    assert task.spec["criteria"] == {"alarms[id={alarm_id}].repeat": "daily"}
    assert task.spec["parameters"]["_alarm"]["only"] == {"id": ["a2", "a4"]}
    assert "optimal_paths" in (workspace / task.file).read_text(encoding="utf-8")
    assert "2 passed" in tool(workspace, "pytest", "-q", "tasks")
    (workspace / "spec.json").write_text(json.dumps(task.spec))
    (again,) = taskkit.task_from_spec("spec.json", name="Again", workspace=workspace, seeds=1).tasks
    assert again.verdict == "proven"


def test_an_orders_total_stays_with_its_lines(workspace):
    task = build(
        workspace, 'ask(shop.orders.largest("total").number)', with_test=True, instructions=["Which?"]
    )
    source = (workspace / task.file).read_text(encoding="utf-8")
    assert (task.verdict, task.spec) == ("proven", None)
    assert 'start.shuffle("apps.shop.orders", ["id", "number", "date"])' in source
    assert ".total" not in source.partition("def arrange")[2].partition("def ")[0]


def test_a_page_that_does_not_show_what_is_read_is_refused(workspace):
    with pytest.raises(TaskkitError, match="shows `points`") as raised:
        build(workspace, 'shop.look("tab.cart")\nask(shop.user.points)')
    assert raised.value.line == 2
    assert not (workspace / "tasks").exists()


def test_an_operation_is_a_step_of_a_hand_written_solution(workspace):
    (workspace / "tasks/own").mkdir(parents=True)
    (workspace / "tasks/own/tasks.py").write_text("""
from taskkit.sdk import CriteriaTask

class Quiet(CriteriaTask):
    templates = ["Snooze for 20 minutes, and make the early alarm daily."]
    apps = ["clock"]
    criteria = {"settings.snoozeMinutes": 20, "alarms[id=a1].repeat": "daily"}

    def solution(self, look):
        yield from look.operation("clock.set_snooze_minutes", snooze_minutes="20 minutes")
        yield from look.operation("clock.set_alarm_repeat", alarm="a1", repeat="Daily")
""")
    (proof,) = taskkit.validate(workspace=workspace, seeds=[0], probes=["solution"], jobs=1).tasks
    assert [probe.status for probe in proof.probes] == ["passed"]
    assert [step.id for step in proof.samples[0].steps].count("system.back") == 2


PROGRAMS = [
    text
    for page in ("docs/programs.md", "README.md")
    for text in blocks(PAGES[page], "python")
    if not any(word in text for word in ("import ", "def ", "class "))
]


@pytest.mark.slow
@pytest.mark.parametrize("text", dict.fromkeys(PROGRAMS))
def test_each_program_of_the_manual_is_proven(learnt, text, request):
    assert (
        build(learnt, text, name=f"Shown{request.node.callspec.indices['text']}", seeds=3).verdict == "proven"
    )


GYM = {
    "name": "FromSpec",
    "apps": ["clock"],
    "templates": ["Add an alarm labelled “Gym”."],
    "creates": [{"path": "alarms", "content": {"label": "Gym", "enabled": True}}],
    "expected_changes": ["alarms[+1]"],
    "optimal_paths": [
        ["newAlarm.open", {"id": "newAlarm.label.input", "params": {"value": "Gym"}}, "newAlarm.form.submit"]
    ],
}
ALARM = {"label": "Gym", "time": "07:00", "repeat": "once", "vibrate": True, "enabled": True}
ENDINGS = {
    "right": ([{}], True),
    "a space too many": ([{"label": "Gym "}], True),
    "an open field": ([{"repeat": "daily"}], True),
    "twice": ([{}, {}], False),
    "switched off": ([{"enabled": False}], False),
    "another label": ([{"label": "Gym day"}], False),
}


async def verdicts(session, task):
    async with open_episode(
        session, task, 0, dict.fromkeys({"label"} & session.task_class(task).parameters.keys(), "Gym")
    ) as run:
        wanted = {**ALARM, "time": run.params.get("time", ALARM["time"])}
        found = {}
        for name, (edits, _) in ENDINGS.items():
            new = [{**wanted, "id": f"new{at}", **each} for at, each in enumerate(edits)]
            state = merge(run.baseline.state, {"apps": {"clock": {"alarms[]": new}}})
            found[name] = (await run.judge(replace(run.baseline, state=state))).success
    return found


@pytest.mark.slow
def test_each_door_gives_the_same_judge(workspace):
    common = {"workspace": workspace, "seeds": 1}
    (workspace / "spec.json").write_text(json.dumps(GYM))
    recording = taskkit.record_steps("clock", GYM["optimal_paths"][0], workspace=workspace)
    made = [
        *taskkit.new_task("clock", actions=["newAlarm.form.submit"], name="FromAction", **common).tasks,
        *taskkit.task_from_spec("spec.json", **common).tasks,
        *taskkit.task_from_recording(recording, name="FromRecording", **common).tasks,
        *taskkit.generate("clock", families=["create_record"], suite="made", jobs=1, **common).tasks[:1],
    ]
    assert [each.verdict for each in made] == ["proven"] * 4
    assert (
        (workspace / made[0].program_file)
        .read_text("utf-8")
        .endswith("clock.create_alarm(label=label, time=time)\n")
    )
    layout = find_layout(workspace)
    with Worker(layout) as worker:
        found = {
            t.id: worker.run(verdicts, t) for t in Catalog(layout).tasks() if t.id in [m.id for m in made]
        }
    assert found == {each.id: {name: passes for name, (_, passes) in ENDINGS.items()} for each in made}


@pytest.mark.slow
def test_the_explorers_recorder_and_mcp_give_that_judge_too(workspace):
    steps, said = GYM["optimal_paths"][0], GYM["templates"]

    async def through_mcp():
        async with agent_in(workspace) as agent:
            program = 'clock.create_alarm(label=pick("Gym", "Swim"))'
            await agent.call("draft_task", program=program, name="ByProgram", seeds=1)
            await agent.call("draft_task", spec=GYM, name="BySpec", seeds=1)
            await agent.call("open_phone", app="clock")
            await agent.call("try_steps", steps=steps)
            await agent.call("draft_from_steps", templates=said, name="BySteps", seeds=1)

    asyncio.run(through_mcp())
    layout = find_layout(workspace)
    recorder, choices = Recorder(layout), Choices(name="ByHand")
    with closing(recorder.worker):
        use(recorder, "clock", "newAlarm.open", "newAlarm.label.input", "=Gym", "newAlarm.form.submit")
        recorder.stop()
        recorder.prove(choices, [0])
        recorder.save(choices)
    with Worker(layout) as worker:
        found = {t.name: worker.run(verdicts, t) for t in Catalog(layout).tasks() if t.name.startswith("By")}
    wanted = {name: passes for name, (_, passes) in ENDINGS.items()}
    assert found == dict.fromkeys(["ByProgram", "BySpec", "BySteps", "ByHand"], wanted)


@pytest.mark.slow
def test_two_records_are_not_compared_by_a_number_that_their_pages_show_otherwise(workspace):
    program = (
        "one = pick(wechat.posts)\nother = pick(wechat.posts)\nask(abs(one.otherLikes - other.otherLikes))"
    )
    with pytest.raises(TaskkitError, match="shows another number"):
        build(workspace, program)
