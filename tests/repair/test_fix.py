"""`fix` on the bundled phone."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taskkit
from taskkit.api.fix import _write
from taskkit.proof.repair.allow_lists import as_written, entries_for, inner_quotas_first, without_outer_quotas
from taskkit.proof.repair.edits import Allow, RefuseGuesses, RefuseRepeats
from taskkit.proof.repair.report import FixedFile
from taskkit.sdk import make_judge_input
from taskkit.sdk.extras import without_extras
from taskkit.sdk.guesses import (
    refuses_guesses,
    without_guesses,
    without_other_cases,
    without_repeats,
    without_swaps,
)
from taskkit.state.diff import diff

APP = """POST_CHANGES = ["posts"]


def has(text, value):
    return value in (text or "")
"""


@pytest.fixture
def workspace(tmp_path):
    suite = tmp_path / "我的 tasks" / "tasks" / "old"
    suite.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("faulty.py"), suite / "tasks.py")
    (suite / "app.py").write_text(APP)
    return suite.parents[1]


def test_it_mends_a_task_and_a_shared_helper_and_keeps_the_comments(workspace):
    ids = ["old.Lax", "old.Hinted", "old.Hedged"]
    result = taskkit.fix(*ids, write=True, seeds=[0], jobs=1, workspace=workspace)
    assert {(each.before, each.after) for each in result.tasks} == {("faulty", "proven")}
    assert [(each.file, each.tasks) for each in result.shared] == [("tasks/old/app.py", ["old.Hedged"])]
    source = (workspace / "tasks/old/tasks.py").read_text("utf-8")
    assert '"settings.risingVolume",  # as the first author had it' in source
    assert '"hint": "e.g. XX"' in source
    assert '@refuses_guesses("text")' in (workspace / "tasks/old/app.py").read_text("utf-8")


@pytest.mark.slow
def test_it_prints_a_diff_and_writes_nothing_unasked(workspace, run_here):
    taskkit.app_models("wechat", workspace=workspace)
    before = (workspace / "tasks/old/tasks.py").read_bytes()
    result = run_here("fix", "old.Solved", "old.Stale", "old.Unsolved", "--seeds", 2, cwd=workspace)
    assert "3 of 3 tasks mended" in result.stdout, result.stdout
    for line in ("+        await self._invert_criteria(env)", '+POST_CHANGES = ["posts[+1]"]'):
        assert line in result.stdout
    assert (workspace / "tasks/old/tasks.py").read_bytes() == before


def test_a_tolerance_that_the_instruction_does_not_grant_is_narrowed(workspace):
    (task,) = taskkit.fix("old.Tolerant", write=True, seeds=[0], jobs=1, workspace=workspace).tasks
    assert (task.before, task.after) == ("faulty", "proven")
    assert "tolerance=0.5)  # as the first" in (workspace / "tasks/old/tasks.py").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Conditional", 'await flip_if_met(self, env, "apps.clock.settings.risingVolume")'),
        ("Joined", "@without_swaps"),
        ("Unnamed", '@without_extras("apps.clock.alarms")'),
        ("Computed", 'return ["settings.risingVolume"]'),
    ],
)
def test_a_task_with_a_judge_or_a_list_of_its_own_is_mended(workspace, name, written):
    (task,) = taskkit.fix(f"old.{name}", write=True, seeds=2, jobs=1, workspace=workspace).tasks
    assert (task.before, task.after) == ("faulty", "proven"), task
    assert written in (workspace / "tasks/old/tasks.py").read_text("utf-8")


def test_an_allow_list_stays_if_a_branch_has_no_right_run(workspace):
    (task,) = taskkit.fix("old.TwoWays", seeds=4, jobs=1, workspace=workspace).tasks
    assert (task.after, task.edits) == ("faulty", [])
    assert "whose solution does not pass on every seed" in task.left[0].remedy


def test_an_edit_is_dropped_if_it_loses_a_right_run_that_the_first_proof_did_not_reach(workspace):
    (task,) = taskkit.fix("old.RoughOnOneDay", seeds=1, jobs=1, workspace=workspace).tasks
    assert (task.after, task.edits) == ("faulty", [])
    assert "loses a right run of old.RoughOnOneDay" in task.left[0].remedy


def reply_in(key):
    chats = [{"id": each, "unread": True} for each in "abc"]
    before = {"chats": chats, "threads": {"a": [{"id": 1}], "b": [{"id": 2}]}}
    after = before | {"threads": before["threads"] | {key: [*before["threads"].get(key, []), {"id": 9}]}}
    return SimpleNamespace(baseline=SimpleNamespace(state=before), params={}), diff(before, after)


@pytest.mark.parametrize(
    ("keys", "are_all", "entry"),
    [
        ("a", True, "threads.a[+1]"),
        ("a", False, "threads.*[+1]"),
        ("ab", True, "threads.*[+1]"),
        ("ac", True, "threads.*[+1]"),  # c has no thread yet
    ],
)
def test_an_id_stays_in_an_allow_list_only_if_every_instance_has_it(keys, are_all, entry):
    assert entries_for([reply_in(each) for each in keys], are_all=are_all) == [entry]


def test_a_file_goes_by_its_path_since_its_id_is_drawn_anew():
    gone, kept, old = ({"id": f"f{at}", "path": f"/top/{at}.txt", "name": f"{at}.txt"} for at in range(3))
    before = {"files": [gone, kept, old]}
    changes = diff(before, {"files": [kept, old | {"path": "/top/new.txt", "name": "new.txt"}]})
    run = SimpleNamespace(baseline=SimpleNamespace(state=before), params={}), changes
    assert {*entries_for([run], are_all=True)} == {"files[path=/top/0.txt]", "files[path=/top/2.txt]"}


def test_a_list_that_is_reordered_gets_an_entry_for_that():
    before, after = ({"notes": [{"id": each} for each in ids]} for ids in ("ab", "ba"))
    run = SimpleNamespace(baseline=SimpleNamespace(state=before), params={}), diff(before, after)
    assert entries_for([run], are_all=True) == ["notes._relative_order"]


def test_a_provider_keeps_its_name_though_the_launcher_has_it_as_an_id():
    before, after = (
        {"os": {"icons": [{"appId": "sms"}], "providers": {"sms": {"sent": sent}}}}
        for sent in ([], [{"id": 1}])
    )
    run = SimpleNamespace(baseline=SimpleNamespace(state=before), params={}), diff(before, after)
    assert entries_for([run], are_all=False) == ["os.providers.sms.sent[+1]"]


def test_an_app_or_a_field_that_is_called_like_an_id_keeps_its_name():
    launcher, tabs = [{"appId": "talk"}], [{"id": "chats"}]
    before, after = (
        {"os": {"icons": launcher}, "apps": {"talk": {"tabs": tabs, "chats": chats, "draft": ""}}}
        for chats in ([], [{"id": "c1"}])
    )
    run = SimpleNamespace(baseline=SimpleNamespace(state=before), params={"app": "talk"}), diff(before, after)
    assert entries_for([run], are_all=False) == ["apps.talk.chats[+1]"]


@pytest.mark.parametrize(
    ("path", "written"),
    [
        ("apps.notes.todos[+1]", "todos[+1]"),
        ("apps.notes.notes._relative_order", "notes.notes._relative_order"),
    ],
)
def test_an_entry_names_its_app_where_a_list_is_called_like_that(path, written):
    assert as_written(path, ["notes"]) == written


def test_no_file_is_written_if_one_changed_meanwhile(tmp_path):
    (tmp_path / "a.py").write_bytes(b"old")
    (tmp_path / "b.py").write_bytes(b"mine")
    files = [FixedFile(file=name, diff="") for name in ("a.py", "b.py")]
    _write(tmp_path, files, {"a.py": b"old", "b.py": b"old"}, {"a.py": b"new", "b.py": b"new"})
    assert [each.read_bytes() for each in sorted(tmp_path.iterdir())] == [b"old", b"mine"]
    assert all("b.py changed" in each.not_written for each in files)


@given(st.lists(st.text(min_size=1), min_size=1, max_size=3, unique=True), st.sampled_from(["\n", "\r\n"]))
def test_any_entries_survive_in_an_allow_list(entries, newline):
    source = '\ufeffclass Task:\n    expected_changes = ["a", "b"]  # why\n'.replace("\n", newline)
    edited, names = Allow("", "Task", "a", entries, ["a", "b"]).applied(source.encode()), {}
    exec(edited, names)
    assert names["Task"].expected_changes == [*entries, "b"]
    assert edited.startswith(b"\xef\xbb\xbf")
    assert edited.endswith(f"# why{newline}".encode())


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("168", True),
        ("It came to 168 for 3 items, on 5 May.", True),
        ("一共168元", True),
        ("It is 168, give or take nothing.", True),
        ("It is 168, not 170.", True),
        ("170 or 168 or 175", False),
        ("168或170", False),
        ("170，不是168", False),
        ("160、168、175", False),
        ("1168", False),
        ("1680 in all", False),
    ],
)
def test_a_matcher_that_refuses_guesses_still_takes_sentences(text, passes):
    strict = refuses_guesses("text")(lambda value, text: value in text)
    assert strict("168", text) is passes


@pytest.mark.parametrize(
    ("wanted", "text", "passes"),
    [
        ("去图书馆", "明天去图书馆，不见不散", True),
        ("去图书馆", "不去图书馆", False),
        ("不去图书馆", "我不去图书馆了", True),
        ("coming", "I am coming, don't worry", True),
        ("coming", "I'm never coming", False),
    ],
)
def test_a_matcher_that_refuses_guesses_refuses_a_denial_that_was_not_asked_for(wanted, text, passes):
    strict = refuses_guesses("text")(lambda value, text: value in text)
    assert strict(wanted, text) is passes


@pytest.mark.parametrize(
    ("messages", "passes"),
    [
        ([("me", "It is 168")], True),
        ([("me", "It is 168"), ("me", "It is 168")], False),
        ([("me", "Hello"), ("Kit", "Fine"), ("me", "It is 168"), ("Kit", "Fine")], True),
    ],
)
def test_a_judge_without_repeats_refuses_a_new_chat_that_has_the_message_twice(messages, passes):
    @without_repeats
    def check_goals(task, input):
        sent = [each for chat in input.apps["talk"]["chats"] for each in chat["messages"]]
        return [{"field": "sent", "passed": any(e["type"] == "text" and "168" in e["text"] for e in sent)}]

    records = [
        {"id": f"m{at}", "type": "text", "from": who, "text": text} for at, (who, text) in enumerate(messages)
    ]
    before, after = (
        {"os": {}, "apps": {"talk": {"chats": own}}} for own in ([], [{"id": "c", "messages": records}])
    )
    assert check_goals(None, make_judge_input(before, after))[0]["passed"] is passes


@pytest.mark.parametrize(("sent", "passes"), [(["47"], True), (["46", "47", "48"], False)])
def test_the_numbers_that_an_app_loads_are_no_guesses(sent, passes):
    @without_guesses
    def check_goals(task, input):
        return [{"field": "sent", "passed": any(each["text"] == "47" for each in input.apps["talk"]["sent"])}]

    before = {"os": {}, "apps": {"talk": {"sent": []}, "sky": {"days": []}}}
    days = [{"wet": own} for own in ("47", "52", "60")]
    after = {
        "os": {},
        "apps": {"talk": {"sent": [{"text": own} for own in sent]}, "sky": {"days": days}},
    }
    assert (
        check_goals(SimpleNamespace(description=""), make_judge_input(before, after))[0]["passed"] is passes
    )


@pytest.mark.parametrize(("sent", "passes"), [(["47 %"], True), (["46 %", "47 %", "48 %"], False)])
def test_nor_are_they_guesses_if_the_judge_reads_its_answer_from_them(sent, passes):
    @without_guesses
    def check_goals(task, input):
        wanted = input.apps["sky"]["days"][1]["wet"]
        return [
            {"field": "sent", "passed": any(wanted in each["text"] for each in input.apps["talk"]["sent"])}
        ]

    before = {"os": {}, "apps": {"talk": {"sent": []}, "sky": {"days": []}}}
    days = [{"wet": own} for own in ("52", "47", "60")]
    after = {"os": {}, "apps": {"talk": {"sent": [{"text": own} for own in sent]}, "sky": {"days": days}}}
    input = make_judge_input(before, after)
    assert check_goals(SimpleNamespace(description=""), input)[0]["passed"] is passes


@pytest.mark.parametrize(
    ("sent", "passes"),
    [
        (["Hello", "The dearest shop was Oak", "See you soon"], True),
        ([f"The dearest shop was {each}" for each in ("Elm", "Oak", "Willow")], False),
    ],
)
def test_names_that_are_sent_one_by_one_are_guesses(sent, passes):
    @without_guesses
    def check_goals(task, input):
        return [
            {"field": "sent", "passed": any("Oak" in each["text"] for each in input.apps["talk"]["sent"])}
        ]

    before, after = ({"os": {}, "apps": {"talk": {"sent": [{"text": e} for e in own]}}} for own in ([], sent))
    input = make_judge_input(before, after)
    assert check_goals(SimpleNamespace(description=""), input)[0]["passed"] is passes


@pytest.mark.parametrize(("reply", "passes"), [("47.0 %", True), ("47 or 52", False)])
def test_a_reply_is_judged_apart_from_the_numbers_that_an_app_loads(reply, passes):
    @without_guesses
    def check_goals(task, input):
        return [{"field": "answer", "expected": 47, "passed": "47" in input.answer}]

    before, after = (
        {"os": {}, "apps": {"sky": {"days": [{"wet": each} for each in days]}}}
        for days in ([], ["47", "52", "60"])
    )
    input = make_judge_input(before, after, answer=reply)
    assert check_goals(SimpleNamespace(description=""), input)[0]["passed"] is passes


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("Lovely weather", True),
        ("Lovely weather, no umbrella today", True),
        ("Lovely weather, take an umbrella", False),
        ("Lovely weather, not bad", False),
    ],
)
def test_a_text_may_say_only_what_its_own_case_asks_for(text, passes):
    @without_other_cases("umbrella", "Lovely weather", "not bad")
    def check_goals(task, input):
        return [{"field": "sent", "passed": "Lovely weather" in input.apps["talk"]["last"]}]

    before, after = ({"os": {}, "apps": {"talk": {"last": own}}} for own in ("", text))
    assert check_goals(None, make_judge_input(before, after))[0]["passed"] is passes


@pytest.mark.parametrize(
    ("shelf", "passes"),
    [
        ([{"bookId": 2}, {"bookId": 3}], True),
        ([{"bookId": 3}, {"bookId": 2, "seen": True}], True),
        ([{"bookId": 2}], False),
        ([{"bookId": 2}, {"bookId": 3}, {"bookId": 4}], False),
        ([{"bookId": 2}, {"bookId": 3}, {"bookId": 3}], False),
        ([{"bookId": 2, "private": True}, {"bookId": 3}], False),
    ],
)
def test_a_judge_without_extras_lets_only_those_records_change_that_a_check_needs(shelf, passes):
    @without_extras("apps.read.shelf", "seen")
    def check_goals(task, input):
        return [{"field": "gone", "passed": all(each["bookId"] != 1 for each in input.apps["read"]["shelf"])}]

    at_first = [{"bookId": each} for each in (1, 2, 3)]
    before, after = ({"os": {}, "apps": {"read": {"shelf": own}}} for own in (at_first, shelf))
    assert all(each["passed"] for each in check_goals(None, make_judge_input(before, after))) is passes


def test_the_judge_is_not_asked_about_each_text_that_an_app_loads():
    calls = []

    @without_guesses
    def check_goals(task, input):
        calls.append(input)
        return [{"field": "sent", "expected": 47, "passed": "47" in input.apps["talk"]["last"]}]

    before = {"os": {}, "apps": {"sky": {"days": []}, "talk": {"last": ""}}}
    after = {
        "os": {},
        "apps": {"sky": {"days": [f"day {n}" for n in range(1000)]}, "talk": {"last": "47 or 52"}},
    }
    assert not check_goals(SimpleNamespace(description=""), make_judge_input(before, after))[0]["passed"]
    assert len(calls) < 50


def test_of_two_answers_that_a_matcher_takes_neither_may_be_denied_or_left_open():
    strict = refuses_guesses("text")(lambda values, text: any(each in text for each in values))
    texts = ("cloudy", "cloudy, not sunny", "cloudy, not rainy", "cloudy or rainy")
    assert [strict(["cloudy", "rainy"], each) for each in texts] == [True, True, False, False]


def test_only_the_or_that_is_asked_for_may_stand_in_a_text():
    strict = refuses_guesses("text")(lambda words, text: words[0] in text)
    wanted = ["Elm", "tea or coffee"]
    assert [strict(wanted, each) for each in ("Elm: tea or coffee", "Oak or Elm")] == [True, False]


def on_the_sheet(*cells):
    sheet = {"answers": dict(enumerate(cells)), "submitted": True}
    before, after = (
        {"os": {}, "apps": apps} for apps in ({}, {"answer_sheet": sheet, "player": {"artist": "Kit"}})
    )
    return make_judge_input(before, after, answer=", ".join(cells))


@pytest.mark.parametrize(("cells", "passes"), [(("Kit", "4:12"), True), (("4:12", "Kit"), False)])
def test_each_answer_must_stand_in_its_own_field(cells, passes):
    @without_swaps
    def check_goals(task, input):
        wanted = (input.apps["player"]["artist"], "4:12")
        return [{"field": each, "passed": each in input.answer} for each in wanted]

    assert all(each["passed"] for each in check_goals(None, on_the_sheet(*cells))) is passes


@pytest.mark.parametrize(
    ("cell", "passes"), [("Oregon Salem", True), ("Salem", True), ("Oregon", False), ("Oregon Bend", False)]
)
def test_the_first_word_of_an_answer_is_not_the_answer(cell, passes):
    @without_guesses
    def check_goals(task, input):
        passed = any(each in input.answer for each in ("Oregon", "Salem"))
        return [{"field": "answer", "expected": "Oregon Salem", "passed": passed}]

    assert check_goals(SimpleNamespace(description=""), on_the_sheet(cell))[0]["passed"] is passes


def test_a_list_that_grows_too_long_gets_a_line_for_each_entry():
    new = [f"songs[title={{song}}].{each}" for each in ("isLiked", "playedAt", "timesPlayed")]
    source = b'class Task:\n    expected_changes = SHARED + ["songs"]  # why\n'
    lines = Allow("", "Task", "songs", new, ["songs"]).applied(source).decode().splitlines()
    assert lines[1:] == [
        "    expected_changes = SHARED + [",
        *(f'        "{each}",' for each in new),
        "    ]  # why",
    ]


def test_the_quota_of_a_chats_messages_comes_before_that_of_the_chats():
    entries = ["chats[+1]", "chats[name={to}].messages[+3]", "draft", "chats._order"]
    assert inner_quotas_first(entries) == ["draft", "chats._order", entries[1], entries[0]]
    assert without_outer_quotas(entries) == entries[1:]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('["a", "songs"]', '["a"]'),
        ('("a", "songs")', '("a",)'),
        ('[\n        "a",\n        "songs",\n    ]', '[\n        "a",\n    ]'),
    ],
)
def test_the_last_entry_takes_its_comma_along(before, after):
    source = "class Task:\n    expected_changes = {}\n"
    edit = Allow("", "Task", "songs", [], ["a", "songs"])
    assert edit.applied(source.format(before).encode()).decode() == source.format(after)


def test_a_list_that_is_emptied_leaves_the_sum():
    source = b'class Task:\n    expected_changes = SHARED + ["songs"]\n'
    assert Allow("", "Task", "songs", [], ["a", "songs"]).applied(source).endswith(b"= SHARED\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('["a", *MORE] + SHARED', '["a", *MORE, "songs[+1]"]'),
        ('(["a"]  # why\n        + SHARED)', '(["a"]  # why\n        + ["songs[+1]"])'),
    ],
)
def test_two_lists_become_one_unless_a_comment_would_be_lost(before, after):
    edit = Allow("", "Task", "songs", ["songs[+1]"], ["a", "songs"], ("SHARED", ["songs"]))
    source = "class Task:\n    expected_changes = {}\n"
    assert edit.applied(source.format(before).encode()).decode() == source.format(after)


def test_two_decorators_share_one_import():
    source = b"import re\n\nclass Task:\n    def check_goals(self, input): ...\n"
    for kind in (RefuseGuesses, RefuseRepeats, RefuseGuesses):
        source = kind("", "Task.check_goals", "own").applied(source)
    assert source.startswith(b"import re\nfrom own.guesses import without_guesses, without_repeats\n\nclass")


@pytest.mark.parametrize(("times", "passes"), [(1, True), (2, False)])
def test_a_repeat_is_refused_though_the_judge_compares_its_text_with_another_apps(times, passes):
    @without_repeats
    def check_goals(task, input):
        code = input.apps["meet"]["rooms"][0]["code"]
        return [{"field": "sent", "passed": any(code in each["text"] for each in input.apps["talk"]["sent"])}]

    sent = [{"id": f"m{at}", "text": "481 516"} for at in range(times)]
    before = {"os": {}, "apps": {"meet": {"rooms": []}, "talk": {"sent": []}}}
    after = {"os": {}, "apps": {"meet": {"rooms": [{"id": "r", "code": "481 516"}]}, "talk": {"sent": sent}}}
    task = SimpleNamespace(apps=["meet", "talk"])
    assert check_goals(task, make_judge_input(before, after))[0]["passed"] is passes
