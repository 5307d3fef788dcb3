def test_controls_are_listed_with_their_labels_and_values(bench):
    bench.show("""<div class=list>
        <div><b>Sound</b><div>Play a tone</div>
             <button data-action=sound.toggle role=switch aria-checked=true></button></div>
        <p data-trigger=post.open data-trigger-params='{"id": 7}'
           data-action=post.like data-action-type=doubleTap>Post</p>
        <input placeholder=Name value=Ada>
        <p style="height: 1000px"></p>
        <p onclick="">Far below</p></div>""")
    controls = bench.controls()
    assert [(c.kind, c.id, c.params, c.gesture, c.text, c.label, c.checked, c.value) for c in controls] == [
        ("action", "sound.toggle", {}, "tap", "", "Sound", True, None),
        ("trigger", "post.open", {"id": 7}, "tap", "Post", "Post", None, None),
        ("action", "post.like", {}, "doubleTap", "Post", "Post", None, None),
        ("input", None, {}, "tap", "", "Name", None, "Ada"),
        ("untagged", None, {}, "tap", "Far below", "Far below", None, None),
    ]
    assert not any(control.covered for control in controls)
    assert bench.texts() == ["Sound", "Play a tone", "Post", "Ada", "Far below"]


def test_hidden_tabs_are_left_out_however_they_are_hidden(bench):
    styles = (
        "display: none",
        "visibility: hidden",
        "opacity: 0",
        "translate: 100%",
        "height: 0; overflow: hidden",
    )
    tabs = "".join(
        f"<div style='{style}'><button data-action=hidden>Hidden</button></div>" for style in styles
    )
    bench.show(f"{tabs}<button data-action=shown>Shown</button>")
    assert [control.id for control in bench.controls()] == ["shown"]
    assert bench.texts() == ["Shown"]


def test_a_dialog_covers_the_page_even_where_it_is_scrolled_away(bench):
    bench.show("""
        <div class=list><button>Near</button><p style="height: 1000px"></p><button>Far</button></div>
        <div class=layer></div>
        <div style="position: fixed; top: 300px">Really?<button>Yes</button></div>""")
    assert {c.text: c.covered for c in bench.controls()} == {"Near": True, "Far": True, "Yes": False}
    assert bench.texts() == ["Really?", "Yes"]


def test_text_split_over_nodes_is_one_run(bench):
    bench.show("<p id=price></p><script>price.append('12', '.50 ', ' 元')</script>")
    assert bench.texts() == ["12.50 元"]


def test_text_side_by_side_is_one_row(bench):
    bench.show("<div><b>Region</b> <i>Lagos</i></div><div><p>12</p><p>Likes</p></div>")
    assert bench.rows() == [["Region", "Lagos"], ["12"], ["Likes"]]


def test_a_switch_that_is_only_drawn_is_read_by_its_knob(bench):
    pill = "<div data-action=a style='width: 50px; height: 28px; border-radius: 14px'>{}</div>"
    knob = "<div style='width: 24px; height: 24px; margin-left: {}px'></div>"
    bench.show("".join(pill.format(knob.format(left)) for left in (2, 24, 13)))
    assert [control.checked for control in bench.controls()] == [False, True, None]
