"""One small app is learnt once. Each test takes a copy of that workspace, with its cache."""

import json
import shutil
from pathlib import Path

import pytest

import taskkit

FILE = "app_models/larder.json"


@pytest.fixture(scope="module", autouse=True)
def own_cache():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TASKKIT_CACHE_DIR", raising=False)
        yield


@pytest.fixture(scope="module")
def learnt(tmp_path_factory, own_cache):
    folder = tmp_path_factory.mktemp("learnt")
    shutil.copytree(Path(__file__).with_name("larder"), folder / "apps_nav/larder")
    return folder, taskkit.app_model("larder", workspace=folder)


@pytest.fixture
def workspace(learnt, tmp_path):
    return shutil.copytree(learnt[0], tmp_path / "我的 work")


def edit(workspace, change):
    model = json.loads((workspace / FILE).read_bytes())
    change(model)
    (workspace / FILE).write_text(json.dumps(model, indent=1), encoding="utf-8")


def test_what_it_can_do(learnt):
    model = learnt[1]
    assert {each.signature: each.verified for each in model.operations} == {
        "create_jar(name: text)": True,
        "switch_jar_sealed(jar: jars, on: switch)": True,
        "delete_jar(jar: jars)": True,
        "set_unit(unit: Grams|Ounces)": True,
        "switch_light(on: switch)": True,
        "set_cooler_to_cold()": True,  # it has no tag
    }
    assert all(each["jar"] != "j1" for each in model.operation("delete_jar").tried)


def test_what_it_holds(learnt):
    model = learnt[1]
    [jars] = model.collections
    assert (jars.path, jars.key, jars.title, jars.count) == ("apps.larder.jars", "id", "name", 4)
    types = {"id": "text", "name": "text", "price": "money", "sealed": "switch", "madeAt": "date"}
    assert {each.name: each.type for each in jars.fields} == types
    values = {each.name.removeprefix("apps.larder."): each for each in model.values}
    assert (values["settings.unit"].options, values["favouriteId"].to) == (["g", "oz"], "jars")
    assert {each.path: each.spelt for each in model.views[0].shows}["apps.larder.jars[*].price"] == "${}"
    assert model.traces.chosen_by_app == ["apps.larder.jars[*].madeAt"]


def test_an_unchanged_app_needs_no_browser_and_no_cache(workspace, run):
    shutil.rmtree(workspace / ".taskkit")
    before = (workspace / FILE).read_bytes()
    result = run("model", "larder", "--format", "json", cwd=workspace, env={"TASKKIT_CHROMIUM": "none"})
    assert (result.returncode, json.loads(result.stdout)) == (0, json.loads(before))
    assert (workspace / FILE).read_bytes() == before


def test_an_operation_is_done_with_new_values(workspace, run_here):
    given = ["--with", "jar=蜂蜜", "--with", "on=off"]
    result = run_here("model", "larder", "--try", "switch_jar_sealed", *given, cwd=workspace)
    assert result.returncode == 0
    assert 'jar.seal.toggle(jarId="j3")' in result.stdout
    done = taskkit.try_operation("larder", "create_jar", {"name": "{a} 'b'"}, workspace=workspace)
    assert [change.after["name"] for change in done.changes] == ["{a} 'b'"]
    with pytest.raises(taskkit.TaskkitError, match="Nearest: Olives"):
        taskkit.try_operation("larder", "delete_jar", {"jar": "Olive"}, workspace=workspace)


