import pytest

from taskkit.base.errors import TaskkitError
from taskkit.sdk import BaseApp, BaseTask, CriteriaTask, JudgeResult, make_judge_input
from tests.sdk.garden import STATE, Episode, task_class

WATER_FERN = {"plants[id=p1]": {"done": True}}
OUNCES = {"settings": {"unit": "oz"}}


def with_criteria(criteria, params=None, **attributes):
    return Episode(task_class(CriteriaTask, criteria=criteria, **attributes), **(params or {}))


def with_checks(checks, **attributes):
    return Episode(task_class(BaseTask, check_goals=lambda self, input: checks, **attributes))


@pytest.mark.parametrize(
    "key",
    [
        "plants[name=Fern].done",
        "plants[at=07:30].done",
        "plants[0].done",
        "garden:plants[0].done",
        "apps.garden.plants[id=p1].done",
    ],
)
@pytest.mark.parametrize("apps", [["garden"], ["garden", "diary"]])
def test_a_criterion_judges_and_allows_its_own_path(key, apps):
    episode = with_criteria({key: True}, apps=apps)
    assert episode.verdict(garden=WATER_FERN).passed
    assert not episode.verdict().success
    assert not episode.verdict(garden={"plants[id=p1]": {"done": 1}}).success


def test_progress_and_side_effects_are_reported():
    episode = with_criteria({"plants[0].done": True, "os.settings.wifi": False})
    noise = {"os": {"time": {"timestamp": 5}}, "apps": {"diary": {"_temp": {"open": 1}}}}
    assert episode.verdict(noise, garden=WATER_FERN | OUNCES).to_dict() == {
        "success": False,
        "clean": False,
        "progress": 0.5,
        "passed": False,
        "issues": [
            {"field": "plants[0].done", "expected": True, "actual": True, "passed": True},
            {"field": "os.settings.wifi", "expected": False, "actual": True, "passed": False},
        ],
        "warnings": [{"field": "apps.garden.settings.unit", "before": "ml", "after": "oz"}],
    }


@pytest.mark.parametrize("name", ["Moss", "a].b[c", '"quoted"', "x:y", "{name}", "*"])
def test_a_parameter_in_a_path_is_data(name):
    episode = with_criteria({"plants[name={name}].water": "{water}"}, {"name": name, "water": 5})
    assert episode.verdict(garden={"plants[]": {"id": "p4", "name": name, "water": 5}}).passed
    longer = episode.verdict(garden={"plants[]": {"id": "p4", "name": f"{name}!", "water": 5}})
    assert (longer.success, longer.clean) == (False, False)


def test_placeholders_are_filled_at_any_depth():
    episode = with_criteria({"{part}.plan": {"days": ["{n}"], "note": "every {n}"}}, {"part": "a.b", "n": 3})
    assert episode.verdict(garden={"a": {"b": {"plan": {"days": [3], "note": "every 3"}}}}).passed


def test_absence():
    episode = with_criteria({"plants[name=Fern]": None})
    assert episode.verdict(garden={"plants[id=p1]": None}).passed
    assert not episode.verdict(garden={"plants": []}).clean
    assert "Nearest keys: plants" in with_criteria({"plnats[name=Fern]": None}).verdict().judge_error


def test_a_predicate_that_raises_fails_its_check():
    episode = with_criteria({"note": lambda text: text.startswith("dry")})
    assert episode.verdict(garden={"note": "dry soil"}).passed
    [check] = episode.verdict().issues
    assert (check["passed"], "AttributeError" in check["reason"]) == (False, True)


def test_a_route_counts_only_in_the_tasks_apps():
    episode = with_criteria({"route": ["/plant/{id}", "/all"]}, {"id": "p1"})
    assert episode.verdict(route={"app": "garden", "path": "/plant/p1"}).passed
    assert not episode.verdict(route={"app": "garden", "path": "/plant/p10"}).success
    assert not episode.verdict(route={"app": "diary", "path": "/all"}).success


@pytest.mark.parametrize("path", ["settings", "garden.settings", "garden:settings.unit", "apps.garden"])
def test_spellings_of_an_expected_change(path):
    assert with_checks([{"passed": True}], expected_changes=[path]).verdict(garden=OUNCES).passed


@pytest.mark.parametrize(
    ("checks", "message"),
    [
        ([], "checks nothing"),
        ([{"field": "n"}], "'passed'"),
        ({"passed": True}, "list of checks"),
        ([{"passed": "no"}], "True or False"),
        ([{"passed": "abc".isdigit}], "True or False"),
        ([{"passed": True, "error": "no such plant"}], "no such plant"),
    ],
)
def test_bad_checks_are_a_judge_error(checks, message):
    verdict = with_checks(checks).verdict()
    assert message in verdict.judge_error
    assert (verdict.success, verdict.passed, verdict.progress) == (False, False, 0)


@pytest.mark.parametrize("hook", ["check_goals", "is_successful", "get_expected_changes"])
def test_a_hook_that_raises_is_a_judge_error(hook):
    hooks = {"is_successful": lambda self, input: True, hook: lambda self, input: input.apps["nowhere"]}
    verdict = task_class(BaseTask, **hooks)().evaluate(make_judge_input(STATE, STATE))
    assert "KeyError: 'nowhere'" in verdict.judge_error
    assert not verdict.passed


def test_an_unknown_placeholder_in_the_allow_list_is_a_judge_error():
    assert (
        "{pid}"
        in with_checks([{"passed": True}], expected_changes=["plants[id={pid}]"]).verdict().judge_error
    )


def test_is_successful_can_be_the_whole_judge():
    episode = Episode(task_class(BaseTask, is_successful=lambda self, input: input.answer == "yes"))
    assert (episode.verdict(reply="yes").passed, episode.verdict(reply="no").passed) == (True, False)


def test_ready_made_results():
    assert JudgeResult.ok().passed
    assert JudgeResult.fail("too dry").issues == [{"reason": "too dry"}]
    assert JudgeResult.error("broke").to_dict()["judge_error"] == "broke"


def test_an_accessor_compares_with_the_initial_state():
    class Garden(BaseApp):
        @property
        def unit(self):
            return self.get("settings.unit")

    before = STATE["apps"]["garden"]
    garden = Garden(before | OUNCES | {"tags": ["shade", "new"]}, init=before)
    assert (garden.unit, garden.init.unit, garden.init.raw) == ("oz", "ml", before)
    assert (garden.get("nothing", 0), garden.get_list("settings")) == (0, [])
    assert (garden.field_changed("settings.unit"), garden.field_changed("plants")) == (True, False)
    assert (garden.list_added("tags"), garden.list_removed("tags")) == ({"new"}, {"indoor"})
    assert garden.contains_new("tags", "new") and garden.no_longer_contains("tags", "indoor")
    assert not Garden(before).has_init
    with pytest.raises(TaskkitError, match="init="):
        Garden(before).field_changed("tags")
