"""Controls that words alone do not name: icons, twins, and rows with a unit."""

import pytest

from taskkit.phone.steps import InvalidStep, parse_step


def tap(**params):
    return "system.tap", params


def pressed(entry, inside):
    return f"<button style='display: block; padding: 9px' onclick='log(`{entry}`)'>{inside}</button>"


def svg(classes):
    return f"<svg class='{classes}' width=20 height=20></svg>"


def test_an_icon_of_the_bundled_phone_is_tapped(phone):
    phone.do(("system.open", {"app": "wechat"}), "tab.me", tap(icon="settings"))
    assert phone.route()["path"] == "/settings"


def test_an_icon_is_found_by_its_class_file_or_description(bench):
    mask = "<span style='display: block; width: 20px; height: 20px; mask: url(/art/bar_done_light.svg?v=2)'>"
    bench.show(
        svg("set set-check")
        + pressed("ringed", svg("set set-circle-check"))
        + pressed("plain", svg("set set-check text-red"))
        + pressed("masked", f"{mask}</span>")
        + pressed("photo", "<img alt='Lake' width=20 height=20>")
    )
    bench.do(tap(icon="check"), tap(icon="circle"), tap(icon="done"), tap(icon="lake"))
    assert bench.log == ["plain", "ringed", "masked", "photo"]
    assert bench.take(tap(icon="set")).failure.kind == "ambiguous"
    missing = bench.take(tap(icon="red")).failure
    assert missing.kind == "missing"
    assert "its icons are set-circle-check, set-check, bar_done_light, Lake" in missing.message


def test_an_index_chooses_among_twins(bench):
    bench.show("".join(pressed(month, "26") for month in ("February", "March", "April")))
    bench.do(tap(text="26"), tap(text="26", index=1), tap(text="26", index=-1))
    assert bench.log == ["February", "March", "April"]
    assert "not on this page at index 3" in bench.take(tap(text="26", index=3)).failure.message


@pytest.mark.parametrize(
    "params",
    [
        {"icon": " "},
        {"text": "Go", "index": "1"},
        {"point": [1, 1], "index": 0},
        {"text": "Go", "icon": "go"},
    ],
)
def test_a_badly_aimed_tap_is_refused(params):
    with pytest.raises(InvalidStep):
        parse_step({"id": "system.tap", "params": params}, {})


def test_words_drawn_over_a_control_lead_to_it(bench):
    place = "position: absolute; left: 0; width: 300px; height: 60px"
    cards = "".join(
        f"<button style='{place}; top: {top}px' onclick='log(`{city}`)'></button>"
        f"<div style='{place}; top: {top}px; pointer-events: none'>{city}, 12°</div>"
        for city, top in (("Oslo", 0), ("Lima", 500))
    )
    bench.show(f"<div style='position: relative; height: 600px'>{cards}</div>")
    bench.do(tap(text="Lima"))
    assert bench.log == ["Lima"]


def test_a_wheel_finds_a_row_by_its_number_or_some_of_its_words(bench):
    rows = ["00 min", "05 min", "15 min", "Tomorrow 19 March", "Friday 20 March"]
    pad = "<div style='height: 80px'></div>"
    centres = "onclick='this.scrollIntoView({block: `center`})'"
    inside = "".join(f"<div style='height: 40px' {centres}>{row}</div>" for row in rows)
    bench.show(
        f"<div id=wheel style='margin-top: 300px; height: 200px; overflow: auto'>{pad}{inside}{pad}</div>"
    )
    for value, row in ((5, 1), ("Tomorrow", 3)):
        bench.do(("system.pick", {"value": value}))
        assert round(bench.evaluate("wheel.scrollTop") / 40) == row
    assert bench.take(("system.pick", {"value": "March"})).failure.kind == "ambiguous"
    assert bench.take(("system.pick", {"value": 1})).failure.kind == "missing"


def test_a_page_hears_of_a_swipes_scrolling_only_once_it_is_over(bench):
    bench.show("<div id=list style='height: 800px; overflow: auto'><div style='height: 5000px'></div></div>")
    bench.evaluate("""() => {
        const swipe = __SIM_INPUT__.swipe;
        const realFrames = () => list.animate([], 60).finished;
        list.onscroll = () => log(list.scrollTop);
        __SIM_INPUT__.swipe = async () => {
            __SIM_INPUT__.swipe = swipe;
            for (const part of [100, 200]) await realFrames(list.scrollBy(0, part));
        };
    }""")
    bench.do(("system.swipe", {"direction": "up"}))
    assert set(bench.log) == {300}
