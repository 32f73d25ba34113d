import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import bclone
from bclone.physics.balance.recordings import level_of

STORED = Path(__file__).parents[2] / "formats/workspace-1"


@pytest.fixture
def workspace(tmp_path):
    return shutil.copytree(STORED, tmp_path / "workspace")


def click(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).last.click()


def drag(page, first, last):
    box = page.locator(".sheet").bounding_box()
    size = min(box["width"], box["height"]) // 14
    for index, (column, row) in enumerate((first, last)):
        page.mouse.move(
            box["x"] + box["width"] / 2 + (column - 6.5) * size, box["y"] + box["height"] / 2 + (row - 6.5) * size
        )
        page.mouse.up() if index else page.mouse.down()


def test_draw_predict_save_queue_play_and_edit_again(page, studio, workspace, look, tab_to):
    page.goto(studio.links["url"] + "#/levels")
    expect(page.get_by_text("None yet")).to_be_visible()
    look("levels")
    click(page, "Draw a level")
    rate = page.locator(".rate")
    expect(rate).to_have_text("Wins 100%", timeout=120_000)

    page.get_by_text("Hole", exact=True).click()
    drag(page, (1, 6), (12, 6))
    expect(page.get_by_text("no way from the start to the goal")).to_be_visible()
    look("editor-unwinnable")
    click(page, "Undo")
    expect(rate).to_have_text("Wins 100%")
    click(page, "Redo")
    expect(rate).to_have_count(0)
    tab_to("The level. Arrow keys", "3")
    for key in ["ArrowDown"] * 5 + ["Space"]:
        page.keyboard.press(key)
    expect(rate).not_to_have_text("Wins 100%")
    predicted = rate.inner_text()
    page.get_by_label("Name").fill("<i>Gap</i>")
    click(page, "Save")
    expect(page.get_by_text("✓ Saved")).to_be_visible()
    look("editor")
    editor = page.url
    click(page, "Queue for a player")
    page.locator("dialog").get_by_role("button", name="Queue").click()
    expect(page.get_by_text("Queued for P-01")).to_be_visible()

    click(page, "Players")
    click(page, "P-01")
    expect(page.get_by_role("row", name="<i>Gap</i>")).to_contain_text("queued for the next visit")
    click(page, "Start a visit")
    page.get_by_text("Keyboard").click()
    click(page, "Start the visit")
    click(page, "queued for today")
    page.wait_for_selector(".count")
    page.keyboard.down("ArrowDown")
    expect(page.get_by_text("Good try!")).to_be_visible()
    page.keyboard.up("ArrowDown")
    click(page, "Done")
    click(page, "P-01")
    expect(page.get_by_role("row", name="<i>Gap</i>")).to_contain_text("won 0 of 1")
    look("predicted-and-actual")

    page.goto(editor)
    expect(rate).to_have_text(predicted)
    drag(page, (2, 6), (11, 6))
    click(page, "Save")
    expect(page.get_by_text("✓ Saved")).to_be_visible()
    (run,) = bclone.load(sorted(workspace.glob("players/*/*/runs"))[-1])
    assert level_of(run).rows[6] == "#.OOOOOOOOOOO#"
    assert bclone.load_level(next(workspace.glob("levels/*.toml"))).rows[6] == "#.##########O#"
