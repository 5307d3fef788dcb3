"""How the product reads each file that users write or save, and what it must find in the sample.

`v1/` is a workspace as a release stored it. Never edit it: a new version of a format gets a new sample.
"""

import json
import shutil
from pathlib import Path

import taskkit
from taskkit.appmodel.store import ModelFile
from taskkit.appmodel.words import words_for
from taskkit.author.families import Library
from taskkit.base.jsonfile import read_model
from taskkit.program.codegen.spec import TaskSpec
from taskkit.proof.solutions_file import listed_tasks
from taskkit.workspace.bundled_site import bundled_site
from taskkit.workspace.layout import find_layout
from taskkit.workspace.ledger import generated_tasks

SAMPLES = Path(__file__).with_name("v1")


def copy_of_samples(folder):
    return shutil.copytree(SAMPLES, folder, ignore=shutil.ignore_patterns("__pycache__"))


def actions(root, file):
    return [action.id for _, action in taskkit.graph("hall", workspace=root).actions()]


def loose_actions(root, file):
    return [action.id for _, action in taskkit.graph(file, workspace=root).actions()]


def app_name(root, file):
    return find_layout(root).app("hall").name


def data_on_the_phone(root, file):
    (index,) = bundled_site(find_layout(root).apps()).files.values()
    entry = next(app for app in json.loads(index)["apps"] if app["manifest"]["id"] == "hall")
    if "fault" in entry:
        raise taskkit.TaskkitError(entry["fault"])
    return entry["defaults"]


def tasks(root, selector):
    found = taskkit.tasks(selector, workspace=root)
    if problem := next((task.error for task in found if task.error), None):
        raise taskkit.TaskkitError(problem)
    return [task.id for task in found]


def accepted_findings(root, file):
    result = taskkit.lint_paths("own", workspace=root)
    return len(result.findings), result.statistics.baselined


def ledger(root, file):
    return {task: entry.family for task, entry in generated_tasks(find_layout(root)).items()}


def family(root, file):
    (found,) = Library(find_layout(root)).families(["both"])
    frames = found.frames("en")
    return found.recipe.per_app, frames and len(frames.sentences)


def app_words(root, file):
    layout = find_layout(root)
    model = ModelFile.of(layout, layout.app("hall")).model
    words = words_for(layout, layout.app("hall"), model)["en"]
    return [each.signature for each in model.operations], sorted(words.operations)


def merged(root, file):
    return [task.verdict for task in taskkit.merge(file, workspace=root).tasks]


BOTH = ["lamp.toggle", "fan.toggle"]
READERS = {
    "apps_nav/hall/navigation.declaration.json": (actions, BOTH),
    "hall.ts": (loose_actions, BOTH),
    "apps_nav/hall/manifest.json": (app_name, "Hall"),
    "apps_nav/hall/defaults.json": (data_on_the_phone, {"lamp": False, "fan": False}),
    "app_models/hall.json": (app_words, (["switch_lamp(on: switch)"], ["switch_fan", "switch_lamp"])),
    "generators/apps/hall.toml": (app_words, (["switch_lamp(on: switch)"], ["switch_fan", "switch_lamp"])),
    "spec.json": (lambda root, file: read_model(file, TaskSpec).criteria, {"lamp": "{state}"}),
    "tasks/own/defs/Lamp.py": (lambda root, file: tasks(root, "own"), ["own.Lamp"]),
    "splits/generated_train.txt": (lambda root, file: tasks(root, "generated_train"), ["hall.ToggleFan"]),
    "taskkit.toml": (accepted_findings, (0, 2)),
    "taskkit-baseline.json": (accepted_findings, (0, 2)),
    "solutions.json": (lambda root, file: list(listed_tasks(file)), ["own.Lamp"]),
    "solutions.py": (lambda root, file: list(listed_tasks(file)), ["own.Lamp"]),
    "tasks/hall/generated.json": (ledger, {"hall.ToggleFan": "set_switch"}),
    "generators/both/family.toml": (family, (3, 3)),
    "generators/both/en.toml": (family, (3, 3)),
    "reports/shard.json": (merged, ["proven"]),
    "episode.jsonl": (lambda root, file: taskkit.score(file).overall.episodes, 1),
}
