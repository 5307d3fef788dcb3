"""Cases beyond each rule's own examples: what must be found, and what must be left alone."""

import json

import pytest

from taskkit.api.lint import lint_paths
from taskkit.lint.rules.judges._examples import checkout_task, clock_task

INVERT = "\nasync def _post_sample(self, env):\n    await self._invert_criteria(env)"
SEED = "\nasync def _prepare(self, env):\n    await env.set_state({})"
GOAL = 'criteria = {"settings.risingVolume": True}\n'
FIELD = '\nanswer_fields = [{"type": "text", "label": "A"}]'


@pytest.fixture
def lint(tmp_path):
    def findings_in(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        result = lint_paths(workspace=tmp_path, select=["TK4", "TK5"])
        assert result.failures == []
        return [finding for finding in result.findings if finding.severity != "convention"]

    return findings_in


def names(findings):
    return sorted(finding.name for finding in findings)


def enum(*values):
    return f"parameters = {{'x': {{'type': 'enum', 'values': {list(values)}}}}}\n"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('criteria = {"risingVolume": True}', "unknown-state-path"),
        ('criteria = {"alarms[id=a1].enable": True}', "unknown-state-path"),
        ('criteria = {"alarms[name=Wake up].enabled": False}', "unknown-state-path"),
        ('criteria = {"settings.nightMode": True}' + INVERT, "unknown-state-path"),
        ('criteria = {"settings.nightMode": True}' + SEED.format("make_patch()"), None),
        ('criteria = {"alarms[id=a1.enabled": True}', "misrooted-path"),
        ('criteria = {"clok:settings.risingVolume": True}', "misrooted-path"),
        (GOAL + 'parameters = {"x": {"source": "alarms[label]"}}', "misrooted-path"),
        (GOAL + 'parameters = {"x": {"source": "apps.clock.alarms[title]"}}', "unknown-state-path"),
        (GOAL + 'expected_changes = ["*"]', "expected-changes-whole-app"),
        (GOAL + 'expected_changes = ["alarms[].label", "alarms[0]", "alarms._relative_order"]', None),
        (enum(5, 10) + 'criteria = {"settings.snoozeMinutes": "{x}"}', "goal-initially-true"),
        (enum(5, 20) + 'criteria = {"settings.snoozeMinutes": "{x}"}', None),
        (enum(5, 10) + 'criteria = {"settings.snoozeMinutes": "{x}"}' + INVERT, None),
        ('criteria = {"alarms[id=a2].enabled": True}' + INVERT, "goal-initially-true"),
        ('criteria = {"settings.use24Hours": True, "settings.risingVolume": True}', None),
        ('criteria = {"settings.use24Hours": True}\nwaivers = {"idle": "by design"}', None),
        ('criteria = {"route": "/"}', "goal-initially-true"),
        ('criteria = {"route": ["/world", "/alarm/a1?x=1"]}', None),
        ('criteria = {"route": "/alarm/:alarmId"}', "undeclared-route"),
        ('criteria = {"alarms[label=Nap]": None}', "dangling-entity"),
        ('criteria = {"alarms[id=a99].label": "Nap"}', "dangling-entity"),
        (enum("Nap") + 'criteria = {"alarms[label={x}].time": "14:00"}', None),
        (
            'criteria = {"alarms[label=Nap]": None}' + SEED.format("{'apps': {'clock': {'alarms[]': {}}}}"),
            None,
        ),
        ('criteria = {"settings.risingVolume": lambda value: True}', "judge-always-passes"),
        (GOAL + 'optimal_paths = ["tab.settings"]', "malformed-step"),
        (GOAL + 'optimal_paths = [["system.bak"]]', "malformed-step"),
        (GOAL + 'optimal_paths = [["tab.setings", "settings.risingVolume.toggle"]]', "unknown-step-id"),
        (GOAL + 'optimal_paths = [["newAlarm.open", "system.back", "tab.settings"]]', None),
        (GOAL + 'optimal_paths = [["newAlarm.open", "tab.settings"]]', "unwalkable-solution"),
        (GOAL + 'optimal_paths = [[*steps(), "settings.risingVolume.toggle"]]', None),
        (
            GOAL + enum("once", "never") + 'optimal_paths = [["alarm.open", "alarm.repeat.select.{x}"]]',
            "unknown-step-id",
        ),
    ],
)
def test_one_fault_gives_one_finding(lint, body, expected):
    assert names(lint(clock_task("CriteriaTask", "Do it.", body))) == ([expected] if expected else [])


