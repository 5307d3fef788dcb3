"""Run by test_fixtures.py, among a MobileGym checkout's own tests."""

from bench_env.task import JudgeInput, TaskRegistry


def test_the_phone(taskkit_phone, railway_defaults):
    task = TaskRegistry().get("wechat", "OpenBlacklist")
    taskkit_phone.start(task)
    assert not taskkit_phone.judge().success
    taskkit_phone.take(*task.optimal_paths[0])
    assert taskkit_phone.judge().passed


async def test_solved_and_idle_inside_an_event_loop(taskkit_inputs):
    task, solved = taskkit_inputs.solved("wechat.ReadMyWxid")
    assert type(task) is TaskRegistry().get("wechat", "ReadMyWxid")
    assert taskkit_inputs.judge(task, solved).passed
    idle = taskkit_inputs.judge(*taskkit_inputs.idle(type(task)))
    assert (idle.success, idle.judge_error) == (False, None)


def test_a_built_input(taskkit_inputs):
    task = TaskRegistry().get("wechat", "ReadMyWxid")()
    built = taskkit_inputs.build(start={"apps": {"wechat": {"user": {"wxid": "mine"}}}}, answer="mine")
    assert isinstance(built, JudgeInput)
    assert taskkit_inputs.judge(task, built).passed
    assert task.evaluate(built).passed
