import json
import re

import gymnasium
import psutil
import pytest
from playwright.sync_api import expect

import taskkit.rl
from taskkit.explorer.replies import problem_of
from tests.explorer.workspace import ASKING_TASK, MARKUP, WALKING_TASK, WIDE_TASK


def tap(page, across, down):
    """At a point from 0 to 1000 of the live phone."""
    phone = page.get_by_role("application", name="Phone")
    box = phone.bounding_box()
    phone.click(position={"x": box["width"] * across / 1000, "y": box["height"] * down / 1000})
    expect(phone).to_have_attribute("aria-busy", "false")


def test_from_the_graph_to_a_proven_task_with_markup_as_text(page, workspace):
    page.goto("#/graph/hall")
    home = page.locator(".picture .node[data-kind=entry]")
    expect(home).to_contain_text("<img src=x")
    home.click()
    panel = page.get_by_role("complementary", name="Screen")
    expect(panel.get_by_role("heading", level=2)).to_have_text(MARKUP)
    expect(panel.locator("img.shot")).to_have_js_property("naturalWidth", 360)
    expect(panel.locator(".actions .changes")).to_have_text("apps.hall.onfalsetrue")

    panel.get_by_role("button", name="Make a task").click()
    expect(panel.locator(".outcome .chip")).to_have_text("proven")
    [made] = taskkit.tasks("hall", workspace=workspace)
    expect(panel.locator(".source pre")).to_have_text((workspace / made.file).read_text(encoding="utf-8"))
    expect(panel.locator(".picks.short a")).to_have_attribute("title", made.id)

    page.get_by_role("button", name="Coverage").click()
    expect(home).to_have_attribute("data-tone", "good")
    page.get_by_role("link", name="Tasks").click()
    expect(page.locator("tbody tr", has_text="set_switch").locator(".chip")).to_have_text("proven")
    assert page.locator("img[src=x]").count() == 0


@pytest.mark.slow
def test_lint_and_crawl_overlays_mark_the_edge_that_leads_nowhere(page):
    page.goto("#/graph/hall?overlay=lint")
    edge = page.locator(".picture .edge")
    expect(edge).to_have_attribute("data-tone", "bad")
    expect(page.locator(".card")).to_contain_text("apps_nav/hall/navigation.declaration.json:1")
    page.get_by_role("button", name="Crawl", exact=True).click()
    page.get_by_role("button", name="Crawl hall").click()
    expect(page.locator(".card")).to_contain_text("0 of 1 edge and 1 of 1 action work")
    expect(edge).to_have_attribute("data-tone", "bad")


def test_a_large_graph_shows_a_neighbourhood_and_is_worked_by_keys(page):
    page.goto("#/graph/maze")
    boxes, picture = page.locator(".picture .node"), page.locator(".picture")
    expect(boxes).to_have_count(100)
    expect(boxes.filter(has_text="/room399")).to_have_count(0)
    page.keyboard.press("/")
    page.keyboard.type("room399")
    expect(page.locator(".card")).to_contain_text("1 screen")
    page.keyboard.press("Enter")
    expect(page.locator(".picture .node[data-chosen]")).to_contain_text("/room399")
    expect(page.locator("footer")).to_contain_text("The 100 nearest /room399, of 400 screens")

    before = picture.bounding_box()
    page.keyboard.press("ArrowRight")
    assert picture.bounding_box()["x"] < before["x"]
    page.keyboard.press("+")
    assert picture.bounding_box()["width"] > before["width"]
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.keyboard.press("d")
    page.reload()
    expect(page.locator(".picture .node[data-chosen]")).to_contain_text("/room399")
    expect(page.get_by_role("searchbox")).to_have_value("room399")
    expect(page.locator("body")).not_to_have_css("background-color", light)


def test_enter_takes_the_search_as_it_was_just_typed(page):
    page.goto("#/graph/maze?q=room3")
    expect(page.locator(".card")).to_contain_text("111 screens")
    page.get_by_role("searchbox").evaluate(
        """(field) => {
            field.value = "room399";
            field.dispatchEvent(new Event("input"));
            field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
        }"""
    )
    expect(page.locator(".picture .node[data-chosen]")).to_contain_text("/room399")


