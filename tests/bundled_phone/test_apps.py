"""The bundled apps against their declarations, replayed with taskkit's driver."""

import asyncio
import re
from collections import Counter

import pytest

from taskkit.base.resources import bundled
from taskkit.nav.paths import ShortestPaths
from taskkit.phone.browser import open_browser
from taskkit.phone.phone import RESETS_A_PAGE
from taskkit.phone.steps import Step
from taskkit.workspace.apps import folder_apps

APPS = folder_apps(bundled("apps_nav"))
GRAPHS = {app_id: app.graph() for app_id, app in APPS.items()}
EDGES = [
    pytest.param(app, edge, id=f"{app} {edge.id} {edge.source} {edge.target}")
    for app, graph in GRAPHS.items()
    for edge in graph.edges
]
ACTIONS = [
    pytest.param(app, node, action, id=f"{app} {action.id}")
    for app, graph in GRAPHS.items()
    for node, action in graph.actions()
]


@pytest.fixture(scope="module")
def wait():
    with asyncio.Runner() as runner:
        yield runner.run


@pytest.fixture(scope="module")
def shared_phone(wait, phone_url):
    session = open_browser()
    yield wait(wait(session.__aenter__()).new_phone(phone_url))
    wait(session.__aexit__(None, None, None))


@pytest.fixture
def phone(wait, shared_phone):
    wait(shared_phone.reset())
    due = shared_phone.resets // RESETS_A_PAGE
    assert shared_phone.reloads == due, "the phone did not come back in place"
    return shared_phone


@pytest.fixture
def replay(wait, phone):
    def take(*steps):
        taken = wait(phone.replay([Step(step) if isinstance(step, str) else step for step in steps]))
        assert taken.ok, taken.failure.message
        return taken

    return take


@pytest.fixture
def data(wait, phone):
    return lambda app: wait(phone.get_state())["apps"][app]


def step(step_id, **params):
    return Step(step_id, params)


def along(edge):
    return Step(edge.id, {key: value for key, value in edge.search.items() if value is not None})


def walk(app, node_id):
    return [step("system.open", app=app), *map(along, next(ShortestPaths(GRAPHS[app]).paths(node_id)))]


def perform(action):
    return step(action.id, value="Tea 茶") if action.behavior == "input" else step(action.id)


def stored(data):
    return {key: value for key, value in data.items() if key != "_temp"}


@pytest.mark.parametrize(("app", "edge"), EDGES)
def test_every_edge_leads_where_it_says(replay, app, edge):
    arrived = replay(*walk(app, edge.source), along(edge)).steps[-1].route
    assert arrived["app"] == app
    assert re.fullmatch(re.sub(r":\w+", r"[^/?]+", re.escape(edge.target)), arrived["path"])


@pytest.mark.parametrize(("app", "node", "action"), ACTIONS)
def test_every_action_has_an_effect(wait, phone, replay, data, app, node, action):
    replay(*walk(app, node.id))
    if action.behavior == "submit":
        drafts = {other.id.partition(".select.")[0]: other for other in node.actions}.values()
        replay(*(perform(other) for other in drafts if other.behavior in ("input", "select")))
    before = data(app)
    replay(perform(action))
    if action.behavior == "select":
        assert [control.checked for control in wait(phone.controls()) if control.id == action.id] == [True]
    elif action.behavior == "submit":
        assert stored(data(app)) != stored(before)
    else:
        assert data(app) != before


@pytest.mark.parametrize("app", APPS)
def test_a_declaration_is_tidy_and_its_ids_are_literals_in_the_code(app):
    graph = GRAPHS[app]
    actions = [action for _, action in graph.actions()]
    assert not any(edge.dangling for edge in graph.edges)
    assert all(ShortestPaths(graph).distance(node.id) is not None for node in graph.nodes)
    assert all(node.state_id.endswith(".base") == (not node.search) for node in graph.nodes)
    assert set(Counter(action.id for action in actions).values()) <= {1}
    for action in actions:
        assert re.fullmatch(r"[a-zA-Z0-9]+(\.[a-zA-Z0-9]+){2,}", action.id)
        assert (action.behavior == "select") == (action.id.split(".")[-2] == "select")
        assert (action.behavior == "input") == ("value" in (action.params_schema or {}))
        assert action.scope != "item" or action.params_schema
    code = "".join(path.read_text(encoding="utf-8") for path in APPS[app].folder.glob("*.js"))
    assert [used.id for used in (*graph.edges, *actions) if f'"{used.id}"' not in code] == []


def test_the_chat_app_is_large_enough_to_learn_from():
    assert len(GRAPHS["wechat"].nodes) >= 25
    assert len(GRAPHS["wechat"].actions()) >= 30


def test_a_first_message_starts_a_chat(replay, data):
    before = data("wechat")["chats"]
    replay(*walk("wechat", "/contacts"), step("contact.open", contactId="c14"), "contact.chat.open")
    assert data("wechat")["chats"] == before
    replay(step("chat.message.input", value=" 下周见 "), "chat.message.submit")
    *others, started = data("wechat")["chats"]
    assert others == before
    assert (started["name"], [message["text"] for message in started["messages"]]) == ("周可欣", ["下周见"])


def test_a_blank_name_is_refused(wait, phone, replay, data):
    replay(*walk("wechat", "/me/profile/name"), step("profile.name.input", value=" "), "profile.name.submit")
    assert data("wechat")["user"]["name"] == "Robin Hale"
    assert "Name cannot be empty." in wait(phone.texts())


def test_an_order_takes_the_cart_and_cancelling_returns_the_stock(replay, data):
    before = data("shop")
    replay(*walk("shop", "/search"), step("search.query.input", value="lamp"), "system.enter")
    replay("item.open", "item.cart.add", "system.back", "system.back", "tab.cart", "checkout.open")
    replay("checkout.delivery.select.express", "checkout.order.submit")
    after = data("shop")
    order = after["orders"][0]
    assert (order["number"], order["total"], after["cart"]) == ("SO-1045", 135.35, [])
    assert after["items"][13]["stock"] == before["items"][13]["stock"] - 1
    replay("system.back", "tab.account", "orders.open", step("order.open", orderId=order["id"]))
    replay("order.cancel.open", "order.cancel.submit")
    assert data("shop")["items"] == before["items"]


def test_the_driver_sets_an_alarm_with_the_wheels(replay, data):
    replay(*walk("clock", "/alarms/new"), step("system.pick", wheel="Hour", value=21))
    replay(step("system.pick", wheel="Minute", value=47), "newAlarm.form.submit")
    assert data("clock")["alarms"][-1]["time"] == "21:47"


def test_the_answer_sheet_takes_every_kind_of_field(wait, phone, replay, data):
    fields = [
        {"type": "choice", "label": "Colour", "options": ["red", "<b>blue</b>"]},
        {"type": "number", "label": "Count"},
        {"type": "text", "label": "Names", "repeatable": True},
        {"type": "choice", "label": "Days", "options": ["Mon", "Tue"], "repeatable": True},
    ]
    answers = ["<b>blue</b>", "3", ["Ana", "李明"], ["Tue", "Mon"]]
    wait(phone.set_state({"apps": {"answer_sheet": {"question": "What did you find?", "fields": fields}}}))
    filled = wait(phone.fill_sheet(answers))
    assert filled.ok, filled.failure.message
    sheet = data("answer_sheet")
    assert (sheet["answers"], sheet["submitted"]) == (dict(zip("0123", answers, strict=True)), True)
    replay(step("system.tap", text="Edit answers"))
    assert not data("answer_sheet")["submitted"]
