"""A build backend that needs no download. Its `taskkit` command reports how it was called."""

import os
import signal
import zipfile
from pathlib import Path

COMMAND = """
import json, os, sys
def main():
    print(json.dumps([os.getcwd(), sys.argv[1:], sys.stdin.read()]))
    return 7
"""
METADATA = (
    "Metadata-Version: 2.1\nName: gui-taskkit\nVersion: 1\nProvides-Extra: dev\nProvides-Extra: mobilegym\n"
)


def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    if os.environ.get("BUILD") == "killed":
        os.kill(os.getppid(), signal.SIGKILL)
    if "BUILD" in os.environ:
        raise SystemExit("the build failed")
    name = "gui_taskkit-1-py3-none-any.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        wheel.writestr("echo_call.py", COMMAND)
        wheel.writestr("_gui_taskkit.pth", str(Path.cwd()))
        for file, text in {
            "METADATA": METADATA,
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "entry_points.txt": "[console_scripts]\ntaskkit = echo_call:main\n",
            "RECORD": "",
        }.items():
            wheel.writestr(f"gui_taskkit-1.dist-info/{file}", text)
    return name
