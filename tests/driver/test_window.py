"""Between screenshots, the page is drawn into one pixel."""


def test_a_screenshot_shows_the_far_corner_and_the_page_notices_no_resizing(bench):
    bench.screenshot()  # a page's first frame comes with a resize event
    bench.evaluate("onresize = () => log('resized')")
    shots = []
    for colour in ("red", "blue", "red"):
        bench.show(f"<p style='position: fixed; right: 0; bottom: 0; padding: 9px; background: {colour}'>")
        shots.append(bench.screenshot())
    assert shots[0] == shots[2] != shots[1]
    assert bench.evaluate("[innerWidth, innerHeight]") == [360, 800]
    assert bench.log == []