def test_a_broken_declaration_is_explained_and_seen_once_mended(page, workspace):
    page.goto("#/graph/ruin")
    expect(page.get_by_role("alert")).to_contain_text("navigation.declaration.json:2")
    file = workspace / "apps_nav/ruin/navigation.declaration.json"
    file.write_text('{"app": "ruin", "routes": [{"path": "/mended"}], "transitions": []}')
    page.reload()
    expect(page.locator(".picture .node")).to_contain_text("/mended")


def test_from_a_recording_to_a_saved_task(page, workspace):
    page.goto("#/record/wechat")
    tap(page, 500, 150)
    tap(page, 390, 915)
    page.get_by_label("Type into").fill("你好 {there}")
    expect(page.locator(".controls .steps")).to_contain_text('value="你好 {there}"')
    page.keyboard.press("Enter")
    expect(page.locator(".live .changes")).to_contain_text("messages")
    page.get_by_role("button", name="Stop and draft").click()

    expect(page.get_by_role("checkbox", name="text")).to_have_count(2)
    expect(page.get_by_role("checkbox", name="the app makes this id anew")).to_be_disabled()
    page.get_by_label("Instruction").fill("Send a greeting to Amara Okafor.")
    page.get_by_role("checkbox", name="{text}").check()
    expect(page.get_by_role("alert")).to_contain_text("does not say {text}")
    page.get_by_label("Instruction").fill("Send “{text}” to Amara Okafor.")
    page.get_by_label("Other values of text").fill("See you")
    page.get_by_label("Name", exact=True).fill("Greet")
    expect(page.locator(".source pre")).to_contain_text("class Greet(")
    expect(page.get_by_role("button", name="Save")).to_be_disabled()
    page.get_by_role("button", name="Prove").click()
    expect(page.locator(".outcome > p .chip")).to_have_text("proven")
    assert not (workspace / "tasks/wechat").exists()

    page.reload()
    expect(page.locator(".outcome > p .chip")).to_have_text("proven")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("link", name="wechat.Greet")).to_be_visible()
    page.reload()
    expect(page.get_by_role("link", name="wechat.Greet")).to_be_visible()
    source = (workspace / "tasks/wechat/defs/Greet.py").read_text(encoding="utf-8")
    assert '["你好 {there}", "See you"]' in source
    findings = taskkit.lint_paths("tasks/wechat", workspace=workspace).findings
    assert findings == []


@pytest.mark.slow
def test_a_faulty_task_shows_its_counterexample_frame_by_frame(page):
    page.goto("#/tasks?app=clock")
    expect(page.locator("tbody tr")).to_have_text([re.compile("RisingVolume.*<b>Rising volume</b>.*not run")])
    page.get_by_role("button", name=re.compile("Prove (all|these)")).click()
    expect(page.locator("tbody .chip")).to_have_text("faulty")
    page.get_by_label("verdict").select_option("faulty")
    expect(page).to_have_url(re.compile("app=clock&verdict=faulty"))
    page.get_by_role("link", name="RisingVolume").click()

    frames = page.get_by_role("group", name="Steps").get_by_role("button")
    expect(frames).to_have_count(3)
    frames.nth(1).click()
    expect(page.locator(".frame")).to_contain_text("Nothing that a judge sees")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".frame .changes").first).to_contain_text("apps.clock.settings.risingVolume")
    expect(page.locator(".seeds a")).to_have_count(6)

    example = page.locator(".counterexample", has_text="prefix fails")
    expect(example).to_contain_text("stops before step 2")
    example.get_by_role("link", name="Step through it").click()
    expect(frames).to_have_count(2)
    expect(page.locator(".frame .chip")).to_have_text("wrongly passed")


