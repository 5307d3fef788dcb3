"""The edits of a move, which need no browser."""

import codecs
import json

import pytest

import taskkit
from taskkit.api.promote import promote
from taskkit.author.generation.splits import write_splits
from taskkit.author.programs import replaced_class
from taskkit.author.promotion import changes
from taskkit.author.promotion.destination import destination_of
from taskkit.author.promotion.move import Move
from taskkit.author.suite import Suite
from taskkit.lint.splits import is_as_written
from taskkit.workspace.layout import find_layout
from taskkit.workspace.ledger import generated_tasks
from taskkit.workspace.selectors import select_tasks
from taskkit.workspace.suite_layout import suite_layout_of
from tests.promotion.workspaces import contents, copy_of_examples, python, write

GENERATED = {
    "tasks/gen/app.py": '''
        import re

        from taskkit.sdk import BaseApp

        UNUSED = 1
        LABELS = {"a": "早"}
        LABELS["b"] = "晚"


        class Clock(BaseApp):
            """The state of clock."""

            @staticmethod
            def sample_alarm(env_state, rng):
                return re.escape(LABELS["b"])

            @staticmethod
            def sample_city(env_state, rng):
                return UNUSED
    ''',
    "tasks/gen/defs/Ring.py": '''
        # ruff: noqa: N999, RUF012
        # Checked against the app.
        from taskkit.sdk import BaseTask

        from ..app import LABELS, Clock


        class Ring(BaseTask):
            """Two
            lines."""

            parameters = {"label": {"sampler": Clock.sample_alarm, "default": LABELS["a"]}}
    ''',
}
OWN_APP = """
    from taskkit.sdk import BaseApp
    LABELS  =  ['mine']   # spaced out
    class Clock(BaseApp):
    \tdef sample_alarm(env_state, rng): return 'mine'
"""
OWN_TASKS = """
    from taskkit.sdk import BaseTask
    from .app import Clock, LABELS
    class Own(BaseTask):
      labels = LABELS ; sample = Clock.sample_alarm
"""
DRAWS = "label = Ring.parameters['label']; print(label['default'], label['sampler'](0, 0))"


def planned(root, task, suite, name=None):
    suites = suite_layout_of(find_layout(root))
    (ref,) = select_tasks(suites.layout, [task])
    return Move(suites, ref, destination_of(suites, ref, suite, name))


def move(root, task, suite, name=None):
    plan = planned(root, task, suite, name)
    plan.changes.apply()
    return plan


def printed(root, code):
    result = python(root, "-X", "utf8", "-c", code)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_only_the_helpers_that_it_needs_come_along_and_the_old_suite_keeps_them(tmp_path):
    write(tmp_path, GENERATED)
    before = (tmp_path / "tasks/gen/app.py").read_bytes()
    move(tmp_path, "gen.Ring", "daily")
    assert printed(tmp_path, f"from tasks.daily.defs.Ring import Ring; {DRAWS}") == "早 晚"
    brought = (tmp_path / "tasks/daily/app.py").read_text("utf-8")
    assert "UNUSED" not in brought and "sample_city" not in brought
    assert (tmp_path / "tasks/gen/app.py").read_bytes() == before
    assert not (tmp_path / "tasks/gen/defs/Ring.py").exists()
    assert python(tmp_path, "-m", "ruff", "format", "--no-cache", "--check", "tasks/daily").returncode == 0


