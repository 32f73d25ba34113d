import re

import numpy as np
import pytest
from playwright.sync_api import expect

import bclone
from bclone.experiments.studio.driver import RunningStudio

VECTORS = """async () => {
  const { parseCalibration, parseLoads, centreOfPressure } = await import("./inputs/wii.js");
  const hex = (text) => text.match(/\\w\\w/g).map((pair) => parseInt(pair, 16));
  const table = parseCalibration(hex("07BC118B06BA46520E6E18790D5D4D4C152E1F7114075451"));
  const reports = ["00000E6E18790D5D4D4C", "0000152E1F7106BA4652", "00001000220009004A00", "00000E6E", "FF".repeat(10)];
  return reports.map((report) => parseLoads(hex(report), table)).map((kg) => kg && [...kg, ...centreOfPressure(kg)]);
}"""


def click(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).last.click()


def see(page, text, **options):
    expect(page.get_by_text(text).last).to_be_visible(**options)


def open_visit(page, studio, device, link="url"):
    place = studio.start_visit("CON", device)
    page.goto(studio.links[link] + "#/players/{player}/visits/{visit}".format(**place))


@pytest.mark.slow
def test_a_whole_visit_on_a_scripted_board(page, studio, workspace, look, scripted_board):
    open_visit(page, studio, "board")
    see(page, "Pair the board")
    level, right, uneven, short, blank = page.evaluate(VECTORS)
    assert (level, right, short, blank) == ([17, 17, 17, 17, 0, 0], [34, 34, 0, 0, 216.5, 0], None, None)
    assert uneven == pytest.approx([20.955, 40.242, 5.823, 8.966, 132.22, -35.13], abs=0.006)

    for kind in ("remote", "nunchuk"):
        page.evaluate(f"fake.kind = '{kind}'")
        click(page, "Connect the board")
        see(page, "That is a Wii Remote")
        click(page, "OK")
    page.evaluate("Object.assign(fake, { kind: 'board', kg: 70, speed: 12 })")
    click(page, "Connect the board")
    see(page, "set its zero")
    click(page, "Set the zero")
    see(page, "There is weight on the board")
    click(page, "OK")
    page.evaluate("fake.status()")
    page.wait_for_function("() => fake.device.streaming")
    scripted_board.assess(steps_off_at="back")

    page.evaluate("Object.assign(fake, { speed: 1, lean: [20, -25] })")
    page.get_by_text("Bee and flowers").click()
    click(page, "maze-2")
    expect(page.locator(".clock")).to_have_text("1 s")
    page.evaluate("fake.unplug()")
    see(page, "The board is not connected")
    look("board-lost")
    page.evaluate("fake.lean = [90, -50]; fake.plugIn()")
    click(page, "Go on")
    expect(page.locator(".clock")).to_have_text("4 s")
    page.evaluate("fake.kg = 20")
    see(page, "Please step onto the board")
    page.evaluate("Object.assign(fake, { kg: 70, lean: [60, 60] })")
    click(page, "Go on")
    see(page, "Well done!")
    click(page, "Done")
    see(page, "with a step off")
    look("board-runs")
    click(page, "Fit the clone")
    see(page, "Watch the clone", timeout=480_000)
    expect(page.frame_locator("iframe").get_by_role("row", name=re.compile(r"^Left 45\b")).first).to_be_visible(
        timeout=120_000
    )
    look("board-result")

    writes = {tuple(report[1:7]) for report in page.evaluate("fake.sent") if report[0] == 0x16}
    assert writes == {(4, 0xA4, 0, 0xF0, 1, 0x55), (4, 0xA4, 0, 0xFB, 1, 0)}
    (run,) = bclone.load(next(workspace.glob("players/*/*/runs")))
    scale, centre = (np.array(run.meta[key].split(), float) for key in ("tilt_scale_mm", "centre_mm"))
    assert scale == pytest.approx([56, 112.5, 75, 62.5], abs=1)
    tilt = run.stack(["tilt_x", "tilt_y"])
    lean = tilt * np.where(tilt < 0, scale[[0, 3]], scale[[1, 2]])
    assert lean + centre == pytest.approx(run.stack(["cop_x_mm", "cop_y_mm"]))
    assert run.stack(["tr_kg", "br_kg", "tl_kg", "bl_kg"]).sum(axis=1) == pytest.approx(70, abs=0.1)
    assert {"no-signal", "step-off"} <= set(run.meta["paused_for"].split())


