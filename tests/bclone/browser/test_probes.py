import pytest
from playwright.sync_api import expect

import bclone
from bclone.board import probe
from bclone.studio.game import Game


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::bclone.InputWarning")
def test_probes_follow_each_other_wait_after_a_step_off_and_go_on_to_the_fit(
    page, quick_studio, workspace, look, scripted_board, monkeypatch
):
    def see(text):
        expect(page.get_by_text(text).last).to_be_visible(timeout=90_000)

    def runs():
        return bclone.load(next(workspace.glob("players/*/*/runs")))

    # Each run is won after a second, and four are enough.
    monkeypatch.setattr(Game, "over", property(lambda game: game.seconds >= 1))
    monkeypatch.setattr(Game, "outcome", property(lambda game: "won" if game.over else "stopped"))
    monkeypatch.setattr(probe, "_reason_to_stop", lambda probes, *_: "That will do." if len(probes) >= 4 else None)
    visit = quick_studio.start_visit("P-3", "board")
    page.goto("{}#/players/{player}/visits/{visit}/play".format(quick_studio.links["url"], **visit))
    scripted_board.connect()
    scripted_board.set(speed=1)
    look("probes-before")
    scripted_board.press("Start the probes")
    see("0:02 of at most 5:00 minutes played.")
    scripted_board.set(kg=0)
    see("You stepped off the board.")
    scripted_board.set(kg=70)
    look("probes-stepped-off")
    page.wait_for_timeout(2500)
    expect(page.get_by_role("button", name="Go on", exact=True)).to_be_visible()
    assert len(runs()) == 2

    page.reload()
    see("2 probes, 0:02 of at most")
    scripted_board.connect()
    scripted_board.set(speed=1)
    look("probes-paused")
    scripted_board.press("Go on with the probes")
    see("That will do. The clone is being fitted.")
    look("probes-done")
    assert quick_studio.call("GET", "status")["job"]["title"] == "Fitting P-3"
    scripted_board.press("See the result")
    expect(page.locator("[aria-current=step]")).to_contain_text("Result")
    assert [run.meta["level"].split("-")[1] for run in runs()] == ["1", "2", "3", "4"]
    assert all(0 < float(run.meta["predicted"]) <= 1 for run in runs())
