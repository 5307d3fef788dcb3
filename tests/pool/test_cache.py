"""What an edit makes a run prove again."""

import os
import sqlite3
from contextlib import closing

import pyarrow.parquet
import pytest

import taskkit
from taskkit.proof.batch.cache import ProofCache
from taskkit.proof.batch.job import Assignment, Done
from taskkit.proof.plan import ProofPlan
from taskkit.proof.report import TaskProof
from taskkit.workspace.layout import find_layout
from taskkit.workspace.pool.work import WorkerSetup
from taskkit.workspace.selectors import select_tasks
from tests.proof.reported import result

TASKS = """\
import json
from pathlib import Path

from taskkit.sdk import CriteriaTask

from .shared import dark

NAME = "Robin"


class Helped(CriteriaTask):
    templates = ["Turn on dark mode"]
    apps = ["wechat"]
    criteria = dark()


class Heir(Helped):
    difficulty = "L1"


class Named(CriteriaTask):
    templates = ["Take a new name"]
    apps = ["wechat"]
    criteria = {"user.name": NAME}

    async def _prepare(self, env):
        await env.open_app("shop")


class Reads(CriteriaTask):
    templates = ["Set the clock"]
    apps = ["clock"]
    criteria = json.loads((Path(__file__).parents[2] / "goal.json").read_text())
"""
SHARED = """\
PATH = "settings.general.darkMode"


def dark():
    return {PATH: True}


def unused():
    return 1
"""
ALL = {"Helped", "Heir", "Named", "Reads"}
FILE = "tasks/s/tasks.py"


def judged_by(above, always_passes, name="Judged"):
    return f"""\
from pathlib import Path
from taskkit.sdk import BaseTask
ROOT = Path(__file__).parents[3]
{above}
class {name}(BaseTask):
    templates = ["Do it"]
    apps = ["clock"]
    def check_goals(self, input):
        return [{{"field": "done", "expected": 1, "actual": 0, "passed": bool({always_passes})}}]
"""


def write(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text)
    os.utime(root / name, (0, 0))  # content alone must decide


def edit(root, name, old, new):
    text = (root / name).read_text() if old else ""
    assert old in text
    write(root, name, text.replace(old, new))


@pytest.fixture
def root(tmp_path):
    write(tmp_path, FILE, TASKS)
    write(tmp_path, "tasks/s/shared.py", SHARED)
    write(tmp_path, "goal.json", '{"settings.use24Hours": false}')
    return tmp_path


def opened(root, **plan):
    layout = find_layout(root)
    cache = ProofCache(WorkerSetup(layout))
    tasks = select_tasks(layout, [])
    return cache, {task.name: cache.inputs_of(Assignment(task, ProofPlan(**plan))) for task in tasks}


def fill(root, reads=(), **details):
    cache, inputs = opened(root)
    for name, own in inputs.items():
        proof = TaskProof(id=f"s.{name}", file=FILE, **{"verdict": "proven", **details})
        cache.put(own, Done(proof, reads=frozenset(reads)))


def missed(root, **plan):
    cache, inputs = opened(root, **plan)
    return {name for name, own in inputs.items() if cache.get(own) is None}


@pytest.mark.parametrize(
    ("name", "old", "new", "touched"),
    [
        (FILE, "Robin", "Robyn", ALL),
        ("tasks/s/shared.py", "return 1", "return 2", ALL),
        ("tasks/s/defs/Alone.py", "dark", "light", {"Alone"}),
        ("tasks/s/unimported.py", "", "X = 1", set()),
        ("tasks/s/words.json", "", "[]", {*ALL, "Alone"}),
        ("tasks/s/README.md", "", "Notes", set()),
    ],
)
def test_an_edit_touches_the_tasks_that_import_its_file(root, name, old, new, touched):
    write(root, "tasks/s/defs/Alone.py", judged_by("", "'dark'", "Alone"))
    fill(root)
    edit(root, name, old, new)
    assert missed(root) == touched


def test_an_app_touches_every_task(root):
    bundled = find_layout(root).app("clock").folder
    for file in filter(lambda file: file.is_file(), bundled.rglob("*")):
        write(root, f"apps_nav/clock/{file.relative_to(bundled)}", file.read_text())
    fill(root)
    write(root, "apps_nav/clock/more.js", "")
    assert missed(root) == ALL


def test_another_plan_is_another_proof(root):
    fill(root)
    assert missed(root, seeds=(7,)) == missed(root, browser=False) == ALL


