"""Scaffolded apps in a copy of a real MobileGym checkout."""

import shutil
import subprocess

import pytest

import taskkit
from taskkit.api.scaffold import init, new_app
from tests.scaffold.following import follow_in_checkout

pytestmark = pytest.mark.slow

FOLDERS = ("Pantry", "Library")


@pytest.fixture(scope="module")
def copy(checkout, library, tmp_path_factory):
    """With the guide's form added. Its packages are linked one by one, since tools write beside them."""
    if not (checkout / "node_modules").is_dir() or not shutil.which("npx"):
        pytest.skip("needs Node and the checkout's node_modules")
    root = tmp_path_factory.mktemp("scaffold") / "mobilegym"
    shutil.copytree(checkout, root, ignore=shutil.ignore_patterns("node_modules", "dist", ".git", ".taskkit"))
    (root / "node_modules").mkdir()
    for package in (checkout / "node_modules").iterdir():
        if package.name == ".bin" or not package.name.startswith("."):
            (root / "node_modules" / package.name).symlink_to(package)
    guide = root / init(workspace=root).guide
    new_app("pantry", workspace=root)
    new_app("library", declaration=library, workspace=root)
    follow_in_checkout(root, guide.read_text(encoding="utf-8"))
    return root


def succeed(root, *command):
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_its_own_checks_pass(copy):
    for folder in FOLDERS:
        checker = "scripts/check_navigation_declaration_consistency.mjs"
        assert "\n--- " not in succeed(copy, "node", checker, folder, "--actions", "--fail-on-warn")
        succeed(copy, "node", "scripts/build_nav_artifacts.mjs", folder)
    succeed(copy, "node", "scripts/lint_store_getters.mjs", *FOLDERS)
    succeed(copy, "npx", "eslint", "--max-warnings", "0", *(f"apps/{folder}" for folder in FOLDERS))
    (copy / "new.json").write_text(
        '{"extends": "./tsconfig.json", "include": ["os/types", "apps/Pantry", "apps/Library"]}'
    )
    succeed(copy, "npx", "tsc", "--project", "new.json")
    assert taskkit.lint_paths(workspace=copy).findings == []


def test_they_run_in_its_simulator(copy):
    succeed(copy, "npx", "vite", "build")
    assert [proof.verdict for proof in taskkit.validate("pantry", seeds=1, workspace=copy).tasks] == [
        "proven"
    ] * 3
    crawl = taskkit.crawl_app("library", workspace=copy)
    assert {result.status for result in (*crawl.edges, *crawl.actions)} == {"worked"}
    assert [task.verdict for task in taskkit.new_task("library", seeds=1, workspace=copy).tasks] == ["proven"]