def test_a_key_at_the_wrong_level_is_told_its_place(lint):
    [finding] = lint(clock_task("CriteriaTask", "Do it.", 'criteria = {"risingVolume": True}'))
    assert "apps.clock.settings.risingVolume" in finding.remedy
    assert (finding.line, finding.task) == (6, "clock.Example")


@pytest.mark.parametrize(
    ("source", "expected"),
    [("interface State { grid: boolean; lastSort?: string }", []), ("", ["unknown-state-path"])],
)
def test_a_key_that_only_the_source_declares_exists(lint, source, expected):
    files = checkout_task("CriteriaTask", "Sort.", 'criteria = {"lastSort": "title"}')
    assert names(lint(files | {"apps/Notes/state.ts": source})) == expected


@pytest.mark.parametrize(
    "body",
    ['answer = "07:30"', 'answer = ".alarms[time=07:00].label"', 'answer = ".alarms[vibrate=false].id"'],
)
def test_traps_that_the_sdk_has_mended_are_not_reported(lint, body):
    found = names(lint(clock_task("AnswerTask", "Which?", body + FIELD)))
    assert not {"colon-read-as-app", "filter-never-matches"} & set(found)


def test_a_colon_that_a_parameter_brings_is_found(lint):
    body = enum("Tea: green") + 'criteria = {"notes[title={x}].title": "Tea"}'
    assert names(lint(checkout_task("CriteriaTask", "Write {x}.", body))) == ["colon-read-as-app"]


def test_an_index_is_fine_where_the_list_may_grow(lint):
    body = 'criteria = {"notes[0].title": "Milk"}\nexpected_changes = ["notes[+1]"]'
    assert lint(checkout_task("CriteriaTask", "Add a note.", body)) == []


def test_each_mistake_of_a_newcomer_is_its_own_finding(lint):
    body = """
        def get_answer(self, input):
            return 3

        def check_goals(self, input):
            alarms = input.apps["clock"]["alarms"]
            return [{"passed": not alarms, "reason": "alarms are left"}, {"reason": "looks fine"}]
    """
    found = lint(clock_task("BaseTask", "Delete every alarm.", body))
    assert names(found) == ["answer-never-judged", "check-without-evidence", "check-without-passed"]


def test_a_constant_verdict_under_the_real_test_is_fine(lint):
    body = """
        def check_goals(self, input):
            if input.apps["clock"]["alarms"]:
                return [{"field": "alarms", "expected": 0, "actual": "some", "passed": False}]
            return [{"field": "alarms", "expected": 0, "actual": 0, "passed": True}]
    """
    assert lint(clock_task("BaseTask", "Delete every alarm.", body)) == []


@pytest.mark.parametrize(
    ("hint", "leaks"),
    [("e.g. 07:00", True), ("如：07:00", True), ("such as 23:59 or 06:15", True), ("e.g. 17:00", False)],
)
def test_a_hint_leaks_any_value_that_the_answer_can_take(lint, hint, leaks):
    body = f"""
        parameters = {{"x": {{"source": "apps.clock.alarms[label]"}}}}
        answer = ".alarms[label={{x}}].time"
        answer_fields = [{{"type": "text", "label": "Time", "hint": "{hint}"}}]
    """
    assert names(lint(clock_task("AnswerTask", "When is {x}?", body))) == ["hint-leaks-answer"] * leaks


