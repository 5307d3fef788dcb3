import importlib
import pkgutil

import pytest

from taskkit.lint.apps.subjects import subjects
from taskkit.lint.project import Project
from taskkit.lint.rules import declarations, source
from taskkit.workspace.layout import find_layout

RULES = [
    importlib.import_module(f"{group.__name__}.{module.name}").check
    for group in (declarations, source)
    for module in pkgutil.iter_modules(group.__path__)
    if not module.name.startswith("_")
]


class Result:
    def __init__(self, root, paths=()):
        self.project = Project(find_layout(root), paths)
        self.found = [
            (rule, problem)
            for subject in subjects(self.project)
            for rule in RULES
            if isinstance(subject, rule.subject)
            for problem in rule.check(subject)
        ]

    def of(self, name):
        return [problem for rule, problem in self.found if rule.name == name]

    def keys(self, name):
        return sorted(problem.key for problem in self.of(name))


@pytest.fixture(scope="session")
def lint_folder():
    return Result


@pytest.fixture
def lint_files(tmp_path):
    def lint(files, *paths):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return Result(tmp_path, [tmp_path / path for path in paths])

    return lint
