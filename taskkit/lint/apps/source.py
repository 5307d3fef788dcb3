"""An app's source code, set against its declaration."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from taskkit.lint.apps.declared import DeclaredApp
from taskkit.lint.project import Project
from taskkit.lint.rule import Problem
from taskkit.nav.code.files import Files, SourceFile, Spot
from taskkit.nav.code.pages import Pages
from taskkit.nav.code.uses import GAP, Kind, Use, matching, sites
from taskkit.nav.code.values import Values
from taskkit.nav.model import ANYWHERE

_QUOTED = re.compile(rb"""(['"`])([^\s'"`]+)(?=\1)""")
# The start of an id that is completed at run time.
_PREFIXES = [re.compile(rb"`([\w-]+\.[\w.-]*)\$\{")]
_PREFIXES += [re.compile(rb"%s([\w-]+\.[\w.-]*)%s\s*\+" % (quote, quote)) for quote in (b"'", b'"')]


class Router:
    """The subject of the rule on the routes that an app registers."""

    task = None

    def __init__(self, declared: DeclaredApp, files: Files) -> None:
        self.declared, self.files = declared, files
        self.file, self.app = declared.file, declared.app


class AppSource:
    """The subject of the rules on source code."""

    task = None

    def __init__(self, declared: DeclaredApp, files: Files, project: Project) -> None:
        self.declared = declared
        self.file = declared.file
        self.app = declared.app
        self.ids: dict[Kind, set[str]] = {
            "transition": {transition.id for _, transition in declared.transitions()},
            "action": {action.id for _, _, action in declared.actions()},
        }
        self.pages = Pages(files, declared.declaration.routes)
        self.complete = files.complete
        """Whether every file was read. If not, nothing can be called unused."""
        self.uses: list[Use] = []
        self.files = files
        self._values = Values(files)
        self.screens = next(
            (
                file
                for file in files.sources.values()
                if file.path.name.lower() == "screens.js" and file.path.parent == self.file.parent
            ),
            None,
        )
        """The module that the bundled phone loads. An app of a checkout has none."""
        with_kit = self.screens is not None
        for file in files.sources.values():
            found = list(sites(file, self._values, with_kit=with_kit))
            # A file that makes no control is parsed only on the bundled phone, where no build checks it.
            if (with_kit or file.is_parsed) and (error := file.syntax_error()):
                project.unreadable[file.path] = error
                self.complete = False
                continue
            project.counts["controls in app source"] += len(found)
            project.unknown["controls in app source"] += found.count([])
            self.uses += [use for uses in found for use in uses]

    def problem(self, spot: Spot, key: str, message: str, remedy: str) -> Problem:
        return Problem(key, message, remedy, spot.line, spot.column, spot.file.path)

    @cached_property
    def uses_of(self) -> dict[tuple[Kind, str], list[Use]]:
        """The uses that may be of each declared id."""
        found: dict[tuple[Kind, str], list[Use]] = {}
        for use in self.uses:
            for name in matching(use.id, self.ids[use.kind]):
                found.setdefault((use.kind, name), []).append(use)
        return found

    def mentions(self, name: str) -> Iterator[Spot]:
        """The strings in the code that are this id or may become it, whatever is done with them."""
        for file, offset in self._quoted.get(name, ()):
            if (node := file.node_at(offset)).type == "string_fragment" or node.type == "ERROR":
                yield Spot(file, node.parent or node)
        for prefix, places in self._prefixes.items():
            for file, offset in places if name.startswith(prefix) else ():
                node = file.node_at(offset)
                if node.type == "string_fragment" and node.parent:
                    yield Spot(file, node.parent)

    def unused(self, kind: Kind) -> set[str]:
        """The declared ids that neither the code nor the app's data has."""
        if not self.complete:
            return set()
        names = {
            name
            for name in self.ids[kind]
            if (kind, name) not in self.uses_of and not any(self.mentions(name))
        }
        for text in self.files.data_texts() if names else ():
            names = {name for name in names if f'"{name}"' not in text}
        return names

    def routes_of(self, use: Use) -> set[str] | None:
        """The routes that may draw a control, or None if it may be anywhere."""
        # A shared component draws the control, on the pages that hand it this id.
        known = [
            routes for spot in (use.site, use.literal) if ANYWHERE not in (routes := self.pages.of(spot))
        ]
        return (set.intersection(*known) or None) if known else None

    def misplaced(self, use: Use, allowed: set[str]) -> set[str] | None:
        """The routes that draw a control, if none of them is `allowed`."""
        if (
            GAP in use.id
            or ANYWHERE in allowed
            or allowed & (self.pages.own(use.literal) or self.pages.own(use.site))
        ):
            return None
        routes = self.routes_of(use)
        return routes if routes and not routes & allowed else None

    @cached_property
    def _quoted(self) -> dict[str, list[tuple[SourceFile, int]]]:
        ids = {name.encode() for names in self.ids.values() for name in names}
        found: dict[str, list[tuple[SourceFile, int]]] = {}
        for file in self.files.sources.values():
            for match in _QUOTED.finditer(file.text):
                if match[2] in ids:
                    found.setdefault(match[2].decode(), []).append((file, match.start(2)))
        return found

    @cached_property
    def _prefixes(self) -> dict[str, list[tuple[SourceFile, int]]]:
        found: dict[str, list[tuple[SourceFile, int]]] = {}
        for file in self.files.sources.values():
            for match in (match for pattern in _PREFIXES for match in pattern.finditer(file.text)):
                found.setdefault(match[1].decode(), []).append((file, match.start(1)))
        return found
