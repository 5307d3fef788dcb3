import json
import pickle

import pytest

from taskkit.phone import phone as phone_module
from taskkit.phone.steps import InvalidStep


def button(action, text="Go", entry=None, **params):
    tags = f"data-action='{action}' data-action-params='{json.dumps(params)}'"
    return f"<button {tags} onclick='log(\"{entry or text}\")'>{text}</button>"


def kinds(replay):
    return [gesture["type"] for record in replay.steps for gesture in record.gestures]


def tap(text, **more):
    return "system.tap", {"text": text, **more}


ITEMS = button("item.open", "One", id=1) + button("item.open", "Two", id=2, shelf="top")


def test_a_step_is_recorded_as_an_agent_would_take_it(bench):
    bench.show(ITEMS)
    replay = bench.do(("item.open", {"id": "2", "unknown": "ignored"}))
    (record,) = pickle.loads(pickle.dumps(replay)).steps
    assert bench.log == ["Two"]
    assert (record.point, record.box, record.text) == ((278, 75), (0, 40, 200, 40), "Two")
    assert (record.params, record.route) == ({"id": 2, "shelf": "top"}, {"app": "bench", "path": "/"})
    assert record.gestures == [{"type": "CLICK", "point": [278, 75]}]


def test_a_step_without_params_takes_the_first_control_in_reach(bench):
    hidden = f"<div hidden>{button('item.open', 'Hidden')}</div>"
    bench.show(hidden + ITEMS + "<div class=layer style='height: 40px'></div>")
    bench.do("item.open")
    assert bench.log == ["Two"]


def test_another_item_is_never_tapped_instead(bench, tmp_path):
    bench.show(ITEMS + button("item.open", "Keyless"))
    shot = tmp_path / "failure.png"
    assert bench.take(("item.open", {"id": 1}), screenshot=shot).ok
    assert not shot.exists()
    replay = bench.take("system.enter", ("item.open", {"id": 3}), "system.home", screenshot=shot)
    failure = replay.failure
    assert bench.log == ["One", "enter"]
    assert (len(replay.steps), failure.index, failure.kind) == (1, 1, "missing")
    assert "item.open(id=3)" in failure.message
    assert "item.open(id=1) 'One'" in failure.message
    assert [control.text for control in failure.offered] == ["One", "Two", "Keyless"]
    assert failure.screenshot.read_bytes().startswith(b"\x89PNG")


def test_a_covered_control_names_its_cover(bench):
    bench.show(
        f"<div class=list>{ITEMS}<p style='height: 2000px'></p><div class=layer>Are you sure?</div></div>"
    )
    failure = bench.take("item.open").failure
    assert failure.kind == "covered"
    assert 'covered by an overlay showing "Are you sure?"' in failure.message
    assert bench.log == []


def test_a_disabled_control_is_not_tapped(bench):
    bench.show("<button data-action=send disabled>Send</button>")
    assert bench.take("send").failure.kind == "disabled"


def test_a_tap_avoids_the_controls_nested_in_its_target(bench):
    inner = "<button data-action=star style='margin: auto' onclick='log(\"star\")'></button>"
    bench.show(f"<div data-trigger=row.open onclick='log(\"row\")'>{inner}</div>")
    bench.do("row.open")
    assert bench.log == ["row"]


def test_each_tag_is_used_with_its_own_gesture(bench):
    bench.show("""
        <p data-trigger=open data-action=like data-action-type=doubleTap
           onclick="log('open')" ondblclick="log('like')">Photo</p>
        <p data-trigger=menu data-trigger-type=longPress onpointerup="clearTimeout(this.timer)"
           onpointerdown="this.timer = setTimeout(log, 850, 'menu')">Hold</p>""")
    replay = bench.do("like", "open", "menu", tap("Hold", gesture="longPress"))
    assert bench.log == ["like", "open", "menu", "menu"]
    assert kinds(replay) == ["DOUBLE_TAP", "CLICK", "LONG_PRESS", "LONG_PRESS"]


def test_swipes_to_a_control_are_counted(bench):
    bench.show(f"<div class=list>{''.join(button('row', str(n), id=n) for n in range(90))}</div>")
    replay = bench.do(("row", {"id": 70}))
    assert bench.log[-1] == "70"
    assert kinds(replay) == ["SWIPE", "SWIPE", "SWIPE", "CLICK"]
    assert replay.agent_actions == 4


def test_a_strip_inside_a_list_is_scrolled_both_ways(bench):
    cards = "".join(f"<div>{button('card', str(n), id=n)}</div>" for n in range(8))
    strip = f"<div class=list style='display: flex; height: 60px'>{cards}</div>"
    bench.show(f"<div class=list><p style='height: 1200px'></p>{strip}<p style='height: 900px'></p></div>")
    bench.do(("card", {"id": 6}))
    assert {"swipe 0 -1", "swipe -1 0", "6"} == set(bench.log)


def test_a_virtual_list_is_paged_in_both_directions(bench):
    bench.show("""
        <div class=list onscroll="fill()"><div id=rows style="position: relative; height: 6000px"></div></div>
        <script>
          window.fill = () => {
            const first = Math.floor(rows.parentElement.scrollTop / 40);
            const ids = Array.from({ length: Math.min(21, 150 - first) }, (_, n) => first + n);
            rows.innerHTML = ids.map((id) =>
              `<button data-action=row data-action-params='{"id": ${id}}' onclick="log(${id})"
                       style="position: absolute; top: ${id * 40}px">Row ${id}</button>`).join("");
          };
          fill();
        </script>""")
    bench.do(("row", {"id": 120}), tap("Row 11"))
    assert [entry for entry in bench.log if isinstance(entry, int)] == [120, 11]
    assert bench.take(("row", {"id": 150})).failure.kind == "missing"


