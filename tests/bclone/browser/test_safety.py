"""Nothing restarts by itself, and a stuck player gets help."""

import pytest
from playwright.sync_api import expect

import bclone
from bclone.clinic.records.training import Training
from bclone.clinic.records.workspace import Workspace

HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def click(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).last.click()


def see(page, text):
    expect(page.get_by_text(text).last).to_be_visible()


def assert_waits(page):
    """For longer than the pause between two levels, or a countdown."""
    see(page, "waits until you go on")
    page.wait_for_timeout(3300)
    expect(page.locator(".message")).to_contain_text("waits until you go on", timeout=1)


@pytest.mark.slow
def test_training_waits_after_a_step_off_or_a_hidden_page_and_helps_an_idle_player(page, studio, workspace, look):
    place = studio.start_visit("P-3", "board")
    (visit,) = Workspace(workspace).players()[0].visits()
    visit.save(visit.record.with_conditions(tilt_scale_mm=(60, 60), centre_mm=(0, 0)))
    page.goto(studio.links["url"] + "#/players/{player}/visits/{visit}/train".format(**place))
    click(page, "Connect the board")
    see(page, "set its zero")
    click(page, "Set the zero")
    see(page, "Please step onto the board")
    page.get_by_label("Starting difficulty").fill("30")
    look("safety-aims")
    click(page, "Start training")
    see(page, "Nearly ready")
    page.evaluate("Object.assign(fake, { kg: 70, lean: [-fake.stance[0], -fake.stance[1]] })")
    click(page.get_by_role("dialog"), "Go on")
    expect(page.locator(".signpost")).to_be_visible()
    look("stuck")

    page.evaluate("fake.kg = 0")
    see(page, "Please step onto the board")
    page.evaluate("fake.kg = 70")
    assert_waits(page)
    look("stepped-off")
    click(page.get_by_role("dialog"), "Go on")
    page.evaluate("fake.lean = [60, -60]")
    see(page, "The next level is coming")
    page.evaluate(HIDE, True)
    page.evaluate(HIDE, False)
    assert_waits(page)
    click(page, "Pause the session")

    see(page, "Steps off the board: 1. Other interruptions: 1.")
    see(page, "Stuck or idle, and not counted")
    (run,) = bclone.load(visit.path / "practice")
    assert "step-off" in run.meta["paused_for"].split()
    page.get_by_label("Effort in this session").select_option("6")
    see(page, "The effort is noted")
    look("safety-paused")
    page.get_by_label("Hold the difficulty at").fill("31")
    click(page, "Go on training")
    expect(page.get_by_role("img", name="The maze and the ball")).to_be_visible()
    assert Training(visit).next_step(None).difficulty == 31


def test_a_phone_offers_touch_says_that_a_session_waits_and_shows_the_guide(quick_studio, page, look):
    page.set_viewport_size({"width": 390, "height": 800})
    page.add_init_script("{ const real = matchMedia; matchMedia = (query) => real(query.replace('coarse', 'fine')) }")
    place = quick_studio.start_visit("A-rather-long-code-for-one-single-player")
    quick_studio.call("POST", "players/{player}/visits/{visit}/training".format(**place), {})
    page.goto(quick_studio.links["url"])
    see(page, "is paused")
    look("phone-players")
    click(page, "Open the session")
    see(page, "The session is paused")
    look("phone-paused")
    page.goto(page.url.replace("/train", "/play"))
    see(page, "Fixed levels")
    look("phone-play")
    click(page, "maze-3")
    expect(page.locator(".game h2")).to_have_text("maze-3")
    page.evaluate(HIDE, True)
    page.evaluate(HIDE, False)
    see(page, "The page was hidden")
    look("phone-game")
    click(page, "End the run")
    expect(page.get_by_role("button", name="Done", exact=True)).to_be_visible()
    click(page, "Done")
    page.goto(page.url.partition("/visits")[0])
    see(page, "Start a visit")
    look("phone-player")
    click(page, "Start a visit")
    expect(page.get_by_role("radio", name="Mouse or touch")).to_be_checked()
    click(page, "Safety")
    see(page, "When to stop")
    look("phone-guide")
    assert (
        page.pdf(format="A4", margin=dict.fromkeys(("top", "bottom", "left", "right"), "15mm")).count(b"/Type /Page\n")
        == 1
    )


TOUCHES = """async () => {
  const { INPUTS } = await import("./inputs/devices.js");
  const stage = document.body;
  const pointer = INPUTS.pointer({ stage, changed() {} });
  const touch = (type, pointerId, clientX, width) => {
    stage.dispatchEvent(new PointerEvent(type, { pointerType: "touch", pointerId, clientX, width }));
    return pointer.read().tilt[0];
  };
  return [
    touch("pointerdown", 1, 0, 200),
    touch("pointerdown", 2, 5000, 30),
    touch("pointerdown", 3, 0, 30),
    touch("pointerleave", 1, 0, 200),
    touch("pointerleave", 2, 5000, 30),
  ];
}"""
SILENT_SENSOR = """async () => {
  const { INPUTS } = await import("./inputs/devices.js");
  const tablet = INPUTS.tablet({ changed() {} });
  const hold = (gamma) => dispatchEvent(new DeviceOrientationEvent("deviceorientation", { beta: 0, gamma }));
  hold(0);
  tablet.begin();
  hold(20);
  const later = performance.now() + 2000;
  performance.now = () => later;
  return [tablet.read().tilt, tablet.problem()];
}"""


def test_neither_a_palm_nor_a_silent_sensor_tilts_the_board(page, quick_studio):
    page.goto(quick_studio.links["url"])
    see(page, "Welcome")
    assert page.evaluate(TOUCHES) == [0, 1, 1, 1, 0]
    assert page.evaluate(SILENT_SENSOR) == [[0, 0], "The tilt sensor has gone silent. Move the tablet a little."]
