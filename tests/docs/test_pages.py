"""Each link of the manual leads somewhere, and each command and option that it names exists."""

import re

import click
import pytest

from taskkit.cli.main import COMMANDS, cli
from tests.docs.manual import PAGES, PROJECT, Shown, blocks, commands_in
from tests.lint.test_examples import lint_example


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def command(name):
    return cli.get_command(click.Context(cli), name)


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", PAGES[page], flags=re.MULTILINE | re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        file = (PROJECT / page).parent / target if target else PROJECT / page
        assert file.exists(), target
        assert not anchor or anchor in anchors(file.read_text(encoding="utf-8")), (target, anchor)


def test_the_contents_list_every_page():
    pages = {page.removeprefix("docs/") for page in PAGES if page.startswith("docs/")} - {"README.md"}
    assert pages <= set(re.findall(r"\]\(([\w-]+\.md)", PAGES["docs/README.md"]))


@pytest.mark.parametrize("page", PAGES)
def test_commands_and_options(page):
    inline = re.findall(r"`(taskkit [a-z][^`\n]*)`", PAGES[page])
    for line in (*inline, *(shown.line for shown in commands_in(PAGES[page]))):
        name = re.match(r"taskkit (?:-C \S+ )?(\S+)", line)[1]
        known = {"--help", *(flag for parameter in command(name).params for flag in parameter.opts)}
        assert set(re.findall(r"(?<![\w-])--[a-z][\w-]*", line.partition(" #")[0])) <= known, line


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example_that_parses(name):
    examples = re.findall(rf"taskkit {name}\b[^\n>|)]*", command(name).help.partition("Example")[2])
    assert examples
    for example in examples:
        command(name).make_context(name, Shown(example).words[1:])


def test_the_rule_that_contributing_shows_works(tmp_path, monkeypatch):
    module = {}
    exec(blocks(PAGES["CONTRIBUTING.md"], "python")[0], module)
    rule = module["check"]
    for name in ("taskkit.lint.registry", "taskkit.lint.selection"):
        monkeypatch.setattr(f"{name}.all_rules", lambda: (rule,))
    assert [finding.rule for finding in lint_example(rule, rule.bad, tmp_path).findings] == [rule.code]
    assert lint_example(rule, rule.good, tmp_path).findings == []
