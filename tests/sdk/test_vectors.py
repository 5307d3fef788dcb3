"""MobileGym's recorded verdicts: the sound ones are matched, and the faulty ones corrected."""

import json
import re

import pytest

from taskkit.sdk import AnswerTask, BaseApp, BaseTask, CriteriaTask, judge, make_judge_input, match_value
from taskkit.sdk.answer_fields import match_answer_field
from taskkit.state.diff import diff


def result(progress, unexpected=(), judge_error=False):
    return {
        "success": progress == 1,
        "clean": not unexpected,
        "progress": progress,
        "unexpected": list(unexpected),
        "judge_error": judge_error,
    }


def side_effects(*unexpected):
    return {"clean": not unexpected, "unexpected": list(unexpected)}


def ids(kind, *numbers):
    return [f"{kind}-{number:03}" for number in numbers]


PASS, FAIL, ERROR = result(1), result(0), result(0, judge_error=True)

# A goal that holds at the start is the task's fault, and five minutes is the documented tolerance.
KEPT = ["criteria-003", "field-057"]

CORRECTED = {
    "path-017": None,
    "path-018": None,
    "path-023": "k10",
    "path-026": "k1",
    "answer_resolve-008": "14:30",
    "answer_resolve-009": ".5",
    "answer_resolve-010": "777",
    **dict.fromkeys(ids("criteria", 11, 15, 20, 22, 30), PASS),
    **dict.fromkeys(ids("criteria", 5, 26), FAIL),
    "criteria-009": ERROR,
    "criteria-012": result(0, ["apps.demo.l[id=1]"]),
    "diff-003": ["x"],
    "diff-008": ["x._order", "x[+=c]"],
    "diff-013": ["x[id=a].v"],
    "diff-014": ["x[id=a]"],
    "diff-016": ["x[0]"],
    **dict.fromkeys(ids("side_effects", 6, 16, 18, 26), side_effects()),
    "side_effects-025": side_effects("apps.demo.l[id=a].hidden"),
    "side_effects-036": side_effects("apps.demo.l[id=1]"),
    "side_effects-037": side_effects("apps.demo.s.b"),
    "side_effects-038": side_effects("apps.demo"),
    "side_effects-039": ERROR,
    "checks-004": ERROR,
    **dict.fromkeys(ids("sheet", 8, 9, 13), FAIL),
    **dict.fromkeys(ids("sheet", 11, 15), PASS),
    **dict.fromkeys(ids("field", 8, 9, 10, 11, 13, 33, 34, 35, 43, 62, 64, 65, 67, 75, 76, 77, 78), False),
    **dict.fromkeys(ids("field", 12, 24, 48, 49, 50, 51, 60, 61, 63, 66, 68, 79, 80, 81, 82), True),
    "repeatable-012": True,
    **dict.fromkeys(ids("text", 5, 6, 7, 9, 10, 12, 13, 17), False),
}


@pytest.fixture(scope="module")
def vectors(shared):
    cases = json.loads((shared / "judge-vectors.json").read_text(encoding="utf-8"))["cases"]
    return {case["id"]: case for case in cases}


def make_task(base, given, **attributes):
    return type("Vector", (base,), {"apps": given.get("apps", ["demo"]), **attributes})(
        **given.get("params", {})
    )


def judge_input(given):
    return make_judge_input(given.get("init", {}), given.get("final", {}), route=given.get("route"))


def summary(verdict):
    return {
        "success": verdict.success,
        "clean": verdict.clean,
        "progress": round(verdict.progress, 6),
        "unexpected": sorted(warning["field"] for warning in verdict.warnings),
        "judge_error": verdict.judge_error is not None,
    }


def judge_checks(given, checks, **attributes):
    task = make_task(BaseTask, given, check_goals=lambda self, input: checks, **attributes)
    return summary(task.evaluate(judge_input(given)))


def judge_sheet(given):
    base = {"AnswerTask": AnswerTask, "CriteriaTask": CriteriaTask}[given["base"]]
    task = make_task(base, given, answer=given["answer"], answer_fields=given["fields"])
    sheet = {key: given[key] for key in ("fields", "answers", "submitted")}
    states = make_judge_input({"apps": {"demo": {}}}, {"apps": {"demo": {}, "answer_sheet": sheet}})
    return summary(judge(task, states.init_obs, states.last_obs, given.get("spoken")))


def our_verdict(case):
    given = case["input"]
    match case["kind"]:
        case "path":
            return BaseApp.get_by_path(given["state"], given["path"])
        case "answer_resolve":
            return make_task(AnswerTask, given, answer=given["answer"]).get_answer(judge_input(given))
        case "criteria":
            task = make_task(CriteriaTask, given, criteria=given["criteria"])
            return summary(task.evaluate(judge_input(given)))
        case "diff":
            return sorted(change.path for change in diff(given["init"], given["final"]))
        case "side_effects":
            verdict = judge_checks(given, [{"passed": True}], expected_changes=given["expected_changes"])
            return verdict if verdict["judge_error"] else side_effects(*verdict["unexpected"])
        case "checks":
            return judge_checks(given, given["checks"])
        case "sheet":
            return judge_sheet(given)
        case "field" | "repeatable":
            field = given | {"repeatable": case["kind"] == "repeatable"}
            return match_answer_field(field, given["expected"], given["actual"], given.get("os"))
        case "text":
            expected = given["expected"]
            is_pattern = isinstance(expected, dict)
            return match_value(re.compile(expected["$regex"]) if is_pattern else expected, given["actual"])


def test_every_sound_verdict_is_matched(vectors):
    sound = [case for case in vectors.values() if not case.get("fault")]
    assert len(sound) == 186
    returning = [case for case in sound if "raises" not in case]
    ours = {case["id"]: json.dumps(our_verdict(case), sort_keys=True) for case in returning}
    assert ours == {case["id"]: json.dumps(case["verdict"], sort_keys=True) for case in returning}
    for case in sound:
        if "raises" in case:
            assert case["raises"] == "ValueError"
            with pytest.raises(ValueError, match="passed"):
                our_verdict(case)


def test_every_fault_is_corrected_or_kept_on_purpose(vectors):
    assert sorted([*CORRECTED, *KEPT]) == sorted(name for name in vectors if vectors[name].get("fault"))


@pytest.mark.parametrize("name", CORRECTED)
def test_a_fault_is_corrected(vectors, name):
    assert our_verdict(vectors[name]) == CORRECTED[name] != vectors[name]["verdict"]


@pytest.mark.parametrize("name", KEPT)
def test_a_verdict_is_kept(vectors, name):
    assert our_verdict(vectors[name]) == vectors[name]["verdict"]
