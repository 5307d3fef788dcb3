"""Every control has a step that takes it and no other, in view or not, and says whether it is on."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from taskkit.phone.agent import glance

PILL = "width: 50px; height: 28px; border-radius: 14px; padding: 0; border: 0"
RING = "width: 20px; height: 20px; border-radius: 50%; border: 1px solid gray; box-sizing: border-box"
TICK = "<svg class='set set-check' width=20 height=20></svg>"


def tap(**params):
    return "system.tap", params


def switch(entry, is_on=False):
    knob = f"<div style='width: 24px; height: 24px; margin-left: {24 if is_on else 2}px'></div>"
    return f"<div onclick=''><button style='{PILL}' onclick='log(`{entry}`)'>{knob}</button></div>"


def button(entry, inside=""):
    size = "width: 90px; height: auto; min-height: 40px"
    return f"<button style='{size}' onclick='log(`{entry}`)'>{inside}</button>"


def drawing(lines):
    return f"<svg width=20 height=20><path d='{lines}'/></svg>"


def listed(*rows):
    inside = "".join(f"<div class=row style='display: flex; align-items: center'>{row}</div>" for row in rows)
    return f"<div class=list>{inside}</div>"


def alarm(time, note="", end=None):
    words = button(f"open {time}", f"<div>{time}</div><div>Daily | {note}</div>")
    return words + (switch(f"switch {time}") if end is None else end)


def test_a_switch_is_named_by_its_row_also_below_the_fold(bench):
    times = [f"06:{minute}" for minute in range(10, 50)]
    bench.show(listed(*map(alarm, times)))
    switches = [control for control in bench.controls() if control.checked is not None]
    assert [control.step.params for control in switches] == [
        {"role": "switch", "row": each} for each in times
    ]
    assert switches[-1].point is None
    bench.show(listed(*map(alarm, reversed(times))))
    assert bench.replay([switches[0].step, switches[-1].step]).ok
    assert [entry for entry in bench.log if "swipe" not in entry] == ["switch 06:10", "switch 06:49"]


def test_a_row_is_found_by_a_part_of_a_line_and_never_stands_in_for_another(bench):
    bench.show(listed(alarm("05:00", "Gym (old)"), alarm("06:00", "Gym"), alarm("07:00", "Work", end="")))
    bench.do(tap(role="switch", row="Gym"), tap(text="Gym"))
    assert bench.log == ["switch 06:00", "open 06:00"]
    missing = bench.take(tap(role="switch", row="07:00")).failure
    assert (
        'the switch in the row of "07:00" is not on this page; it is in the rows of 05:00, 06:00'
        in missing.message
    )
    assert bench.take(tap(role="switch", row="Gy")).failure.kind == "missing"


def test_rows_that_are_only_level_are_told_apart(bench):
    cells = "".join(f"<span>{name}</span>{button(name, 'Follow')}" for name in ("Ida", "Noor"))
    bench.show(f"<div style='display: grid; grid-template-columns: 1fr 1fr'>{cells}</div>")
    assert [control.step.params["row"] for control in bench.controls()] == ["Ida", "Noor"]


PARTS = {
    "switch": switch,
    "blank": button,
    "word": lambda entry: button(entry, "Go"),
    "tick": lambda entry: button(entry, TICK),
    "line": lambda entry: button(entry, drawing("M0 0h9")),
    "post": lambda entry: button(entry, drawing("M0 0v9")),
}
ROWS = st.tuples(
    st.sampled_from(["", "Ida", "Ida (old)", "晚风"]), st.lists(st.sampled_from(list(PARTS)), max_size=3)
)


@settings(max_examples=15, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(ROWS, max_size=4))
def test_the_step_of_each_control_takes_just_that_one(bench, rows):
    entries = [[f"{at} {place}" for place in range(len(kinds))] for at, (_, kinds) in enumerate(rows)]
    shown = (
        f"<span>{name}</span>" + "".join(PARTS[kind](entry) for kind, entry in zip(kinds, own, strict=True))
        for (name, kinds), own in zip(rows, entries, strict=True)
    )
    bench.reset()
    bench.show(listed(*shown))
    steps = [control.step for control in bench.controls()]
    assert bench.replay(steps).ok
    assert bench.log == [entry for own in entries for entry in own]
    assert not any("point" in step.params for step in steps)


def test_a_picture_without_a_name_is_known_wherever_it_moves(bench):
    bench.show(button("line", drawing("M0 0h9")) + button("post", drawing("M0 0v9")))
    step = bench.controls()[0].step
    bench.show(button("post", drawing("M0 0v9")) + button("line", drawing("M0 0h9")))
    assert bench.replay([step]).ok
    assert bench.log == ["line"]


def test_only_a_back_arrow_stands_for_the_back_key(bench):
    back = "<button data-trigger=system.back style='width: {}px' {}>{}</button>"
    bench.show(
        back.format(40, "", TICK) + back.format(340, "aria-label=Oslo", "") + back.format(60, "", "OK")
    )
    assert [str(control.step) for control in bench.controls()] == [
        "system.back",
        'system.tap(text="Oslo")',
        'system.tap(text="OK")',
    ]


@pytest.mark.parametrize(
    ("chosen", "other"),
    [
        (TICK, ""),
        (TICK, TICK.replace("width", "style='color: transparent' width")),
        (f"<div style='{RING}; background: blue'></div>", f"<div style='{RING}'></div>"),
    ],
)
def test_a_chosen_option_is_marked(bench, chosen, other):
    row = "<div onclick='' style='display: flex'>{}{}</div>"
    bench.show(f"<div>{row.format('Small', other)}{row.format('Large', chosen)}</div>" + button("save", TICK))
    assert [control.checked for control in bench.controls()] == [False, True, None]


def test_a_picture_with_a_tick_on_it_marks_nothing(bench):
    row = "<div onclick=''><svg class='set set-{}' width=20 height=20></svg>{}</div>"
    bench.show(f"<div>{row.format('shield-check', 'Insurance')}{row.format('car', 'Taxi')}</div>")
    assert [control.checked for control in bench.controls()] == [None, None]


def test_colour_marks_an_option_but_not_a_menus_last_entry(bench):
    row = "<div onclick='' {} style='color: {}'>{}</div>"
    colours = {"a": "black", "b": "black", "c": "red"}
    options = "".join(
        row.format(f"data-action=size.select.{name}", own, name) for name, own in colours.items()
    )
    menu = "".join(row.format("", own, name) for name, own in colours.items())
    bench.show(f"<div>{options}</div><div class=menu>{menu}</div>")
    assert [control.checked for control in bench.controls()] == [False, False, True, None, None, None]


def test_elements_tell_of_switches_fields_and_the_keyboard(bench):
    asking = switch("block", is_on=True).replace("<button", "<button data-trigger=block.confirm.open")
    link = f"<div data-trigger=alarm.open style='display: flex'>Alarm{switch('alarm')}</div>"
    bench.show(
        listed(f"Block{asking}", link).replace("class=list", "")
        + "<p style='height: 200px'></p><div><input><button>Send</button></div>"
    )
    bench.do(("system.type", {"value": "Hi"}))
    elements = bench.wait(glance(bench.target, elements=True)).elements
    assert [(each.kind, each.text, each.checked) for each in elements if each.kind != "text"] == [
        ("control", "Block", True),
        ("control", "Alarm", None),
        ("control", "Alarm", False),
        ("field", "", None),
        ("control", "Send", None),
        ("keyboard", "", None),
    ]
    assert elements[-1].box == [0, 625, 1000, 1000]


def test_a_day_of_a_months_grid_is_picked_by_its_date(bench):
    cells = "".join(
        f"<button style='width: 44px; height: 40px' onclick='log(`day {day}`)'>{day}</button>"
        for day in (30, 31, *range(1, 31), 1, 2)
    )
    bench.show(f"<h1>April 2031</h1><div style='display: flex; flex-wrap: wrap'>{cells}</div>")
    days = [each.step.params["value"] for each in bench.controls() if each.step.id == "system.pick"]
    assert days == [f"2031-04-{day:02}" for day in range(1, 31)]
    assert bench.take(("system.pick", {"value": "2031-04-30"})).ok
    assert bench.log == ["day 30"]
