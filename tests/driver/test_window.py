"""Between screenshots, the page is drawn into one pixel."""

import asyncio
from collections import Counter

CORNER = "<p id=corner style='position: fixed; right: 0; bottom: 0; padding: 9px'>Corner</p>"


def test_a_screenshot_shows_the_far_corner_and_the_page_notices_no_resizing(bench):
    def shoot(colour):
        bench.evaluate(f"corner.style.background = '{colour}'")
        return bench.screenshot()

    bench.show(CORNER)
    first = shoot("red")
    bench.evaluate("addEventListener('resize', () => log('resized'))")
    assert shoot("blue") != first == shoot("red")
    assert bench.evaluate("[innerWidth, innerHeight]") == [360, 800]
    assert bench.log == []


def test_phones_that_compete_for_the_processor_draw_every_screenshot_whole(browser, workbench_url):
    shots = Counter()

    async def shoot():
        phone = await browser.target.new_phone(workbench_url)
        await phone.set_state({"apps": {"bench": {"html": CORNER}}})
        for colour in ("red", "blue") * 30:
            await phone.page.evaluate(f"corner.style.background = '{colour}'")
            shots[await phone.screenshot()] += 1
        await phone.close()

    async def together():
        await asyncio.gather(*(shoot() for _ in range(4)))

    browser.wait(together())
    assert [*shots.values()] == [120, 120]
