"""A judge must not rest on an id that the app makes of the time or of chance, which the driver fixes."""

import pytest

import taskkit
from tests.faults.house import build_house

SCREENS = """\
import { row, screen } from "/kit/index.js";

const MAKERS = { date: () => Date.now(), clock: () => __SIM_TIME__.now(), chance: () => Math.random() };
export const Home = (page) => {
  const note = () => {
    for (const [name, make] of Object.entries(MAKERS)) page.data[name] = make();
  };
  return screen({ title: "Room" }, row("Lamp", page.act("lamp.toggle", note)));
};
"""
TASK = """
class {name}(CriteriaTask):
    templates = ["Turn on the lamp."]
    apps = ["hall"]
    criteria = {{"{key}": {wanted}}}
    expected_changes = ["date", "clock", "chance"]
    optimal_paths = [["lamp.toggle"]]
"""
MADE_OF = ("date", "clock", "chance")


@pytest.fixture(scope="module")
def proofs(tmp_path_factory):
    house = build_house(tmp_path_factory.mktemp("house"))
    (house / "apps_nav/hall/screens.js").write_text(SCREENS)
    (house / "apps_nav/hall/defaults.json").write_text('{"date": 0, "clock": 0, "chance": 0}')
    with taskkit.open_phone("hall", workspace=house) as phone:
        seen = phone.try_steps("lamp.toggle")
    tasks = [
        TASK.format(name=key.title(), key=key, wanted=change.after)
        for change in seen.changes
        for key in [change.path.rpartition(".")[2]]
    ]
    tasks.append(TASK.format(name="Sound", key="clock", wanted="lambda made: made > 0"))
    (house / "tasks/late").mkdir()
    (house / "tasks/late/tasks.py").write_text("from taskkit.sdk import CriteriaTask\n" + "".join(tasks))
    result = taskkit.validate("late", seeds=1, probes=["solution", "determinism"], jobs=1, workspace=house)
    return {proof.id: {probe.name: probe for probe in proof.probes} for proof in result.tasks}


@pytest.mark.parametrize("source", MADE_OF)
def test_a_value_that_only_the_drivers_phone_makes_is_caught(proofs, source):
    solution, determinism = proofs[f"late.{source.title()}"].values()
    assert (solution.status, determinism.status) == ("passed", "failed")
    assert determinism.reason.startswith("a second later")
    assert source in determinism.reason


def test_a_judge_that_takes_any_such_value_is_not(proofs):
    assert [probe.status for probe in proofs["late.Sound"].values()] == ["passed", "passed"]
