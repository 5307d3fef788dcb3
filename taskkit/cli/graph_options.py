"""The options that choose which graph of an app a command works on."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from taskkit.base.errors import TaskkitError
from taskkit.cli.options import url_option
from taskkit.cli.output import note

_KEYWORDS = ("rules", "data", "data_limit", "crawled", "url")


class _DataOption(click.Option):
    """`--data` may stand alone, so the word after it is its value only if that names data."""

    def add_to_parser(self, parser: Any, ctx: click.Context) -> None:
        super().add_to_parser(parser, ctx)
        parse = parser.parse_args

        def parse_args(args: list[str]) -> Any:
            values, extra, order = parse(list(_spelt_out(args)))
            # A word that no argument wants was meant for --data, whose error will say what it takes.
            return parse(list(args)) if extra and "--data" in args else (values, extra, order)

        parser.parse_args = parse_args


def _spelt_out(words: list[str]) -> Iterator[str]:
    for word, following in zip(words, [*words[1:], ""], strict=False):
        yield "--data=defaults" if word == "--data" and not _names_data(following) else word


def _names_data(word: str) -> bool:
    if word.lower() in ("defaults", "simulator"):
        return True
    return word.lower().endswith((".json", ".jsonc")) and not _is_declaration(Path(word))


def _is_declaration(path: Path) -> bool:
    from taskkit.base.jsonfile import read_json

    if path.name.lower().endswith(".declaration.json"):
        return True
    try:
        content = read_json(path)
    except TaskkitError:
        return False
    routes = content.get("routes") if isinstance(content, dict) else None
    return isinstance(routes, list) and any(isinstance(route, dict) and "path" in route for route in routes)


_OPTIONS = (
    click.option(
        "--data",
        cls=_DataOption,
        is_flag=False,
        flag_value="defaults",
        metavar="[SOURCE]",
        help="Bind parameters and evaluate conditions. SOURCE is `defaults` (if left out), `simulator`, "
        "or a JSON file.",
    ),
    click.option(
        "--data-limit",
        type=click.IntRange(1),
        metavar="N",
        help="Bind only the first N items of each data source.",
    ),
    click.option(
        "--rules",
        type=click.Choice(["analyzer", "runtime"], case_sensitive=False),
        default="analyzer",
        show_default=True,
        help="Match states as MobileGym's analyzer does, or as the running app does.",
    ),
    click.option("--crawled", is_flag=True, help="Add the undeclared moves that a crawl confirmed."),
    url_option,
)


def graph_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options, and hand them to the command as one argument, `options: GraphOptions`."""

    @functools.wraps(command)
    def with_options(*args: Any, **given: Any) -> Any:
        from taskkit.api.graph_source import DataWarning

        options = {keyword: given.pop(keyword) for keyword in _KEYWORDS}
        with warnings.catch_warnings():
            warnings.filterwarnings("always", category=DataWarning)
            warnings.showwarning = lambda message, *_, **__: note(f"warning: {message}")
            return command(*args, options=options, **given)

    decorated: Callable[..., Any] = with_options
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
