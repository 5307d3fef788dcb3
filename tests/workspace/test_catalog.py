import json

import pytest

import taskkit

TASK = "from taskkit.sdk import CriteriaTask\n\nclass {name}(CriteriaTask):\n    templates = ['Do it']\n"


def write(folder, name, text):
    file = folder / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file


@pytest.fixture
def workspace(tmp_path):
    folder = tmp_path / "我的 tasks"
    write(
        folder,
        "tasks/chat/tasks.py",
        TASK.format(name="Mute") + "class _Draft(CriteriaTask): pass\nclass Plain: pass\n",
    )
    write(folder, "tasks/chat/defs/Pin.py", TASK.format(name="Pin"))
    write(folder, "tasks/chat/defs/_hidden.py", TASK.format(name="Hidden"))
    write(folder, "tasks/time/defs/Wake.py", TASK.format(name="Wake"))
    write(folder, "splits/train.txt", "\ufeff# the first\r\nchat.Mute\r\n\r\n")
    write(folder, "splits/test.txt", "time.Wake\n")
    return folder


def ids(workspace, *selectors):
    return [task.id for task in taskkit.tasks(*selectors, workspace=workspace)]


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("chat.Pin", ["chat.Pin"]),
        ("CHAT.pin", ["chat.Pin"]),
        ("Wake", ["time.Wake"]),
        ("chat", ["chat.Mute", "chat.Pin"]),
        ("*.?i*", ["chat.Pin"]),
        ("tasks/chat/tasks.py", ["chat.Mute"]),
        ("tasks/time", ["time.Wake"]),
        ("train", ["chat.Mute"]),
        ("train+test", ["chat.Mute", "time.Wake"]),
        ("splits/test.txt", ["time.Wake"]),
    ],
)
def test_selectors(workspace, selector, expected):
    assert ids(workspace, selector) == expected


def test_no_selector_takes_all_and_overlaps_count_once(workspace):
    assert (
        ids(workspace) == ids(workspace, "chat", "chat.Pin", "time") == ["chat.Mute", "chat.Pin", "time.Wake"]
    )


def test_unknown_task_gets_the_nearest(workspace, run):
    result = run("validate", "chat.Mutte", cwd=workspace)
    assert (result.returncode, result.stdout) == (2, "")
    assert "Nearest: chat.Mute" in result.stderr
    assert not (workspace / ".taskkit").exists()


def test_unknown_id_in_a_split_names_its_line(workspace):
    write(workspace, "splits/test.txt", "time.Wake\ntime.Woke\n")
    with pytest.raises(taskkit.TaskkitError, match=r"splits/test.txt:2: unknown task 'time.Woke'"):
        ids(workspace, "test")


def test_bases_are_followed_through_aliases_and_modules(workspace):
    write(
        workspace,
        "tasks/chat/shared.py",
        "from taskkit.sdk import BaseTask as Root\nclass Base(Root): pass\n",
    )
    write(workspace, "tasks/chat/defs/Far.py", "from ..shared import Base\nclass Far(Base): pass\n")
    write(workspace, "tasks/chat/defs/Loop.py", "from .Loop import Loop as Other\nclass Loop(Other): pass\n")
    assert ids(workspace, "chat") == ["chat.Far", "chat.Mute", "chat.Pin"]


def test_listing_runs_no_code(workspace):
    marker = workspace / "ran"
    write(workspace, "tasks/chat/defs/Pin.py", f"open({str(marker)!r}, 'w')\n" + TASK.format(name="Pin"))
    assert "chat.Pin" in ids(workspace)
    assert not marker.exists()


def test_a_file_as_windows_saves_it(workspace):
    write(workspace, "tasks/time/defs/Sleep.PY", ("\ufeff" + TASK.format(name="Sleep")).replace("\n", "\r\n"))
    assert ids(workspace, "time") == ["time.Sleep", "time.Wake"]


def test_broken_files_and_twins_are_listed_with_their_cause(workspace, run):
    write(workspace, "tasks/time/defs/Torn.py", "x = 1\nclass Torn(:\n")
    write(workspace, "tasks/chat/defs/Again.py", TASK.format(name="Pin"))
    result = run("tasks", "--format", "json", cwd=workspace)
    errors = {task["id"]: task["error"] for task in json.loads(result.stdout)}
    assert result.returncode == 1
    assert errors["time.Torn"].startswith("tasks/time/defs/Torn.py:2: not valid Python")
    assert "also defined in tasks/chat/defs/Again.py" in errors["chat.Pin"]
    assert errors["time.Wake"] is None


def test_the_real_benchmark_has_423_tasks(checkout):
    listed = [task for task in taskkit.tasks(workspace=checkout) if "generated_task" not in task.file]
    assert len(listed) == 423
    assert not any(task.error for task in listed)
    assert len(ids(checkout, "train+test+payment")) == 423