def test_a_cancelled_crawl_leaves_no_process(page):
    page.goto("#/graph/shop?overlay=crawl")
    known = set(psutil.Process().children())
    page.get_by_role("button", name="Crawl shop").click()
    job = page.locator(".job", has_text="Crawl shop")
    expect(job).to_contain_text(re.compile(r"screen \d+/"))
    workers = set(psutil.Process().children()) - known
    started = [process for worker in workers for process in (worker, *worker.children(recursive=True))]
    job.get_by_role("button", name="Cancel").click()
    expect(job).to_contain_text("Cancelled")
    assert started
    assert [each for each in started if each.is_running() and each.status() != psutil.STATUS_ZOMBIE] == []
    expect(page.get_by_role("button", name="Crawl shop")).to_be_enabled()


@pytest.mark.slow
def test_a_recorded_episode_is_replayed_and_an_altered_one_diverges(page, workspace):
    options = {"workspace": workspace, "observation": "elements", "record": workspace / "runs"}
    with gymnasium.make("taskkit/Phone-v0", task="own.RisingVolume", **options) as env:
        env.reset(seed=0)
        for action in env.unwrapped.solution():
            env.step(action)
    [file] = (workspace / "runs").glob("*.jsonl")
    start, first, second, *rest = file.read_text(encoding="utf-8").splitlines(keepends=True)
    idle = json.dumps(json.loads(second) | {"action": {"type": "NOOP"}}) + "\n"
    file.with_name("altered.jsonl").write_text("".join([start, first, idle, *rest]), encoding="utf-8")

    page.goto("#/episodes")
    expect(page.locator("tbody tr")).to_have_count(2)
    expect(page.locator("tbody tr").first).to_contain_text("Change <b>Rising volume</b>")
    page.get_by_title(file.name).click()
    expect(page.get_by_role("status").locator(".chip")).to_have_text("same")
    expect(page.locator(".strip img")).to_have_count(4)
    page.get_by_role("group", name="Steps").get_by_role("button").nth(1).click()
    expect(page.locator(".frame")).to_contain_text("reward 0")
    expect(page.locator(".frame .chip")).to_have_text("goal met")
    page.go_back()
    page.get_by_title("altered.jsonl").click()
    expect(page.locator(".problem")).to_contain_text("A replay diverges at step 2")
    expect(page.locator(".replay")).to_contain_text("apps.clock.settings.risingVolume")


def test_the_recorder_keeps_what_was_typed_ahead_and_what_was_written(page):
    def press(name):
        page.get_by_role("button", name=name).click()

    page.goto("#/record/wechat")
    press("Start again")
    expect(page.locator(".controls")).to_contain_text("Do the task on the phone")
    tap(page, 500, 150)
    phone = page.get_by_role("application", name="Phone")
    box = phone.bounding_box()
    phone.click(position={"x": box["width"] * 0.39, "y": box["height"] * 0.915})
    page.keyboard.type("u")
    expect(page.locator(".controls .steps")).to_contain_text('value="u"')
    page.keyboard.press("Enter")
    press("Stop and draft")
    page.get_by_label("Instruction").fill("You must send Amara Okafor a u.")
    page.get_by_label("Name", exact=True).fill("Kept")
    page.get_by_role("checkbox", name="{text}").check()
    expect(page.get_by_label("Instruction")).to_have_value("You must send Amara Okafor a {text}.")

    press("Record more")
    press("Back")
    press("Stop and draft")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Kept")
    press("Start again")
    expect(page.locator(".controls")).to_contain_text("Do the task on the phone")
    press("Undo")
    expect(page.locator(".controls .steps")).to_contain_text('value="u"')


@pytest.mark.slow
def test_fix_shows_its_diff_before_it_writes(page, workspace):
    (workspace / "tasks/wide").mkdir()
    (file := workspace / "tasks/wide/tasks.py").write_text(WIDE_TASK)
    page.goto("#/task/wide.Rise")
    page.get_by_role("button", name="Fix").click()
    expect(page.locator(".repair")).to_contain_text('-    expected_changes = ["settings"]')
    assert file.read_text() == WIDE_TASK
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".repair")).to_contain_text("The edits are written")
    assert '["settings"]' not in file.read_text()


