"""Breaks the judges of proven tasks mechanically, and counts the faults that `validate` then finds.

python -m benchmarks.planted_faults [WORKSPACE...] [--count N]

By default the tasks are those of examples/suite and the sound twins of the tests. Each survivor is printed
with its edit, since one that changes nothing can only be told by reading it.
"""

from __future__ import annotations

import argparse
import ast
import copy
import random
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import taskkit
from taskkit.workspace.catalog import Catalog, TaskRef, suite_folder_of
from taskkit.workspace.layout import find_layout

PROJECT = Path(__file__).parents[1]
JUDGES = ("check_goals", "criteria", "wanted")
ALLOW_LISTS = ("expected_changes", "get_expected_changes")
LOOSER = {ast.Eq: ast.GtE, ast.Gt: ast.GtE, ast.Lt: ast.LtE}
TIGHTER = {ast.GtE: ast.Gt, ast.LtE: ast.Lt, ast.In: ast.Eq}
ON_THE_LAST_PAGE = """
def check_goals(self, input):
    return [*super().check_goals(input), {"field": "app", "passed": input.route.get("app") in self.apps}]
"""

Edit = tuple[str, str, ast.AST, ast.AST]
"""Lax or strict, the kind, and a node with what takes its place."""


@dataclass(frozen=True)
class Fault:
    task: TaskRef
    direction: str
    kind: str
    edit: str
    source: str


def without(node: ast.AST, position: int, *fields: str) -> ast.AST:
    shorter = copy.deepcopy(node)
    for field in fields:
        del getattr(shorter, field)[position]
    return shorter


def edits_of_a_judge(part: ast.AST) -> Iterator[Edit]:
    for node in ast.walk(part):
        match node:
            case ast.List(elts=[ast.Call(), ast.Call(), *_] as items):
                yield from (
                    ("lax", "check dropped", node, without(node, at, "elts")) for at in range(len(items))
                )
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id="goals"), attr="append"))):
                yield "lax", "check dropped", node, ast.Pass()
            case ast.BoolOp(op=ast.And(), values=values):
                for at in range(len(values)):
                    yield (
                        "lax",
                        "check dropped",
                        node,
                        values[at - 1] if len(values) == 2 else without(node, at, "values"),
                    )
            case ast.Compare(ops=[op]):
                for direction, kind, table in (("lax", "loosened", LOOSER), ("strict", "tightened", TIGHTER)):
                    if type(op) in table:
                        yield (
                            direction,
                            kind,
                            node,
                            ast.Compare(node.left, [table[type(op)]()], node.comparators),
                        )
            case ast.Call(func=ast.Name(id="mentions"), args=[value]):
                holds = f"lambda self, actual, *_, **__: str({ast.unparse(value)}) in str(actual)"
                lax = (
                    f"type('Holds', (type(mentions(1)),), {{'matches': {holds}}})([{ast.unparse(value)}], [])"
                )
                yield "lax", "loosened", node, ast.parse(lax, mode="eval").body
            case ast.Call(func=ast.Name(id="mentions"), args=[_, _, *_] as values):
                for at in range(len(values)):
                    yield "lax", "check dropped", node, without(node, at, "args")
                    other = copy.deepcopy(node)
                    other.args[at] = changed(values[at])
                    yield "strict", "constant changed", node, other
            case ast.Call(func=ast.Attribute(value=ast.Name(id="checks"), attr="only"), args=[goals, *_]):
                yield "lax", "check dropped", node, goals
            case ast.Dict(keys=keys, values=values) if "passed" not in ast.unparse(node):
                for at, value in enumerate(values):
                    if len(keys) > 1:
                        yield "lax", "check dropped", node, without(node, at, "keys", "values")
                    yield "lax", "loosened", value, anything_new(value, is_a_criterion=node is part)
                    yield "strict", "constant changed", value, changed(value)
            case ast.Call(func=ast.Attribute(value=ast.Name(id="checks"), attr="value"), args=[_, value]):
                yield "strict", "constant changed", value, changed(value)
            case ast.Constant(value=int(number)) if not isinstance(number, bool) and number > 1:
                yield "strict", "constant changed", node, changed(node)


def anything_new(value: ast.expr, *, is_a_criterion: bool) -> ast.expr:
    """A criterion may be a test. Elsewhere there is none that is as easy to write."""
    return ast.parse("lambda actual: actual is not None", mode="eval").body if is_a_criterion else value


def changed(value: ast.expr) -> ast.expr:
    match value:
        case ast.Constant(value=bool(flag)):
            return ast.Constant(not flag)
        case ast.Constant(value=int(number)):
            return ast.Constant(number + 1)
    return ast.parse(f"str({ast.unparse(value)}) + 's'", mode="eval").body


