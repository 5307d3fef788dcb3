"""The `taskkit` command. Subcommands load on demand, so that `--help` imports no heavy library."""

from __future__ import annotations

import importlib
import io
import os
import sys
from pathlib import Path

import click

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.cli.output import note
from taskkit.cli.shutdown import interrupted_by_sigterm
from taskkit.cli.value_completion import with_completions

# Each is the attribute `command` of the module taskkit.cli.<name>.
_GROUPS = {
    "Set up": {
        "init": "Set up a workspace, or add to a checkout.",
        "doctor": "Say what is missing and how to get it.",
        "new-app": "Scaffold a working app.",
        "completion": "Print the script that lets your shell complete commands, apps and tasks.",
    },
    "Make tasks": {
        "new-task": "Write a task for an app and prove it in a browser.",
        "generate": "Write whole suites of proven tasks, with train and test splits.",
        "reword": "Give a task other instructions, and prove it again.",
        "promote": "Move a generated task into a hand-written suite, with its tests.",
        "explore": "See the apps, and record and prove tasks, in a browser.",
        "mcp": "Serve these tools to a coding agent.",
    },
    "Check and mend": {
        "validate": "Replay tasks and probe their judges.",
        "fix": "Mend faulty tasks, and prove each edit.",
        "lint": "Check apps, tasks and splits without running them.",
        "rule": "Explain a lint rule, or list them all.",
        "merge": "Put the reports of validate's shards together.",
        "coverage": "Count what generated and hand-written tasks reach of each app.",
    },
    "Look at apps": {
        "apps": "List the apps of the workspace.",
        "tasks": "List the tasks of the workspace.",
        "model": "Learn what an app holds and can do, and keep it in a file.",
        "screen": "Describe a screen: its actions, the ways to it and its tasks.",
        "state": "Query the phone's state.",
        "helpers": "List an app's accessors, samplers and constants.",
        "try": "Take steps on the phone, and see what they change.",
        "phone": "Serve the phone, to use it by hand.",
        "crawl": "Try every edge and action of an app in a browser.",
    },
    "Graphs": {
        "graph": "Show an app's navigation graph.",
        "path": "Find the shortest way to a screen or an action.",
        "enumerate-paths": "List the tied shortest trajectories to every action.",
        "tour": "Cover every edge or action with a few short walks.",
        "report": "Report unreachable screens, dead ends, depths and uncovered actions.",
        "draw": "Draw an app's graph as SVG, PNG or DOT.",
        "export-nav": "Write navigation declarations as JSON.",
    },
    "Run and train": {
        "run": "Let a model play tasks, and give its scores.",
        "score": "Give MobileGym's metrics for recordings or for its runner's results.",
        "replay": "Play recorded episodes again, and find where they diverge.",
        "export": "Write demonstrations, grounding pairs or a task set for trainers.",
        "serve": "Serve tasks as an OpenEnv environment, for trainers.",
    },
}
COMMANDS = {name: summary for group in _GROUPS.values() for name, summary in group.items()}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:  # the shell is asking
                return None
            raise unknown_name("command", cmd_name, COMMANDS)
        command: click.Command = importlib.import_module(f"taskkit.cli.{cmd_name.replace('-', '_')}").command
        return with_completions(command) if ctx.resilient_parsing else command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, group in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(list(group.items()))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C", "directory", metavar="DIR", type=click.Path(path_type=Path), help="Work in this workspace."
)
@click.version_option(package_name="gui-taskkit", prog_name="taskkit")
@click.pass_context
def cli(ctx: click.Context, directory: Path | None) -> None:
    """Write tasks for mobile GUI agents, and prove each one by replaying it in a browser.

    \b
    Examples:
      taskkit new-task clock
      taskkit validate
    """
    ctx.obj = directory


def main(arguments: list[str] | None = None) -> None:
    """Exit 0 when all is well, 1 on findings or faulty tasks, 2 when taskkit could not do its job."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may have no Chinese
    try:
        with interrupted_by_sigterm():
            status = cli.main(arguments, prog_name="taskkit", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        status = 2
    except TaskkitError as error:
        note(f"error: {error}")
        status = 2
    except (click.Abort, KeyboardInterrupt):
        note("interrupted")
        status = 130
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except OSError as error:
        note(f"error: {error}")
        status = 2
    sys.exit(status or 0)
