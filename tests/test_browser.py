"""Each view, in Chromium, against a real server with the real 135M model."""

import json
import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from serving import served

import bip

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MODEL_MS = 240_000
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def site(smol):
    with served(smol.name) as url, sync_playwright() as driver:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield url, driver.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture
def page(site):
    url, browser = site
    opened, faults = browser.new_page(), []
    opened.on("pageerror", faults.append)
    opened.on(
        "request",
        lambda request: request.url.startswith((url, "blob:")) or faults.append(request.url),
    )
    opened.goto(url)
    expect(opened.locator(".person").first).to_be_visible()
    yield opened
    for width in (1280, 768):
        opened.set_viewport_size({"width": width, "height": 900})
        assert opened.evaluate("document.documentElement.scrollWidth") <= width
        violations = Axe().run(opened).response["violations"]
        assert [
            (v["id"], v["nodes"][0]["html"])
            for v in violations
            if v["impact"] in ("serious", "critical")
        ] == []
    opened.close()
    assert faults == []


def tab_to(page, locator):
    for _ in range(80):
        if locator.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"{locator} cannot be reached by keyboard")


def press(page, name, role="button"):
    tab_to(page, page.get_by_role(role, name=name, exact=True))
    page.keyboard.press("Enter")


def test_the_story_view_by_keyboard(page):
    bo = page.get_by_role("group", name="In the mind of Bo")
    expect(bo.locator("> .false")).to_contain_text("The cake is in the box. ✗ not true")
    press(page, "Back")
    expect(bo.locator(".false")).to_have_count(0)
    press(page, "Ask")
    expect(page.locator("#reply")).to_contain_text("Missed: Ann moves the cake to the basket.")
    press(page, "What happens next?")
    expect(page.locator("#future li").first).to_contain_text(
        "Bo enters the kitchen.Bo wants to have the cake"
    )


def test_text_and_drop_downs_stay_in_step_and_unread_sentences_are_fixed_in_place(page):
    page.get_by_label("Place of sentence 6").select_option("drawer")
    expect(page.locator("#story-text")).to_have_value(
        re.compile("Ann moves the cake to the drawer.$")
    )
    page.locator("#story-text").fill("Kim enters the shed. The saw is in the crate. Kim whistles.")
    expect(page.get_by_label("Character of sentence 1")).to_have_value("Kim")
    expect(page.locator(".unread")).to_contain_text("Not read")
    page.get_by_label("Text of sentence 3").fill("Kim leaves")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Action of sentence 3")).to_have_value("leaves")
    expect(page.locator(".unread")).to_have_count(0)


def test_markup_shows_as_text(page):
    markup = "<img src=x onerror=document.title='run'>"
    page.locator("#story-text").fill(f"<b>Ann</b> and Bo are in the hall. Bo likes {markup}.")
    expect(page.locator("#story-player .caption")).to_contain_text(markup)
    assert (page.locator("main img, main b").count(), page.title()) == (0, "bip workbench")


@pytest.mark.slow
def test_the_inference_view_shows_the_engines_posterior_and_reweighs_it_alone(page, smol):
    press(page, "Inference", "link")
    press(page, "Infer")
    cells = page.locator("#posterior tbody tr td:last-child")
    expect(cells).to_have_count(4, timeout=MODEL_MS)
    scenario = {
        name: [i.input_value() for i in page.locator(f"#{name} input:not([type])").all()]
        for name in ("goals", "beliefs", "actions")
    }
    requests = []
    page.on("request", requests.append)
    page.get_by_label("Prior of belief 1").fill("100")
    weights = dict(zip(scenario["beliefs"], (100, 50), strict=True))
    posterior = bip.infer(
        scenario | {"context": page.locator("#context").input_value(), "beliefs": weights},
        model=smol,
    )
    shown = [int(text.rstrip("%")) for text in cells.all_inner_texts()]
    assert shown == pytest.approx(
        [100 * p for p in (*posterior.goals.values(), *posterior.beliefs.values())], abs=0.6
    )
    assert requests == []
    expect(page.locator("#posterior")).to_contain_text("The main evidence")
    press(page, "Start")
    expect(page.locator("#live")).to_contain_text("temperature", timeout=MODEL_MS)
    press(page, "Cancel")
    expect(page.locator("#sample-status")).to_have_text("Cancelled.")


def read_to_the_end(page):
    tab_to(page, page.locator("#lesson").get_by_label("Timeline"))
    page.keyboard.press("End")


def test_a_learner_predicts_before_seeing_bubbles_and_keeps_the_progress(page):
    press(page, "Trainer", "link")
    press(page, "Believe")
    read_to_the_end(page)
    expect(page.locator("#lesson .bubble")).to_have_count(0)
    press(page, "In the box")
    expect(page.locator("#lesson")).to_contain_text("Yes, that is right")
    expect(page.locator("#lesson .false").first).to_be_visible()
    page.reload()
    expect(page.locator("#lessons")).to_contain_text("Believe✓ done")
    for name in ("Practise", "Next one", "Next one"):
        with page.expect_response("**/exercise?*") as response:
            press(page, name)
        expect(page.locator("#lesson .verdict")).to_have_count(0)
        expect(page.locator("#lesson h2")).to_have_text("Level 1")
        read_to_the_end(page)
        press(page, response.value.json()["answer"])
    expect(page.locator("#score")).to_contain_text("level 2")


def test_a_teacher_writes_saves_and_loads(page, tmp_path):
    page.get_by_role("link", name="Trainer").click()
    page.get_by_text("For teachers").click()
    page.get_by_label("Your story").fill(
        "Zoë puts the hat in the bag and leaves. Max moves it to the box."
    )
    page.get_by_label("Your question").fill("Where will Zoë look for the hat?")
    page.get_by_label("Choices").fill("In the box\nIn the bag")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save", exact=True).click()
    download.value.save_as(path := tmp_path / "scenario.json")
    assert bip.load_items(path)[0].answer == "In the bag"
    page.reload()
    page.get_by_text("For teachers").click()
    page.get_by_label("Load").set_input_files(path)
    expect(page.locator("#lesson")).to_contain_text("Zoë puts the hat")
    path.write_text(json.dumps({"story": 1}))
    page.get_by_label("Load").set_input_files(path)
    expect(page.locator("#own-error")).to_contain_text("not a saved scenario")
