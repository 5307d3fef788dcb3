import shlex
import shutil
import subprocess
import sys

import pytest

from taskkit.api.lint import lint_paths
from taskkit.author.generation.splits import write_splits
from taskkit.base.errors import TaskkitError
from taskkit.workspace.layout import find_layout
from taskkit.workspace.selectors import select_tasks
from tests.generation.ledgers import BENCHMARK, add_generated, setting, write_files


@pytest.fixture
def layout(tmp_path):
    write_files(tmp_path, BENCHMARK)
    suite = tmp_path / "tasks/gen"
    add_generated(suite, "Sound", "train", setting("sound"))
    add_generated(suite, "Vibrate", "test", setting("vibrate"))
    add_generated(suite, "Both", "train", setting("sound"), setting("vibrate"))
    add_generated(suite, "Dark", "train", setting("dark"))
    return find_layout(tmp_path)


def split_findings(layout):
    result = lint_paths(workspace=layout.root, select=["TK55"])
    assert result.failures == []
    return [(finding.rule, finding.line, finding.key) for finding in result.findings]


def test_no_goal_is_on_both_sides(layout):
    splits = write_splits(layout)
    assert [task.id for task in select_tasks(layout, ["generated_train"])] == splits.train == ["gen.Sound"]
    assert [task.id for task in select_tasks(layout, ["generated_test"])] == splits.test == ["gen.Vibrate"]
    assert [(each.task, each.matches) for each in splits.overlaps] == [("gen.Dark", ["talk.Switch"])]
    assert [each.task for each in splits.held_out] == ["gen.Both", "gen.Dark"]
    assert split_findings(layout) == []
    assert write_splits(layout) == splits


def test_lint_finds_both_kinds_of_leak_and_an_edited_file_is_kept(layout):
    file = layout.root / write_splits(layout).train_file
    edited = file.read_text() + "gen.Both\ngen.Dark\n"
    file.write_text(edited)
    leaks = [("TK554", 3, setting("vibrate").key), ("TK554", 4, setting("dark").key)]
    assert split_findings(layout) == leaks
    splits = write_splits(layout)
    assert (splits.kept, file.read_text()) == (["splits/generated_train.txt"], edited)
    assert (splits.test, splits.test_file) == ([], None)


def test_training_gives_way_to_a_test_file_of_the_users(layout):
    write_files(layout.root, {"splits/generated_test.txt": "gen.Sound"})
    splits = write_splits(layout)
    assert (splits.kept, splits.train, splits.train_file) == (["splits/generated_test.txt"], [], None)


def test_a_named_pair_has_only_its_own_suites(layout):
    write_splits(layout)
    add_generated(layout.root / "tasks/en", "Quiet", "train", setting("quiet"))
    add_generated(layout.root / "tasks/en2", "Loud", "train", setting("loud"))
    assert write_splits(layout, "en", suites=["en"]).train == ["en.Quiet"]
    named = write_splits(layout, "en", suites=["en2"])
    assert (named.train, named.test, named.held_out) == (["en.Quiet", "en2.Loud"], [], [])
    assert write_splits(layout, suites=["gen"]).train == ["gen.Sound"]


def test_other_line_ends_are_no_edit(layout):
    file = layout.root / write_splits(layout).train_file
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    add_generated(layout.root / "tasks/more", "Quiet", "train", setting("quiet"))
    assert write_splits(layout).kept == []
    assert file.read_text().splitlines()[1:] == ["gen.Sound", "more.Quiet"]


@pytest.mark.parametrize("name", ["", "../up", "a+b", "my_test"])
def test_a_name_that_the_runner_or_lint_would_misread_is_refused(layout, name):
    with pytest.raises(TaskkitError, match="cannot name"):
        write_splits(layout, name)


def test_mobilegyms_runner_loads_just_the_split(checkout, tmp_path):
    unneeded = shutil.ignore_patterns("tests", "docs", "yadb", "*.txt")
    shutil.copytree(checkout / "bench_env", tmp_path / "bench_env", ignore=unneeded)
    for folder in ("apps", "system", "os"):
        (tmp_path / folder).symlink_to(checkout / folder)
    for suite, name, side in (
        ("a_gen", "One", "train"),
        ("a_gen", "Two", "test"),
        ("b_gen", "Three", "train"),
    ):
        folder = tmp_path / "bench_env/generated_task" / suite
        add_generated(folder, name, side, setting(name), library="bench_env.task")
    words = shlex.split(write_splits(find_layout(tmp_path)).runner_command)
    code = (
        "from bench_env import config, factory, run; "
        "options = config.RunnerConfig.from_args(run.create_parser().parse_args()); "
        "print(*(task.id for task in factory.load_tasks(options)))"
    )
    command = [sys.executable, "-c", code, *words[words.index("bench_env.run") + 1 :]]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.split() == ["a_gen.One", "b_gen.Three"], result.stderr
