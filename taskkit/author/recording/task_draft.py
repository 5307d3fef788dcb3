"""A recording and a person's choices as a task: its spec and its code, before any of it is run."""

from __future__ import annotations

from dataclasses import dataclass

from taskkit.author.recording.draft import Choices, Recording
from taskkit.author.recording.first_words import suggested_name, suggested_templates
from taskkit.author.recording.selection import Selection, select
from taskkit.author.recording.spec import specify
from taskkit.author.suite import Suite, suite_for
from taskkit.program.codegen.spec import TaskSpec
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.layout import Layout


@dataclass(frozen=True)
class Drafted:
    selection: Selection
    suite: Suite
    spec: TaskSpec


def draft_task(layout: Layout, recording: Recording, choices: Choices) -> Drafted:
    selection = select(recording, choices)
    suite = suite_for(layout, choices.suite, recording.apps, choices.name or None, with_test=False)
    name = choices.name or suggested_name(selection, _names_in(layout, suite))
    templates = [template.strip() for template in choices.templates or () if template.strip()]
    return Drafted(selection, suite, specify(selection, name, templates or suggested_templates(selection)))


def _names_in(layout: Layout, suite: Suite) -> list[str]:
    catalog = Catalog(layout)
    classes = [task.name for file in suite.folder.glob("tasks.py") for task in catalog.tasks_in(file)]
    return [*classes, *(file.stem for file in suite.task_file("*").parent.glob("*"))]
