"""An app with a `routes.ts` in place of a declaration."""

import pytest

import taskkit
from taskkit.nav.graph import build_graph
from taskkit.nav.load import load_declaration
from taskkit.phone.steps import Step
from taskkit.proof.repair.edits import Retag
from taskkit.proof.repair.retagging import likeliest_tag, retagged
from taskkit.workspace.apps import declared_app

FILES = {
    "routes.ts": """\
import { defineRoutes } from '../../os/navigation/routes';
export const routes = defineRoutes({
  home: { path: '/', search: { menu: ['plus'] }, states: { 'menu=plus': 'The menu' } },
  me: { path: '/me' },
  plant: { path: '/plant/:id', description: 'A plant' },
  add: { path: '/add' },
});
""",
    "App.tsx": """\
import { routes } from './routes';
const TABS = [{ to: routes.home }, { to: routes.me }];
const Layout = () => <div>{TABS.map((tab) => <a {...bindNav(tab.to, { replace: true })} />)}<Outlet /></div>;
const Home = () => {
  const isOpen = query.get('menu') === 'plus';
  return <div>
    <a {...bindNav(routes.home, { search: { menu: 'plus' } })} />
    <a {...bindNav<HTMLElement>(routes.plant, { params: { id } })} />
    {isOpen && <a onClick={() => nav.push(routes.add)} />}
  </div>;
};
const Me = () => <a {...(bindTap as any)({ kind: 'action', id: 'me.dark.toggle' })} />;
export const App = () => <Routes>
  <Route path="/" element={<Layout />}>
    <Route index element={<Home />} />
    <Route path="me" element={<Me />} />
  </Route>
  <Route path="/plant/:plantId" element={<Plant />} />
  <Route path="/secret" element={<Secret />} />
</Routes>;
""",
}


@pytest.fixture
def table(tmp_path):
    (folder := tmp_path / "apps_nav" / "garden").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder / "routes.ts"


def test_screens_come_from_the_table_and_edges_from_the_code(table):
    graph = build_graph(load_declaration(table))
    assert {(edge.source, edge.id, edge.target) for edge in graph.edges} == {
        ("/", "nav.home", "/?menu=plus"),
        ("/", "nav.me", "/me"),
        ("/", "nav.plant", "/plant/:id"),
        ("/?menu=plus", "nav.add", "/add"),
        ("/?menu=plus", "nav.home", "/"),
        ("/?menu=plus", "nav.me", "/me"),
        ("/?menu=plus", "nav.plant", "/plant/:id"),
        ("/me", "nav.home", "/"),
    }
    assert [(node.id, each.id, each.behavior) for node, each in graph.actions()] == [
        ("/me", "me.dark.toggle", "toggle")
    ]


def test_an_edit_of_the_code_is_seen_and_a_broken_table_has_its_line(table):
    load_declaration(table)
    table.with_name("App.tsx").write_text("")
    assert load_declaration(table).transitions == []
    table.write_text(FILES["routes.ts"].replace("{ path: '/me' }", "{ route: '/me' }"))
    with pytest.raises(taskkit.TaskkitError) as caught:
        load_declaration(table)
    assert caught.value.line == 4


def test_lint_compares_it_with_the_router(table, tmp_path):
    found = taskkit.lint_paths(workspace=tmp_path).findings
    assert [(each.rule, each.message.partition(". ")[0]) for each in found] == [
        ("TK210", "the router has the path /secret, which routes.ts lacks"),
        ("TK210", "the router does not register /add"),
    ]


def test_a_solution_is_carried_over_to_the_new_tags(table):
    table.with_name("navigation.declaration.ts").write_text(
        "export const NAVIGATION_DECLARATION = { routes: [{ path: '/' }], transitions: ["
        "{ id: 'menu.open', from: '/', to: '/', search: { menu: 'plus' } },"
        "{ id: 'plant.open', from: '/', to: '/plant/:id' }, { id: 'tab.me', from: '/', to: '/me' }] };"
    )
    old = ["menu.open", {"id": "plant.open", "params": {"id": "{plant}"}}, "tab.me", "me.dark.toggle"]
    assert retagged(old, [declared_app(table)]) == [
        {"id": "nav.home", "params": {"menu": "plus"}},
        {"id": "nav.plant", "params": {"id": "{plant}"}},
        "nav.me",
        "me.dark.toggle",
    ]


def test_the_edit_keeps_the_layout_and_the_comments():
    source = (
        'class Open:\n    optimal_paths = [[\n        "menu.open",  # first\n        "own.toggle",\n    ]]\n'
    )
    edit = Retag("tasks.py", "Open", [("menu.open", {"id": "nav.home", "params": {"menu": "plus"}})])
    new = '{"id": "nav.home", "params": {"menu": "plus"}}'
    assert edit.applied(source.encode()).decode() == source.replace('"menu.open"', new)


def test_a_renamed_tag_is_taken_only_if_one_fits_best():
    offered = [Step(f"settings.{name}.open") for name in ("rain", "wind")]
    assert likeliest_tag(Step("settings.item.open", {"id": "wind"}), offered) == "settings.wind.open"
    assert likeliest_tag(Step("settings.item.open"), offered) is None


def test_a_jump_that_keeps_a_key_leads_to_a_state_with_both(table):
    table.write_text(FILES["routes.ts"].replace("menu: ['plus']", "menu: ['plus'], tab: ['new']"))
    code = FILES["App.tsx"].replace(
        "{ search: { menu: 'plus' } }", "{ search: { menu: 'plus' }, keep: ['tab'] }"
    )
    table.with_name("App.tsx").write_text(code)
    edges = build_graph(load_declaration(table), "runtime").edges_from("/?tab=new")
    assert ("/?tab=new&menu=plus", False) in [(edge.target, edge.dangling) for edge in edges]


def test_a_control_of_a_shared_bar_is_on_the_pages_that_its_condition_names(table):
    bar = """
const Bar = () => {
  const isAPlant = path.startsWith('/plant/');
  if (path === '/me' || isAPlant) { return <a {...bindNav(routes.add)} />; }
};
"""
    table.with_name("Bar.tsx").write_text("import { routes } from './routes';" + bar)
    edges = build_graph(load_declaration(table)).edges
    assert {edge.source for edge in edges if edge.id == "nav.add"} == {"/?menu=plus", "/me", "/plant/:id"}


def test_a_key_that_a_jump_only_clears_is_no_part_of_the_screen(table):
    code = FILES["App.tsx"].replace(
        "nav.push(routes.add)", "nav.push(routes.add, {}, { search: { menu: null } })"
    )
    table.with_name("App.tsx").write_text(code)
    graph = build_graph(load_declaration(table))
    assert {edge.target for edge in graph.edges if edge.id == "nav.add"} == {"/add"}
