import asyncio
import json

import click
import pytest
from click.testing import CliRunner

from taskkit.api.graph_source import DataWarning, load_graph
from taskkit.base.errors import TaskkitError
from taskkit.cli.graph_options import graph_options
from taskkit.source.gaps import UNKNOWN, Incomplete
from taskkit.source.ts_config import read_config
from taskkit.workspace.app_data import app_data
from taskkit.workspace.layout import find_layout
from tests.data_mode.garden import DATA, OPEN, declaration, ids

pytestmark = pytest.mark.filterwarnings("ignore::taskkit.api.graph_source.DataWarning")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")


@pytest.fixture
def layout(tmp_path):
    declared = declaration(["/plant/:id"], [OPEN])
    write(tmp_path / "apps_nav/garden", {"navigation.declaration.json": declared, "defaults.json": DATA})
    return find_layout(tmp_path)


def screens(layout, **options):
    return ids(load_graph(layout, layout.app("garden"), **options))[1:]


def test_defaults_files_and_snapshots(layout):
    own = {"plants": [{"id": "ivy"}]}
    files = {
        "我的 data.JSON": '\ufeff{"plants": [{"id": "ivy"},], // mine\r\n}',
        "whole.json": {"apps": {"garden": own}, "os": {}},
        "other.json": {"apps": {"garden": {"sun": True}}, "os": {}},
    }
    write(layout.root, files)
    assert screens(layout) == ["/plant/:id"]
    assert screens(layout, data=True) == screens(layout, data="other.json") == ["/plant/fern", "/plant/moss"]
    assert screens(layout, data="我的 data.JSON") == screens(layout, data="whole.json") == ["/plant/ivy"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"data": "simulatr"}, "`simulator`"),
        ({"data": "list.json"}, "not a JSON object"),
        ({"data": "pond.json"}, "It has: pond"),
        ({"data_limit": 2}, "Add --data"),
        ({"data": True, "data_limit": 0}, "1 or more"),
    ],
)
def test_bad_options_are_explained(layout, options, message):
    write(layout.root, {"list.json": [], "pond.json": {"apps": {"pond": {}}, "os": {}}})
    with pytest.raises(TaskkitError, match=message):
        screens(layout, **options)


def test_a_snapshot_outlives_broken_defaults(layout):
    write(layout.root, {"apps_nav/garden/defaults.json": "{", "whole.json": {"apps": {"garden": DATA}}})
    with pytest.raises(TaskkitError, match=r"defaults\.json:1"):
        screens(layout, data=True)
    with pytest.warns(DataWarning, match="defaults cannot be read"):
        assert screens(layout, data="whole.json") == ["/plant/fern", "/plant/moss"]


def test_a_cut_is_a_warning(layout):
    with pytest.warns(DataWarning, match=r"cut plants \(2 items\)"):
        assert screens(layout, data=True, data_limit=1) == ["/plant/fern"]


def test_the_command_prints_data_mode_and_its_warnings(layout, run_here):
    result = run_here("graph", "--data", "garden", "--data-limit", "1", "--format", "json")
    assert json.loads(result.stdout)["truncatedRefs"] == {"plants": 2}
    assert result.stderr == "warning: garden: --data-limit 1 cut plants (2 items)\n"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("garden", "garden None"),
        ("garden --data", "garden defaults"),
        ("--data garden", "garden defaults"),
        ("garden --data --rules runtime", "garden defaults"),
        ("--data simulator garden", "garden simulator"),
        ("--data mine.json garden", "garden mine.json"),
        ("--data declared.json", "declared.json defaults"),
        ("--data declared.ts", "declared.ts defaults"),
        ("garden --data dump", "garden dump"),
        ("--data=dump garden", "garden dump"),
    ],
)
def test_the_word_after_data(words, expected, tmp_path, monkeypatch):
    @click.command()
    @click.argument("app")
    @graph_options
    def command(app, options):
        click.echo(f"{app} {options['data']}", nl=False)

    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"declared.json": declaration([], []), "mine.json": DATA})
    assert CliRunner().invoke(command, words.split()).output == expected


