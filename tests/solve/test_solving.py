import json
from functools import partial
from pathlib import Path

import pytest

import taskkit
from tests.workspaces import with_suite

SOURCE = Path(__file__).with_name("unsolved.py")
DARK_MODE = ["tab.me", "settings.open", "general.open", "general.darkMode.toggle"]
QUICK = {"seeds": 1, "probes": ["solution"], "jobs": 1}


make_workspace = partial(with_suite, name="open", source=SOURCE)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return make_workspace(tmp_path_factory.mktemp("有 空格"))


@pytest.fixture(scope="module")
def proofs(workspace):
    result = taskkit.validate(workspace=workspace, solve=True, write=True, **QUICK)
    return {proof.id.removeprefix("open."): proof for proof in result.tasks}


def test_a_task_without_a_solution_gets_the_shortest(proofs):
    proof = proofs["DarkMode"]
    assert (proof.verdict, proof.solution, proof.derived_path) == ("proven", "derived", DARK_MODE)


def test_a_path_that_stops_short_is_completed(proofs):
    assert proofs["OnlyWalks"].verdict == "proven"
    assert proofs["OnlyWalks"].derived_path == [*DARK_MODE[:3], "general.autoDownload.toggle"]


def test_a_stale_path_stays_a_fault_beside_the_derived_one(proofs):
    proof = proofs["Stale"]
    assert proof.verdict == "faulty"
    assert "preferences.open" in proof.reason
    assert proof.derived_path[-1] == "privacy.readReceipts.toggle"


def test_a_solution_that_works_is_left_alone(proofs):
    assert (proofs["Sound"].solution, proofs["Sound"].solving) == ("own", None)


def test_one_path_serves_every_value_of_a_parameter(proofs):
    proof = proofs["StarContact"]
    assert (proof.verdict, len({sample.instruction for sample in proof.samples})) == ("proven", 2)
    assert {"id": "system.tap", "params": {"text": "{name}"}} in proof.derived_path


def test_a_question_is_solved_by_the_page_that_shows_its_answer(proofs):
    assert proofs["Region"].verdict == "proven"
    assert proofs["Region"].samples[0].steps[-1].route.endswith("/c3")


def test_what_is_typed_is_looked_up_first(proofs):
    steps = proofs["SendAlarmLabel"].samples[0].steps
    assert [step.params["app"] for step in steps if step.id == "system.open"] == ["clock", "wechat"]
    assert "Collect parcel" in [step.params.get("value") for step in steps]


@pytest.mark.parametrize(
    ("name", "reason"),
    [("Coincidence", 'no page showed "Amara Okafor"'), ("Impossible", "no steps met settings.version")],
)
def test_what_cannot_be_solved_is_unproven_and_says_what_was_tried(proofs, name, reason):
    proof = proofs[name]
    assert (proof.verdict, proof.derived_path, proof.solving.stored_in) == ("unproven", None, None)
    assert f"in {proof.solving.trials} trials" in proof.reason
    assert reason in proof.reason


def test_written_paths_prove_their_tasks_without_the_solver(proofs, workspace):
    assert proofs["Stale"].solving.stored_in == "tasks/open/tasks.py"
    result = taskkit.validate("open.Stale", "open.StarContact", workspace=workspace, **QUICK)
    assert [(proof.verdict, proof.solution) for proof in result.tasks] == [("proven", "own")] * 2


@pytest.mark.slow
def test_alone_and_with_nothing_kept_the_search_is_the_same_and_writes_to_a_file(proofs, tmp_path, run):
    workspace = make_workspace(tmp_path)
    options = ["open.Region", "--seeds", 1, "--probe", "solution", "--solutions", "found.json"]
    done = run(
        "validate", *options, "--solve", "--write", "--format", "json", env={"TASKKIT_CACHE_DIR": "own"}
    )
    assert json.loads(done.stdout)["tasks"][0]["solving"]["trials"] == proofs["Region"].solving.trials
    stored = json.loads((workspace / "found.json").read_text("utf-8"))["solutions"]
    assert stored == {"open.Region": [proofs["Region"].derived_path]}
    assert (workspace / "tasks/open/tasks.py").read_bytes() == SOURCE.read_bytes()


