from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.model import TaskFile
from taskkit.source.python import base_names


@rule(
    "TK367",
    "accessor-suffix",
    "convention",
    TaskFile,
    bad={
        "tasks/demo/app.py": """
            from taskkit.sdk import BaseApp

            class ClockApp(BaseApp): ...
        """
    },
    good={
        "tasks/demo/app.py": """
            from taskkit.sdk import BaseApp

            class Clock(BaseApp): ...
        """
    },
)
def check(file: TaskFile) -> Iterator[Problem]:
    """An accessor whose name ends in `App`.

    An accessor is named after its app's id, so that a reader can guess the import.
    """
    for cls in file.classes if file.is_support else ():
        stem = cls.name.removesuffix("App")
        is_an_id = cls.name.lower() in (app.replace("_", "").lower() for app in file.project.apps)
        if stem not in ("", cls.name) and "BaseApp" in base_names(cls.node) and not is_an_id:
            yield Problem(
                cls.name, f"the accessor {cls.name} ends in App", f"Rename it to {stem}.", cls.node.lineno
            )