def test_clashes_get_new_names_and_the_owners_lines_stay_as_they_are(tmp_path):
    mark, newline = codecs.BOM_UTF8, b"\r\n"
    write(tmp_path, GENERATED | {"tasks/daily/app.py": OWN_APP, "tasks/daily/tasks.py": OWN_TASKS})
    files = [tmp_path / "tasks/daily/app.py", tmp_path / "tasks/daily/tasks.py"]
    for file in files:
        file.write_bytes(mark + file.read_bytes().replace(b"\n", newline))
        file.chmod(0o640)
    before = [file.read_bytes() for file in files]
    plan = move(tmp_path, "gen.Ring", "DAILY")

    code = f"from tasks.daily.tasks import Own, Ring; {DRAWS}; print(Own.labels, Own.sample(0, 0))"
    assert printed(tmp_path, code).split("\n") == ["早 晚", "['mine'] mine"]
    assert [note.split(",")[0] for note in plan.notes] == [
        "LABELS is now LABELS_2",
        "sample_alarm is now sample_alarm_2",
    ]
    for file, old in zip(files, before, strict=True):
        new = file.read_bytes()
        assert new.startswith(mark + b"from") and new.count(b"\n") == new.count(newline)
        assert all(line in new for line in old.splitlines())
        assert file.stat().st_mode & 0o777 == 0o640
    assert b"# Checked against the app." in files[1].read_bytes()
    assert not (tmp_path / "tasks/daily/defs").exists()


def test_a_second_task_reuses_what_the_first_brought(tmp_path):
    twin = GENERATED["tasks/gen/defs/Ring.py"].replace("Ring", "Chime")
    write(tmp_path, GENERATED | {"tasks/gen/defs/Chime.py": twin, "tasks/daily/app.py": OWN_APP})
    move(tmp_path, "gen.Ring", "daily")
    brought = (tmp_path / "tasks/daily/app.py").read_bytes()
    move(tmp_path, "gen.Chime", "daily")
    assert (tmp_path / "tasks/daily/app.py").read_bytes() == brought
    assert printed(tmp_path, f"from tasks.daily.defs.Chime import Chime as Ring; {DRAWS}") == "早 晚"


def test_a_method_that_is_called_on_an_instance_brings_its_own_class(tmp_path):
    task = GENERATED["tasks/gen/defs/Ring.py"].replace("Clock.sample_alarm", "Clock({}).sample_alarm")
    write(tmp_path, GENERATED | {"tasks/gen/defs/Ring.py": task, "tasks/daily/app.py": OWN_APP})
    move(tmp_path, "gen.Ring", "daily")
    code = f"from tasks.daily.defs.Ring import Ring; from tasks.daily.app import Clock; {DRAWS}"
    assert printed(tmp_path, f"{code}; print(Clock.sample_alarm(0, 0))").split("\n") == ["早 晚", "mine"]


def test_shared_code_is_reused_if_it_is_the_same_and_set_beside_one_that_is_not(tmp_path):
    copy_of_examples(tmp_path)
    move(tmp_path, "examples.ReadContactNote", "daily")
    brought = {file.stem for file in (tmp_path / "tasks/daily/shared").iterdir()}
    assert {"places", "start"} <= brought and "checks" not in brought
    move(tmp_path, "examples.SetAlarmRepeat", "daily")
    assert not (tmp_path / "tasks/daily/shared_2").exists()
    with (tmp_path / "tasks/daily/shared/places.py").open("a") as places:
        places.write("read = None\n")
    move(tmp_path, "examples.DeletePost", "daily")
    code = "from tasks.daily.defs.DeletePost import Start; print(Start.__module__)"
    assert printed(tmp_path, code) == "tasks.daily.shared_2.start"


def test_the_program_follows_its_task_and_builds_it_again_there(tmp_path):
    copy_of_examples(tmp_path)
    program = (tmp_path / "tasks/examples/programs/DeletePost.task").read_text("utf-8")
    move(tmp_path, "examples.DeletePost", "daily", "DropPost")
    assert not (tmp_path / "tasks/examples/programs/DeletePost.task").exists()
    assert (tmp_path / "tasks/daily/programs/DropPost.task").read_text("utf-8") == program
    layout, file = find_layout(tmp_path), tmp_path / "tasks/daily/defs/DropPost.py"
    assert file.read_text("utf-8").startswith("# Built from programs/DropPost.task.")
    assert replaced_class(layout, Suite(layout, "daily"), "DropPost", program) == file.read_bytes()


