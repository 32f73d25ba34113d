import zipfile
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect

import bclone
from bclone.clinic.records.workspace import Workspace
from bclone.physics.balance.level_files import parse_level

STORED = Path(__file__).parents[2] / "formats/workspace-1"


@pytest.mark.slow
def test_a_games_clone_gets_a_catalogue_and_a_series_is_exported(
    page, quick_studio, workspace, look, tab_to, tmp_path, monkeypatch
):
    def click(name):
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).last.click()

    monkeypatch.setattr("bclone.studio.api.catalogues.catalogue", partial(bclone.catalogue, shape=(3, 2), plays=4000))
    profile = bclone.load_profile(next(STORED.glob("players/*/*/clone.json")))
    (tmp_path / "a.json").write_text(profile.model_copy(update={"experience": {"game_damping": 1.5}}).model_dump_json())
    page.goto(quick_studio.links["url"] + "#/levels")
    click("Add clones")
    page.locator("input[type=file]").set_input_files(tmp_path / "a.json")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("1 clone added")).to_be_visible()
    click("Draw a level")
    page.get_by_text("Physics: 1 value from the players' game").click()
    expect(page.get_by_label("Drag, 1/s")).to_have_attribute("placeholder", "1.5")
    click("Levels")
    click("Catalogue")
    click("Make a catalogue")
    expect(page.locator(".entry").first).to_be_visible(timeout=300_000)

    tab_to("Pick ", "Space")
    page.locator(".catalogue input").last.check()
    page.reload()
    expect(page.get_by_text("2 ticked")).to_be_visible()
    look("catalogue")
    click("Make a series")
    look("catalogue-order")
    click("Move ")
    names = [text.partition(". ")[2] for text in page.locator(".lineup strong").all_inner_texts()]
    click("Save the series")
    click("Queue the series")
    expect(page.get_by_label("Player")).to_have_value(quick_studio.call("GET", "clones")[0]["id"])
    click("Cancel")
    look("catalogue-series")
    click("Export the series")
    with page.expect_download() as download:
        click("bclone (.toml)")
    with zipfile.ZipFile(download.value.path()) as archive:
        levels = [parse_level(archive.read(name).decode(), "") for name in archive.namelist()]
    (kept,) = Workspace(workspace).catalogues.everything()[0].values()
    made = {entry.level.name: entry for entry in kept.entries}
    assert levels == [made[name].level for name in names]
    assert made[names[0]].win_rate <= made[names[1]].win_rate
    assert {level.physics.damping for level in levels} == {1.5}

    page.goto(f"{quick_studio.origin}/#/catalogue")
    click(f"{names[0]},")
    click("Edit or play")
    expect(page.get_by_label("Name")).to_have_value(names[0])
    assert len(list(workspace.glob("levels/*.toml"))) == 2