@pytest.mark.slow
def test_mouse_gamepad_and_a_tablet_over_https_tilt_the_right_way(page, workspace):
    orient = "dispatchEvent(new DeviceOrientationEvent('deviceorientation', {{ beta: {}, gamma: {} }}))".format
    pad = "navigator.getGamepads = () => [null, {{ connected: true, axes: [{}] }}]".format
    steering = {
        "pointer": ("0", lambda: page.mouse.move(700, 300)),
        "gamepad": (pad("0, 0"), lambda: page.evaluate(pad("0.8, -0.8"))),
        "tablet": (orient(30, 0), lambda: page.evaluate(orient(15, 15))),
    }
    with RunningStudio(workspace, ["--address", "127.0.0.1"]) as studio:
        for device, (at_rest, right_and_forward) in steering.items():
            place = studio.start_visit(device, device)
            page.goto(studio.links["tablet_url"] + "#/players/{player}/visits/{visit}".format(**place))
            assert page.url.startswith("https://")
            click(page, "maze-3")
            page.wait_for_selector(".game")
            page.evaluate(at_rest)
            page.wait_for_selector(".count")
            page.wait_for_selector(".count", state="detached")
            right_and_forward()
            bubble = "new DOMMatrix(document.querySelector('.spirit-level i').style.transform)"
            page.wait_for_function(f"() => {bubble}.e > 8 && {bubble}.f < -8")
            click(page, "Pause")
            click(page, "End the run")
            see(page, "Time for a rest")


@pytest.mark.slow
def test_odd_boards_connect_or_say_what_to_do_and_show_their_batteries(page, quick_studio, look):
    # The driver waits a second for each answer that never comes.
    page.add_init_script("{ const wait = setTimeout; setTimeout = (then, ms) => wait(then, ms === 1000 ? 150 : ms) }")
    open_visit(page, quick_studio, "board")
    page.evaluate("fake.kind = 'switched off'")
    click(page, "Connect the board")
    see(page, "pair it again with the red button")
    click(page, "OK")

    page.evaluate("Object.assign(fake, { kind: 'board', acknowledges: false, battery: null })")
    click(page, "Connect the board")
    see(page, "set its zero")
    expect(page.get_by_text("Batteries")).to_have_count(0)
    for level, text in ((0x99, "6.0 V when connected. That is enough"), (0x6A, "4.2 V when connected. ⚠ That is low")):
        page.evaluate(f"Object.assign(fake, {{ acknowledges: true, battery: {level} }})")
        click(page, "Connect the board")
        see(page, text)
    look("batteries")


TILT_OF_A_TABLET = """async ([orientation, angle, beta, gamma]) => {
  window.orientation = orientation ?? undefined;
  Object.defineProperty(screen.orientation, "angle", { value: angle, configurable: true });
  const { INPUTS } = await import("./inputs/devices.js");
  const tablet = INPUTS.tablet({ changed() {} });
  const hold = (angles) => dispatchEvent(new DeviceOrientationEvent("deviceorientation", angles));
  hold({ beta: 0, gamma: 0 });
  tablet.begin();
  hold({ beta, gamma });
  return tablet.read().tilt;
}"""


def test_lowering_the_right_edge_tilts_right_however_a_tablet_counts_its_turn(page, quick_studio):
    page.goto(quick_studio.links["url"])
    holds = {
        "an iPad upright": (0, 90, 0, 20),
        "an iPad with its top to the left": (90, 0, 20, 0),
        "an iPad with its top to the right": (-90, 180, -20, 0),
        "no window.orientation, top to the left": (None, 90, 20, 0),
    }
    for name, hold in holds.items():
        assert page.evaluate(TILT_OF_A_TABLET, hold) == pytest.approx([1, 0], abs=1e-6), name