def test_typing_replaces_the_text_and_the_keyboard_is_closed_when_in_the_way(bench):
    field = """<input data-action=name.input data-action-params='{"value": "old"}' value=old
                      oninput="log(this.value)">"""
    bench.show(f"{field}<p style='height: 600px'></p>{button('save', 'Save')}")
    replay = bench.do(("name.input", {"value": "新 <b>"}), "save")
    assert bench.log == ["新 <b>", "Save"]
    assert kinds(replay) == ["TYPE", "BACK", "CLICK"]
    assert replay.steps[0].gestures == [
        {"type": "TYPE", "point": [278, 25], "value": "新 <b>", "clear": True}
    ]


def test_a_keypad_spells_a_value_but_options_do_not(bench):
    keys = "".join(button("pin.input", str(digit), value=str(digit)) for digit in range(10))
    bench.show(keys + button("size.select", "S", value=1) + button("size.select", "M", value=2))
    assert bench.do(("pin.input", {"value": "4071"})).agent_actions == 4
    assert bench.take(("size.select", {"value": 12})).failure.kind == "missing"
    assert bench.log == ["4", "0", "7", "1"]


def test_a_slider_is_tapped_where_its_value_lies(bench):
    bench.show("""<p data-action=size.input data-action-type=input data-action-params='{"value": 0}'
        onclick="this.dataset.actionParams = JSON.stringify({ value: Math.floor(event.clientX / 40) })"
        >-</p>""")
    assert bench.do(("size.input", {"value": 7})).agent_actions == 1
    assert bench.controls()[0].params == {"value": 7}
    assert bench.take(("size.input", {"value": 12})).failure.kind == "refused"


FORM = """<div oninput="log(`${event.target.id}=${event.target.value}`)">
    <input id=a placeholder="Search here"> <label>City <input id=b></label> <input id=c name=zip>
    <div><span>Phone</span><input id=d></div> <select id=e><option>Red<option>Blue</select></div>"""


@pytest.mark.parametrize(
    ("field", "found"),
    [("search here", "a"), ("Search", "a"), ("City", "b"), ("zip", "c"), ("Phone", "d"), (4, "e")],
)
def test_a_field_is_found_by_any_of_its_names(bench, field, found):
    bench.show(FORM)
    bench.do(("system.type", {"value": "Blue", "field": field}))
    assert bench.log == [f"{found}=Blue"]


def test_typing_goes_to_the_focused_field_else_the_first(bench):
    bench.show(FORM)
    bench.do(*[("system.type", params) for params in ({"value": 1}, {"value": 2, "field": 2}, {"value": 3})])
    assert bench.log == ["a=1", "c=2", "c=3"]
    assert bench.take(("system.type", {"value": "x", "field": "Country"})).failure.kind == "missing"


def test_text_is_matched_exactly_first_and_never_guessed(bench):
    texts = ("Delete all", "Delete", "Row 12", "Save draft", "Save copy", "打开微博")
    buttons = "".join(f"<button onclick='log(this.innerText)'>{text}</button>" for text in texts)
    switch = "<div>Vibrate<button role=switch onclick='log(\"switch\")'></button></div>"
    bench.show(f"<h1>Delete</h1>{buttons}{switch}")
    bench.do(tap("Delete"), tap("DRAFT"), tap("微博"), tap("Vibrate"))
    assert bench.take(tap("Row 1")).failure.kind == "missing"
    assert bench.take(tap("Save")).failure.kind == "ambiguous"
    assert bench.log == ["Delete", "Save draft", "打开微博", "switch"]


def test_keys_swipes_and_drags(bench):
    bench.show("<div class=list></div>")
    replay = bench.do(
        "system.back",
        "system.home",
        "system.enter",
        ("system.swipe", {"direction": "up"}),
        ("system.swipe", {"from": [100, 500], "to": [900, 500]}),
        ("system.drag", {"from": [250, 250], "to": [500, 500]}),
    )
    assert bench.log == ["back", "home", "enter", "swipe 0 -1", "swipe 1 0", "drag 90 200 180 400"]
    assert kinds(replay) == ["BACK", "HOME", "ENTER", "SWIPE", "SWIPE", "DRAG"]


def test_a_solution_looks_at_the_state_after_each_step(bench):
    bench.show(button("ask", entry="4821") + "<input oninput='log(this.value)'>")

    def solution(look):
        assert look()["apps"]["bench"]["log"] == []
        yield "ask"
        yield {"id": "system.type", "params": {"value": "{prefix}" + look()["apps"]["bench"]["log"][0]}}
        yield "absent"
        pytest.fail("a solution is not resumed after a failure")

    replay = bench.play(solution, {"prefix": "#"})
    assert bench.log == ["4821", "#4821"]
    assert (len(replay.steps), replay.failure.index) == (2, 2)


def test_a_solution_reads_what_only_the_page_shows(bench):
    bench.show("<button onclick='this.innerHTML = `<b>Code</b> <i>4821</i>`'>Ask</button><p>Below</p>")
    seen = []

    def solution(look):
        seen.append(look.texts())
        yield {"id": "system.tap", "params": {"text": "Ask"}}
        seen.append(look.rows())

    assert bench.play(solution, {}).ok
    assert seen == [["Ask", "Below"], [["Code", "4821"], ["Below"]]]


def test_an_endless_solution_is_stopped(bench, monkeypatch):
    monkeypatch.setattr(phone_module, "MAX_PLAYED_STEPS", 3)
    replay = bench.play(lambda look: iter(lambda: "system.enter", None), {})
    assert (len(replay.steps), replay.failure.kind) == (3, "endless")


def test_a_solution_must_give_steps(bench):
    with pytest.raises(InvalidStep, match="Yield each step"):
        bench.play(lambda look: None, {})
