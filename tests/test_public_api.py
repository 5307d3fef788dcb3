"""Programs are written against these names. Add to them freely; never remove or rename one."""

import inspect
import json
import subprocess
import sys
from pathlib import Path

import click
import pytest

import taskkit
import taskkit.rl
import taskkit.sdk
from taskkit.author.report import NewTasks
from taskkit.cli.main import COMMANDS, cli
from taskkit.proof.report import Validation

PINNED = json.loads((Path(__file__).parent / "public_api.json").read_text(encoding="utf-8"))


def parameters(function):
    """Each parameter as it is written: `*` marks keyword-only, `...` variadic and `=` optional."""
    marks = {"KEYWORD_ONLY": "*", "VAR_POSITIONAL": "...", "VAR_KEYWORD": "**"}
    return [
        marks.get(parameter.kind.name, "") + name + "=" * (parameter.default is not parameter.empty)
        for name, parameter in inspect.signature(function).parameters.items()
    ]


def describe(thing):
    if not inspect.isclass(thing):
        return parameters(thing)
    hooks = ("__init__", "_prepare", "_post_sample", "_invert_criteria")
    inherited = {
        name for base in thing.__mro__ if base.__module__.startswith("gymnasium") for name in vars(base)
    }
    names = {*dir(thing), *getattr(thing, "__dataclass_fields__", ())} - set(dir(Exception)) | {"__init__"}
    names -= inherited - set(vars(thing))
    members = {name: getattr(thing, name, None) for name in sorted(names) if name in hooks or name[0] != "_"}
    return {
        name: parameters(member) if inspect.isfunction(member) else None for name, member in members.items()
    }


def flags(name):
    command = cli.get_command(click.Context(cli), name)
    return sorted(flag for parameter in command.params for flag in parameter.opts if flag.startswith("-"))


@pytest.mark.parametrize("module", [taskkit, taskkit.sdk, taskkit.rl])
def test_names_and_signatures(module):
    assert {name: describe(getattr(module, name)) for name in module.__all__} == PINNED[module.__name__]


def test_commands_and_their_flags():
    assert {name: flags(name) for name in COMMANDS} == PINNED["commands"]


def test_every_format_has_a_version():
    schemas = list((Path(taskkit.__file__).parent.parent / "schemas").glob("*.schema.json"))
    assert len(schemas) >= 3
    for schema in schemas:
        whole = json.loads(schema.read_text(encoding="utf-8"))
        first = whole if "properties" in whole else whole["$defs"]["StartLine"]  # of JSON Lines
        assert "version" in first["properties"], schema
    assert NewTasks().model_dump()["version"] == Validation(tasks=[]).model_dump()["version"] == 1


@pytest.mark.parametrize("arguments", [[], *([name] for name in COMMANDS)])
def test_help_loads_no_heavy_library(arguments):
    code = (
        "import atexit, sys; from taskkit.cli.main import main; "
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main(sys.argv[1:])"
    )
    result = subprocess.run(
        [sys.executable, "-c", code, *arguments, "--help"], capture_output=True, text=True
    )
    assert "Usage:" in result.stdout
    heavy = {
        "pydantic",
        "jsonschema",
        "networkx",
        "libcst",
        "playwright",
        "tree_sitter",
        "rich",
        "graphviz",
        "numpy",
    }
    assert heavy.isdisjoint(result.stderr.split())