def test_an_edited_class_stays_edited_after_the_move(tmp_path):
    copy_of_examples(tmp_path)
    with (tmp_path / "tasks/examples/defs/DeletePost.py").open("a") as source:
        source.write("# mine\n")
    move(tmp_path, "examples.DeletePost", "daily")
    layout, program = (
        find_layout(tmp_path),
        (tmp_path / "tasks/daily/programs/DeletePost.task").read_text("utf-8"),
    )
    with pytest.raises(taskkit.TaskkitError, match="was edited"):
        replaced_class(layout, Suite(layout, "daily"), "DeletePost", program)


def test_a_modules_data_and_whole_imports_come_too(tmp_path):
    task = """
        from taskkit.sdk import BaseTask
        from .. import app, words
        class Ring(BaseTask):
            templates = [words.FIRST + app.LABELS["a"]]
    """
    words = 'from pathlib import Path\nFIRST = Path(__file__).with_name("first.txt").read_text()\n'
    write(tmp_path, GENERATED | {"tasks/gen/defs/Ring.py": task, "tasks/gen/words.py": words})
    write(tmp_path, {"tasks/gen/first.txt": "Ring", "tasks/daily/words.py": "FIRST = 'mine'"})
    move(tmp_path, "gen.Ring", "daily")
    assert printed(tmp_path, "from tasks.daily.defs.Ring import Ring; print(*Ring.templates)") == "Ring早"


def test_code_that_imports_the_task_follows_it_under_its_new_name(tmp_path):
    write(tmp_path, GENERATED)
    write(tmp_path, {"tasks/gen/defs/Loud.py": "from .Ring import Ring\n\n\nclass Loud(Ring): ...\n"})
    write(tmp_path, {"tasks/gen/tests/test_Ring.py": "from ..defs.Ring import Ring\n\nassert Ring\n"})
    write(tmp_path, {"tests/test_all.py": "from tasks.gen.defs.Ring import Ring as Mine\n"})
    move(tmp_path, "gen.Ring", "daily", "Wake")
    assert (tmp_path / "tests/test_all.py").read_text() == "from tasks.daily.defs.Wake import Wake as Mine\n"
    code = "import tasks.daily.tests.test_Wake_earlier; from tasks.gen.defs.Loud import Loud"
    assert printed(tmp_path, f"{code}; print(Loud.__base__)") == "<class 'tasks.daily.defs.Wake.Wake'>"
    assert [task.id for task in taskkit.tasks(workspace=tmp_path)] == ["daily.Wake", "gen.Loud"]


def test_one_task_of_several_leaves_its_file(tmp_path):
    both = """
        from taskkit.sdk import BaseTask

        from .app import LABELS

        WORD = LABELS["a"]


        # The first.
        class Ring(BaseTask):
            templates = [WORD]


        class Stay(BaseTask):
            templates = [WORD * 2]
    """
    write(tmp_path, {"tasks/gen/app.py": GENERATED["tasks/gen/app.py"], "tasks/gen/tasks.py": both})
    move(tmp_path, "gen.Ring", "daily")
    code = "from tasks.daily.defs.Ring import Ring; from tasks.gen.tasks import Stay"
    assert printed(tmp_path, f"{code}; print(*Ring.templates, *Stay.templates)") == "早 早早"
    assert [task.id for task in taskkit.tasks(workspace=tmp_path)] == ["daily.Ring", "gen.Stay"]
    assert "# The first." in (tmp_path / "tasks/daily/defs/Ring.py").read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", pytest.param("utf-16", marks=pytest.mark.slow)])
