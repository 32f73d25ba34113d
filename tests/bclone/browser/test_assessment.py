import pytest
from playwright.sync_api import expect

from bclone.clinic.records.workspace import Workspace


@pytest.fixture
def visit(page, quick_studio, workspace):
    place = quick_studio.start_visit("P-01", "board")
    page.goto(quick_studio.links["url"] + "#/players/{player}/visits/{visit}".format(**place))
    return Workspace(workspace).player(place["player"]).visit(place["visit"])


def see(page, text):
    expect(page.get_by_text(text)).to_be_visible()


@pytest.mark.slow
def test_a_guided_assessment_waits_after_a_step_off(page, visit, scripted_board, look):
    board = scripted_board
    board.connect()
    page.get_by_label("From mid-heel").fill("24")
    expect(page.get_by_role("img", name="24 cm apart")).to_be_visible()
    look("feet")
    board.press("The feet are in place")

    board.set(speed=1)
    board.press("Start measuring")
    see(page, "Get ready")
    before = page.locator("dialog svg").screenshot()
    board.set(lean=[60, 30])
    page.wait_for_timeout(200)
    assert page.locator("dialog svg").screenshot() == before
    look("standing")
    board.set(kg=0)
    see(page, "The player stepped off the board. This stand was not saved.")
    board.set(lean=None, speed=25)
    board.step_on()
    board.press("Start measuring")
    expect(page.get_by_role("row", name="Eyes open").first).to_contain_text("47 : 53%")
    board.set(lean=[30, 0])
    board.press("Measure eyes closed on foam")
    expect(page.get_by_role("row", name="Eyes closed on foam")).to_contain_text("40 : 60%")
    see(page, "12 mm right of the board's middle")
    look("stand")
    board.press("Next")

    board.set(lean=None, stepsOffAt="back")
    board.press("Start eight targets")
    see(page, "The player stepped off the board. The targets that were done are saved.")
    board.step_on()
    page.wait_for_timeout(300)
    expect(page.locator("dialog")).to_have_count(0)
    assert list(visit.record.targets) == ["forward", "right"]
    look("reach-interrupted")
    board.set(speed=3)
    board.press("Go on (6 left)")
    see(page, "Lean back, and hold")
    look("target")
    board.press("Skip this target")
    see(page, "(2 of 6)")
    board.set(speed=25)
    see(page, "Measure the others")
    assert visit.record.reach_mm == pytest.approx({"forward": 60, "right": 90, "left": 45}, abs=0.5)

    board.set(reach={"right": 60})
    board.press("Repeat right")
    see(page, "A full tilt is a lean of 56 mm left, 75 mm right, 75 mm forward")
    look("reach")
    assert page.locator(".leans .scroll").evaluate("table => table.scrollWidth <= table.clientWidth")
    record = visit.record
    assert (len(record.targets), record.feet.apart_cm) == (7, 24)
    assert record.targets["right"].reaction_seconds == pytest.approx(0.5, abs=0.15)
    assert record.targets["right"].speed_mm_s == pytest.approx(60, rel=0.15)
    page.set_viewport_size({"width": 360, "height": 740})
    look("reach-phone")


@pytest.mark.slow
def test_a_seated_player_is_not_zeroed_away_and_can_play_without_an_assessment(page, visit, scripted_board, look):
    board = scripted_board
    board.set(kg=22, speed=25)
    board.press("Connect the board")
    see(page, "set its zero")
    board.press("Set the zero")
    see(page, "There is weight on the board")
    board.press("OK")
    see(page, "set its zero")
    board.press("Nothing is on the board")
    see(page, "Please step onto the board")
    board.step_on()

    for step in ("Stand still", "Reach", "Play"):
        board.press("Skip")
        expect(page.locator("[aria-current=step]")).to_contain_text(step)
    see(page, "level at the board's middle")
    see(page, "60 mm left, 60 mm right, 40 mm forward or 40 mm back. That is the default")
    look("play-unassessed")
    board.press("Change these")
    board.press("Take the centre now")
    see(page, "12 mm right of the board's middle")
    page.get_by_role("link", name="Play", exact=False).last.click()
    board.set(speed=1)
    page.get_by_role("button", name="maze-2").click()
    expect(page.locator(".clock")).to_be_visible()
    assert visit.record.conditions.tilt_scale_mm == (60, 40)
    assert not visit.record.assessed
