"""Workspaces for tests."""

import shutil


def with_suite(folder, name, source):
    """`folder`, with a copy of the file `source` as the suite `name`."""
    (folder / "tasks" / name).mkdir(parents=True)
    shutil.copy(source, folder / "tasks" / name / "tasks.py")
    return folder
