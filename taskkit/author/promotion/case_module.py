"""The pytest module of a task's offline cases. It needs no browser, and only what the task itself needs."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template
from textwrap import fill, indent

from taskkit.author.promotion.cases import Cases
from taskkit.author.promotion.differences import Edit
from taskkit.author.promotion.offline import OfflineCase
from taskkit.program.codegen.modules import import_lines
from taskkit.source.python_literals import Code, docstring, literal
from taskkit.workspace.suite_layout import SuiteLayout

TEMPLATE = Path(__file__).with_name("offline_tests.py.in")
_STORY_WIDTH = 76
# Names of the module that a task's class must not take.
_OWN_NAMES = ("START", "PARAMS", "START_ROUTE", "END_ROUTE", "SOLVED", "Path", "Random", "Evaluator")


def case_names(cases: Sequence[OfflineCase]) -> list[str]:
    """The name of each case's function."""
    seen: Counter[str] = Counter()
    names = []
    for case in cases:
        stem = case.kind.replace("-", "_") + ("" if case.draw is cases[0].draw else "_on_another_seed")
        seen[stem] += 1
        names.append(stem if seen[stem] == 1 else f"{stem}_{seen[stem]}")
    return names


def start_text(cases: Cases) -> str:
    text = json.dumps({"version": 1, "state": cases.start}, ensure_ascii=False, indent=1)
    return text.encode(errors="backslashreplace").decode() + "\n"  # an app may cut an emoji in half


def module_text(cases: Cases, suite: str, name: str, module: str, file: Path, suites: SuiteLayout) -> str:
    """`module` defines the task, and the text is for `file`. It is not laid out yet."""
    first, named = cases.cases[0], list(zip(case_names(cases.cases), cases.cases, strict=True))
    task = f"{name}Task" if name in _OWN_NAMES else name
    imports = [("copy", "deepcopy"), ("pathlib", "Path"), *suites.judge.imports]
    imports.append((suites.spelled(module, file), name if task == name else f"{name} as {task}"))
    imports += [("random", "Random")] * bool(cases.drawn)
    imports += [(suites.judge.registry, "TaskRegistry")] if suites.judge.registry else []
    constants: dict[str, object] = {"PARAMS": first.draw.params, "START_ROUTE": first.draw.route}
    constants |= {"END_ROUTE": first.route, "SOLVED": written(first.edits)}
    for other in {case.draw.seed: case.draw for case in cases.cases if case.draw is not first.draw}.values():
        constants["ANOTHER_SEED"] = {"params": other.params, "set_up": written(other.set_up)}
    groups = {
        "RIGHT_CASES": [each for each, case in named if case.outcome == "passes"],
        "WRONG_CASES": [each for each, case in named if _must_miss_the_goal(case)],
        "HARMFUL_CASES": [
            each for each, case in named if case.outcome != "passes" and not _must_miss_the_goal(case)
        ],
    }
    return Template(TEMPLATE.read_text("utf-8")).substitute(
        doc=docstring(
            f"Offline tests of {suite}.{name}, from the states of its proof on seed {first.draw.seed}."
        ),
        imports=import_lines(imports),
        constants="".join(f"{key} = {literal(value)}\n" for key, value in constants.items()),
        task=task,
        judge=indent(suites.judge.body, "    "),
        cases="\n".join(_function(each, case, first) for each, case in named),
        groups="".join(f"{key} = [{', '.join(names)}]\n" for key, names in groups.items() if names),
        definition=indent("\n".join(_definition(cases, suite, name, task, suites)), "    "),
        tests="\n".join(_tests(cases, task, groups, [each for each, case in named if case.holds_in_words])),
    )


def _must_miss_the_goal(case: OfflineCase) -> bool:
    return case.outcome == "fails" and case.kind != "side-effect"


def written(edits: Sequence[Edit]) -> list[object]:
    return [(verb, list(address), *([] if verb == "remove" else [value])) for verb, address, value in edits]


def _function(name: str, case: OfflineCase, first: OfflineCase) -> str:
    is_same_draw = case.draw is first.draw
    edits: object = written(case.edits)
    if (
        is_same_draw
        and (first.edits or case.kind != "idle")
        and case.edits[: len(first.edits)] == first.edits
    ):
        further = written(case.edits[len(first.edits) :])
        edits = [Code("*SOLVED"), *further] if further else Code("SOLVED")
    arguments = [literal(edits)]
    if case.route != first.route:
        arguments.append(f"route={'START_ROUTE' if case.route == first.draw.route else literal(case.route)}")
    arguments += [] if case.sheet is None else [f"sheet={literal(list(case.sheet))}"]
    arguments += [] if case.submitted else ["submitted=False"]
    arguments += [] if case.reply is None else [f"reply={literal(case.reply)}"]
    arguments += [] if is_same_draw else ["**ANOTHER_SEED"]
    story = docstring(fill(f"The agent {case.story}.".replace('"', "'"), _STORY_WIDTH))
    return f"def {name}():\n    {story}\n    return _case({', '.join(arguments)})\n"


def _definition(cases: Cases, suite: str, name: str, task: str, suites: SuiteLayout) -> Iterator[str]:
    if suites.judge.registry:
        yield f"assert TaskRegistry().get({suite!r}, {name!r}) is {task}"
    if cases.states_answer:
        methods = ("get_answer", "get_expected_response")
        yield f"assert task.answer is not None or any(name in vars({task}) for name in {methods})"


def _tests(cases: Cases, task: str, groups: dict[str, list[str]], in_words: Sequence[str]) -> Iterator[str]:
    claims = {
        "RIGHT_CASES": ("a_right_run_passes", "result.passed"),
        "WRONG_CASES": ("a_wrong_run_misses_the_goal", "not result.success"),
        "HARMFUL_CASES": ("a_harmful_run_does_not_pass", "not result.passed"),
    }
    for group, (title, claim) in claims.items():
        if groups[group]:
            checks = [
                "result = _judge(*case())",
                "assert result.judge_error is None",
                f"assert {claim}, result",
            ]
            yield _test(f"{title}(case)", checks, f"'case', {group}")
    if cases.cases[0].holds_in_words:
        checks = ["task, judge_input = case()", "result = task.evaluate(judge_input)"]
        checks += [
            "assert result.judge_error is None",
            "assert result.passed == (case in RIGHT_CASES), result",
        ]
        yield _test("a_reply_in_words_is_judged_alike(case)", checks, f"'case', [{', '.join(in_words)}]")
    if cases.drawn:
        checks = [
            f"assert {task}.parameters[{name!r}]['sampler'](deepcopy(START), Random(0)) == {literal(value)}"
            for name, value in cases.drawn.items()
        ]
        yield _test("its_samplers_draw_from_the_start_state()", checks)


def _test(title: str, lines: Sequence[str], parameters: str | None = None) -> str:
    mark = f"@pytest.mark.parametrize({parameters})\n" if parameters else ""
    return f"{mark}def test_{title}:\n" + "".join(f"    {line}\n" for line in lines)
