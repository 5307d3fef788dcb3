"""Reading task classes without running them."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taskkit.lint.project import Project
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.reads import reads_of
from taskkit.lint.tasks.subjects import subjects
from taskkit.lint.tasks.values import UNKNOWN
from taskkit.workspace.layout import find_layout

IMPORT = "from taskkit.sdk import BaseTask\n"


def read(folder, source, **modules):
    suite = folder / "tasks" / "demo"
    suite.mkdir(parents=True, exist_ok=True)
    for name, text in {"tasks": IMPORT + textwrap.dedent(source), **modules}.items():
        (suite / f"{name}.py").write_text(textwrap.dedent(text), encoding="utf-8")
    return [each for each in subjects(Project(find_layout(folder))) if isinstance(each, Task)]


def value_of(folder, expression, above="", **modules):
    [task] = read(folder, f"{above}\nclass Demo(BaseTask):\n    note = {expression}\n", **modules)
    return task.attribute("note")


@pytest.mark.parametrize(
    ("above", "expression", "expected"),
    [
        ("A = ['a']", "[*A, 'b'] + A", ["a", "b", "a"]),
        ("A = {'a': 1}", "{**A, 'b': 2} | dict(a=3)", {"a": 3, "b": 2}),
        ("A = {'a': 1, 'b': 2}", "{v: k for k, v in A.items() if v > 1}", {2: "b"}),
        ("N = 7", "[f'{N:02d}:{m}' for m in range(2)]", ["07:0", "07:1"]),
        ("A = ['a']\nA += ['b']", "A", ["a", "b"]),
        ("class Sizes:\n    ALL = ('S', 'M')", "list(Sizes.ALL)[1:]", ["M"]),
        ("def entry(low, high=9):\n    return {'min': low, 'max': high}", "entry(1)", {"min": 1, "max": 9}),
        ("", "[1, open('x').read()]", [1, UNKNOWN]),
    ],
)
def test_expressions(tmp_path, above, expression, expected):
    assert value_of(tmp_path, expression, above).data == expected


@pytest.mark.parametrize(
    "above",
    [
        "A = []\nA.append(1)",
        "A = {}\nA['k'] = 1",
        "A = 1\nif input():\n    A = 2",
        "def loop():\n    return loop()\nA = loop()",
        "from .tasks import A",
        "from .missing import A",
        "A = 'x' * 10_000_000_000",
        "A = [1]\n" + "A = A + A\n" * 30,
        "A = [0 for a in range(999) for b in range(999) for c in range(999)]",
    ],
)
def test_what_only_running_would_tell_is_unknown(tmp_path, above):
    assert not value_of(tmp_path, "A", above).known


@pytest.mark.parametrize(
    ("above", "expression"),
    [
        ("from .app import SIZES", "SIZES"),
        ("from .app import *", "SIZES"),
        ("from . import app", "app.SIZES"),
        ("import tasks.demo.app", "tasks.demo.app.SIZES"),
        ("from tasks.demo.app import SIZES as S", "S"),
    ],
)
def test_an_imported_value_keeps_its_place(tmp_path, above, expression):
    value = value_of(tmp_path, expression, above, app="from .data import SIZES", data="SIZES = [\n'S',\n'M']")
    assert [(each.data, each.file.name, each.line) for each in value.elements()] == [
        ("S", "data.py", 2),
        ("M", "data.py", 3),
    ]


def test_literals_read_as_themselves(tmp_path):
    scalars = st.none() | st.booleans() | st.integers() | st.text(max_size=5)
    data = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner))

    @settings(max_examples=30, derandomize=True, deadline=None, database=None)
    @given(data)
    def reads_back(literal):
        assert value_of(tmp_path, ascii(literal)).data == literal

    reads_back()


def test_inheritance_across_modules(tmp_path):
    shared = """
        from bench_env.task import AnswerTask as Base
        class Shared(Base):
            apps = ["clock"]
            @property
            def answer(self):
                return "." + self.key
    """
    [task] = read(
        tmp_path, "from .shared import Shared\nclass Demo(Shared):\n    key = 'alarms'", shared=shared
    )
    assert (task.id, task.base, task.library, task.apps) == (
        "demo.Demo",
        "AnswerTask",
        "bench_env",
        ("clock",),
    )
    assert task.attribute("answer").data == ".alarms"
    assert task.method("answer").owner.name == "Shared"
    assert task.attribute("criteria") is None


def test_reads_follow_helpers_until_the_parameters_escape(tmp_path):
    source = """
        def helper(task):
            return task.params.get("c")
        class Demo(BaseTask):
            def check_goals(self, input):
                p = self.p
                return [p.a, self.other(), helper(self)]
            def other(self):
                return self.params["b"]
            def leak(self):
                return print(self.params)
    """
    [task] = read(tmp_path, source)
    reads = reads_of(task, task.method("check_goals"))
    assert (reads.parameters, reads.escapes) == ({"a", "b", "c"}, False)
    assert reads_of(task, task.method("leak")).escapes


def test_a_named_folder_outside_the_suites_is_read(tmp_path):
    (tmp_path / "草稿").mkdir()
    (tmp_path / "草稿" / "tasks.py").write_text(
        f"\ufeff{IMPORT}class Demo(BaseTask): ...\r\n", encoding="utf-8"
    )
    found = subjects(Project(find_layout(tmp_path), [tmp_path / "草稿"]))
    assert [each.id for each in found if isinstance(each, Task)] == ["草稿.Demo"]
