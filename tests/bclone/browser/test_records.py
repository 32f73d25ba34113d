import pytest
from playwright.sync_api import expect

from bclone.experiments.studio.driver import play_out


@pytest.mark.slow
def test_a_run_is_moved_and_a_player_is_exported_deleted_and_restored(page, quick_studio, workspace, tmp_path, look):
    place = quick_studio.start_visit("P-01")
    quick_studio.start_visit("P-02")
    with quick_studio.game(**place, level="maze-6") as socket:
        list(play_out(socket, (1, 1)))
    (run,) = workspace.glob("players/*/*/runs/*.csv")
    recorded = run.read_bytes()

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    page.goto(quick_studio.links["url"])
    page.goto(f"{quick_studio.origin}/#/players/{place['player']}/visits/{place['visit']}/play")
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


def test_notes_are_kept_undo_stays_with_its_player_and_a_backup_is_restored(page, quick_studio, tmp_path, look):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    first, second = quick_studio.start_visit("P-01"), quick_studio.start_visit("P-02")
    page.goto(quick_studio.links["url"])
    page.goto(f"{quick_studio.origin}/#/players/{first['player']}/visits/{first['visit']}/setup")
    page.get_by_label("Seated").check()
    press("Save and go on")
    expect(page.get_by_text("Fixed levels")).to_be_visible()
    page.get_by_role("link", name="Set up").click()
    with page.expect_response("**/notes"):
        page.get_by_label("Notes for the report").fill("Tired today.")
    press("Undo")
    expect(page.get_by_label("Seated")).not_to_be_checked()
    expect(page.get_by_label("Notes for the report")).to_have_value("Tired today.")

    page.get_by_role("link", name="P-01").click()
    press("Edit details")
    page.get_by_label("Right").check()
    page.get_by_label("in every visit").uncheck()
    look("edit-details")
    press("Save")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert quick_studio.call("GET", f"players/{first['player']}")["history"][0]["affected_side"] == "none"
    page.get_by_role("navigation", name="Back").get_by_role("link", name="Players").click()
    expect(page.get_by_text("No backup has been made")).to_be_visible()
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)

    with page.expect_download() as download:
        page.get_by_role("link", name="Back up everything").click()
    download.value.save_as(tmp_path / "backup.zip")
    expect(page.get_by_text("Last backed up on")).to_be_visible()
    look("backed-up")
    quick_studio.call("DELETE", f"players/{second['player']}")
    quick_studio.call("PUT", f"players/{first['player']}", {"notes": "Newer."})
    press("Restore a backup")
    page.get_by_label("Backup file").set_input_files(tmp_path / "backup.zip")
    look("restore-backup")
    press("Restore")
    expect(page.get_by_text("Added: 1 player, 1 visit.")).to_be_visible()
    look("restored-backup")
    press("OK")
    expect(page.get_by_role("link", name="P-02")).to_be_visible()


@pytest.mark.slow
def test_on_a_phone_with_a_long_code_pages_fit_and_damage_is_set_aside(page, quick_studio, workspace, look):
    def fits(name):
        look(name)
        hidden = "all => all.filter(e => e.getBoundingClientRect().right > innerWidth).map(e => e.textContent)"
        assert page.locator("a, button, select, input, td").evaluate_all(hidden) == []

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    board, place = quick_studio.start_visit("P-02", "board"), quick_studio.start_visit("W" * 40)
    with quick_studio.game(**place, level="maze-6") as socket:
        list(play_out(socket, (1, 1)))
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(quick_studio.links["url"])
    expect(page.get_by_role("link", name="P-02")).to_be_visible()
    fits("phone-players")
    page.goto(f"{quick_studio.origin}/#/players/{board['player']}/visits/{board['visit']}/reach")
    expect(page.get_by_role("button", name="Start eight targets")).to_be_visible()
    fits("phone-reach")

    page.goto(f"{quick_studio.origin}/#/players/{place['player']}/visits/{place['visit']}/play")
    page.get_by_label("Use of run 1").select_option("practice")
    expect(page.locator("#toast")).to_contain_text("practice")
    fits("phone-play")
    press("Undo")
    expect(page.get_by_label("Use of run 1")).to_have_value("runs")

    (run,) = workspace.glob("players/*/*/runs/*.csv")
    run.write_bytes(b"")
    page.get_by_role("link", name="W" * 40).click()
    press("Edit details")
    page.get_by_label("Right").check()
    press("Save")
    expect(page.get_by_text("Affected side: right")).to_be_visible()
    press("Undo")
    expect(page.get_by_text("Affected side: none")).to_be_visible()
    expect(page.get_by_text("Run 1 of the visit")).to_be_visible()
    fits("phone-player")
    press("Set it aside")
    expect(page.get_by_text("Run 1 of the visit")).to_have_count(0)
    press("Delete this player")
    fits("phone-delete")
