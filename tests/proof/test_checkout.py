"""The probes on the real benchmark: its known faults, and sound judges that resemble faulty ones."""

from pathlib import Path

import pytest

import taskkit
from benchmarks.bench_env_replay import scratch_checkout

SOLUTIONS = Path(__file__).with_name("balance_solution.py")
ON_A_SNAPSHOT = {
    "wechat.SetMomentsVisibleRange": {"idle"},
    "crossapp_life.CalendarFreeWeatherInvite": {"idle"},
    "railway12306.OpenServicePhone": {"hint-answer", "hedged-answer"},
    "railway12306.CheckStudentVerify": {"wrong-answer", "hedged-answer"},
    "alipay.CheckBalance": {"wrong-answer"},
    "weather.ColdestDayIn14": {"hedged-answer"},  # its tie is no fault
    "calendar.MakeupDayReminder": set(),  # its `expected` describes the answer and is no option
    "wechat.ReadMyWxid": set(),
}
RENAMING = """\
from bench_env.task import BaseTask


class Renamed(BaseTask):
    templates = ["Open Noor."]
    apps = ["contacts"]

    async def _post_sample(self, env):
        contacts = (await env.get_state())["os"]["providers"]["contacts"]["contacts"]
        contacts[0]["displayName"] = "Noor"
        await env.set_state({"os": {"providers": {"contacts": {"contacts": contacts}}}})
"""


@pytest.fixture(scope="module")
def validate(checkout, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TASKKIT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield lambda *ids, **options: taskkit.validate(*ids, workspace=checkout, jobs=1, **options).tasks


def failures(proof):
    return {result.name: result for result in reversed(proof.probes) if result.status == "failed"}


def test_known_faults_are_found_without_a_replay(validate):
    proofs = validate(*ON_A_SNAPSHOT, seeds=2, browser=False)
    assert {proof.id: set(failures(proof)) for proof in proofs} == ON_A_SNAPSHOT
    assert [proof.error for proof in proofs if proof.error] == []


def test_harm_that_no_replay_reached_is_a_warning(validate):
    (proof,) = validate("reddit.Reddit_OpenLinksOutsideApp", seeds=[0], browser=False)
    assert not failures(proof)
    assert [result.name for result in proof.probes if result.warning] == ["side-effect"]


def test_a_stale_path_is_a_fault(validate):
    (proof,) = validate("wechat.PostMomentsTextWithCity", seeds=[0], probes=["solution"])
    assert failures(proof)["solution"].counterexample.broke_at == 3


def test_a_question_about_another_city_is_no_wrong_target(validate):
    """Looking a city up changes the state, and that is not what is asked for."""
    (proof,) = validate(
        "weather.CheckCurrentTemp", seeds=[0], probes=["solution", "wrong-target"], solve=True
    )
    assert proof.verdict == "proven"


def test_a_hand_over_takes_several_amounts_and_a_message_to_another_chat(validate):
    (proof,) = validate("crossapp_commerce.AlipayBalanceToWechat", seeds=[0], solutions=SOLUTIONS)
    found = failures(proof)
    assert set(found) == {"hedged-answer", "side-effect"}
    assert "several values typed at once" in found["hedged-answer"].reason
    assert "also adds apps.wechat.chats[" in found["side-effect"].reason
    assert not found["side-effect"].counterexample.edits
    assert found["side-effect"].cause.kind == "constant"


def test_a_providers_new_records_show_though_an_earlier_episode_listed_the_old(checkout, tmp_path):
    workspace = scratch_checkout(checkout, tmp_path)
    (workspace / "bench_env/task/own").mkdir()
    (workspace / "bench_env/task/own/tasks.py").write_text(RENAMING)
    with taskkit.open_phone("contacts", workspace=workspace) as phone:
        assert phone.try_steps("tab.contacts").failure is None
        phone.reset(task="own.Renamed")
        assert phone.try_steps("tab.contacts", 'system.tap(text="Noor")').failure is None


CASES = {
    "missed_faults": {"Amur": "proven", "Dogwood": "proven"}
    | dict.fromkeys(("Alder", "Beech", "Danube", "Jordan", "Kauri", "Maple"), "faulty"),
    "pickup_code": {"PickupCodeToWechat": "proven", "PickupCodeAlone": "faulty"},
    "unseen_evidence": {"BusyMinutesOnDay": "unproven"},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_reported_faults_lose_proven_and_sound_tasks_keep_it(checkout, shared, tmp_path, monkeypatch, name):
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(tmp_path / "cache"))
    (file := tmp_path / name / "tasks.py").parent.mkdir()
    file.write_bytes((shared.parent / "cases" / f"{name}.py").read_bytes())
    proofs = taskkit.validate(str(file), seeds=1, workspace=checkout).tasks
    assert {proof.id.partition(".")[2]: proof.verdict for proof in proofs} == CASES[name]