def test_the_ledger_and_every_split_follow_the_id(tmp_path, encoding):
    copy_of_examples(tmp_path)
    listed = "EXAMPLES.deletepost  # mine\r\nexamples.DeletePost2\r\n# examples.DeletePost\r\n"
    write(tmp_path, {"splits/smoke.TXT": listed.encode(encoding)})
    move(tmp_path, "examples.DeletePost", "daily", "DropPost")
    wanted = listed.replace("EXAMPLES.deletepost", "daily.DropPost")
    assert (tmp_path / "splits/smoke.TXT").read_bytes() == wanted.encode(encoding)
    layout, splits = find_layout(tmp_path), contents(tmp_path / "splits")
    assert all(map(is_as_written, tmp_path.glob("splits/generated_*")))
    assert "daily.DropPost" in write_splits(layout).train
    assert contents(tmp_path / "splits") == splits

    move(tmp_path, "daily.DropPost", "weekly")
    assert generated_tasks(layout).keys() & {"weekly.DropPost", "daily.DropPost"} == {"weekly.DropPost"}
    ledger = json.loads((tmp_path / "tasks/examples/generated.json").read_bytes())
    assert [name for name, entry in ledger["tasks"].items() if "promoted_to" in entry] == ["DeletePost"]


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_at_any_point_leaves_all_as_it_was(tmp_path, monkeypatch, failure):
    copy_of_examples(tmp_path)
    before, put = contents(tmp_path), changes._put
    plan = planned(tmp_path, "examples.DeletePost", "daily")
    for file, _, _ in plan.changes.edits():
        waiting = [file]

        def failing_once(path, content, waiting=waiting):
            if [path] == waiting and waiting.pop():
                raise failure
            put(path, content)

        monkeypatch.setattr(changes, "_put", failing_once)
        with pytest.raises(type(failure)):
            plan.changes.apply()
        assert contents(tmp_path) == before


def test_an_edit_made_meanwhile_stops_the_move(tmp_path):
    write(tmp_path, GENERATED)
    plan = planned(tmp_path, "gen.Ring", "daily")
    write(tmp_path, {"tasks/gen/defs/Ring.py": GENERATED["tasks/gen/defs/Ring.py"] + "# later\n"})
    before = contents(tmp_path)
    with pytest.raises(taskkit.TaskkitError, match=r"Ring\.py: the file changed"):
        plan.changes.apply()
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "files", "message"),
    [
        (("gen.Rnig", "daily"), {}, "Nearest: gen.Ring"),
        (("*", "daily"), {"tasks/own/tasks.py": OWN_TASKS}, "names 2 tasks"),
        (("Ring", "gen"), {}, "is in gen already"),
        (("Ring", "../up"), {}, "cannot name a suite"),
        (("Ring", "utils"), {"tasks/utils.py": ""}, "would hide this module"),
        (("Ring", "daily", "not a name"), {}, "cannot name a task"),
        (("Ring", "daily", "Clock"), {}, "needs the name 'Clock'"),
        (("Ring", "own", "OWN"), {"tasks/own/tasks.py": OWN_TASKS}, "is taken in own"),
        (("Ring", "own", "LABELS"), {"tasks/own/tasks.py": OWN_TASKS}, "is taken in own"),
        (("Ring", "own"), {"tasks/own/tests/test_Ring.py": ""}, "is taken in own"),
        (("Ring", "own"), {"tasks/own/tasks.py": "x = 1\nclass ("}, r"tasks/own/tasks\.py:2: not valid"),
        (("Ring", "own"), {"tasks/own/app.py": b"\n\nx = ("}, r"tasks/own/app\.py:3: not valid"),
        (("Ring", "own"), {"tasks/own/app.py": "# 早".encode("gbk")}, "not UTF-8"),
        (("Ring", "own"), {"tasks/own/app.py": "x = 1".encode("utf-16")}, "saved as UTF-16"),
        (("Ring", "own"), {"tasks/own": ""}, "a file, not a suite"),
        (("Ring", "own"), {"tasks/gen/x.py": "from .defs import Ring"}, r"x\.py:1: this imports"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(tmp_path, arguments, files, message):
    write(tmp_path, GENERATED | files)
    before = contents(tmp_path)
    with pytest.raises(taskkit.TaskkitError, match=message):
        promote(*arguments[:2], name=next(iter(arguments[2:]), None), workspace=tmp_path)
    assert contents(tmp_path) == before
