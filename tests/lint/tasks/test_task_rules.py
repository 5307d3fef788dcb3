"""The TK3 rules, beyond their own examples."""

import json
from collections import Counter

import pytest

from taskkit.api.lint import lint_paths
from taskkit.lint.tasks.examples import task_example

DEFAULT_RULES = ["TK30", "TK31", "TK32", "TK33"]
SPEC = {
    "name": "SetSnooze",
    "apps": ["clock"],
    "templates": ["Snooze for {minutes} minutes"],
    "parameters": {"minutes": {"type": "enum", "values": [5, 10], "default": 5}},
    "criteria": {"settings.snoozeMinutes": "{minutes}"},
}
KINDS = {
    "default_not_in_values": "TK301",
    "param_type_unknown": "TK302",
    "values_never_sampled": "TK303",
    "param_unused": "TK305",
    "param_not_judged": "TK306",
    "documented_injection_missing": "TK313",
    "scope_mismatch": "TK334",
    "fields_target_undeclared": "TK350",
    "fields_key_no_underscore": "TK351",
    "wall_clock": "TK352",
    "spec_single_template": "TK353",
    "spec_no_docstring": "TK354",
    "spec_defensive_input": "TK355",
    "spec_try_except": "TK356",
    "spec_private_method": "TK357",
    "spec_module_helper": "TK358",
}


def lint(folder, files, **options):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    result = lint_paths(workspace=folder, select=DEFAULT_RULES, **options)
    assert result.failures == []
    return result.findings


def names(findings):
    return sorted(finding.name for finding in findings)


def test_each_mistake_of_a_newcomer_is_one_finding(tmp_path):
    body = 'description = "Wake me"\nobjective = "action"\ncapabilities = ["tap"]'
    assert names(lint(tmp_path, task_example(body))) == [
        "description-for-templates",
        "unknown-capability",
        "unknown-objective",
    ]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"objective": "action", "max_steps": 20}, ["invalid-max-steps", "unknown-objective"]),
        (
            {"invert": "yes", "colour": 1, "difficulty": "L9"},
            ["invalid-spec"] * 2 + ["unknown-taxonomy-value"],
        ),
        ({"expected_changes": ["alarms[id={alarm}]"]}, ["unknown-placeholder"]),
        ({"criteria": {"settings.snoozeMinutes": 5}}, ["parameter-not-judged"]),
        ({"parameters": {"minutes": {"type": "integer", "default": 5}}}, ["unknown-parameter-type"]),
        (
            {"parameters": {"minutes": {"type": "enum", "values": [5], "default": 6}}},
            ["default-not-in-values"],
        ),
        ({"parameters": {"minutes": {"type": "enum", "default": 6}}}, ["parameter-never-varies"]),
        ({"parameters": {"minutes": {"values": [5], "default": 5}}}, ["values-never-sampled"]),
        ({"apps": 3, "parameters": [], "templates": "x", "optimal_paths": [4]}, ["invalid-spec"] * 4),
    ],
)
def test_each_mistake_of_a_spec_is_one_finding(tmp_path, change, expected):
    assert names(lint(tmp_path, {"specs/snooze.json": json.dumps(SPEC | change)})) == expected


def test_a_finding_in_a_spec_is_at_its_line(tmp_path):
    text = json.dumps(SPEC | {"capabilities": ["nav", "tap"]}, indent=2)
    [finding] = lint(tmp_path, {"specs/snooze.json": text})
    assert text.splitlines()[finding.line - 1].strip() == '"tap"'


def test_inverting_a_goal_does_not_judge_it(tmp_path):
    body = """
        templates = ["Turn vibration {on}"]
        parameters = {"on": {"type": "bool", "default": True}}
        criteria = {"settings.vibrate": True}

        async def _post_sample(self, env):
            await env.set_state({"apps": {"clock": {"settings": {"vibrate": not self.p.on}}}})
    """
    assert names(lint(tmp_path, task_example(body))) == ["parameter-not-judged"]


def test_the_clock_is_found_through_an_accessor_and_a_constant(tmp_path):
    body = """
        templates = ["Which day is it?"]
        answer = f"{TODAY}"

        def check_goals(self, input):
            clock = Clock(input.apps["clock"])
            return clock.check_today()
    """
    files = task_example(body, above="from .app import TODAY, Clock")
    files["tasks/demo/app.py"] = (
        "import datetime as dt\nTODAY = dt.date.today()\n"
        "class Clock:\n    def check_today(self):\n        return dt.datetime.now()\n"
    )
    found = [(each.name, each.file, each.line) for each in lint(tmp_path, files)]
    assert found == [("host-clock", "tasks/demo/app.py", 2), ("host-clock", "tasks/demo/app.py", 5)]


def test_what_cannot_be_resolved_is_no_finding(tmp_path):
    body = 'templates = ["Snooze {minutes}"]\nparameters = {**load()}\napps = load()\nobjective = load()'
    assert lint(tmp_path, task_example(body, above="from elsewhere import load")) == []


def test_only_safe_fixes_are_made(tmp_path):
    body = """
        templates = ["{a} {b} {c} {d}"]
        parameters = {
            "a": {"type": "bool", "values": {"开": True, "关": False}, "default": "关"},  # kept
            "b": {"type": "enum", "values": {"Large": "l"}, "default": LABEL},
            "c": {"type": "integer", "default": 1},
            "d": {"type": "boolean", "default": True},
        }
    """
    files = task_example(body, above='LABEL = "Large"')
    assert sorted(finding.key for finding in lint(tmp_path, files, fix=True)) == ["b", "d"]
    [(name, before)] = files.items()
    after = before.replace('"default": "关"', '"default": False').replace('"integer"', '"int"')
    assert (tmp_path / name).read_text(encoding="utf-8") == after


def test_the_known_findings_of_mobilegym(shared, checkout):
    known = json.loads((shared / "known-findings.json").read_text(encoding="utf-8"))
    result = lint_paths(workspace=checkout, profile="mobilegym", select=["TK3"], baseline=False)
    assert result.failures == []
    found = {(each.rule, each.task, each.file, each.key) for each in result.findings}
    listed = [each for each in known["findings"] if each["kind"] in KINDS]
    assert {(KINDS[each["kind"]], each["task"], each["file"], each["subject"]) for each in listed} <= found

    counts = Counter(each.rule for each in result.findings)
    for kind, code in KINDS.items():
        assert {each.severity for each in result.findings if each.rule == code} == {
            known["kinds"][kind]["severity"]
        }
        if known["kinds"][kind]["severity"] == "convention":
            assert counts[code] >= known["kinds"][kind]["count"], kind
        else:
            assert counts[code] == known["kinds"][kind]["count"], kind

    harmless = {(hit["task"], hit["subject"]) for group in known["false_positives"] for hit in group["hits"]}
    assert harmless.isdisjoint(
        (each.task, each.key) for each in result.findings if each.severity != "convention"
    )