@pytest.mark.slow
def test_an_edit_of_the_solutions_file_is_not_answered_from_the_cache(tmp_path):
    workspace, file = make_workspace(tmp_path), tmp_path / "solutions.json"
    proofs = []
    for path in (DARK_MODE, ["nowhere.open"]):
        file.write_text(json.dumps({"solutions": {"open.DarkMode": [path]}}))
        proofs += taskkit.validate("open.DarkMode", workspace=workspace, solutions=file, **QUICK).tasks
    assert [(proof.verdict, proof.solution) for proof in proofs] == [("proven", "file"), ("faulty", "file")]
    assert "--solutions" in proofs[1].probes[0].reproduce


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"write": True}, "Give --solve too"),
        ({"solve": True, "browser": False}, "Leave out --no-browser"),
        ({"solve": True, "write": True, "solutions": "steps.py"}, "ends in .json"),
    ],
)
def test_options_that_do_not_go_together_are_refused(workspace, options, remedy):
    with pytest.raises(taskkit.TaskkitError, match=remedy):
        taskkit.validate(workspace=workspace, **options)


def test_real_tasks_are_solved(checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(tmp_path))
    ids = ["notes.PinNote", "wechat.SetFriendChatOnly"]
    result = taskkit.validate(*ids, workspace=checkout, solve=True, **{**QUICK, "seeds": [0, 1]})
    assert [(proof.verdict, proof.solution) for proof in result.tasks] == [("proven", "derived")] * 2


def test_doing_it_to_every_record_is_a_finding_and_no_solution(tmp_path):
    with_suite(tmp_path, name="lax", source=SOURCE.with_name("sweeping.py"))
    options = QUICK | {"probes": ["solution", "side-effect"]}
    (proof,) = taskkit.validate(workspace=tmp_path, solve=True, write=True, **options).tasks
    assert (proof.verdict, proof.derived_path) == ("faulty", None)
    assert "to other records too, so that it deletes apps.shop.cart[" in proof.reason
    assert (proof.solving.kept_in, proof.solving.stored_in) == (None, None)


@pytest.mark.slow
def test_a_judge_that_refuses_what_looking_leaves_is_faulty_without_a_solution(tmp_path):
    with_suite(tmp_path, name="strict", source=SOURCE.with_name("punishing.py"))
    taskkit.app_models("wechat", workspace=tmp_path)
    options = QUICK | {"probes": ["solution", "other-route"]}
    (proof,) = taskkit.validate(workspace=tmp_path, solve=True, **options).tasks
    assert (proof.verdict, proof.solving.kept_in) == ("faulty", None)
    assert "for what looking leaves behind" in proof.reason
    assert "unread" in proof.reason


def test_each_record_that_an_answer_turns_on_is_looked_at(tmp_path):
    with_suite(tmp_path, name="two", source=SOURCE.with_name("two_records.py"))
    options = QUICK | {"probes": ["solution", "answer-visible"]}
    (proof,) = taskkit.validate(workspace=tmp_path, solve=True, **options).tasks
    assert proof.verdict == "proven"
    assert {"/contact/c3", "/contact/c5"} <= {step.route for step in proof.samples[0].steps}


def test_what_the_proof_finds_unseen_gets_a_visit(tmp_path):
    with_suite(tmp_path, name="same", source=SOURCE.with_name("same_deed.py"))
    options = {"seeds": 2, "probes": ["solution", "answer-visible"], "jobs": 1}
    (proof,) = taskkit.validate(workspace=tmp_path, solve=True, **options).tasks
    pages = {"Bruno Teixeira": "/contact/c3", "Clara Lindqvist": "/contact/c5"}
    assert proof.verdict == "proven"
    assert {each.params["name"] for each in proof.samples} == pages.keys()
    assert all(pages[each.params["name"]] in {step.route for step in each.steps} for each in proof.samples)