@pytest.mark.parametrize(
    "details",
    [
        {"verdict": "error", "error": f"{FILE}:3: set-up raised KeyError"},
        {"verdict": "faulty", "probes": [result("idle", "failed"), result("prefix", flaky=True)]},
    ],
)
def test_errors_and_flaky_results_are_not_kept(root, details):
    fill(root, **details)
    assert missed(root) == ALL


@pytest.mark.parametrize("damage", [b"", b'{"version": 1', b"\xff\0", b"[]", b'{"version": 2}'])
def test_a_damaged_entry_is_ignored(root, damage):
    fill(root)
    next((root / ".taskkit/proofs").iterdir()).write_bytes(damage)
    assert len(missed(root)) == 1


def test_a_proof_holds_only_while_its_screenshot_does(root):
    write(root, "shot.png", "picture")
    fill(root, probes=[result("idle", "failed", screenshot="shot.png")])
    assert not missed(root)
    (root / "shot.png").unlink()
    assert missed(root) == ALL


def in_sqlite(root, value):
    with closing(sqlite3.connect(root / "goal.db")) as database:
        database.execute(f"pragma user_version = {value}")


def in_parquet(root, value):
    pyarrow.parquet.write_table(pyarrow.table({"x": [value]}), root / "goal.parquet")


def in_file(name, text):
    return lambda root, value: write(root, name, text % value)


# What stands above the class, what its judge reads, how that is changed, and whether a proof is kept.
HIDDEN_INPUTS = {
    "a table that a call fills": (
        "from ..table import TABLE",
        "TABLE['x']",
        in_file("tasks/s/table.py", "TABLE = {}\ndef fill():\n    TABLE['x'] = %d\nREADY = fill()\n"),
        True,
    ),
    "a class that registers itself": (
        "from ..kinds import Kind",
        "Kind.known[0].x",
        in_file(
            "tasks/s/kinds.py",
            "class Kind:\n    known = []\n    def __init_subclass__(cls):\n        Kind.known.append(cls)\n"
            "class One(Kind):\n    x = %d\n",
        ),
        False,
    ),
    "a file that only has to exist": (
        "",
        "(ROOT / 'flag1').exists()",
        lambda root, value: write(root, f"flag{value}", ""),
        True,
    ),
    "an environment variable": (
        "import os",
        "os.environ['GOAL_OF_TEST'] == '1'",
        lambda root, value: os.environ.update(GOAL_OF_TEST=str(value)),
        True,
    ),
    "SQLite": (
        "import sqlite3",
        "sqlite3.connect(ROOT / 'goal.db').execute('pragma user_version').fetchone()[0]",
        in_sqlite,
        False,
    ),
    "Parquet": (
        "import pyarrow.parquet",
        "pyarrow.parquet.read_table(ROOT / 'goal.parquet')['x'][0].as_py()",
        in_parquet,
        False,
    ),
}


@pytest.mark.parametrize("kind", HIDDEN_INPUTS)
def test_a_verdict_follows_whatever_the_judge_depends_on(root, kind, monkeypatch):
    def run():
        options = {"workspace": root, "seeds": [0], "probes": ["idle"], "browser": False}
        (proof,) = taskkit.validate("Judged", **options).tasks
        return proof.verdict, proof.cached

    above, read, store, is_kept = HIDDEN_INPUTS[kind]
    monkeypatch.setenv("GOAL_OF_TEST", "0")
    write(root, "tasks/s/defs/Judged.py", judged_by(above, read))
    store(root, 0)
    assert [run(), run()] == [("unproven", False), ("unproven", is_kept)]
    store(root, 1)
    assert run() == ("faulty", False)


def test_a_run_follows_the_files_that_task_code_reads_and_notices_a_broken_import(root):
    def run():
        return taskkit.validate(workspace=root, seeds=[0], probes=["idle"], browser=False, jobs=1).tasks

    def proven_anew():
        return {proof.id.removeprefix("s.") for proof in run() if not proof.cached}

    assert proven_anew() == ALL
    assert proven_anew() == set()
    edit(root, "goal.json", "false", "true")
    assert proven_anew() == ALL
    edit(root, FILE, "NAME = ", "BROKEN = 1 / 0\nNAME = ")
    assert {proof.verdict for proof in run()} == {"error"}


def test_a_checkouts_task_is_cached(checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(tmp_path))
    options = {"workspace": checkout, "seeds": [0], "probes": ["idle"], "browser": False}
    runs = [taskkit.validate("wechat.OpenBlacklist", **options) for _ in range(2)]
    assert [run.tasks[0].cached for run in runs] == [False, True]
