import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.sdk import match_date, match_value
from taskkit.sdk.answer_fields import match_answer_field

# Wednesday 12 June 2030, 20:00 UTC.
OS = {"time": {"timestamp": 1_907_524_800_000}}

# matcher, expected, entries that are right, entries that are wrong
FIELDS = [
    ("exact", "Moss", [" Moss "], ["moss", "Mosses", "", None]),
    ("exact", "2室1厅", ["两室一厅"], ["三室一厅"]),
    ("exact", "第21", ["第二十一"], ["第二一"]),
    ("exact", "150", ["一百五", "一百五十", "壹佰伍拾"], ["一百零五", "150.0"]),
    ("exact", "20305", ["二万零三百零五", "二〇三〇五"], ["五"]),
    ("exact", "张三丰", ["张三丰"], ["张3丰"]),
    ("exact", "李四", ["李四"], ["李4", "李肆"]),
    ("exact", 12.0, ["12", "12.00", "十二"], ["12.5"]),
    ("exact", None, [], ["None", ""]),
    ("exact_tc", "图书馆", ["圖書館"], ["圖書"]),
    ("number", 98765.4, ["98,765.40", "９８７６５.４"], ["98765.41", "9,8765.4", "98765.4元", "inf"]),
    ("number", 0.1 + 0.2, ["0.3"], ["0.31", "1e999999999"]),
    ("number", 10**20, [str(10**20)], [str(10**20 + 1)]),
    (
        "date",
        "2030-06-14",
        ["2030/6/14", "2030年06月14日", "六月十四号", "14日", "June 14th", "14 Jun 2030", "Friday, June 14"],
        ["2031年6月14日", "7月14日", "6月14日或15日", "6月14日 周四", "July 14", "2030-02-30", ""],
    ),
    ("date", "2030-06-14 09:00", ["后天", "本周五", "this Friday"], ["周五", "Friday", "下周五", "tomorrow"]),
    ("date", "6月14日", ["06-14", "2030年6月14号"], ["14日", "6月15日"]),
    (
        "time",
        "19:30",
        ["7:30 pm", "7:30P.M.", "晚上七点半", "１９：３０", "at 19:34", "19时30分", "7:30 in the evening"],
        ["7:30", "7:30 AM", "19:36", "19:30 or 20:30", "not 19:30", "43:30", "18:90", "119:30"],
    ),
    ("time", "12:00 AM", ["00:00", "23:57", "晚上12点", "12 am", "24:00"], ["12:00", "中午12点"]),
    ("time", "8:05", ["八点零五分", "早上8点"], ["八点一刻", "8"]),
    (
        "duration",
        "2小时30分",
        ["150", "2.5h", "两个半小时", "2:30", "2 hours and 30 minutes", "2小时30", "全程150分钟"],
        ["2小时", "30分", "150小时", "1天2小时30分", "2小时或30分", "150 160", "150分 160分", "不是150分钟"],
    ),
    ("duration", 30, ["半小时", "half an hour", "1800秒"], ["130分钟", "-30", "30分10秒"]),
]

REPLIES = [
    (
        12,
        ["12", "一共十二个", "答案是十二。", "On May 4, 12 came", "12, not 13", "No, 12", "between 9-12"],
        ["112", "12.5", "-12", "11 12 13", "12, 13", "12 or 13", "11个或12个", "isn't 12", "不是12个", None],
    ),
    (1, ["只有一个"], ["等一下，一共3个"]),
    (4321.5, ["¥4,321.50"], ["4321.54"]),
    ("42", ["room 42."], ["420", "42.5", "4 2", "41 42 43"]),
    ("Lima", ["It is Lima, not Quito.", "在Lima"], ["Quito, not Lima", "Lima or Quito", "Limassol", "lima"]),
    ("Elm Road", ["ElmRoad", "Elm  Road"], ["Elm"]),
    ("下雪", ["明天下雪"], ["不会下雪", "没下雪", "下雪或下雨"]),
    ("5号线", ["坐五号线"], ["坐15号线", "坐十五号线"]),
    (["tea", 2], ["2 cups of tea"], ["3 cups of tea"]),
    (re.compile(r"\b2天"), ["两天"], ["十二天"]),
    ("", [], ["", "anything"]),
    (None, [], ["None"]),
]


@pytest.mark.parametrize(("matcher", "expected", "right", "wrong"), FIELDS)
def test_a_field(matcher, expected, right, wrong):
    field = {"matcher": matcher}
    assert [entry for entry in right + wrong if match_answer_field(field, expected, entry, OS)] == right


@pytest.mark.parametrize(("expected", "right", "wrong"), REPLIES)
def test_a_free_reply(expected, right, wrong):
    assert [reply for reply in right + wrong if match_value(expected, reply)] == right


def test_a_field_may_narrow_the_tolerance_of_a_time():
    field = {"matcher": "time", "tolerance": 0}
    assert match_answer_field(field, "06:10", "6:10", OS)
    assert not match_answer_field(field, "06:10", "6:11", OS)


def test_today_is_the_date_that_the_phone_shows():
    east = {"time": OS["time"] | {"date": "6月13日"}}
    assert match_date("2030-06-12", "今天", OS)
    assert match_date("2030-06-13", "今天", east)
    assert not match_date("2030-06-12", "今天")


def test_repeatable_rows():
    def matches(rows, **field):
        return match_answer_field(
            {"matcher": "time", "repeatable": True, **field}, ["8:03", "7:58"], rows, OS
        )

    assert matches(["8:07", "8:00"])
    assert not matches(["8:00", "8:07"])
    assert matches(["8:00", "8:07"], compare="set")
    assert not matches(["8:07", "8:07"], compare="set")
    assert not matches(["8:00", "8:07", ""], compare="set")


@given(st.text("0159一二十百万零半点分时月日周:.,- hmpa(\\", max_size=12))
def test_no_entry_breaks_a_matcher(entry):
    for matcher, expected, _, _ in FIELDS:
        assert match_answer_field({"matcher": matcher}, expected, entry, OS) in (True, False)
    assert match_value(entry, entry) == bool(entry.strip())