@pytest.fixture(scope="module")
def rare(tmp_path_factory):
    return with_suite(tmp_path_factory.mktemp("rare"), name="rare", source=SOURCE.with_name("rare_values.py"))


def test_rare_values_get_steps_of_their_own_and_the_kept_solution_serves_all(rare):
    (proof,) = taskkit.validate("rare.ByTheDay", workspace=rare, solve=True, **QUICK).tasks
    assert (proof.verdict, proof.derived_path, proof.instances.replayed) == ("proven", None, 18)
    (again,) = taskkit.validate(
        "rare.ByTheDay", workspace=rare, **QUICK | {"seeds": [*range(100, 130)]}
    ).tasks
    assert (again.verdict, again.solution) == ("proven", "derived")
    assert {each.params["day"] in (4, 9, 15) for each in again.samples} == {True, False}


def test_one_value_for_which_no_steps_pass_withholds_the_proof(rare):
    (proof,) = taskkit.validate("rare.NeverOnOneDay", workspace=rare, solve=True, **QUICK).tasks
    unsolved = {each.seed for each in proof.probes if each.status != "passed"}
    assert proof.verdict == "unproven"
    assert 11 in {each.params["day"] for each in proof.samples if each.seed in unsolved}


@pytest.mark.slow
def test_a_value_that_is_kept_under_a_records_id_is_found_by_choosing_that_record(
    checkout, tmp_path, monkeypatch
):
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(tmp_path))
    options = QUICK | {"seeds": [0], "probes": ["solution", "answer-visible"]}
    (proof,) = taskkit.validate("weather.CompareTempRange", workspace=checkout, solve=True, **options).tasks
    tapped = " ".join(step.params.get("text", "") for step in proof.samples[0].steps)
    assert proof.verdict == "proven"
    assert any(city in tapped for city in proof.samples[0].params.values())


@pytest.fixture(scope="module")
def counting(tmp_path_factory):
    folder = with_suite(
        tmp_path_factory.mktemp("counting"), name="count", source=SOURCE.with_name("repeating.py")
    )
    result = taskkit.validate(workspace=folder, solve=True, **QUICK)
    return {proof.id.removeprefix("count."): proof for proof in result.tasks}


def test_a_step_that_brings_a_check_nearer_is_repeated(counting):
    steps = counting["MoreSteamers"].samples[0].steps
    assert counting["MoreSteamers"].verdict == "proven"
    assert [step.params for step in steps if step.params] == [{"itemId": "i4"}] * 4


def test_a_row_that_nothing_names_is_no_solution_if_another_would_do(counting):
    assert (counting["OneMoreOfAnything"].verdict, counting["OneMoreOfAnything"].derived_path) == (
        "unproven",
        None,
    )


def test_both_sides_of_a_comparison_of_counts_are_opened(counting):
    assert {"/chat/c1", "/chat/c3"} <= {step.route for step in counting["LongerChat"].samples[0].steps}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "step"),
    [
        ("wechat_reading.ReadBookProgress", "reader.progress.open"),  # a slider without a tag
        ("tencent_meeting.ChatInMeeting", "meeting.chat.open"),  # a button in the row of a name
        ("wechat_reading.CheckHotSearchRank", "search.open"),  # a list that the state only mirrors
    ],
)
def test_real_tasks_that_no_operation_covers_are_solved(checkout, tmp_path, monkeypatch, task, step):
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(tmp_path))
    (proof,) = taskkit.validate(task, workspace=checkout, solve=True, **QUICK | {"seeds": [0]}).tasks
    assert proof.verdict == "proven"
    assert step in [each.id for each in proof.samples[0].steps]
