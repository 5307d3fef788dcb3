import json
import re

import pytest

import taskkit
from tests.author.few_records import add_small_app
from tests.docs.manual import section

HOSTILE = 'He said """no""" \\n \x1b[31m\n{{x}} \' + __import__("os").abort() + \''


def documented_spec():
    page = section("docs/making-tasks.md", "Task specs")
    return json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])


def spec_of_one_chat():
    """Quicker to prove, since a proof draws every chat that a spec allows."""
    spec = documented_spec()
    del spec["parameters"]["_chat"]
    return spec


def save(folder, spec):
    file = folder / "spec.json"
    file.write_text(json.dumps(spec))
    return file


def test_the_documented_spec_is_proven_and_never_written_twice(tmp_path, run_here, tool):
    add_small_app(tmp_path, "wechat")
    file = save(tmp_path, documented_spec())
    (task,) = json.loads(
        run_here("new-task", "--spec", file, "--with-test", "--seeds", "1", "--format", "json").stdout
    )["tasks"]
    assert (task["verdict"], task["actions"]) == ("proven", ["chatInfo.pin.toggle"])
    assert "2 passed" in tool(tmp_path, "pytest", "-q", task["test_file"])
    (tmp_path / task["file"]).write_text("# mine now\n")
    again = run_here("new-task", "--spec", file)
    assert again.returncode == 2
    assert "is taken" in again.stderr
    assert (tmp_path / task["file"]).read_text() == "# mine now\n"


@pytest.mark.slow
def test_text_stays_text(tmp_path, run):
    spec = spec_of_one_chat() | {"doc": HOSTILE, "templates": [HOSTILE + " {chat}"]}
    spec["start"] = {"user.status": HOSTILE + " {chat}"}
    result = run("new-task", "--spec", save(tmp_path, spec), "--seeds", "1")
    assert result.returncode == 0, result.stdout
    assert "\x1b" not in result.stdout
    for part in ("Instruction  He said", "3. chatInfo.pin.toggle", "tasks/wechat/defs/PinChat.py", "proven"):
        assert part in result.stdout
    assert taskkit.tasks(workspace=tmp_path)[0].templates == spec["templates"]


@pytest.mark.slow
def test_a_draft_that_fails_is_kept_apart_and_can_be_validated_there(tmp_path):
    spec = spec_of_one_chat() | {"criteria": {"chats[id={chat_id}].muted": "{toggle}"}}
    (task,) = taskkit.task_from_spec(save(tmp_path, spec), seeds=1, workspace=tmp_path).tasks
    assert (task.verdict, task.rejected) == ("faulty", True)
    assert task.file.startswith(".taskkit/rejected/")
    assert not (tmp_path / "tasks").exists()
    (proof,) = taskkit.validate(task.file, seeds=[0], probes=["solution"], workspace=tmp_path).tasks
    assert (proof.id, proof.verdict) == (task.id, "faulty")


@pytest.mark.slow
def test_a_spec_with_a_list_goal_a_filtered_pool_and_a_question(tmp_path, tool):
    add_small_app(tmp_path, "shop")
    spec = {
        "name": "FillCart",
        "apps": ["shop"],
        "parameters": {
            "_item": {
                "source": "apps.shop.items",
                "fields": {"item": "name", "item_id": "id"},
                "having": ["stock"],
            },
        },
        "templates": ["Search for {item}, and tell me its price"],
        "contains": [{"path": "searchHistory", "value": "{item}"}],
        "answer": ".items[id={item_id}].price",
        "answer_fields": [{"type": "number", "label": "Price"}],
        "expected_changes": ["searchHistory[+={item}]"],
        "optimal_paths": [
            [
                "search.open",
                {"id": "search.query.input", "params": {"value": "{item}"}},
                "search.query.submit",
            ]
        ],
    }
    (task,) = taskkit.task_from_spec(save(tmp_path, spec), seeds=2, with_test=True, workspace=tmp_path).tasks
    assert (task.verdict, task.reason) == ("proven", None)
    assert 'objective = "hybrid"' in (tmp_path / task.file).read_text()
    tool(tmp_path, "pytest", "-q", "tasks")
    tool(tmp_path, "ruff", "check", "--no-cache", "tasks")
    tool(tmp_path, "ruff", "format", "--no-cache", "--check", "tasks")


def test_a_blank_raises_until_it_is_written(tmp_path, run_here, tool):
    for name, flags in {"SendPrice": [], "TellPrice": ["--answer-sheet"]}.items():
        made = run_here("new-task", "shop", "wechat", "--blank", name, *flags, "--format", "json")
        (task,) = json.loads(made.stdout)["tasks"]
        source = (tmp_path / task["file"]).read_text()
        assert (made.returncode, task["id"]) == (0, f"crossapp.{name}")
        for part in (
            "shop = Shop(",
            "wechat = Wechat(",
            "expected_changes = []",
            "optimal_paths = []",
            '"S2"',
        ):
            assert part in source
    tool(tmp_path, "ruff", "check", "--no-cache", "tasks")
    tool(tmp_path, "ruff", "format", "--no-cache", "--check", "tasks")
    assert taskkit.lint_paths(workspace=tmp_path).findings == []
    send, tell = taskkit.validate(seeds=1, probes=["idle"], workspace=tmp_path, jobs=1).tasks
    assert (send.verdict, tell.verdict) == ("error", "error")
    assert "write SendPrice.check_goals" in send.error
    assert "write TellPrice.get_answer" in tell.error
