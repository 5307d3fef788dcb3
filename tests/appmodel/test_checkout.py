"""MobileGym's apps are learnt with no edit, and their operations replay for values never met."""

import json

import pytest

import taskkit
from benchmarks.bench_env_replay import scratch_checkout

CASES = [
    ("wechat", "send_message_to_contact", {"contact": "张伟", "content": "周五见 {8点}"}, ["周五见 {8点}"]),
    ("sms", "send_message_to_contact", {"contact": "李四", "content": "到了吗"}, ["到了吗"]),
    ("notes", "create_note", {"title": "书单", "content": "三体"}, ["书单", "三体"]),
    (
        "calendar",
        "create_event",
        {"title": "体检", "day": "2026-05-12", "time": "08:20", "reminder_minutes_before": "提前1小时"},
        ["体检", '"startTs": 1778545200000', '"reminderMinutesBefore": 60'],
    ),
    ("clock", "create_alarm", {"time": "05:47", "note": "赶飞机"}, ['"hour": 5', '"minute": 47', "赶飞机"]),
    ("clock", "switch_alarm", {"alarm": "22:30", "on": True}, [".enabled"]),
    ("clock", "delete_alarm", {"alarm": "07:00"}, ["alarms[id="]),
    ("clock", "add_selected_city", {"city": "东京"}, ["东京"]),
    (
        "tencent_meeting",
        "create_scheduled_meeting",
        {"title": "复盘", "day": "2026-03-30", "time": "15:45", "duration": "01:15"},
        ["复盘", '"startTime": 1774856700000', '"duration": 75'],
    ),
    (
        "spotify",
        "add_track_to_custom_playlist",
        {"track": "t3", "custom_playlist": "Hello there"},
        ["[+=t3]"],
    ),
]


@pytest.fixture(scope="module")
def workspace(checkout, tmp_path_factory):
    return scratch_checkout(checkout, tmp_path_factory.mktemp("checkout"))


@pytest.mark.slow
@pytest.mark.parametrize(("app", "operation", "given", "expected"), CASES)
def test_an_operation_replays(workspace, app, operation, given, expected):
    done = taskkit.try_operation(app, operation, given, workspace=workspace)
    changes = json.dumps([(each.path, each.after) for each in done.changes], ensure_ascii=False)
    assert (done.problem, [each for each in expected if each not in changes]) == (None, [])
