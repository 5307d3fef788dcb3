"""What has to hold for a piece of an app's code to be drawn, as far as its conditions tell."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from taskkit.nav.code.files import Spot
from taskkit.source.script import parts_of, text_of

_EQUALITY = re.compile(r"""(?<![!=])===?\s*['"]([^'"]+)['"]""")
_PATH_TEST = re.compile(r"""(?<![!.\w])[\w.]+\.(startsWith|endsWith)\(['"](/[^'"]*)['"]\)""")
_FLAG = re.compile(r"(?<![!.\w])[a-z]\w*(?=\s*(?:&&|\|\||\)?$))")


def guards_of(spot: Spot) -> Iterator[str]:
    """The texts that something has to equal, as in `menu === "plus" && ...`."""
    for condition in _conditions_around(spot):
        yield from () if "||" in condition else _EQUALITY.findall(condition)


def paths_tested(spot: Spot, paths: Collection[str]) -> set[str]:
    """The routes that the nearest condition on the address lets through. A shared top bar has many."""
    for condition in _conditions_around(spot):
        found = {*_EQUALITY.findall(condition)} & {*paths}
        for test, part in _PATH_TEST.findall(condition):
            found |= {each for each in paths if getattr(each, test.lower())(part)}
        if found:
            return found
    return set()


def _conditions_around(spot: Spot) -> Iterator[str]:
    """The nearest first, each with the definitions of the flags that it names."""
    for inner, outer in pairwise(spot.ancestors()):
        operator = outer.child_by_field_name("operator")
        is_after_and = operator and operator.type == "&&" and inner == outer.child_by_field_name("right")
        if is_after_and or inner == outer.child_by_field_name("consequence"):
            text = text_of(parts_of(outer)[0])
            for name in _FLAG.findall(text):
                found = re.search(rb"const %s\s*=([^;\n]*)" % name.encode(), spot.file.text)
                text += f" && {found[1].decode()}" if found else ""
            yield text
