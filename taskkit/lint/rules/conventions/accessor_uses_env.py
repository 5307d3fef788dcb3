from __future__ import annotations

import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.model import TaskFile


@rule(
    "TK368",
    "accessor-uses-env",
    "convention",
    TaskFile,
    bad={
        "tasks/demo/app.py": """
            async def clear_alarms(env):
                await env.set_state({"apps": {"clock": {"alarms": []}}})
        """
    },
    good={
        "tasks/demo/app.py": """
            def prepare_state_with_no_alarms():
                return {"apps": {"clock": {"alarms": []}}}
        """
    },
)
def check(file: TaskFile) -> Iterator[Problem]:
    """Code in app.py that reads or sets the phone's state itself.

    Accessors work on plain data, so that they can be tested offline. Only a task's hooks talk to the phone.
    """
    for function in file.functions if file.is_support else ():
        for call in function.calls if isinstance(function.node, ast.AsyncFunctionDef) else ():
            if isinstance(call.func, ast.Attribute) and call.func.attr in ("get_state", "set_state"):
                message = f"{function.name} calls {call.func.attr}"
                yield function.problem(
                    call, function.name, message, "Return the patch, and apply it in the task's hook."
                )
