"""A user's own app folders, sound and faulty."""

import json
import re

import pytest
from playwright.sync_api import Error

from taskkit.phone.server import serve
from taskkit.workspace.apps import folder_apps
from taskkit.workspace.bundled_site import bundled_site
from tests.docs.manual import section

MARKUP = '<img src=x onerror="window.ran=1"><b>&amp;'

DECLARATION = """
const star = { id: 'list.item.star', label: 'Star', behavior: 'toggle' };
export const NAVIGATION_DECLARATION = {
  app: 'notes',
  routes: [
    { path: '/', component: 'List', entryPoint: 'home', queryParams: { q: 'string' }, uiStates: [
      { id: 'list.base', search: {}, actions: [star] },
      { id: 'list.sorted', search: { sort: 'name' } },
    ] },
    { path: '/note/:id', component: 'Note', queryParams: { q: 'string' }, uiStates: [{ id: 'note.base' }] },
    { path: '/note/locked', component: 'Note', uiStates: [{ id: 'locked.base' }] },
    { path: '/typo', component: 'Typo', uiStates: [{ id: 'typo.base' }] },
    { path: '/slip', component: 'Slip', uiStates: [{ id: 'slip.base' }] },
    { path: '/unwritten', component: 'Unwritten', uiStates: [{ id: 'unwritten.base' }] },
  ],
  transitions: [
    { id: 'note.open', from: '/', to: '/note/:id', preserveParams: ['q'], cases: [
      { to: '/note/locked', search: { q: null },
        when: { op: 'eq', left: { ref: 'param', key: 'id' }, right: 'secret' } },
      { to: '/note/:id', when: { op: 'always' } },
    ] },
    { id: 'list.sort', from: { path: '/', search: { sort: null } }, to: '/', mode: 'replace',
      searchParams: { sort: 'string' }, ui: { gesture: 'doubleTap' } },
    { id: 'starred.open', from: '*', to: '/', ui: { condition: { op: 'and', items: [
      { op: 'notEmpty', ref: 'notes', filterFn: '(note) => note.starred' },
      { op: 'memberOf', ref: 'notes[starred=true]', param: 'id', field: 'id' },
    ] } } },
  ],
} as const;
"""

SCREENS = """
import { button, flip, row, screen, switchRow } from "/kit/index.js";
import { TITLE } from "./title.js";

export const List = (page) => screen(
  { title: TITLE },
  page.data.notes.map((note) => [
    row(note.title, page.go("note.open", { id: note.id })),
    switchRow(note.title, note.starred, page.act("list.item.star", flip(note, "starred"), { id: note.id })),
    button("Starred", page.go("starred.open", { id: note.id })),
  ]),
  button("By name", page.go("list.sort", { sort: "name" })),
  button("By size", page.go("list.sort", { sort: "size" })),
);
export const Note = (page) =>
  screen({ title: page.params.id }, button("Star", page.act("list.item.star", () => {})));
export const Typo = (page) => button("Go", page.go("note.opne"));
export const Slip = (page) => button("Do", page.act("list.item.stra", () => {}));
"""

NOTES = [{"id": "a/b 笔记", "title": MARKUP, "starred": False}, {"id": "secret", "title": "Diary"}]


def write_app(parent, app_id, **changed):
    files = {
        "manifest.json": json.dumps({"version": 1, "id": app_id, "name": f"<i>{app_id}", "language": "en"}),
        "navigation.declaration.ts": DECLARATION,
        "defaults.json": f'\ufeff// as an editor saved it\r\n{{"notes": {json.dumps(NOTES)},}}',
        "screens.js": SCREENS,
        "title.js": 'export const TITLE = "My notes";',
    } | {name.replace("_", "."): text for name, text in changed.items()}
    folder = parent / f"我的 {app_id}"
    folder.mkdir()
    for name, text in files.items():
        if text is not None:
            (folder / name).write_bytes(text.encode())


