import pickle

import pytest

from taskkit.base.errors import TaskkitError
from taskkit.workspace.apps import checkout_apps, folder_apps
from taskkit.workspace.layout import find_layout
from tests.nav.samples import GARDEN, move, route, write

MANIFEST = {"version": 1, "id": "garden", "name": "Allotment", "language": "en"}


@pytest.fixture
def small_checkout(tmp_path):
    (tmp_path / "bench_env").mkdir()
    manifest = (
        "import {{Icon}} from './icons';\nexport const manifest = {{id: {}, displayName: {}, icon: Icon}};"
    )
    write(tmp_path / "apps/Garden/manifest.ts", manifest.format("'my_garden'", "'Garden'"))
    declaration = {"app": "other", "routes": [route("/")], "transitions": [move("a", "/", "/", label="回家")]}
    write(tmp_path / "apps/Garden/navigation.declaration.json", declaration)
    write(tmp_path / "system/Torch/manifest.ts", manifest.format("'torch'", "'Torch'"))
    write(tmp_path / "system/Broken/manifest.ts", manifest.format("makeId()", "'Broken'"))
    return tmp_path


def test_checkout_apps_take_their_ids_from_manifests(small_checkout):
    apps = checkout_apps(small_checkout)
    assert {app.id: app.language for app in apps.values() if not app.error} == {
        "my_garden": "zh",
        "torch": "en",
    }
    assert apps["my_garden"].graph().app == "my_garden"
    assert apps["Broken"].error.line == 2
    with pytest.raises(TaskkitError, match="no navigation declaration"):
        apps["torch"].graph()


def test_a_checkout_is_found_from_inside(small_checkout, monkeypatch):
    monkeypatch.delenv("TASKKIT_CACHE_DIR", raising=False)
    layout = find_layout(small_checkout / "apps" / "Garden")
    assert (layout.root, layout.is_checkout) == (small_checkout, True)
    assert layout.cache_dir == small_checkout / ".taskkit"
    assert not layout.cache_dir.exists()
    assert layout.relative(small_checkout / "system" / ".." / "apps" / "Garden") == "apps/Garden"
    assert pickle.loads(pickle.dumps(layout)) == layout


def test_names_are_forgiven_or_suggested(small_checkout):
    layout = find_layout(small_checkout)
    assert {layout.app(name).id for name in ("MY_GARDEN", "garden")} == {"my_garden"}
    with pytest.raises(TaskkitError, match="Nearest: torch"):
        layout.app("troch")
    with pytest.raises(TaskkitError, match="a call cannot be read"):
        layout.app("broken")


def test_the_cache_can_be_moved(tmp_path, monkeypatch):
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(tmp_path / "elsewhere"))
    assert find_layout(tmp_path).cache_dir == tmp_path / "elsewhere"


def test_a_missing_workspace_is_an_error(tmp_path):
    with pytest.raises(TaskkitError, match="does not exist"):
        find_layout(tmp_path / "absent")


def test_a_later_parent_joins_and_replaces(tmp_path):
    write(tmp_path / "ours/garden/manifest.json", MANIFEST)
    write(tmp_path / "ours/pond/Navigation.Declaration.JSON", GARDEN)
    write(tmp_path / "theirs/plot/manifest.json", {**MANIFEST, "name": "Plot"})
    write(tmp_path / "theirs/notes/readme.txt", "not an app")
    apps = folder_apps(tmp_path / "ours", tmp_path / "theirs", tmp_path / "absent")
    assert {app.id: app.name for app in apps.values()} == {"garden": "Plot", "pond": "pond"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a/manifest.json": {**MANIFEST, "colour": "red"}}, "Nearest: color"),
        ({"a/manifest.json": {**MANIFEST, "id": "../up"}}, "Start with a letter"),
        ({"a/manifest.json": MANIFEST, "b/manifest.json": MANIFEST}, "its own id"),
        ({"a/navigation.declaration.json": GARDEN, "a/navigation.declaration.ts": ""}, "Keep one"),
    ],
)
def test_a_broken_folder_carries_its_error(tmp_path, files, message):
    for name, content in files.items():
        write(tmp_path / name, content)
    [app] = folder_apps(tmp_path).values()
    assert message in str(app.error)
