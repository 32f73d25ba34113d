import pytest
from playwright.sync_api import expect

import bclone
from bclone.experiments.studio.driver import RunningStudio

CODE = "<b>Zoë</b> =1"


def hold(page, keys, until):
    for key in keys:
        page.keyboard.down(key)
    until()
    for key in keys:
        page.keyboard.up(key)


def wait_for_the_start(page):
    page.wait_for_selector(".count")
    page.wait_for_selector(".count", state="detached")


@pytest.mark.slow
def test_a_whole_visit_by_keyboard_alone_survives_a_restart(page, studio, workspace, tab_to, look):
    page.goto(studio.links["url"])
    assert "token" not in page.url
    expect(page.get_by_role("button", name="Try a simulated example")).to_be_visible()
    look("welcome")
    tab_to("Add a player")
    page.keyboard.type(CODE)
    look("add-player")
    page.keyboard.press("Enter")
    tab_to("Balance board", "ArrowRight")
    look("new-visit")
    tab_to("Start the visit")

    tab_to("maze-2")
    page.wait_for_selector(".count")
    look("countdown")
    page.wait_for_selector(".count", state="detached")
    hold(page, ["ArrowDown", "ArrowRight"], lambda: expect(page.locator(".clock")).to_have_text("3 s"))
    page.keyboard.press("Escape")
    look("paused")
    tab_to("Go on")
    wait_for_the_start(page)
    look("playing")
    hold(page, ["ArrowUp", "ArrowRight"], expect(page.get_by_text("Well done!")).to_be_visible)
    look("won")
    tab_to("Done")
    tab_to("maze-6")
    wait_for_the_start(page)
    hold(page, ["ArrowRight", "ArrowUp"], expect(page.get_by_text("Good try!")).to_be_visible)
    tab_to("Done")

    tab_to("Use of run 2", "ArrowDown")
    expect(page.get_by_label("Use of run 2")).to_have_value("practice")
    expect(page.locator("#toast")).to_contain_text("practice")
    look("runs")
    tab_to("Undo")
    expect(page.get_by_label("Use of run 2")).to_have_value("runs")

    tab_to("Fit the clone")
    look("fitting")
    tab_to("Cancel")
    expect(page.get_by_text("No clone yet")).to_be_visible()
    tab_to("Fit the clone")
    expect(page.get_by_text("Watch the clone")).to_be_visible(timeout=480_000)
    report = page.frame_locator("iframe")
    expect(report.locator("h1")).to_have_text(f"Visit report: {CODE}")
    expect(report.get_by_text("Reached the goal in 1 of 2 runs.")).to_be_visible()
    look("result")
    result = page.url.partition("#")[2]

    tab_to("Watch the clone")
    expect(page.get_by_text("Ring and dashed line: the clone")).to_be_visible()
    # Home alone would not stop a replay that has only just begun, since the slider would not move.
    tab_to("Time in seconds", "End")
    page.keyboard.press("Home")
    for _ in range(25):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".transport")).to_contain_text("Play2.5 of")
    look("replay")
    tab_to("Race the clone")
    expect(page.get_by_text("◌ Clone")).to_be_visible()

    studio.kill()
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    with RunningStudio(workspace) as again:
        page.goto(again.links["url"])
        expect(page.get_by_role("link", name=CODE)).to_be_visible()
        look("players")
        tab_to(CODE)
        expect(page.frame_locator("iframe").get_by_text("Nothing has been measured twice yet.")).to_be_visible()
        look("player")
        page.goto(f"{again.origin}/#{result}")
        expect(report.get_by_text("Reached the goal in 1 of 2 runs.")).to_be_visible()
        tab_to("About")
        look("about")
        tab_to("Close the studio")
        tab_to("Close it")
        assert again.process.wait(30) == 0
    won, lost = bclone.load(next(workspace.glob("players/*/*/runs")))
    assert (won.meta["outcome"], lost.meta["outcome"], won.meta["player"]) == ("won", "fell", CODE)
    assert "paused_at" in won.meta
