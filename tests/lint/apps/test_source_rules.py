import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

DECLARATION = {
    "app": "notes",
    "routes": [
        {"path": "/", "component": "List", "uiStates": [{"actions": [{"id": "list.notes.clear"}]}]},
        {"path": "/help", "component": "Help"},
    ],
    "transitions": [
        {"id": "help.open", "from": "/", "to": "/help", "ui": {"gesture": "tap"}},
        {"id": "home.open", "from": "*", "to": "/"},
    ],
}


@pytest.fixture
def lint_app(lint_files):
    def lint(files):
        files = {"navigation.declaration.json": json.dumps(DECLARATION), **files}
        return lint_files({f"apps_nav/notes/{name}": text for name, text in files.items()})

    return lint


@pytest.mark.parametrize(
    "code",
    [
        "go('x.y')",
        "const ID = 'x.y' as const; go(ID)",
        "go(ok ? 'help.open' : 'x.y')",
        "const T = { a: { id: 'x.y', label: 'A' } }; bindTap<HTMLElement>(T[key].id)",
        "[{ id: 'x.y', label: 'A' }].filter(f).map(({ id }) => go(id))",
        "for (const [, id] of Object.entries({ a: 'x.y' })) go(id)",
        "const T = { a: 'x.y', b: 'Label' }; Object.keys({ a: 1 }).map((key) => go(T[key]))",
        "const Row = ({ to }) => <a {...bindTap(to)} />; const A = () => <Row to='x.y' title='A' />",
        "const R = memo((props) => <a {...bindTap(props.to)} />); const A = () => <R {...{ to: 'x.y' }} />",
        "function open(id = 'x.y') { go(id); } open();",
        "function open(id = 'never.used') { go(id); } open('x.y');",
        "const word = 'y'; go(`x.${word}`)",
        "import { IDS as ALL } from './barrel'; go(ALL.first)",
        "import { useNav } from './ids'; const { go } = useNav(); go('x.y')",
        "const A = () => <a data-trigger='x.y' />",
        "const a = b, b = a; go(a); go('x.y')",
    ],
)
def test_ids_are_followed(lint_app, code):
    files = {
        "List.tsx": code,
        "barrel/index.ts": "export * from '../ids';",
        "ids.ts": "export const IDS = { first: 'x.y' }; export function useNav() { return { go: () => 1 }; }",
    }
    assert lint_app(files).keys("undeclared-transition") == ["x.y"]


@pytest.mark.parametrize(
    "code",
    [
        "// go('x.y')",
        "const text = \"go('x.y')\"",
        "history.go('x.y')",
        "const go = (path) => navigate(path); go('/help')",
        "bindTap('system.back')",
        "go(`help.${verb}`)",
        "go(`${page}.close`)",
        "const id = 'x.y'; export const open = (id) => go(id)",
    ],
)
def test_what_is_no_undeclared_transition(lint_app, code):
    assert not lint_app({"List.tsx": code}).of("undeclared-transition")


def test_an_id_that_cannot_be_followed_is_counted(lint_app):
    assert lint_app({"List.tsx": "go(fetchId())"}).project.unknown["controls in app source"] == 1


def test_the_kit_is_followed(lint_app):
    code = """import { optionRows, settingRow } from "/kit/index.js";
    export const List = (page) => [
      settingRow(page, "Dark", "a.b.toggle", page.data, "dark"),
      optionRows(page, { s: ["Small", "a.b.select.s"] }),
      page.input("a.b.input", set),
    ];"""
    assert lint_app({"screens.js": code}).keys("undeclared-action") == [
        "a.b.input",
        "a.b.select.s",
        "a.b.toggle",
    ]


@pytest.mark.parametrize(
    ("files", "is_used"),
    [
        ({"a.ts": "export const MENU = [{ to: 'help.open' }];"}, True),
        ({"a.ts": "send(`help.${verb}`);"}, True),
        ({"a.ts": "send('help.' + verb);"}, True),
        ({"a.ts": "", "data/menu.json": '[{"to": "help.open"}]'}, True),
        ({"a.ts": "// go('help.open')"}, False),
        ({"a.ts": "", "a.test.ts": "go('help.open')"}, False),
    ],
)
def test_what_counts_as_a_use(lint_app, files, is_used):
    assert ("help.open" not in lint_app(files).keys("unused-transition")) == is_used


LINK = "export default function Link() { return <a {...bindTap('help.open')} {...bindTap('home.open')} />; }"


@pytest.mark.parametrize(
    ("users", "is_wrong"),
    [(["Help"], True), (["Help", "List"], False), (["Help", "Frame"], False), ([], False)],
)
def test_a_component_is_on_the_pages_that_import_it(lint_app, users, is_wrong):
    pages = {f"{name}.tsx": f"import L from './Link'; export const {name} = () => <L />;" for name in users}
    assert lint_app({"Link.tsx": LINK, **pages}).keys("wrong-page") == ["help.open"] * is_wrong


def test_a_route_element_puts_a_page_on_another_route(lint_app):
    code = """const Help = () => <a {...bindTap('help.open')} />;
    export const App = () => <Routes><Route path="/" element={<Help />} /></Routes>;"""
    assert not lint_app({"App.tsx": code}).of("wrong-page")


def test_a_prop_is_on_the_page_that_passes_it(lint_app):
    code = """const Row = ({ to }) => <a {...bindTap(to)} />;
    export const List = () => <Row to="home.open" />;
    export const Help = () => <Row to="help.open" />;"""
    assert [(problem.key, problem.line) for problem in lint_app({"App.tsx": code}).of("wrong-page")] == [
        ("help.open", 3)
    ]


def test_a_broken_script_is_one_finding(lint_app):
    result = lint_app({"screens.js": "export const List = (page) =>\n  page.go('help.open';"})
    assert [error.line for error in result.project.unreadable.values()] == [2]
    assert not result.of("unused-transition")


WORDS = [
    *(
        "go(a)",
        "bindTap(",
        "const a =",
        "a",
        "b",
        "'help.open'",
        "`x.${a}`",
        "=>",
        "...a",
        ".map(",
        "data-action=",
    ),
    *(
        "function a(",
        "<a",
        "<Route",
        "/>",
        "export default",
        "import a from './App'",
        "for (",
        "of",
        "return",
    ),
    *"{}[](),;:?+=.",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(WORDS), max_size=25))
def test_any_text_is_read_without_a_crash(lint_app, words):
    assert lint_app({"App.tsx": " ".join(words)}).project.counts["declarations"] == 1


def test_a_broken_component_is_one_finding_and_an_ampersand_is_none(lint_app):
    good = "export const List = () => <a href='?a=1&b=2' {...bindTap('help.open')}>Q&A</a>;"
    result = lint_app({"List.tsx": good, "Help.tsx": "export const Help = () => <a {...bindTap('x.y') />;"})
    assert [path.name for path in result.project.unreadable] == ["Help.tsx"]
    assert not result.of("undeclared-transition")


def test_a_component_may_be_exported_by_way_of_another_file(lint_app):
    files = {"screens.js": "export * from './list.js';", "list.js": "export function List() {}"}
    assert lint_app(files).keys("missing-component") == ["Help"]
