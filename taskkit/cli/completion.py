"""`taskkit completion`"""

from __future__ import annotations

import click
from click.shell_completion import get_completion_class

from taskkit.cli.output import show


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that lets your shell complete commands, options, apps, tasks, probes and rules.

    Load it from your shell's start-up file. bash must be 4.4 or later.

    \b
    Examples:
      eval "$(taskkit completion bash)"
      taskkit completion fish > ~/.config/fish/completions/taskkit.fish
    """
    completer = get_completion_class(shell)
    assert completer is not None
    show(completer(ctx.find_root().command, {}, "taskkit", "_TASKKIT_COMPLETE").source())
