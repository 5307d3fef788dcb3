import base64

import pytest
from playwright.sync_api import expect, sync_playwright

from taskkit.phone.arguments import ARGUMENTS
from taskkit.phone.chromium import find_chromium
from taskkit.proof.render import screenshots
from taskkit.proof.render.html import html_of
from taskkit.proof.report import Validation
from tests.proof.reported import damaging, every_kind

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
MARKUP = '"></script><b id="injected">粗 &amp; bold</b><!--'


def page_with(screenshot, root):
    return html_of(Validation(tasks=[damaging("a.B", screenshot=screenshot)]), root)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gone.png", "is missing"),
        ("notes.png", "not a PNG file"),
        ("../outside.png", "outside the workspace"),
        ("link.png", "outside the workspace"),
        ("nul\0.png", "cannot be read"),
    ],
)
def test_only_a_png_of_the_workspace_is_inlined(tmp_path, name, words):
    root = tmp_path / "workspace"
    root.mkdir()
    (root / "notes.png").write_text("private")
    (tmp_path / "outside.png").write_bytes(base64.b64decode(PIXEL))
    (root / "link.png").symlink_to(tmp_path / "outside.png")
    html = page_with(name, root)
    assert words in html
    assert "<img" not in html


def test_a_cache_elsewhere_is_read_up_to_the_limit(tmp_path, monkeypatch):
    (root := tmp_path / "workspace").mkdir()
    (file := tmp_path / "shot.png").write_bytes(base64.b64decode(PIXEL))
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(tmp_path))
    assert PIXEL in page_with(str(file), root)
    monkeypatch.setattr(screenshots, "MAX_TOTAL_BYTES", 10)
    assert "a page holds at most" in page_with(str(file), root)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    root = tmp_path_factory.mktemp("报 告")
    (root / "shot.png").write_bytes(base64.b64decode(PIXEL))
    validation = every_kind()
    validation.tasks += [damaging(f"标记.{MARKUP}", MARKUP), damaging("标记.Odd", "\ud800\0", None, None)]
    (root / "report.html").write_text(html_of(validation, root), encoding="utf-8")
    return (root / "report.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=ARGUMENTS)


@pytest.fixture
def page(browser, report):
    """The report, which must log nothing and fetch nothing."""
    page, events = browser.new_page(), []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("request", lambda request: events.append(request.url))
    page.goto(report)
    yield page
    page.close()
    assert set(events) == {report}


def visible(page):
    return page.locator(".task:visible").evaluate_all("tasks => tasks.map(task => task.id)")


def test_a_group_links_to_a_filtered_task_whose_markup_stays_text(page):
    page.get_by_label("Verdict").select_option("proven")
    page.locator(".group > summary").click()
    page.get_by_role("link", name=MARKUP).click()
    task = page.locator(".task[open]")
    expect(task.locator(".name")).to_have_text(f"标记.{MARKUP}")
    expect(task.get_by_text(f"deleted the chat {MARKUP}")).to_be_visible()
    expect(task.locator("img")).to_have_js_property("naturalWidth", 1)
    assert page.locator("#injected").count() == 0


def test_filters_combine_and_counts_set_them(page):
    page.get_by_label("Verdict").select_option("faulty")
    page.get_by_label("Suite").select_option("shop")
    assert visible(page) == ["shop.Idle", "shop.Stale"]
    page.get_by_label("Noted by").select_option("idle")
    assert visible(page) == ["shop.Idle"]
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("output")).to_have_text("13 of 13 shown")
    page.get_by_role("row", name="idle").get_by_role("button").last.click()
    assert visible(page) == ["chat.Warned"]
    page.get_by_role("button", name="lacks data").click()
    assert visible(page) == ["shop.Empty"]


def test_the_keyboard_finds_and_opens_a_task(page):
    page.keyboard.press("/")
    page.keyboard.type("SHOP no ")
    page.keyboard.type("control")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert visible(page) == ["shop.Stale"]
    expect(page.get_by_text("broke here")).to_be_visible()
