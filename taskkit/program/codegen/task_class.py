"""A task class from a spec."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import libcst as cst

from taskkit.base.errors import TaskkitError
from taskkit.base.levels import difficulty_of
from taskkit.program.codegen.app_module import AppModule
from taskkit.program.codegen.lowering import judge_of, typed_criteria
from taskkit.program.codegen.modules import (
    Imports,
    defined_name,
    fill_class,
    find_class,
    formatted,
    import_lines,
    parse_module,
)
from taskkit.program.codegen.parameters import write_parameters
from taskkit.program.codegen.spec import TaskSpec, as_data
from taskkit.program.codegen.start_state import write_post_sample
from taskkit.program.expressions import runtime_imports
from taskkit.source.python_literals import literal
from taskkit.workspace.dialect import Dialect

TEMPLATES = Path(__file__).parent / "templates"

# By MobileGym's conventions a file is named after its class, and a task is declared in class attributes.
_HEADER = "# ruff: noqa: N999, RUF012\n"
_COPIED = (
    "templates", "apps", "objective", "composition", "difficulty", "max_steps", "capabilities", "criteria",
    "answer", "answer_fields", "answer_hint", "expected_changes", "optimal_paths", "waivers",
)  # fmt: skip


def write_task(
    spec: TaskSpec,
    template: Path | None,
    dialect: Dialect,
    helpers: AppModule,
    destination: Path,
    shared: str,
) -> str:
    """The source of the task's file. Whatever it needs in the suite's app.py is added to `helpers`."""
    skeleton = load_skeleton(template or TEMPLATES / "task.py.in")
    base = _base_class(spec)
    parameters = write_parameters(spec, helpers)
    post_sample, constants = write_post_sample(spec, helpers)
    methods = [post_sample] if post_sample else []
    if judge := judge_of(spec):
        methods.append(judge.check_goals(extends_base=base != "BaseTask"))
    stated = {name: as_data(getattr(spec, name)) for name in _COPIED}
    stated |= {"parameters": parameters, "criteria": _declared_criteria(spec)}
    stated["expected_changes"] = list(dict.fromkeys([*typed_criteria(spec), *spec.expected_changes]))
    stated = {name: value for name, value in stated.items() if value not in (None, [], {})}
    fixed = fixed_attributes(skeleton)
    implied = {name: value for name, value in _implied_taxonomy(spec).items() if name not in fixed}

    samplers = [entry["sampler"].source for entry in parameters.values() if "sampler" in entry]
    from_app = [*constants, *(sampler.partition(".")[0] for sampler in samplers)]
    return render_class(
        skeleton,
        name=spec.name,
        base=base,
        doc=spec.doc or _default_doc(spec),
        attributes=implied | stated,
        methods=methods,
        imports=[
            (dialect.sdk, base),
            *((dialect.app_module, name) for name in from_app),
            *runtime_imports("\n".join(methods), shared),
        ],
        destination=destination,
    )


def load_skeleton(template: Path) -> cst.ClassDef:
    skeleton = find_class(parse_module(template))
    if skeleton is None:
        raise TaskkitError("the code template holds no class", file=template, remedy="Add the task's class.")
    return skeleton


def fixed_attributes(skeleton: cst.ClassDef) -> set[str | None]:
    """Those that a code template gives a value itself."""
    return {defined_name(line) for line in skeleton.body.body if not _code(line).endswith("...")}


def render_class(
    skeleton: cst.ClassDef,
    *,
    name: str,
    base: str,
    doc: str,
    attributes: Mapping[str, object],
    methods: Sequence[str],
    imports: Imports,
    destination: Path,
) -> str:
    imports = list(imports)
    if name in (imported for _, imported in imports):
        raise TaskkitError(
            f"the task's file needs the name {name!r} for an import", remedy="Rename the task."
        )
    sources = {attribute: literal(value) for attribute, value in attributes.items()}
    definition = fill_class(skeleton, name=name, base=base, doc=doc, attributes=sources, methods=methods)
    return formatted(f"{_HEADER}{import_lines(imports)}\n\n{_code(definition)}\n", destination)


def scope_of(apps: Sequence[str]) -> str:
    return f"S{min(len(apps), 3)}"


def _code(node: cst.CSTNode) -> str:
    return cst.Module([]).code_for_node(node).strip()


def _declared_criteria(spec: TaskSpec) -> dict[str, object]:
    return {path: goal for path, goal in spec.criteria.items() if path not in typed_criteria(spec)}


def _base_class(spec: TaskSpec) -> str:
    if spec.answer is not None:
        return "CriteriaTask" if spec.changes_state else "AnswerTask"
    return "CriteriaTask" if _declared_criteria(spec) else "BaseTask"


def _implied_taxonomy(spec: TaskSpec) -> dict[str, object]:
    asks = spec.answer is not None
    goals = len(spec.criteria) + len(spec.contains) + len(spec.creates) + asks
    changed = [spec.absolute(path) for path in spec.criteria if path != "route"]
    capabilities = ["extract"] if asks else []
    if changed or spec.contains:
        is_setting = bool(changed) and all(re.search(r"\.settings\b", path) for path in changed)
        capabilities.insert(0, "settings" if is_setting else "edit")
    if spec.creates:
        capabilities.insert(0, "create")
    return {
        "scope": scope_of(spec.apps),
        "objective": "operate" if not asks else "hybrid" if spec.changes_state else "query",
        "composition": "atomic" if goals == 1 and len(spec.apps) == 1 else "sequential",
        "difficulty": difficulty_of(min(map(len, spec.optimal_paths), default=1)),
        "capabilities": capabilities or ["nav"],
    }


def _default_doc(spec: TaskSpec) -> str:
    goals = [f"{path} is {'absent' if value is None else value}" for path, value in spec.criteria.items()]
    goals += [f"{goal.path} {'holds' if goal.present else 'lacks'} {goal.value}" for goal in spec.contains]
    for creation in spec.creates:
        content = ", ".join(f"{key} {value}" for key, value in creation.content.items())
        goals.append(f"{creation.path} has a new record" + (f"\nwith {content}" if content else ""))
    goals += ["the submitted answer is right"] if spec.answer is not None else []
    return "Verdict: " + ",\nand ".join(goals) + "."
