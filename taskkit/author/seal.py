"""The first line of a built class, which tells whether it or its program was edited since."""

from __future__ import annotations

import re

from taskkit.workspace.ledger import digest_of_text

_SEAL = re.compile(r"# Built from .*\. Digests: (\w+) (\w+)\r?\n")


def sealed(source: str, name: str, program: str) -> str:
    return _line(name, _digest(program), _digest(source)) + source


def unsealed(source: str) -> str:
    return source[seal.end() :] if (seal := _SEAL.match(source)) else source


def resealed(moved: str, name: str, original: str) -> str:
    """The class under another name or in another suite. Edits of the original still count as edits."""
    seal = _SEAL.match(original)
    if seal is None:
        return moved
    return _line(name, seal[1], _digest(unsealed(moved)) if is_as_built(original) else seal[2]) + unsealed(
        moved
    )


def is_built_from(source: str, program: str) -> bool:
    """Whether a class was built from this very program, or from none."""
    seal = _SEAL.match(source)
    return seal is None or seal[1] == _digest(program)


def is_as_built(source: str) -> bool:
    seal = _SEAL.match(source)
    return seal is not None and seal[2] == _digest(unsealed(source))


def _line(name: str, of_program: str, of_class: str) -> str:
    return f"# Built from programs/{name}.task. Digests: {of_program} {of_class}\n"


def _digest(text: str) -> str:
    return digest_of_text(text)[:8]
