"""Finding the tasks that a run looks at."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator
from pathlib import Path

from taskkit.lint.project import Project
from taskkit.lint.tasks.definitions import Class, External
from taskkit.lint.tasks.evaluator import Evaluator
from taskkit.lint.tasks.model import Library, MisplacedTask, SpecMistake, Task, TaskFile
from taskkit.lint.tasks.names import TASK_BASES
from taskkit.lint.tasks.specs import spec_subjects
from taskkit.workspace.catalog import Catalog, suite_folder_of
from taskkit.workspace.conventions import conventions_of

_DECLARED = (
    "templates", "apps", "parameters", "criteria", "answer", "answer_fields", "expected_changes",
    "optimal_paths",
)  # fmt: skip
_TASK_FILES = ("tasks.py", "defs/[!_.]*.py", "[!.]*/tasks.py", "[!.]*/defs/[!_.]*.py")


def subjects(project: Project) -> Iterator[Task | TaskFile | SpecMistake | MisplacedTask]:
    for subject in _read(project):
        if isinstance(subject, Task):
            _count(subject)
        yield subject
    for found in Catalog(project.layout, project.parse_python).misplaced():
        if project.wants(found.file):
            yield MisplacedTask(found.file, found)


def all_tasks(project: Project) -> list[Task]:
    """Every task class of the workspace, whatever paths were named. Use it through `project.shared`."""
    files = (_task_file(project, file) for file in project.shared(_suite_files) if _holds_tasks(file))
    return [task for file in files if file for task in file.tasks]


def tasks_named(project: Project, ids: Collection[str]) -> list[Task]:
    """The task classes with these ids, in any letter case. Other suites are not read."""
    wanted = set(map(str.casefold, ids))
    suites = {task_id.partition(".")[0] for task_id in wanted}
    paths = (file for file in project.shared(_suite_files) if suite_folder_of(file).name.casefold() in suites)
    files = (_task_file(project, file) for file in paths if _holds_tasks(file))
    return [task for file in files if file for task in file.tasks if task.id.casefold() in wanted]


def tasks_in_file(project: Project, file: Path, name: str) -> list[Task]:
    """The task classes of this name, wherever the file lies."""
    found = _task_file(project, file)
    return [task for task in found.tasks if task.name == name] if found else []


def _read(project: Project) -> Iterator[Task | TaskFile | SpecMistake]:
    in_suites = project.shared(_suite_files)
    named = [path for path in project.paths if path.is_file()]
    # A named folder may be a suite, or hold suites, outside the usual place.
    inside = [
        file for path in project.paths for pattern in _TASK_FILES for file in sorted(path.glob(pattern))
    ]
    for file in dict.fromkeys([*filter(project.wants, in_suites), *named, *inside]):
        found = _task_file(project, file) if file.suffix.lower() == ".py" else None
        if found and (found.tasks or file in in_suites):
            yield found
            yield from found.tasks
    suites = _spec_files(project) | {file: None for file in named if file.suffix.lower() == ".json"}
    for file, suite in suites.items():
        yield from spec_subjects(project, file, suite)


def _suite_files(project: Project) -> dict[Path, None]:
    found = []
    for root in conventions_of(project.layout).task_roots:
        for file in sorted([*root.folder.glob("*/*"), *root.folder.glob("*/defs/*")]):
            if file.suffix.lower() == ".py" and (_holds_tasks(file) or file.name == "app.py"):
                found.append(file)
    return dict.fromkeys(found)


def _holds_tasks(file: Path) -> bool:
    return file.stem.lower() == "tasks" or (
        file.parent.name == "defs" and not file.name.startswith(("_", "."))
    )


def _spec_files(project: Project) -> dict[Path, str | None]:
    """JSON that may be a spec, with the suite that it lies in."""
    found: dict[Path, str | None] = {}
    for root in conventions_of(project.layout).task_roots:
        for pattern in ("*/*.json", "*/defs/*.json", "*/specs/*.json"):
            found |= {
                file: file.relative_to(root.folder).parts[0] for file in sorted(root.folder.glob(pattern))
            }
    loose = sorted((project.layout.root / "specs").rglob("*.json"))
    loose += [file for path in project.paths if path.is_dir() for file in sorted(path.glob("*.json"))]
    found = dict.fromkeys(loose) | found
    return {file: suite for file, suite in found.items() if project.wants(file)}


def _task_file(project: Project, file: Path) -> TaskFile | None:
    evaluator = project.shared(Evaluator)
    module = evaluator.modules.load(file)
    if module is None:
        return None
    suite = suite_folder_of(file).name
    if file.name == "app.py":
        return TaskFile(project, suite, module, [], is_support=True)
    nodes = {node.name: node for node in module.tree.body if isinstance(node, ast.ClassDef)}
    classes = [evaluator.class_of(module, node) for name, node in nodes.items() if not name.startswith("_")]
    return TaskFile(project, suite, module, [task for cls in classes if (task := _task(project, suite, cls))])


def _task(project: Project, suite: str, cls: Class) -> Task | None:
    lineage = project.shared(Evaluator).lineage(cls)
    bases = {base.name.rpartition(".")[2]: base.name for base in lineage if isinstance(base, External)}
    base = next((name for name in TASK_BASES if name in bases), None)
    if base is None:
        return None
    package = bases[base].partition(".")[0]
    is_mobilegym = package == "bench_env" or (package != "taskkit" and project.layout.is_checkout)
    library: Library = "bench_env" if is_mobilegym else "taskkit"
    return Task(project, suite, cls.name, cls.module.file, cls.node.lineno, base, library, cls)


def _count(task: Task) -> None:
    task.project.counts["tasks"] += 1
    for value in filter(None, map(task.attribute, _DECLARED)):
        task.project.counts["task attributes"] += 1
        if not value.known:
            task.project.unknown["task attributes"] += 1
