"""The pages of the manual, and the commands that they show."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).parents[2]
PAGES = {
    page.relative_to(PROJECT).as_posix(): page.read_text(encoding="utf-8")
    for pattern in ("README.md", "CONTRIBUTING.md", "docs/*.md", "examples/*/README.md")
    for page in sorted(PROJECT.glob(pattern))
}


@dataclass(frozen=True)
class Shown:
    line: str
    output: str | None = None

    @property
    def words(self):
        return shlex.split(self.line, comments=True)[1:]

    @property
    def is_synopsis(self):
        return bool(re.search(r" \[[-A-Z]| APP\b| FILE\b", self.line.partition(" #")[0]))


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands_in(text):
    for block in blocks(text, "(?:sh|console)"):
        joined = block.replace("\\\n", "")
        yield from map(Shown, re.findall(r"^taskkit .*", joined, re.MULTILINE))
        for line, output in re.findall(r"^\$ (taskkit .*)\n((?:(?!\$ ).*\n)*)", joined, re.MULTILINE):
            yield Shown(line, output or None)


def section(page, title):
    return sections_of(page)[title]


def sections_of(page):
    """A page that lists its sections is read one at a time, and any other from top to bottom."""
    text = PAGES[page]
    titles = re.findall(r"^- \[(.*)\]\(#", text.partition("\n## ")[0], re.MULTILINE)
    return {title: text.partition(f"\n## {title}\n")[2].partition("\n## ")[0] for title in titles} or {
        "": text
    }
