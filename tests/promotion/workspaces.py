"""Small workspaces, and what lies in them."""

import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

EXAMPLES = Path(__file__).parents[2] / "examples" / "suite"


def copy_of_examples(folder):
    shutil.copytree(EXAMPLES, folder, ignore=shutil.ignore_patterns(".*", "__pycache__"), dirs_exist_ok=True)
    return folder


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(
            dedent(content).lstrip("\n").encode() if isinstance(content, str) else content
        )


def contents(root):
    """Every file and folder, caches aside."""
    paths = (
        path for path in root.rglob("*") if not {".taskkit", ".pytest_cache", "__pycache__"} & {*path.parts}
    )
    return {path.relative_to(root).as_posix(): path.is_dir() or path.read_bytes() for path in paths}


def python(root, *arguments):
    command = [sys.executable, "-B", *map(str, arguments)]
    return subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