def edits_of_an_allow_list(part: ast.AST, apps: list[str]) -> Iterator[Edit]:
    for node in ast.walk(part):
        if not isinstance(node, ast.List):
            continue
        for at, entry in enumerate(node.elts):
            text = entry.values[0] if isinstance(entry, ast.JoinedStr) else entry
            yield "strict", "allow-list narrowed", node, without(node, at, "elts")
            if isinstance(text, ast.Constant) and "[" in str(text.value):
                yield "lax", "allow-list widened", entry, ast.Constant(str(text.value).partition("[")[0])
        yield "lax", "allow-list widened", node, ast.List([*node.elts, ast.Constant(f"apps.{apps[-1]}")])


def faults_of(task: TaskRef) -> Iterator[Fault]:
    module = ast.parse(task.file.read_text("utf-8"))
    own = next(each for each in module.body if isinstance(each, ast.ClassDef) and each.name == task.name)
    parts = {
        getattr(each, "name", None) or ast.unparse(each.targets[0]): getattr(each, "value", each)
        for each in own.body
        if isinstance(each, ast.FunctionDef | ast.Assign)
    }
    edits = [edit for name in JUDGES if name in parts for edit in edits_of_a_judge(parts[name])]
    for name in (name for name in ALLOW_LISTS if name in parts):
        edits += edits_of_an_allow_list(parts[name], list(task.apps))
    for direction, kind, old, new in edits:
        words = f"{ast.unparse(old)} => {ast.unparse(new)}"
        if ast.dump(old) != ast.dump(new):
            yield Fault(task, direction, kind, words, ast.unparse(copy.deepcopy(module, {id(old): new})))
    source = ast.unparse(module)
    if not parts.keys() & {*ALLOW_LISTS}:
        widened = f"{source}\n{task.name}.expected_changes = ['apps.{task.apps[-1]}']"
        yield Fault(task, "lax", "allow-list widened", "none => the whole app", widened)
    if not re.search(r"route|Open", ast.unparse(own.body[0]) + task.name) and "answer" not in source.lower():
        subclass = ON_THE_LAST_PAGE.replace("\n", "\n    ")
        stricter = (
            f"{source.replace(f'class {task.name}(', 'class _Sound(')}\nclass {task.name}(_Sound):{subclass}"
        )
        if source.count(task.name) == 1:
            yield Fault(task, "strict", "check added", "the app must stay in front", stricter)


def proven_tasks(workspace: Path, names: list[str]) -> list[TaskRef]:
    proofs = taskkit.validate(*names, workspace=workspace, seeds=1).tasks
    proven = {proof.id for proof in proofs if proof.verdict == "proven"}
    return [task for task in Catalog(find_layout(workspace)).tasks() if task.id in proven]


def plant(fault: Fault, folder: Path) -> None:
    suite = suite_folder_of(fault.task.file)
    shutil.copytree(suite, folder, ignore=shutil.ignore_patterns("defs", "programs", "generated.json"))
    (folder / "defs").mkdir()
    (folder / fault.task.file.relative_to(suite)).write_text(fault.source, "utf-8")


def main() -> None:
    from tests.proof.test_twins import SOUND, TWINS

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspaces", nargs="*", type=Path)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--scratch", type=Path, help="A new folder in which to keep the broken tasks.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = (options.scratch or Path(scratch)).resolve()
        shutil.copytree(PROJECT / "examples/suite/tasks", root / "sound/tasks")
        shutil.copytree(TWINS, root / "sound/tasks/twins/defs")
        taskkit.app_models("clock", "shop", "wechat", workspace=root / "sound")
        shutil.copytree(root / "sound/app_models", root / "planted/app_models")
        tasks = [task for each in options.workspaces for task in proven_tasks(each, [])]
        tasks = tasks or proven_tasks(root / "sound", ["examples", *(f"twins.{name}" for name in SOUND)])
        faults = [fault for task in tasks for fault in faults_of(task)]
        faults = random.Random(0).sample(faults, min(options.count, len(faults)))
        planted = {f"f{at}.{fault.task.name}": fault for at, fault in enumerate(faults)}
        for name, fault in planted.items():
            plant(fault, root / "planted/tasks" / name.partition(".")[0])
        proofs = taskkit.validate(*planted, workspace=root / "planted", seeds=1).tasks
    print(f"{len(faults)} faults in {len(tasks)} proven tasks")
    for direction in ("lax", "strict"):
        own = [proof for proof in proofs if planted[proof.id].direction == direction]
        survivors = {proof.id: planted[proof.id] for proof in own if proof.verdict == "proven"}
        broken = sum(proof.verdict == "error" for proof in own)
        print(f"{direction}: {len(own) - len(survivors)} of {len(own)} lose `proven`, {broken} by an error")
        for name, fault in survivors.items():
            print(f"  {name}, {fault.kind}: {fault.edit}")


if __name__ == "__main__":
    main()
