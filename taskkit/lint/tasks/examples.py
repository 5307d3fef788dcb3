"""The files of the rules' examples."""

from __future__ import annotations

import textwrap


def task_example(
    body: str, base: str = "CriteriaTask", *, above: str = "", mobilegym: bool = False
) -> dict[str, str]:
    """A workspace with one task, whose class has this body. `above` goes before the class."""
    library = "bench_env.task" if mobilegym else "taskkit.sdk"
    head = f"from {library} import {base}\n\n{textwrap.dedent(above).strip()}".strip()
    indented = textwrap.indent(textwrap.dedent(body).strip("\n").rstrip(), "    ")
    return {"tasks/demo/tasks.py": f"{head}\n\n\nclass Demo({base}):\n{indented}\n"}
