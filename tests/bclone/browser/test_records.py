from playwright.sync_api import expect

from bclone.experiments.studio.driver import play_out


def test_a_run_is_moved_and_a_player_is_exported_deleted_and_restored(page, studio, workspace, tmp_path, look):
    place = studio.start_visit("P-01")
    studio.start_visit("P-02")
    with studio.game(**place, level="maze-6") as socket:
        list(play_out(socket, (1, 1)))
    (run,) = workspace.glob("players/*/*/runs/*.csv")
    recorded = run.read_bytes()

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    page.goto(studio.links["url"])
    page.goto(f"{studio.origin}/#/players/{place['player']}/visits/{place['visit']}/play")
    page.get_by_role("button", name="Move").click()
    look("move")
    press("Move")
    expect(page.locator("#toast")).to_contain_text("The run now belongs to P-02.")
    assert not run.exists()
    press("Undo")
    expect(page.get_by_label("Use of run 1")).to_be_visible()

    page.get_by_role("link", name="P-01").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export", exact=True).click()
    download.value.save_as(tmp_path / "export.zip")
    press("Delete this player")
    press("Delete for good")
    expect(page.get_by_text("That is not the player's code.")).to_be_visible()
    look("delete")
    page.get_by_label("To confirm").fill("P-01")
    press("Delete for good")
    expect(page.locator("#toast")).to_contain_text("P-01 is deleted.")
    assert not list(workspace.glob("players/*/*/runs/*.csv"))

    press("Restore a player")
    page.get_by_label("Exported file").set_input_files(tmp_path / "export.zip")
    look("restore")
    press("Restore")
    expect(page.get_by_role("heading", name="P-01", exact=True)).to_be_visible()
    assert [each.read_bytes() for each in workspace.glob("players/*/*/runs/*.csv")] == [recorded]
