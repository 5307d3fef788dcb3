"""Builds the examples of rules on tasks, so that each spells out only what matters."""

import textwrap

_NOTES = {
    "apps/Notes/manifest.ts": "export const manifest = { id: 'notes', displayName: 'Notes' };",
    "apps/Notes/data/defaults.json": (
        '{"grid": false, "notes": [{"id": "n1", "title": "Tea", "pinned": false}]}'
    ),
}


def clock_task(base: str, instruction: str, body: str) -> dict[str, str]:
    """A task on the bundled clock."""
    return {"tasks/clock/tasks.py": _source("taskkit.sdk", base, instruction, ["clock"], body)}


def checkout_task(base: str, instruction: str, body: str, *other_apps: str) -> dict[str, str]:
    """A task on a notes app, in a MobileGym checkout."""
    source = _source("bench_env.task", base, instruction, ["notes", *other_apps], body)
    return {"bench_env/task/notes/tasks.py": source} | _NOTES


def _source(library: str, base: str, instruction: str, apps: list[str], body: str) -> str:
    listed = ", ".join(f'"{app}"' for app in apps)
    lines = f'templates = ["{instruction}"]\napps = [{listed}]\n' + textwrap.dedent(body).removeprefix("\n")
    return f"from {library} import {base}\n\nclass Example({base}):\n{textwrap.indent(lines, '    ')}"
