import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def run_pytest():
    """Run the real pytest in a folder, and give its status and all that it printed."""

    def run(folder, *arguments):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        result = subprocess.run(
            [sys.executable, "-B", "-m", "pytest", *map(str, arguments)],
            cwd=folder,
            env=environment | {"COLUMNS": "200"},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        return result.returncode, result.stdout + result.stderr

    return run
