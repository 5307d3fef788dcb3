"""Between screenshots, the page is drawn into one pixel."""


def test_a_screenshot_shows_the_far_corner_and_the_page_notices_no_resizing(bench, tmp_path):
    def shoot(colour):
        bench.evaluate(f"corner.style.background = '{colour}'")
        png = bench.screenshot()
        (tmp_path / f"{len([*tmp_path.iterdir()])}-{colour}.png").write_bytes(png)  # to look at, if it fails
        return png

    bench.show("<p id=corner style='position: fixed; right: 0; bottom: 0; padding: 9px'>Corner</p>")
    first = shoot("red")
    bench.evaluate("addEventListener('resize', () => log('resized'))")
    assert shoot("blue") != first == shoot("red")
    assert bench.evaluate("[innerWidth, innerHeight]") == [360, 800]
    assert bench.log == []
