"""A pytest for a task, from the states of a real episode. It needs no browser."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taskkit.base.templates import PLACEHOLDER
from taskkit.program.codegen.modules import formatted, import_lines
from taskkit.program.codegen.spec import TaskSpec
from taskkit.source.python_literals import literal
from taskkit.state.excerpt import excerpt
from taskkit.workspace.dialect import Dialect


@dataclass(frozen=True)
class Example:
    """One solved episode."""

    params: Mapping[str, Any]
    before: Mapping[str, Any]
    after: Mapping[str, Any]
    route: Mapping[str, Any]
    """Empty unless it is judged."""
    apps: Sequence[str]
    paths: Sequence[str]
    """Those that the judge reads."""
    right_reply: str | None = None
    wrong_reply: str | None = None


def write_test(name: str, example: Example, dialect: Dialect, destination: Path) -> str:
    before, after = (_judged_part(state, example) for state in (example.before, example.after))
    states = {"BEFORE": before} | ({"AFTER": after} if after != before else {})
    right, wrong = ["BEFORE", [*states][-1]], ["BEFORE", "BEFORE"]
    if example.route:
        right.append(f"route={literal(dict(example.route))}")
    if example.right_reply is not None:
        right.append(f"answer={literal(example.right_reply)}")
        wrong.append(f"answer={literal(example.wrong_reply)}")
    imports = [
        (dialect.test_helpers, "make_judge_input"),
        (f"{dialect.suite_prefix}defs.{name}", name),
    ]
    constants = {"PARAMS": dict(example.params), **states}
    failing = "doing_nothing" if "AFTER" in states or example.route else "a_wrong_answer"
    source = "\n".join(
        [
            "# ruff: noqa: N999",
            import_lines(imports),
            *(f"{name} = {literal(value)}" for name, value in constants.items()),
            _case("the_solution_passes", name, right, "result.passed, result"),
            _case(f"{failing}_fails", name, wrong, "result.judge_error is None", "not result.success"),
        ]
    )
    return formatted(source, destination)


def _judged_part(state: Mapping[str, Any], example: Example) -> dict[str, Any]:
    own = excerpt(state, example.paths)
    return {"apps": {app: {} for app in example.apps} | own.get("apps", {}), "os": own.get("os", {})}


def _case(title: str, task: str, arguments: Sequence[str], *assertions: str) -> str:
    lines = [f"judge_input = make_judge_input({', '.join(arguments)})"]
    lines += [
        f"result = {task}(**PARAMS).evaluate(judge_input)",
        *(f"assert {claim}" for claim in assertions),
    ]
    return f"def test_{title}():\n" + "".join(f"    {line}\n" for line in lines)


def judged_paths(spec: TaskSpec, params: Mapping[str, Any]) -> list[str]:
    answers = spec.answer.values() if isinstance(spec.answer, dict) else [spec.answer]
    paths = [path for path in spec.criteria if path != "route"]
    paths += [f"{goal.path}[{goal.key}={goal.value}]" if goal.key else goal.path for goal in spec.contains]
    paths += [goal.path for goal in spec.creates]
    paths += [
        answer for answer in answers if isinstance(answer, str) and (answer[:1] == "." or ":." in answer)
    ]
    return [
        PLACEHOLDER.sub(lambda match: str(params[match[1]]) if match[1] else match[0], spec.absolute(path))
        for path in paths
    ]
