import copy
import re

import pytest

from taskkit.sdk import AnswerTask, BaseTask, CriteriaTask, make_judge_input, match_value
from taskkit.sdk.episode import expected_answers
from tests.sdk.garden import STATE, Episode, task_class

IDLE = make_judge_input(STATE, STATE)
ROOM_AND_WATER = {
    "answer": {"room": ".plants[0].room", "water": ".plants[0].water"},
    "answer_fields": [{"type": "text", "label": "Room"}, {"type": "number", "label": "Water"}],
}


@pytest.mark.parametrize(
    ("answer", "value"),
    [
        (".plants[name={plant}].room", "Hall"),
        (".plants[at=18:00].room", "Study"),
        ("diary:.pages", 4),
        ("diary:pages", 4),
        ((".plants", len), 3),
        ((".seeds", len), None),
        (lambda task, apps: f"{task.p.plant} {apps['diary']['pages']}", "Fern 4"),
        (staticmethod(lambda task, apps: len(apps)), 2),
        ({"count": (".tags", len), "fixed": 7}, {"count": 2, "fixed": 7}),
        *((literal, literal) for literal in ("08:15", ".75", "diary: full", "https://example.org", 0)),
    ],
)
def test_forms_of_answer_read_the_initial_state(answer, value):
    task = task_class(AnswerTask, answer=answer)(plant="Fern")
    assert task.get_answer(make_judge_input(STATE, {})) == value


def test_the_sheet_is_handed_out_after_the_baseline():
    fields = [{"type": "choice", "label": "Room of {plant}", "options": ["{room}", "Shed"]}]
    cls = task_class(
        AnswerTask,
        templates=["Where is {plant}?"],
        answer="Attic",
        answer_fields={"question": "{plant} is in…", "fields": fields},
        answer_hint="Pick one",
    )
    episode = Episode(cls, plant="绿萝", room="Attic")
    assert "answer_sheet" not in episode.baseline.state["apps"]
    assert episode.phone.state["apps"]["answer_sheet"] == {
        "question": "绿萝 is in…",
        "hint": "Pick one",
        "fields": [{"type": "choice", "label": "Room of 绿萝", "options": ["Attic", "Shed"]}],
        "answers": {},
        "submitted": False,
    }
    assert episode.task.description.startswith("Where is 绿萝? Enter your answer")
    assert (
        "答题卡" in Episode(task_class(AnswerTask, templates=["在哪？"], **ROOM_AND_WATER)).task.description
    )


@pytest.mark.parametrize("base", [AnswerTask, CriteriaTask])
def test_each_field_is_judged_by_itself(base):
    episode = Episode(task_class(base, **ROOM_AND_WATER))
    assert expected_answers(episode.task, IDLE) == ["Hall", 120]
    assert episode.verdict(sheet=["Hall", "120.0"]).passed
    for wrong in (["120", "Hall"], ["Hall 120", ""], ["not Hall", "120"], ["Hall"]):
        assert not episode.verdict(sheet=wrong).success
    assert not episode.verdict(sheet=["Hall", "120"], submitted=False).success
    assert not episode.verdict(reply="Hall, 120").success


def test_the_names_of_checks():
    def names(base):
        verdict = Episode(task_class(base, **ROOM_AND_WATER)).verdict(sheet=["Hall", "1"])
        return {check["field"]: check["passed"] for check in copy.deepcopy(verdict.issues)}

    assert names(AnswerTask) == {
        "answer_sheet.Room": True,
        "answer_sheet.Water": False,
        "answer_sheet.submitted": True,
    }
    assert names(CriteriaTask) == {"answer.room": True, "answer.water": False}


def test_a_slot_may_hold_the_rows_of_a_repeatable_field():
    field = {"type": "text", "label": "Tag", "repeatable": True, "compare": "set"}
    episode = Episode(task_class(AnswerTask, answer={"tags": ".tags"}, answer_fields=[field]))
    assert episode.verdict(sheet=[["shade", "indoor"]]).passed
    assert not episode.verdict(sheet=[["shade"]]).success


def test_a_hand_written_judge_gets_the_entries_joined():
    def check_goals(self, input):
        reply = str(input.answer or "")
        return [{"actual": reply, "passed": match_value(80, reply) and match_value(200, reply)}]

    episode = Episode(task_class(BaseTask, check_goals=check_goals, answer_fields=[{"label": "a"}] * 2))
    verdict = episode.verdict(sheet=["80", "200"])
    assert (verdict.passed, copy.deepcopy(verdict.issues)[0]["actual"]) == (True, "80, 200")
    assert not episode.verdict(sheet=["80 120 200", "-"]).success
    with pytest.raises(NotImplementedError, match="get_expected_response"):
        expected_answers(episode.task, IDLE)


def test_a_pattern_judges_but_is_no_value_to_enter():
    episode = Episode(task_class(AnswerTask, answer=re.compile("^Hall"), answer_fields=[{"label": "Room"}]))
    assert episode.verdict(sheet=["Hallway"]).passed
    with pytest.raises(NotImplementedError, match="pattern"):
        expected_answers(episode.task, IDLE)


def test_too_few_fields_are_a_judge_error():
    cls = task_class(AnswerTask, answer=ROOM_AND_WATER["answer"], answer_fields=[{"label": "Room"}])
    assert "2 expected answer(s) for 1" in Episode(cls).verdict(sheet=["Hall"]).judge_error


def test_without_a_sheet_each_slot_is_sought_in_the_reply():
    episode = Episode(task_class(AnswerTask, answer={"least": 80, "most": 200}))
    assert episode.verdict(reply="80, 200").passed
    assert episode.verdict(reply="The least is 80 ml.").progress == 0.5
    assert episode.verdict(reply="80, 120, 200").progress == 0
