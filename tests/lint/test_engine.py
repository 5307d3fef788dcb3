"""The engine, under rules of the tests' own, so that these tests do not depend on any real rule."""

import ast
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from taskkit.api.lint import lint_paths
from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.cli.main import main
from taskkit.lint import engine, registry, selection
from taskkit.lint.render import sarif, text
from taskkit.lint.rule import Fix, Problem, Replacement, rule


@dataclass
class Source:
    file: Path
    app = task = None


def subjects(project):
    project.counts["words"], project.unknown["words"] = 7, 2
    files = (project.layout.root / "tasks").glob("*/*")
    return [Source(file) for file in files if project.wants(file)]


@rule("TK901", "bad-word", "error", Source, bad={}, good={})
def bad_word(source):
    """A bad word."""
    for number, line in enumerate(read_text(source.file).split("\n"), 1):
        if "BAD" in line:
            yield from [Problem("BAD", "BAD is 100% {bad}", "Write GOOD.", number, line.index("BAD") + 1)] * 2
        if "CRASH" in line:
            raise KeyError("odd input")


@rule("TK911", "old-name", "convention", Source, bad={}, good={}, fixable=True)
def old_name(source):
    """An old name, or a needless call."""
    code = read_text(source.file)
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call) or getattr(node, "id", None) == "old":
            new = ast.get_source_segment(code, node.args[0]) if isinstance(node, ast.Call) else "new"
            span = node.lineno, node.col_offset, node.end_lineno, node.end_col_offset
            fix = Fix("Rename", (Replacement(*span, new),))
            yield Problem("old", "old", f"Write {new}.", node.lineno, node.col_offset + 1, fix=fix)


@pytest.fixture(autouse=True)
def own_rules(monkeypatch, tmp_path):
    rules = (*registry.matching_rules("TK00"), bad_word, old_name)
    for module in (registry, selection, sarif, text):
        monkeypatch.setattr(module, "all_rules", lambda: rules)
    monkeypatch.setitem(sys.modules, "own_reader", sys.modules[__name__])
    monkeypatch.setattr(engine, "_READERS", {__name__: "own_reader"})
    monkeypatch.chdir(tmp_path)


def write(name, content):
    path = Path(name if name.endswith(".toml") else f"tasks/suite/{name}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def found(*paths, **options):
    return [(finding.rule, finding.line) for finding in lint_paths(*paths, **options).findings]


@pytest.fixture
def lint(capsys):
    def command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["lint", *arguments])
        return stop.value.code, *capsys.readouterr()

    return command


def test_findings_come_once_and_in_order(lint):
    write("b.py", "BAD\n")
    write("a.py", "x = 1\nx = BAD\n")
    status, out, _ = lint("--format", "json")
    first, second = json.loads(out)["findings"]
    assert (status, second["file"]) == (1, "tasks/suite/b.py")
    assert (first["file"], first["line"], first["column"]) == ("tasks/suite/a.py", 2, 5)
    assert first["message"] == "BAD is 100% {bad}. Write GOOD."


def test_paths_limit_the_run(lint):
    write("a.py", "BAD\n")
    write("b.py", "x = 1\n")
    Path("notes.md").touch()
    assert lint("tasks/suite/b.py") == (0, "No findings.\n", "")
    assert lint("tasks")[0] == 1
    assert "notes.md holds no app" in lint("notes.md")[2]
    status, _, err = lint("tasks/absent")
    assert (status, "no such file" in err) == (2, True)


@pytest.mark.parametrize(("selector", "words"), [("", "no rule is selected"), ("TK8", "unknown rule")])
def test_a_selection_of_nothing_is_refused(lint, selector, words):
    status, _, err = lint("--select", selector)
    assert (status, words in err) == (2, True)


def test_a_crash_is_told_after_the_findings_and_writes_no_baseline(lint):
    write("a.py", "CRASH\n")
    write("b.py", "BAD\n")
    status, out, err = lint("--write-baseline")
    assert (status, "tasks/suite/b.py:1:1" in out) == (2, True)
    assert "TK901 failed on tasks/suite/a.py: KeyError" in err
    assert not Path("taskkit-baseline.json").exists()


def test_an_unreadable_file_is_one_finding_whatever_is_selected():
    write("a.py", b"\n\xff\n")
    write("b.py", "BAD\n")
    assert found(select=["TK9"]) == [("TK001", 2), ("TK901", 1)]
    assert found(ignore=["unreadable-file"]) == [("TK901", 1)]