@pytest.mark.slow
def test_from_a_model_to_a_proven_program(page, workspace):
    page.goto("#/model/clock")
    page.get_by_role("button", name="Learn").click()
    expect(page.get_by_role("heading", name="Operations")).to_be_visible(timeout=300_000)
    program = page.get_by_label("Program")
    program.fill("ask(clock.alar")
    program.press("Tab")
    expect(program).to_have_value("ask(clock.alarms")
    expect(page.get_by_role("alert")).to_contain_text("program:1")
    program.fill("ask(clock.alarms.where(enabled=True).count())")
    expect(page.locator("blockquote").first).to_contain_text("alarms")
    page.get_by_role("button", name="Prove and save").click()
    expect(page.locator(".outcome .chip")).to_have_text("proven", timeout=300_000)

    words = json.loads(page.get_by_label("Words").input_value())
    words["en"]["nouns"] = {"alarms": "wake-up call"}
    page.get_by_label("Words").fill(json.dumps(words))
    page.get_by_role("button", name="Save the words").click()
    expect(page.get_by_text("The words are saved")).to_be_visible()
    assert "wake-up call" in (workspace / "app_models/clock.json").read_text(encoding="utf-8")


def with_task(workspace, suite, source):
    (workspace / "tasks" / suite).mkdir()
    (file := workspace / "tasks" / suite / "tasks.py").write_text(source)
    return file


@pytest.mark.slow
def test_a_path_that_only_walks_is_not_called_failed_and_solve_completes_it(page, workspace):
    with_task(workspace, "walking", WALKING_TASK.replace('["settings"]', "[]"))
    page.goto("#/task/walking.Walk")
    expect(page.locator(".frame .chip")).to_have_text("stops short")
    page.get_by_role("button", name="Solve").click()
    expect(page.locator("h1 .chip")).to_have_text("proven")
    expect(page.locator(".frame .chip")).to_have_text("passed")
    expect(page.locator(".tried")).to_contain_text(re.compile(r"refused \d+ wrong run"))
    with taskkit.explore(workspace=workspace) as restarted:
        page.unroute_all()
        page.goto(f"{restarted}#/tasks?q=walking")
        expect(page.locator("tbody .chip")).to_have_text("proven")
        page.goto("about:blank")


@pytest.mark.slow
def test_a_counterexample_shows_its_answer_and_a_mended_judge_is_replayed(page, workspace):
    file = with_task(workspace, "asking", ASKING_TASK)
    page.goto("#/task/asking.Snooze")
    page.get_by_role("button", name="Prove").click()
    example = page.locator(".counterexample", has_text="wrong-answer fails")
    example.get_by_role("link", name="Step through it").click()
    expect(page.locator(".frame .chip")).to_have_text("wrongly passed")
    page.get_by_role("group", name="Steps").get_by_role("button").last.click()
    expect(page.locator(".frame h2")).to_contain_text("Answer: 11")
    expect(page.locator(".frame")).not_to_contain_text("Nothing that a judge sees")

    page.get_by_role("link", name="Show the solution").click()
    file.write_text(ASKING_TASK.replace('"field": "answer"', '"field": "answer.minutes"'))
    page.get_by_role("button", name="Prove").click()
    expect(page.locator(".frame .changes").last).to_contain_text("answer.minutes")


@pytest.mark.slow
def test_typing_is_not_credited_with_what_send_changes(page):
    page.goto("#/graph/wechat?screen=/chat/:chatId")
    typing = page.locator(".actions > li", has_text="chat.message.input")
    expect(typing.locator("summary").first).to_contain_text("What chat.message.submit then changes")


def test_a_refusal_names_fields_and_not_flags():
    refusal = taskkit.TaskkitError("the name is taken", remedy="Give another with `--name NAME`.")
    assert problem_of(refusal)["remedy"] == "Give another with the field Name."
