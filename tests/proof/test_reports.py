from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taskkit.appmodel.crawl.record import StateChange
from taskkit.cli.proof_text import show_proof, show_summary
from taskkit.proof.groups import groups_of
from taskkit.proof.render.html import html_of
from taskkit.proof.render.junit import junit_of
from taskkit.proof.render.phrases import seeds_text, sides_of, step_text
from taskkit.proof.report import Validation
from tests.proof.reported import CHANGES, damaging, every_kind, proof, result

PROOFS = {task.id: task for task in every_kind().tasks}


@pytest.fixture
def shown(capsys):
    def show(value):
        (show_summary if isinstance(value, Validation) else show_proof)(value)
        return capsys.readouterr().out

    return show


def test_failures_are_grouped_by_probe_and_cause_whatever_their_order():
    tasks = [
        damaging("a.Elsewhere", cause=CHANGES.model_copy(update={"file": "other.py"})),
        damaging("a.Two"),
        damaging("a.One"),
        damaging("a.NoCause", cause=None),
        proof("a.OtherProbe", result("prefix", "failed", cause=CHANGES), result("idle", cause=CHANGES)),
    ]
    assert [(group.probe, group.tasks) for group in groups_of(tasks)] == [
        ("side-effect", ["a.One", "a.Two"]),
        ("prefix", ["a.OtherProbe"]),
        ("side-effect", ["a.Elsewhere"]),
    ]
    assert groups_of(tasks[::-1]) == groups_of(tasks)


def test_a_failure_is_shown_once_with_its_evidence(shown):
    assert shown(PROOFS["chat.Send"]).splitlines() == [
        "faulty    chat.Send",
        "          in tasks/chat/tasks.py",
        "          side-effect failed on seeds 0-2: the judge accepts the loss of hello",
        "            instruction   Send hello (seed 0)",
        "            steps         1. chat.open",
        '                          2. chat.type(value="hello")',
        "            direct edits  deleted the chat hello",
        '            answers       "hello", 3',
        '            state diff    apps.chat.chats[id=2]: {"name": "hello"} → null',
        "            screenshot    shot.png",
        "            cause         the constant CHAT_CHANGES (tasks/chat/app.py:12)",
        "            reproduce     taskkit validate chat.Send",
    ]


@pytest.mark.parametrize(
    ("task", "words"),
    [
        ("chat.Warned", "idle warns on seed 0: idling earns 50%"),
        ("chat.Derived", "derived solution: me.open → me.mute"),
        ("chat.Flaky", "prefix is flaky on seed 0"),
        ("shop.Stale", "2. wallet.gone  ← broke here\n"),
        ("shop.Unsolved", "it has no optimal_paths"),
        ("shop.Empty", "mere pointers: goods.json"),
        ("shop.Idle", "instruction   Send note 2\n"),
    ],
)
def test_each_kind_of_result_is_told_apart(shown, task, words):
    assert words in shown(PROOFS[task])


def test_what_is_long_is_shortened_visibly_and_escapes_are_spelled_out(shown):
    task = damaging("a.B", "\x1b[2J[red]" + "x" * 5000)
    task.probes[1].counterexample.diff *= 20
    text = shown(task)
    assert "\\u001b[2J[red]" in text
    assert "more characters)" in text
    assert "and 12 more changes" in text
    assert len(text) < 5000


def test_a_long_reason_keeps_its_last_line(shown):
    reason = "\n".join(["no such control", *["a control"] * 100, "Nearest: me.open"])
    text = shown(proof("a.B", result("solution", "failed", reason=reason)))
    assert "seed 0: no such control\n            details       a control\n" in text
    assert "(78 more lines)" in text
    assert "Nearest: me.open" in text


def test_long_values_are_shown_where_they_differ():
    before, after = sides_of(StateChange(path="p", before="x" * 500 + "old", after="x" * 500 + "new"), 80)
    assert (before, after) == (f'…{"x" * 20}old"', f'…{"x" * 20}new"')


def test_seeds_and_badly_written_steps():
    assert seeds_text([7, 0, 1, 2, 4, 5]) == "seeds 0-2, 4, 5, 7"
    assert step_text({"id": "a", "param": 1}) == '{"id": "a", "param": 1}'


def test_a_few_tasks_get_a_short_summary(shown):
    assert shown(PROOFS["chat.Sound"]) == "proven    chat.Sound\n"
    assert shown(Validation(tasks=[PROOFS["chat.Sound"], PROOFS["chat.Send"]])) == "\n1 proven, 1 faulty\n"


def test_many_tasks_get_tables(shown):
    lines = [" ".join(line.split()) for line in shown(every_kind()).splitlines()]
    assert lines[1:5] == [
        "suite tasks proven faulty unproven error lacks data",
        "chat 6 4 2 - - -",
        "shop 5 - 2 1 1 1",
        "all 11 4 4 1 1 1",
    ]
    assert lines[6:8] == ["tasks by probe failed flaky warned", "side-effect 2 - -"]
    assert "2 tasks fail side-effect through the constant CHAT_CHANGES (tasks/chat/app.py:12)" in lines
    assert lines[-2].startswith("6 of 11 tasks have a solution that replays")
    assert lines[-1] == "4 proven, 4 faulty, 1 unproven, 2 error (1 lacking data)"


def test_a_failure_on_missing_data_is_not_counted_as_a_fault(shown, tmp_path):
    task = proof("a.B", result("idle", "failed", reason="passes"), lacks_data=["goods.json"])
    run = Validation(tasks=[task])
    assert shown(task).startswith("faulty    a.B (lacks data)\n")
    assert shown(run) == "\n1 faulty (1 lacking data)\n"
    failure = ElementTree.fromstring(junit_of(run).encode()).find(".//failure")
    assert failure.attrib == {"type": "lacks data", "message": "lacks data: idle failed on seed 0: passes"}
    assert 'id="a.B" data-outcome="lacks data"' in html_of(run, tmp_path)


def test_junit_counts_and_classifies():
    root = ElementTree.fromstring(junit_of(every_kind()).encode())
    shop = root.find("testsuite[@name='shop']")
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["11", "4", "2"]
    assert [shop.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["5", "2", "2", "1"]
    assert {case.get("name"): (case[0].tag, case[0].get("type")) for case in shop} == {
        "Empty": ("error", "lacks data"),
        "Idle": ("failure", "idle"),
        "Raises": ("error", "error"),
        "Stale": ("failure", "solution"),
        "Unsolved": ("skipped", "unproven"),
    }
    assert len(root.find(".//testcase[@name='Sound']")) == 0
    assert "taskkit validate chat.Send" in root.findtext(".//testcase[@name='Send']/failure")


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["\0", "\x1b", "\ud800", "\uffff", "]]>", "<a>", "&", '"', "\r\n", "汉😀"])))
def test_junit_is_well_formed_whatever_the_text(pieces):
    text = "".join(pieces)
    root = ElementTree.fromstring(junit_of(Validation(tasks=[damaging(f"a.B{text}", text)])).encode())
    assert [element.tag for element in root.iter()] == ["testsuites", "testsuite", "testcase", "failure"]