@pytest.mark.parametrize(
    ("settings", "options", "codes"),
    [
        ("", {}, ["TK901"]),
        ("profile = 'mobilegym'", {}, ["TK901", "TK911"]),
        ("profile = 'mobilegym'", {"profile": "default"}, ["TK901"]),
        ("extend-select = ['old-name']\nignore = ['TK9']", {}, ["TK911"]),
        ("select = ['ALL']\nignore = ['tk90']", {}, ["TK911"]),
        ("ignore = ['TK901']", {"select": ["TK901, TK002"]}, ["TK901"]),
        ("select = ['TK901']", {"ignore": ["TK9"]}, []),
        ("exclude = ['suite']", {}, []),
        ("exclude = ['./tasks/**/suite/*.py']", {}, []),
        ("exclude = ['suite/a.py']", {}, ["TK901"]),
        ("per-file-ignores = { 'a.*' = ['bad-word'] }", {"profile": "mobilegym"}, ["TK911"]),
    ],
)
@pytest.mark.parametrize(
    ("name", "table"), [("taskkit.toml", "lint"), ("pyproject.toml", "tool.taskkit.lint")]
)
def test_choosing_rules(name, table, settings, options, codes):
    write("a.py", "BAD\nold\n")
    write(name, f"\ufeff[{table}]\n{settings}\n".replace("\n", "\r\n"))
    assert [code for code, _ in found(**options)] == codes


@pytest.mark.parametrize(
    ("settings", "line", "words"),
    [
        ("[tool.taskkit.lint]\n# selct = 1\nselct = []", 5, "Nearest: select"),
        ("[tool.taskkit.lint]\nselect = [\n'TK9',\n'bad-wrod']", 6, "TK901 bad-word"),
        ("[tool.taskkit.lint]\nprofile = 'mobile'", 4, "mobilegym"),
        ("[tool.taskkit.lint]\nignore = 2024-01-01", 4, "Write a list"),
        ("[tool.taskkit.lint]\nversion = 2", 4, "Upgrade"),
        ("[tool.taskkit.lnt]\nignore = []", 3, "Nearest: lint"),
        ("[tool.taskkit]\nselect = []", 4, "[tool.taskkit.lint]"),
        ("[tool.taskkit.lint]\nselect = TK9", 4, "not valid TOML"),
    ],
)
def test_a_mistake_in_the_settings_gets_its_line(settings, line, words):
    write("pyproject.toml", f"[tool.other]\nselect = ['bad-wrod']\n{settings}\n")
    with pytest.raises(TaskkitError) as refusal:
        lint_paths()
    assert (refusal.value.line, words in str(refusal.value)) == (line, True)


@pytest.mark.parametrize(
    ("name", "source", "left"),
    [
        ("a.py", "BAD  # noqa  # taskkit: ignore[TK901] because\nBAD", [2]),
        ("a.py", "# taskkit: ignore[bad-word]\n# why\n\nBAD\nBAD", [5]),
        ("a.py", "BAD\nBAD\n# taskkit: ignore-file[TK901]", []),
        ("a.py", "BAD = '# taskkit: ignore[TK901]'", [1]),
        ("a.ts", "f('汉字', <T>BAD); // taskkit: ignore[TK901]\nf(`BAD // taskkit: ignore[TK901]`)", [2]),
        ("a.tsx", "<a>\n{/* taskkit: ignore[TK901] */}\n<BAD/>\nBAD // taskkit: ignore[TK901]\n</a>", [4]),
        ("a.json", '["BAD", // taskkit: ignore[TK901]\r\n"BAD // taskkit: ignore[TK901]"]', [2]),
        ("a.txt", "BAD # taskkit: ignore[TK901]\nBAD", [2]),
    ],
)
def test_only_real_comments_suppress(name, source, left):
    write(name, source)
    assert found() == [("TK901", line) for line in left]


def test_stale_and_invalid_suppressions():
    comments = ["ignore[TK901]", "ignore[TK911]", "ignore[TK999]", "ignore", "ignore-line[TK901]"]
    write("a.py", "".join(f"x = 1  # taskkit: {comment}\n" for comment in comments))
    assert found() == [("TK002", 1), ("TK003", 3), ("TK003", 4), ("TK003", 5)]
    assert found(ignore=["TK003"], per_file_ignores={"a.py": ["TK901"]}) == []


