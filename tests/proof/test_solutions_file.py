import codecs
import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taskkit.base.errors import TaskkitError
from taskkit.proof.solution import Unsolved
from taskkit.proof.solutions_file import check_ids, listed_tasks, load_solution, store_paths

COMMENTED = """{
  // "solutions": {"not.This": [[]]}
  "solutions": {
    "chat.Mute": [["me.open", {"id": "me.type", "params": {"value": "} // {name}"}}]], /* ] */
    "chat.Read": [[]] // nothing to do
  },
  "version": 1,
}
"""
PYTHON = """VERSION = 1
OPEN = ["me.open"]

def branch(task, look):
    yield "me.open"
    yield task[look()["key"]]

SOLUTIONS = {
    "chat.Mute": [[*OPEN, "me.mute"]],
    "chat.Branch": branch,
}
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write_file(name, text):
        file = tmp_path / name
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    return write_file


def refusal(function, *arguments):
    with pytest.raises(TaskkitError) as caught:
        function(*arguments)
    assert caught.value.remedy
    return caught.value


def test_json_is_listed_and_loaded(write):
    file = write("解 法.JSON", COMMENTED)
    assert listed_tasks(file) == {"chat.Mute": 4, "chat.Read": 5}
    solution = load_solution(file, "chat.Mute")
    assert (solution.origin, solution.paths[0][0]) == ("file", "me.open")
    assert load_solution(file, "chat.Read").paths == [[]]
    assert load_solution(file, "chat.Other") is None


def test_python_gives_paths_and_generators(write):
    file = write("s.py", codecs.BOM_UTF8 + PYTHON.replace("\n", "\r\n").encode())
    assert listed_tasks(file) == {"chat.Mute": 9, "chat.Branch": 10}
    assert load_solution(file, "chat.Mute").paths == [["me.open", "me.mute"]]
    steps = load_solution(file, "chat.Branch").generator({"a": "me.left"}, lambda: {"key": "a"})
    assert list(steps) == ["me.open", "me.left"]
    assert list(file.parent.iterdir()) == [file]


def test_only_loading_a_listed_task_runs_the_file(write):
    file = write("s.py", PYTHON + "raise SystemExit(3)\n")
    check_ids(file, {"chat.Mute", "chat.Branch"})
    assert load_solution(file, "chat.Other") is None
    error = refusal(load_solution, file, "chat.Mute")
    assert (error.file, error.line, error.message) == (file, 12, "loading the solutions raised SystemExit: 3")


def test_it_imports_a_module_beside_it_and_sees_an_edit(write):
    write("steps_beside_solutions.py", "PATH = ['me.open']")
    for extra in ([], ["me.mute"]):
        file = write(
            "s.py", f"from steps_beside_solutions import PATH\nSOLUTIONS = {{'a.B': [PATH + {extra}]}}"
        )
        assert load_solution(file, "a.B").paths == [["me.open", *extra]]


def test_a_generator_that_raises_is_blamed_at_its_line_unless_it_gives_up(write):
    generator = load_solution(write("s.py", PYTHON), "chat.Branch").generator
    error = refusal(list, generator({}, lambda: {"key": "a"}))
    assert (error.line, error.message) == (6, "the solution raised KeyError: 'a'")

    def give_up():
        raise Unsolved

    with pytest.raises(Unsolved):
        list(generator({}, give_up))


@pytest.mark.parametrize(
    ("name", "text", "line", "words"),
    [
        ("s.yaml", "", None, "JSON or Python"),
        ("s.json", '{"version": 2, "solutions": {}}', 1, "format version 2"),
        ("s.json", '{"solutions": {\n"a.B": ["me.open"]}}', 2, "wrong type"),
        ("s.json", '{"solutions": {\n"a.B": []}}', 2, "a.B"),
        ("s.json", '{"solutions": {"a.B": [[\n{"id": "x", "param": {}}]]}}', 2, "unknown key"),
        ("s.json", '{"solutions": {"a.B": [[]],\n"a.B": [[]]}}', 2, "twice"),
        ("s.py", "VERSION = 2\nSOLUTIONS = {}", 1, "format version 2"),
        ("s.py", "VERSION = '1'\nSOLUTIONS = {}", 1, "no format version"),
        ("s.py", "solutions = {}", 1, "no SOLUTIONS"),
        ("s.py", "\nSOLUTIONS = dict()", 2, "not written out"),
        ("s.py", "SOLUTIONS = {\n**OTHERS}", 2, "in quotes"),
        ("s.py", "SOLUTIONS = {'a.B': f,\n'a.B': g}", 2, "twice"),
        ("s.py", "SOLUTIONS = {\n'a.B': ['me.open']}", 2, "wrong shape"),
        ("s.py", "\nSOLUTIONS = {", 2, "not valid Python"),
    ],
)
def test_a_wrong_file_is_refused_at_its_line(write, name, text, line, words):
    error = refusal(listed_tasks, write(name, text))
    assert error.line == line
    assert words in error.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("FLAT = ['me.open']\nSOLUTIONS = {'a.B': FLAT}", "wrong shape"),
        ("SOLUTIONS = {'a.B': [[]]}\nSOLUTIONS['a.C'] = [[]]", "change as the file runs"),
        ("SOLUTIONS = {'a.B': lambda task, look: None}", "gave None"),
        ("SOLUTIONS = {'a.B': lambda look: []}", "TypeError"),
    ],
)
def test_what_only_running_shows_is_refused_then(write, text, words):
    file = write("s.py", text)
    assert words in refusal(lambda: list(load_solution(file, "a.B").generator(None, dict))).message


def test_an_unknown_id_gets_its_line_and_the_nearest(write):
    error = refusal(check_ids, write("s.json", COMMENTED), ["chat.Mute", "chat.Reed", "shop.Pay"])
    assert (error.line, error.message) == (5, "unknown task 'chat.Read'")
    assert error.remedy.startswith("Nearest: chat.Reed")


def test_storing_keeps_entries_comments_and_line_ends(write):
    file = write("s.json", codecs.BOM_UTF8 + COMMENTED.replace("\n", "\r\n").encode())
    assert store_paths(file, {"chat.Read": ["other"], "chat.New": ["打开"]}) == ["chat.New"]
    added = '[[]], // nothing to do\n    "chat.New": [[\n      "打开"\n    ]]'
    expected = COMMENTED.replace("[[]] // nothing to do", added).replace("\n", "\r\n")
    assert file.read_bytes() == codecs.BOM_UTF8 + expected.encode()


@pytest.mark.parametrize(("name", "text"), [("s.py", PYTHON), ("s.json", '{"name": "something else"}')])
def test_storing_leaves_any_other_file_alone(write, name, text):
    file = write(name, text)
    refusal(store_paths, file, {"a.B": ["x"]})
    assert file.read_text() == text


WORDS = st.text('ab"\\/*{}[],\n汉', max_size=6)
STEPS = WORDS | st.fixed_dictionaries({"id": WORDS, "params": st.dictionaries(WORDS, WORDS, max_size=2)})


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(
        st.dictionaries(WORDS, st.lists(STEPS, max_size=3), min_size=1, max_size=3), min_size=1, max_size=3
    )
)
def test_what_is_stored_is_plain_json_and_the_first_path_stays(tmp_path_factory, batches):
    file = tmp_path_factory.mktemp("stored") / "s.json"
    for batch in batches:
        store_paths(file, batch)
    expected = {task: [path] for batch in reversed(batches) for task, path in batch.items()}
    assert json.loads(file.read_bytes()) == {"version": 1, "solutions": expected}
    assert listed_tasks(file).keys() == expected.keys()
