"""Reading and writing the modules that a promotion touches, in the layout that their owner gave them."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

import libcst as cst

from taskkit.author.promotion.changes import Changes
from taskkit.author.promotion.source import Imported, Source
from taskkit.base.errors import TaskkitError
from taskkit.base.files import encoding_of
from taskkit.program.codegen.modules import formatted, parse_module
from taskkit.workspace.suite_layout import SuiteLayout

# Unused and unsorted imports; or one of the two, if a file is clean of only that.
_IMPORT_RULES = ("F401,I001", "I001", "F401")


class Files:
    def __init__(self, suites: SuiteLayout) -> None:
        self.suites = suites
        self.changes = Changes(suites.layout)
        self._read: dict[tuple[Path, bytes], Source] = {}

    def exists(self, file: Path) -> bool:
        return self.changes.read(file) is not None

    def source(self, file: Path, default: str = "") -> Source:
        """The module with the edits so far, or `default` if there is no such file."""
        content = self.changes.read(file)
        if content is None:
            return Source(file, self.suites.module_of(file), cst.parse_module(default or "\n"))
        if (file, content) not in self._read:
            self._read[file, content] = Source(file, self.suites.module_of(file), self._parse(file, content))
        return self._read[file, content]

    def _parse(self, file: Path, content: bytes) -> cst.Module:
        try:
            if encoding_of(content) != "utf-8":
                raise TaskkitError(
                    "it is saved as UTF-16, which Python cannot run", remedy="Save it as UTF-8."
                )
            is_edited = not file.is_file() or file.read_bytes() != content
            tree = cst.parse_module(content) if is_edited else parse_module(file)
            compile(content, file.name, "exec", dont_inherit=True)  # libcst takes more than Python does
        except SyntaxError as error:
            name, remedy = self.suites.layout.relative(file), "Correct the syntax."
            raise TaskkitError("not valid Python", file=name, line=error.lineno, remedy=remedy) from error
        except TaskkitError as error:
            error.file = self.suites.layout.relative(file)
            raise
        return tree

    def file_of(self, module: str) -> Path | None:
        """That of a module of the workspace."""
        place = self.suites.layout.root.joinpath(*module.split("."))
        candidates = (place / "__init__.py", place.with_name(f"{place.name}.py"))
        return next((file for file in candidates if file.is_file()), None)

    def origin(self, imported: Imported) -> Imported:
        """Where a name is defined, if the module that it is taken from only passes it on."""
        seen = set()
        while imported.name and imported not in seen and (file := self.file_of(imported.module)):
            seen.add(imported)
            if file.stem != "__init__":
                break
            imported = self.source(file).imports.get(imported.name, imported)
        return imported

    def store(self, source: Source, was: Source | None = None) -> None:
        """Write a module that `was` another, by default the one that is there.

        What ruff had nothing to say about stays so. Other code is left as it is laid out.
        """
        was = was or self.source(source.file)
        old, new = (_with_line_feeds(each.tree) for each in (was, source))
        tidy = new if new == old else self._tidied(new, source.file, old.lstrip(), was.file)
        code = source.tree.code if tidy == new else tidy.replace("\n", source.tree.default_newline)
        try:
            self.changes.write(source.file, code.encode(source.tree.encoding))
        except UnicodeEncodeError as error:
            raise TaskkitError(
                f"the file declares the encoding {source.tree.encoding}, which cannot hold the task's text",
                file=self.suites.layout.relative(source.file),
                remedy="Remove that line, and save it as UTF-8.",
            ) from error

    def _tidied(self, code: str, file: Path, old: str, old_file: Path) -> str:
        kept = (rules for rules in _IMPORT_RULES if not old or self._fixed(old, old_file, rules) == old)
        if rules := next(kept, None):
            code = self._fixed(code, file, rules)
        return formatted(code, file) if not old or formatted(old, old_file) == old else code

    def _fixed(self, code: str, file: Path, rules: str) -> str:
        command = [sys.executable, "-P", "-m", "ruff", "check", "--no-cache", "--quiet", "--fix-only"]
        command += ["--select", rules, "--stdin-filename", str(file)]
        result = subprocess.run(
            command, input=code.encode(), capture_output=True, cwd=self.suites.layout.root, check=False
        )
        # ruff gives nothing back for a file that its settings exclude, or if it rejects them.
        return (
            result.stdout.decode().replace("\r\n", "\n") if result.stdout and not result.returncode else code
        )


def _with_line_feeds(tree: cst.Module) -> str:
    return tree.code.replace("\r\n", "\n")
