"""Which screen a route of the running app is."""

from __future__ import annotations

from urllib.parse import parse_qsl, unquote

from taskkit.nav.model import NavGraph, Node


def path_values(pattern: str, path: str) -> dict[str, str] | None:
    """The values of `:name` in a route's pattern, or None if the path does not fit it."""
    wanted, actual = pattern.strip("/").split("/"), path.strip("/").split("/")
    if wanted[-1] == "*":
        wanted, actual = wanted[:-1], actual[: len(wanted) - 1]
    if len(wanted) != len(actual):
        return None
    values = {}
    for part, text in zip(wanted, map(unquote, actual), strict=True):
        if part.startswith(":") and text:
            values[part[1:]] = text
        elif part != text:
            return None
    return values


def screens_at(graph: NavGraph, route: str) -> list[Node]:
    """The screens that describe `/path?query` best: the most literal route, then the fullest state."""
    path, _, query = route.partition("?")
    search = dict(parse_qsl(query, keep_blank_values=True))
    ranked: dict[tuple[bool, int, int], list[Node]] = {}
    for node in graph.nodes:
        values = path_values(node.route_path, path)
        if values is not None and all(
            key in search and value in (search[key], "*") for key, value in node.search.items()
        ):
            ranked.setdefault((node.route_path.endswith("*"), len(values), -len(node.search)), []).append(
                node
            )
    return ranked[min(ranked)] if ranked else []