def test_a_config_is_read_as_far_as_its_syntax_goes(tmp_path):
    index = """
        import defaults from './defaults.json';
        import { TOOLS as KIT } from '../constants';
        import { SECRET } from '../../outside';
        const grown: string[] = [];
        for (const name of Object.keys(defaults.beds)) grown.push(name);
        const later = [];
        function fill() { later.push(1); }
        export const GARDEN_CONFIG = {
          owner: defaults.owner as Owner,
          plants: ((defaults as any).plants ?? []).map((plant: any) => ({ id: plant.id, sown: now() })),
          tools: [...KIT, 'it\\'s "new"', -1.5],
          open: { lost: 1, ...weather(), kept: 2 },
          grown, later, SECRET, dry: defaults.plants.filter(isDry),
        };"""
    files = {
        "data/index.ts": index,
        "data/defaults.json": DATA,
        "constants.ts": "export const TOOLS = ['hoe'];",
    }
    write(tmp_path / "app", files)
    write(tmp_path, {"outside.ts": "export const SECRET = 1;"})
    config = read_config(tmp_path / "app/data/index.ts", tmp_path / "app")
    assert config == {
        "owner": DATA["owner"],
        "plants": [{"id": "fern", "sown": UNKNOWN}, {"id": "moss", "sown": UNKNOWN}],
        "tools": ["hoe", 'it\'s "new"', -1.5],
        "open": {"kept": 2},
        **dict.fromkeys(["grown", "later", "SECRET", "dry"], UNKNOWN),
    }
    assert isinstance(config["open"], Incomplete)


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("build()", ["/plant/fern", "/plant/moss"]),
        ("{ ...build(), sun: true }", ["/plant/fern", "/plant/moss"]),
        ("{ ...build(), plants: pick() }", ["/plant/:id"]),
    ],
)
def test_defaults_stand_in_for_a_config_that_code_builds(layout, config, expected):
    folder = layout.app("garden").folder
    (folder / "defaults.json").unlink()
    write(folder, {"data/defaults.json": DATA, "data/index.ts": f"export const GARDEN_CONFIG = {config};"})
    assert screens(layout, data=True) == screens(layout, data="data/index.ts") == expected


def test_a_config_that_explodes_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("taskkit.source.ts_config.MAX_VALUES", 1000)
    doubling = "".join(f"const v{n + 1} = [v{n}, v{n}];" for n in range(40))
    write(tmp_path, {"index.ts": f"const v0 = 1; {doubling} export const BIG_CONFIG = v40;"})
    with pytest.raises(TaskkitError, match="limit of 1,000 values"):
        read_config(tmp_path / "index.ts", tmp_path)


def test_the_bundled_apps_bind_completely(tmp_path):
    layout = find_layout(tmp_path)
    for app in layout.apps().values():
        graph = load_graph(layout, app, data=True)
        assert not graph.data.warnings
        assert not [node.id for node in graph.nodes if node.unbound_params]


def test_the_simulator_can_be_read_inside_an_event_loop(tmp_path):
    layout = find_layout(tmp_path)

    async def snapshot():
        return app_data(layout, layout.app("clock"), "simulator")

    live = asyncio.run(snapshot())
    assert (live.source, live.warnings) == ("simulator", ())
    assert live.values["alarms"] == app_data(layout, layout.app("clock"), "defaults").values["alarms"]


def test_every_app_of_a_checkout_binds(checkout):
    layout = find_layout(checkout)
    graphs = {
        app.id: load_graph(layout, app, data=True) for app in layout.apps().values() if app.declaration_path
    }
    assert len(graphs) == 26
    assert not [edge for graph in graphs.values() for edge in graph.edges if edge.dangling]
    assert any(node.bound_params for node in graphs["wechat"].nodes)
