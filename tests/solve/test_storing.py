import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.phone.steps import Step
from taskkit.proof.kept_solutions import kept_file
from taskkit.proof.report import Solving, TaskProof
from taskkit.proof.solver.parameters import generalised, gives
from taskkit.proof.solver.path_edits import with_paths
from taskkit.proof.solver.store import store
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.layout import find_layout
from taskkit.workspace.selectors import select_tasks

PATH = ["tab.me", {"id": "system.tap", "params": {"text": "设置"}}]
WRITTEN = """\
    optimal_paths = [
        [
            "tab.me",
            {"id": "system.tap", "params": {"text": "设置"}},
        ],
    ]
"""
TEXT = st.text(st.characters() | st.sampled_from("{}'\"\\\n ab"), max_size=12)


def edited(source, path=PATH):
    return with_paths(source.encode(), {"Task": path}).decode()


def classes_of(source):
    names = {}
    exec(source, names)
    return names


def test_the_path_goes_after_the_attributes_and_all_else_stays():
    head, tail = "# 注释\nclass Task:\n    apps = [ 'a' ]  # odd\n", "\n    def judge(self):\n        pass\n"
    assert edited(head + tail) == head + WRITTEN + tail


def test_the_mark_and_the_line_ends_are_kept():
    source = "class Task:\n    apps = []\n"
    before, after = (
        codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode() for text in (source, source + WRITTEN)
    )
    assert with_paths(before, {"Task": PATH}) == after


def test_comments_in_a_replaced_path_are_kept():
    source = 'class Task:\n    optimal_paths = [[\n        "old",  # why\n    ]]\n'
    assert edited(source) == "class Task:\n    # why\n" + WRITTEN


def test_further_paths_stay():
    source = 'class Task:\n    optimal_paths = [["old"], ["other"]]\n'
    assert classes_of(edited(source))["Task"].optimal_paths == [PATH, ["other"]]


@pytest.mark.parametrize(
    "task",
    [
        "class Task:\n    optimal_paths = SHARED\n",
        "class Task:\n\toptimal_paths: list = SHARED\n",
        "class Task:\n    paths = optimal_paths = SHARED\n",
        "class Task(Other):\n    pass\n",
        "class Task(Other): apps = []\n",
    ],
)
def test_a_shared_or_inherited_path_is_changed_for_this_class_alone(task):
    names = classes_of(edited('SHARED = [["old"]]\nclass Other:\n    optimal_paths = SHARED\n' + task))
    assert (names["Task"].optimal_paths, names["Other"].optimal_paths) == ([PATH], [["old"]])


@given(TEXT)
def test_text_from_an_app_stays_text(text):
    path = [{"id": "system.type", "params": {"value": text}}]
    assert classes_of(edited("class Task:\n    pass\n", path))["Task"].optimal_paths == [path]


@given(TEXT, TEXT, TEXT)
def test_a_generalised_path_gives_its_steps_back(before, value, after):
    steps = [Step("system.type", {"value": before + value + after}), Step("item.open", {"id": value})]
    assert gives(generalised(steps, {"name": value}), {"name": value}, steps)


def test_values_become_parameters_in_ids_and_in_text():
    steps = [
        Step("tone.select.chime"),
        Step("system.tap", {"text": "30 min"}),
        Step("system.tap", {"text": "300"}),
    ]
    assert generalised(steps, {"tone": "chime", "minutes": 30}) == [
        "tone.select.{tone}",
        {"id": "system.tap", "params": {"text": "{minutes} min"}},
        {"id": "system.tap", "params": {"text": "300"}},
    ]


def stored(folder, source, mode=0o750, path=PATH):
    file = folder / "tasks" / "open" / "tasks.py"
    file.parent.mkdir(parents=True)
    file.write_text(source)
    file.chmod(mode)
    layout, solving = find_layout(folder), Solving(seeds=[0])
    proof = TaskProof(id="open.Task", file="", verdict="proven", derived_path=path, solving=solving)
    store(layout, select_tasks(layout, ["open.Task"]), [proof], None)
    return file, solving


def test_the_file_keeps_its_permissions(tmp_path):
    file, solving = stored(tmp_path, "class Task(BaseTask):\n    pass\n")
    assert (solving.stored_in, file.stat().st_mode & 0o777) == ("tasks/open/tasks.py", 0o750)


@pytest.mark.parametrize(
    ("more", "options", "reason"),
    [
        ("class Heir(Task):\n    pass\n", {}, "Heir would inherit the path"),
        ("", {"mode": 0o440}, "read-only"),
        ("", {"path": None}, "no one path serves every seed"),
    ],
)
def test_what_cannot_be_stored_safely_is_left_alone(tmp_path, more, options, reason):
    source = "class Task(BaseTask):\n    pass\n" + more
    file, solving = stored(tmp_path, source, **options)
    assert file.read_text() == source
    assert reason in solving.not_stored


def test_a_kept_solution_stays_with_a_task_that_moves_and_not_with_other_steps(tmp_path):
    def name_with(folder, above, step):
        suite = tmp_path / folder / "tasks" / "own"
        suite.mkdir(parents=True)
        body = f'    templates = ["Do it."]\n    apps = ["clock"]\n    optimal_paths = [["{step}"]]\n'
        (suite / "tasks.py").write_text(
            f"from taskkit.sdk import BaseTask\n{above}class Task(BaseTask):\n{body}"
        )
        layout = find_layout(tmp_path / folder)
        return next(kept_file(layout, each).name for each in Catalog(layout).tasks() if each.id == "own.Task")

    first = name_with("one", "", "tab.settings")
    assert name_with("two", "\n\n", "tab.settings") == first
    assert name_with("three", "", "tab.alarms") != first