@pytest.fixture(scope="module")
def phone_url(tmp_path_factory):
    parent = tmp_path_factory.mktemp("apps")
    write_app(parent, "notes")
    write_app(parent, "throws", screens_js='throw new Error("boom");')
    write_app(parent, "unparsed", title_js="export const = ;")
    write_app(parent, "baddata", defaults_json="[1]")
    write_app(parent, "undeclared", navigation_declaration_ts=None)
    write_app(parent, "screenless", screens_js=None)
    with serve(bundled_site(folder_apps(parent))) as url:
        yield url


def double_tap(screen, text):
    screen.call("__SIM_INPUT__.doubleTap", *screen.centre(f'text="{text}"'))


def test_every_folder_with_screens_is_installed(screen):
    assert set(screen.state()["apps"]) == {"notes", "throws", "unparsed", "baddata", "undeclared"}
    assert screen.data("notes") == {"notes": NOTES, "_temp": {}}


def test_markup_stays_text(screen):
    screen.tap('text="<i>notes"')
    assert MARKUP in screen.text()
    assert screen.page.get_attribute('[role="switch"]', "aria-label") == MARKUP
    assert (screen.count("#phone img, #phone b"), screen.page.evaluate("window.ran")) == (0, None)


def test_a_target_gets_encoded_parameters_and_preserved_keys(screen):
    screen.open("notes", "/?q=tea")
    screen.use("note.open")
    assert screen.path() == "/note/a%2Fb%20%E7%AC%94%E8%AE%B0?q=tea"
    assert screen.page.inner_text("h1") == "a/b 笔记"


def test_the_first_case_that_applies_decides(screen):
    screen.open("notes", "/?q=tea")
    screen.tap('text="Diary"')
    assert screen.path() == "/note/locked"


def test_the_gesture_and_the_source_come_from_the_declaration(screen):
    screen.open("notes")
    screen.tap('text="By name"')
    assert screen.path() == "/"
    double_tap(screen, "By name")
    assert screen.path() == "/?sort=name"
    with pytest.raises(Error, match=r'"list\.sort" is not declared from "/\?sort=name"'):
        double_tap(screen, "By name")


def test_a_control_shows_only_while_its_condition_holds(screen):
    screen.open("notes")
    assert screen.count('[data-trigger="starred.open"]') == 0
    screen.use("list.item.star")
    assert screen.count('[data-trigger="starred.open"]') == 1


def test_an_undeclared_target_state_is_an_error(screen):
    screen.open("notes")
    with pytest.raises(Error, match=r'"/\?sort=size" is not a declared state'):
        double_tap(screen, "By size")
    assert screen.path() == "/"


def test_an_action_of_another_route_is_an_error(screen):
    screen.open("notes", "/note/secret")
    with pytest.raises(Error, match='is not declared on "/note/:id"'):
        screen.use("list.item.star")


@pytest.mark.parametrize(
    ("place", "message"),
    [
        (["throws"], r"throws.screens\.js.*boom"),
        (["unparsed"], r"unparsed.screens\.js, or a file that it imports.*SyntaxError"),
        (["baddata"], r"baddata.defaults\.json.*expected a JSON object"),
        (["undeclared"], "no navigation declaration"),
        (["notes", "/typo"], r'screens\.js.*transition "note\.opne" is not declared'),
        (["notes", "/slip"], r'screens\.js.*action "list\.item\.stra" is not declared'),
        (["notes", "/unwritten"], r'screens\.js.*export a function named "Unwritten"'),
    ],
)
def test_a_fault_is_named_and_leaves_the_phone_working(screen, place, message):
    with pytest.raises(Error, match=message):
        screen.open(*place)
    assert "has stopped" in screen.text()
    screen.open("notes", "/")
    assert "My notes" in screen.text()


def test_the_app_in_the_manual_works(boot, tmp_path):
    manual = section("docs/apps.md", "The bundled phone")
    (tmp_path / "notes").mkdir()
    for name, text in re.findall(r"^`([\w.]+)`\n\n```\w+\n(.*?)^```", manual, flags=re.M | re.S):
        (tmp_path / "notes" / name).write_text(text, encoding="utf-8")
    with serve(bundled_site(folder_apps(tmp_path))) as url:
        screen = boot(url)
        screen.open("notes")
        screen.use("note.open")
        screen.use("note.star.toggle")
        assert screen.data("notes")["notes"][0]["starred"]