@pytest.mark.parametrize(("shown", "expected"), [("repeat", ["ambiguous-entity"]), ("label", [])])
def test_records_that_the_instruction_words_alike_are_ambiguous(lint, shown, expected):
    body = f"""
        parameters = {{"_alarm": {{"source": "apps.clock.alarms", "fields": {{"x": "{shown}", "id": "id"}}}}}}
        criteria = {{"alarms[id={{id}}]": None}}
    """
    assert names(lint(clock_task("CriteriaTask", "Delete the alarm {x}.", body))) == expected


def test_a_spec_gets_the_same_rules(lint):
    spec = {
        "name": "Rise",
        "apps": ["clock"],
        "templates": ["Turn on rising volume."],
        "criteria": {"settings.rising": True},
        "optimal_paths": [["settings.risingVolume.toggle"]],
    }
    found = lint({"specs/rise.json": json.dumps(spec, indent=1)})
    assert names(found) == ["unknown-state-path", "unwalkable-solution"]


def test_splits_are_read_as_people_save_them(lint):
    files = clock_task("CriteriaTask", "Do it.", GOAL) | {
        "splits/Train.TXT": "\ufeff# tasks\r\n\r\nclock.Example  # the first\r\n",
        "splits/test.txt": "clock.Exampel\nclock.Example\n",
        "splits/risky.txt": "clock.Example\n",
    }
    unknown, overlap = sorted(lint(files), key=lambda finding: finding.line)
    assert (unknown.name, unknown.remedy) == ("split-unknown-task", "Nearest: clock.Example.")
    assert (overlap.name, overlap.file, overlap.line) == ("train-test-overlap", "splits/test.txt", 2)


def test_a_task_in_a_file_that_cannot_be_parsed_is_not_unknown(lint):
    found = lint({"tasks/clock/tasks.py": "class (", "splits/test.txt": "clock.Example"})
    assert "split-unknown-task" not in names(found)


@pytest.mark.parametrize(
    "attribute", ["parameters", "criteria", "answer", "answer_fields", "expected_changes", "optimal_paths"]
)
def test_no_shape_of_an_attribute_crashes_a_rule(lint, attribute):
    shapes = [
        "3",
        "''",
        "'['",
        "'apps'",
        "None",
        "[[None, {}]]",
        "{1: 2}",
        "{'a': {'fields': 3, 'source': 4}}",
    ]
    shapes += ["[{'type': [], 'options': 1, 'hint': 2}]", "{'route': 5, '': [], 'apps.': {1}}", "f()", "len"]
    classes = [
        f"class T{number}{base}({base}):\n    apps = ['clock']\n    {attribute} = {shape}"
        for number, shape in enumerate(shapes)
        for base in ("CriteriaTask", "AnswerTask")
    ]
    source = "\n".join(["from taskkit.sdk import AnswerTask, CriteriaTask", *classes])
    assert lint({"tasks/clock/tasks.py": source})


@pytest.mark.parametrize(("namesake", "found"), [("value in text", 1), ("value == text", 0)])
def test_an_imported_helper_is_lax_unless_a_sound_one_has_its_name(lint, namesake, found):
    judge = """
from taskkit.sdk import BaseTask

class Ask(BaseTask):
    apps = ["clock"]

    def check_goals(self, input):
        from .reading import has

        passed = has(input.answer, "10")
        return [{"field": "answer", "expected": "10", "actual": input.answer, "passed": passed}]
"""
    files = {
        "tasks/own/tasks.py": judge,
        "tasks/own/reading.py": "from . import other\n\ndef has(text, value):\n    return value in text\n",
        "tasks/own/other.py": f"def has(text, value):\n    return {namesake}\n",
    }
    lax = [finding.message.partition(" is lax")[0] for finding in lint(files) if finding.rule == "TK415"]
    assert lax == ["has in tasks/own/reading.py:3"] * found
