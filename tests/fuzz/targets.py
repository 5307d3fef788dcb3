"""Each takes any bytes and a scratch folder. Any exception but a TaskkitError is a fault."""

import json

from taskkit.base.jsonfile import parse_document
from taskkit.nav.graph import build_graph
from taskkit.nav.load import load_declaration
from taskkit.phone.steps import parse_step
from taskkit.state import paths
from taskkit.workspace.layout import find_layout
from taskkit.workspace.selectors import select_tasks
from tests.faults.house import build_house

STATE = {"chats": [{"id": 1, "user": {"name": "Ida"}, "tags": ["a"]}], "a.b": {"0": None}}
DECLARATION = """\
const MAIN = [{ name: 'main', direction: `vertical` }] as const;
const tab = { placement: 'tabbar', gesture: 'tap' };
export const NAVIGATION_DECLARATION = {
  app: 'notes',
  routes: [
    { path: '/', component: 'Home', entryPoint: 'home', scrollContainers: MAIN, queryParams: {},
      uiStates: [{ id: 'home.base', search: { tab: null }, description: "\\u4e2d\\n" + 'x', actions: [
        { id: 'note.pin', label: 'Pin', behavior: 'toggle', scope: 'item', paramsSchema: { id: 'string' } },
      ] }] },
    { path: '/note/:id', component: 'Note', params: { id: 'number' }, uiStates: [{ id: 'n', search: {} }] },
  ],
  transitions: [
    { id: 'note.open', from: ['/', { path: '*', search: { tab: '*' } }], to: '/note/:id', mode: 'push',
      ui: { ...tab, icon: MAIN[0].name }, cases: [{ to: '/', search: {}, when: { op: 'always' } }], n: -0x1 },
  ],
} as const satisfies NavigationDeclaration;
"""


def _text(data):
    """As the command line gives it."""
    return data.decode(errors="surrogateescape")


def typescript(data, folder):
    file = folder / "navigation.declaration.ts"
    file.write_bytes(data)
    build_graph(load_declaration(file))


def state_path(data, folder):
    segments = paths.parse(_text(data))
    paths.lookup(STATE, segments)
    # Only keys and values can be quoted, so a field's name with a bracket or a quote has no spelling.
    if not any({*'[]"'} & {*getattr(segment, "field", "")} for segment in segments):
        written = paths.render(segments)
        assert paths.render(paths.parse(written)) == written


def selector(data, folder):
    if not (folder / "tasks").exists():
        build_house(folder)
    if b"/" not in data[:1] and b".." not in data:  # stay in the scratch folder
        assert select_tasks(find_layout(folder), [_text(data)])


def step(data, folder):
    raw = parse_document(_text(data), folder / "step.json").value
    json.dumps(parse_step(raw, {"name": "Ida", "count": 2, "point": [1, 2]}).to_json(), allow_nan=False)


SEEDS = {
    typescript: [DECLARATION],
    state_path: ["chats[id=1].user.name", 'a.b["0"]', "chats[0].tags[+=a]", '*.x[][+2][id][-="]"]'],
    selector: ["own.Lamp", "own", "*.[!F]a?p", "tasks/own/defs/Fan.py", "tasks", "train+test"],
    step: [
        '"lamp.{name}"',
        '{"id": "system.tap", "params": {"text": "{{{name}}}", "index": -1, "gesture": "tap"}} // x',
        '{"id": "system.swipe", "params": {"from": "{point}", "to": [0, 1e3],},}',
        '{"id": "system.pick", "params": {"wheel": 0, "value": "{count}"}}',
    ],
}
