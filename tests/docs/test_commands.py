"""Each page's commands, run in order as a reader would. The longest run only with --slow."""

import re
import shutil
import subprocess

import gymnasium
import pytest

import taskkit.rl
from tests.docs.manual import PAGES, PROJECT, blocks, commands_in, section, sections_of
from tests.faults.house import build_house, undeclare

# A server never ends. `run` needs a model. The others, like the README's, need a checkout or a cluster.
NOT_RUN = re.compile(r"^taskkit (explore|phone|mcp|serve|run)\b|~/mobilegym|CHECKOUT|tool_shed|--scheduler")
# Each crawls bundled apps or proves many tasks.
LONG = re.compile(
    r"^taskkit (generate|model|crawl (wechat|notes)|promote|export grounding|export demos pantry)"
    r"|examples/suite|--seeds 100|--solve"
)


def run_on(page, title):
    shown = commands_in(section(page, title))
    return [each for each in shown if not (each.is_synopsis or NOT_RUN.search(each.line))]


SECTIONS = [(page, title) for page in PAGES if page != "README.md" for title in sections_of(page)]


def with_a_renamed_transition(folder):
    declaration = folder / "apps_nav/garden/navigation.declaration.ts"
    declaration.parent.mkdir()
    shutil.copy(folder / "garden.ts", declaration)
    (folder / "tasks/yard").mkdir()
    (folder / "tasks/yard/tasks.py").write_text(
        "from taskkit.sdk import BaseTask\n\nclass Remind(BaseTask):\n    apps = ['garden']\n"
        "    optimal_paths = [['plant.open', 'care.open', 'plant.remind.toggle']]\n"
    )
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Before"]):
        subprocess.run([*git, *words], cwd=folder, check=True)
    declaration.write_text(declaration.read_text().replace("care.open", "care.show"))


def with_a_recording(folder):
    with gymnasium.make("taskkit/Phone-v0", task="Lamp", workspace=folder, record=folder / "runs") as env:
        env.reset(seed=0)
        env.step({"type": "COMPLETE"})


def with_a_generated_task(folder):
    taskkit.generate("clock", families=["delete_record"], suite="clock_gen", seeds=1, workspace=folder)


def with_a_new_task(folder):
    taskkit.new_task("wechat", seeds=1, workspace=folder)


def with_an_undeclared_app(folder):
    taskkit.new_app("notes", workspace=folder)
    undeclare(folder / "apps_nav/notes")


SCENES = {
    "Reports and diffs": with_a_renamed_transition,
    "Recorded episodes and scores": with_a_recording,
    "Taking over a task": with_a_generated_task,
    "Exporting data": with_a_new_task,
    "Solving": with_a_new_task,
    "Apps without a declaration": with_an_undeclared_app,
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """With the files that the pages speak of."""
    monkeypatch.delenv("TASKKIT_CACHE_DIR", raising=False)
    build_house(tmp_path)
    (tmp_path / "tasks/own/defs/Fan.py").unlink()
    (tmp_path / "tasks/own").rename(tmp_path / "tasks/notes")
    (tmp_path / "garden.ts").write_text(blocks(PAGES["docs/graphs.md"], "ts")[0])
    for name, source in (
        ("state.json", "apps_nav/shop/defaults.json"),
        ("draft.json", "tests/formats/v1/spec.json"),
        ("library.json", "tests/scaffold/library.json"),
    ):
        shutil.copy(PROJECT / source, tmp_path / name)
    shutil.copytree(
        PROJECT / "examples/suite", tmp_path / "examples/suite", ignore=shutil.ignore_patterns(".*")
    )
    return tmp_path


@pytest.mark.parametrize(("page", "title"), [each for each in SECTIONS if run_on(*each)])
def test_a_section(page, title, folder, run_here, is_slow_run):
    chosen = [shown for shown in run_on(page, title) if is_slow_run or not LONG.search(shown.line)]
    if not chosen:
        pytest.skip("needs --slow")
    SCENES.get(title, lambda _: None)(folder)
    for shown in chosen:
        words = shown.words[:-2] if ">" in shown.words else shown.words
        ended = run_here(*words, cwd=folder)
        is_a_finding = "exits with 1" in shown.line
        assert ended.returncode == is_a_finding, (shown.line, ended.stdout, ended.stderr)
        if ">" in shown.words:
            (folder / shown.words[-1]).write_text(ended.stdout, encoding="utf-8")
        elif shown.output and words[0] in ("path", "tour", "new-task"):
            assert ended.stdout.strip() == shown.output.strip()