def test_edits_outlast_a_change_of_the_app_and_what_broke_is_named(workspace, run_here):
    def mend(model):
        model["words"] = {"en": {"operations": {"switch_light": ["flip the lamp {on}"]}}}
        cool = {"name": "cool_down", "steps": [{"id": "system.tap", "params": {"text": "Cooler"}}]}
        bin_it = {
            "name": "bin_it",
            "arguments": [{"name": "jar", "type": "record", "collection": "jars"}],
            "steps": [{"id": "jar.delete", "params": {"jarId": "{jar.id}"}}],
        }
        model["operations"] += [cool, bin_it, {"name": "wish", "steps": ["no.such.control"]}]

    edit(workspace, mend)
    (workspace / FILE).write_bytes(b"// mine\n" + (workspace / FILE).read_bytes())
    screens = workspace / "apps_nav/larder/screens.js"
    lines = screens.read_text(encoding="utf-8").splitlines()
    screens.write_text("\n".join(line for line in lines if 'button("Add"' not in line), encoding="utf-8")

    result = run_here("model", "larder", cwd=workspace)
    assert result.returncode == 1
    assert "create_jar broke" in result.stdout
    assert "wish does not work" in result.stdout
    assert (workspace / f"{FILE}.orig").read_text(encoding="utf-8").startswith("// mine")
    model = taskkit.app_model("larder", workspace=workspace)
    assert [each.name for each in model.needs_mending] == ["create_jar", "wish"]
    assert [model.operation(name).verified for name in ("cool_down", "bin_it")] == [True, True]
    assert model.operation("bin_it").effects[0].path == "apps.larder.jars[id={jar.id}]"

    result = taskkit.generate("larder", families=["set_switch"], seeds=1, jobs=1, workspace=workspace)
    [task] = [each for each in result.tasks if each.actions == ["light.toggle"]]
    assert "flip the lamp {toggle}" in (workspace / task.file).read_text(encoding="utf-8")


def test_steps_become_an_operation(workspace):
    steps = [{"id": "system.type", "params": {"value": "Figs"}}, "jar.add.submit"]
    added = taskkit.add_operation("larder", "stock_up", steps, workspace=workspace)
    assert (added.signature, added.verified, added.by_hand) == ("stock_up(name: text)", True, True)
    before = (workspace / FILE).read_bytes()
    assert b"stock_up" in before
    with pytest.raises(taskkit.TaskkitError, match="nothing lasting"):
        taskkit.add_operation("larder", "only_type", steps[:1], workspace=workspace)
    assert (workspace / FILE).read_bytes() == before


def tap(text):
    return [{"id": "system.tap", "params": {"text": text}}]


JAR = {"name": "jar", "type": "record", "collection": "jars"}
MISTAKES = {
    "Nearest: jar": ({"arguments": [JAR], "steps": tap("{jra}")}, "{jra}"),
    "Nearest: price": ({"arguments": [JAR], "steps": tap("{jar.prize}")}, "prize"),
    "lone brace": ({"steps": tap("a { b")}, "a { b"),
    "no width": ({"arguments": [JAR], "steps": tap("{jar:>999999999}")}, "999999999"),
    "Nearest: jars": ({"arguments": [JAR | {"collection": "jarz"}], "steps": tap("{jar}")}, "jarz"),
    "Nearest: minute": ({"arguments": [{"name": "at", "type": "time"}], "steps": tap("{at.minit}")}, "minit"),
    "unknown system step": ({"steps": ["system.tapp"]}, "system.tapp"),
    "Nearest: steps": ({"stepz": tap("Cooler")}, "stepz"),
    "no path from the root": (
        {"steps": tap("a"), "effects": [{"kind": "set", "path": "cooler"}]},
        '"cooler"',
    ),
    "is there twice": ({"name": "delete_jar", "steps": tap("a")}, '"delete_jar"'),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_gets_its_line_and_a_remedy(workspace, message):
    operation, culprit = MISTAKES[message]
    edit(workspace, lambda model: model["operations"].append({"name": "mine"} | operation))
    before = (workspace / FILE).read_text(encoding="utf-8")
    with pytest.raises(taskkit.TaskkitError, match=message) as raised:
        taskkit.app_model("larder", workspace=workspace)
    assert raised.value.remedy
    assert culprit in before.splitlines()[raised.value.line - 1]
    assert (workspace / FILE).read_text(encoding="utf-8") == before
