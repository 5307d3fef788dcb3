import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def tool():
    """Run a module such as ruff or pytest in a workspace, and demand that it passes."""

    def run_tool(folder, *arguments):
        command = [sys.executable, "-m", *map(str, arguments)]
        result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run_tool