def test_a_baseline_survives_moved_lines_and_counts(lint):
    write("a.py", "BAD\nBAD\n")
    assert lint("--write-baseline")[0] == 0
    write("a.py", "\n\nBAD\nx = BAD\n")
    assert (found(), len(found(baseline=False))) == ([], 2)
    write("a.py", "BAD\nBAD\nBAD\n")
    assert found() == [("TK901", 3)]
    write("a.py", "BAD\n")
    status, _, err = lint()
    assert (status, "no longer found: tasks/suite/a.py: TK901 'BAD'" in err) == (0, True)
    assert lint_paths(ignore=["TK901"]).stale_baseline == []


def test_a_partial_run_keeps_the_rest_of_the_baseline(lint):
    write("a.py", "BAD\n")
    write("b.py", "BAD\n")
    lint("--write-baseline", "old.json")
    lint(str(write("a.py", "")), "--baseline", "old.json", "--write-baseline")
    assert [entry["file"] for entry in json.loads(Path("old.json").read_text())["accepted"]] == [
        "tasks/suite/b.py"
    ]


@pytest.mark.parametrize("content", ["{}", '{"version": 1, "findings": []}', "x = 1"])
def test_only_a_baseline_is_overwritten(lint, content):
    Path("mine.json").write_text(content)
    status, _, err = lint("--write-baseline", "mine.json")
    assert (status, "left alone" in err, Path("mine.json").read_text()) == (2, True, content)


def test_fixes_keep_everything_else(lint):
    source = "\ufeff# old\r\nx = [ '汉字', f(f(old)) ,  # why\r\n\t(old)]\nold  # taskkit: ignore[TK911]"
    file = write("a.py", source)
    file.chmod(0o750)
    assert lint_paths(fix=True).changes == []
    assert lint("--fix", "--select", "TK911")[0] == 0
    assert file.read_bytes().decode() == source.replace("f(f(old))", "new").replace("(old)", "(new)")
    assert file.stat().st_mode & 0o777 == 0o750
    assert lint_paths(fix=True, select=["TK911"]).changes == []


def test_the_diff_writes_nothing_and_applies(lint):
    file = write("a 汉.py", "x = 1\r\ny = old")
    status, out, _ = lint("--diff", "--select", "TK911")
    assert (status, file.read_bytes()) == (1, b"x = 1\r\ny = old")
    subprocess.run(["git", "apply"], input=out.encode(), check=True)
    assert file.read_bytes() == b"x = 1\r\ny = new"


def test_a_file_that_changed_meanwhile_is_not_fixed(monkeypatch):
    file = write("a.py", "old\n")
    hits = engine.Run.hits
    monkeypatch.setattr(engine.Run, "hits", lambda run: [hits(run), file.write_text("old # mine\n")][0])
    result = lint_paths(fix=True, select=["TK911"])
    assert file.read_text() == "old # mine\n"
    assert "changed while" in result.notes[0]


def test_text_is_aligned_and_safe(lint):
    write("a.txt", "汉字\x1b\tBAD\n" + "x" * 500 + "BAD")
    lines = lint()[1].split("\n")
    assert lines[1:3] == ["  1 | 汉字\\u001b    BAD", "    | " + " " * 14 + "^"]
    assert lines[7].index("BAD") == lines[8].index("^") < 130


def test_statistics(lint):
    write("a.py", "BAD\nBAD\n")
    rows = [line.split() for line in lint("--statistics")[1].splitlines()]
    assert ["2", "TK901", "error", "bad-word"] in rows
    assert ["7", "2", "words"] in rows


def test_github_annotations_are_escaped(lint, monkeypatch, tmp_path):
    write("a,b.py", "BAD\n")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path.parent))
    assert lint("--format", "github")[1] == (
        f"::error file={tmp_path.name}/tasks/suite/a%2Cb.py,line=1,col=1,title=TK901 bad-word"
        "::BAD is 100%25 {bad}. Write GOOD.\n"
    )


def test_sarif(lint):
    write("a 汉.py", "BAD\nBAD\n")
    (run,) = json.loads(lint("--format", "sarif")[1])["runs"]
    first, second = run["results"]
    location = second["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"] == "tasks/suite/a%20%E6%B1%89.py"
    assert location["region"] == {"startLine": 2, "startColumn": 1}
    assert run["tool"]["driver"]["rules"][first["ruleIndex"]]["id"] == first["ruleId"] == "TK901"
    assert first["partialFingerprints"] != second["partialFingerprints"]
