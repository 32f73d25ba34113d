import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

import bclone
from bclone.board.design import evolution
from bclone.board.design.design import Design
from bclone.board.players import find_board_clones
from bclone.core.play.preview import predict
from bclone.experiments.studio.driver import RunningStudio, play_out
from bclone.physics.balance.recordings import level_of

STORED = Path(__file__).parents[2] / "formats/workspace-1"


@pytest.fixture
def workspace(tmp_path):
    return shutil.copytree(STORED, tmp_path / "workspace")


def click(page, name):
    page.bring_to_front()  # A tab in the background draws once a second, and each click waits for a few frames.
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).last.click()


def confirm(page, name):
    page.locator("dialog").get_by_role("button", name=name).click()
    expect(page.locator("dialog")).to_have_count(0)


def drag(page, first, last):
    page.bring_to_front()
    page.locator(".sheet").scroll_into_view_if_needed()
    box = page.locator(".sheet").bounding_box()
    size = min(box["width"], box["height"]) // 14
    for index, (column, row) in enumerate((first, last)):
        page.mouse.move(
            box["x"] + box["width"] / 2 + (column - 6.5) * size, box["y"] + box["height"] / 2 + (row - 6.5) * size
        )
        page.mouse.up() if index else page.mouse.down()


def test_draw_predict_save_queue_play_and_edit_again(page, quick_studio, workspace, look, tab_to):
    page.goto(quick_studio.links["url"] + "#/levels")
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


def stored(workspace, row):
    """That row of each level, by its name."""
    return {level.name: level.rows[row] for level in map(bclone.load_level, workspace.glob("levels/*.toml"))}


def drafts(workspace):
    return [json.loads(file.read_bytes())["level"] for file in workspace.glob("levels/*.draft.json")]


def saved_level(page, studio):
    page.goto(studio.links["url"] + "#/editor")
    click(page, "Save")
    expect(page.get_by_text("✓ Saved")).to_be_visible()


@pytest.mark.slow
def test_drafts_outlive_the_tab_and_the_studio(page, studio, workspace, look):
    saved_level(page, studio)
    page.context.set_offline(True)
    drag(page, (3, 4), (6, 4))
    expect(page.get_by_text("not kept yet")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("Draft kept")).to_be_visible()
    click(page, "Levels")
    click(page, "Draw a level")
    drag(page, (1, 6), (12, 6))
    click(page, "Save")
    expect(page.get_by_text("Kept as a draft, but not yet")).to_be_visible()
    look("editor-unfinished")
    page.keyboard.press("Control+z")
    expect(page.locator(".rate")).to_be_visible(timeout=120_000)
    page.keyboard.press("Control+y")
    expect(page.get_by_text("Draft kept")).to_be_visible()
    studio.kill()
    drag(page, (1, 8), (3, 8))
    expect(page.get_by_text("not kept yet")).to_be_visible()
    with page.expect_event("dialog") as prompt:
        page.close(run_before_unload=True)
    prompt.value.accept()

    page = page.context.new_page()
    with RunningStudio(workspace) as again:
        page.goto(again.links["url"] + "#/levels")
        click(page, "Not saved yet")
        expect(page.get_by_text("no way from the start to the goal")).to_be_visible()
        page.get_by_text("Floor", exact=True).click()
        drag(page, (5, 6), (7, 6))
        page.get_by_label("Name").fill("Door")
        click(page, "Save")
        expect(page.get_by_text("✓ Saved")).to_be_visible()
        click(page, "Levels")
        page.get_by_role("link", name="New level", exact=True).click()
        expect(page.get_by_text("unsaved changes from earlier")).to_be_visible()
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.get_by_text("✓ Saved")).to_be_visible()
        click(page, "Levels")
        expect(page.get_by_text("Your levels")).to_be_visible()
    assert (stored(workspace, 6)["Door"], stored(workspace, 4)["New level"]) == ("#####...######", "#..####......#")
    assert not drafts(workspace)


@pytest.mark.slow
def test_two_tabs_on_one_level_are_told_and_offered_a_copy(page, quick_studio, workspace, look):
    saved_level(page, quick_studio)
    other = page.context.new_page()
    other.goto(page.url)
    drag(other, (3, 4), (6, 4))
    expect(other.get_by_text("Draft kept")).to_be_visible()
    drag(page, (7, 4), (9, 4))
    expect(page.get_by_text("other unsaved changes, from another tab")).to_be_visible()
    other.bring_to_front()
    other.get_by_role("button", name="Save", exact=True).click()
    expect(other.get_by_text("✓ Saved")).to_be_visible()
    page.bring_to_front()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("changed in another tab")).to_be_visible()
    look("editor-two-tabs")
    page.reload()
    click(page, "Save mine as a copy")
    expect(page.get_by_text("✓ Saved")).to_be_visible()
    assert stored(workspace, 4) == {"New level": "#..####......#", "New level copy": "#......###...#"}

    other.goto(page.url)
    expect(other.get_by_label("Name")).to_have_value("New level copy")
    click(other, "Delete")
    confirm(other, "Delete")
    click(page, "Export")
    expect(page.get_by_text("Out of date")).to_be_visible()
    drag(page, (1, 4), (2, 4))
    expect(page.get_by_text("deleted in another tab")).to_be_visible()
    page.reload()
    click(page, "Save mine as a copy")
    expect(page.get_by_text("✓ Saved")).to_be_visible()
    assert stored(workspace, 4) == {"New level": "#..####......#", "New level copy": "###....###...#"}


def test_an_editor_that_is_left_no_longer_hears_its_keys(page, quick_studio):
    page.goto(quick_studio.links["url"] + "#/editor")
    undo_is_heard = """!document.body.dispatchEvent(
        new KeyboardEvent("keydown", { key: "z", ctrlKey: true, bubbles: true, cancelable: true }))"""
    expect(page.locator(".sheet")).to_be_visible()
    assert page.evaluate(undo_is_heard)
    click(page, "About")
    expect(page.get_by_text("What it does")).to_be_visible()
    assert not page.evaluate(undo_is_heard)


def test_fields_refuse_nonsense_and_an_import_names_what_it_left_out(page, quick_studio, look, tmp_path):
    tiled = json.loads(bclone.export_level("maze-3", tmp_path / "maze.tmj").read_bytes())
    tiled["layers"].append({"type": "imagelayer", "name": "<b>sky</b>", "image": "sky.png"})
    (tmp_path / "maze.tmj").write_text(json.dumps(tiled))
    page.goto(quick_studio.links["url"] + "#/levels")
    click(page, "Import a file")
    page.locator("input[type=file]").set_input_files(tmp_path / "maze.tmj")
    confirm(page, "Import")
    expect(page.get_by_role("listitem")).to_contain_text("<b>sky</b>")
    for label, text in (("Columns", ""), ("Rows", "1"), ("Rows", "4.5"), ("Time limit", "")):
        before = (field := page.get_by_label(label).last).input_value()
        field.fill(text)
        field.blur()
        expect(field).to_have_value(before)
        expect(page.get_by_text("stays as it was")).to_contain_text(label)
    expect(page.get_by_text("✓ Saved")).to_be_visible()
    look("editor-imported")


@pytest.mark.slow
def test_a_suggestion_is_applied_and_undone(page, quick_studio, workspace, look):
    page.goto(quick_studio.links["url"] + "#/editor/maze-9")
    click(page, "All simulated")
    expect(page.locator(".rates circle")).not_to_have_count(0, timeout=120_000)
    expect(page.get_by_text("The worst place is around")).to_be_visible()
    rate = page.locator(".rate")
    before = rate.inner_text()
    with page.expect_response("**/api/suggestions", timeout=300_000) as answer:
        page.get_by_label("Target win rate").fill("100")
    first = answer.value.json()[0]
    page.locator(".suggestion").first.hover()
    look("editor-suggestions")
    page.get_by_role("button", name="Apply").first.click()
    expect(page.locator(".suggestion")).to_have_count(0)
    expect(rate).not_to_have_text(before)
    assert int(rate.inner_text()[4:-1]) > int(before[4:-1])
    expect(page.get_by_text("Draft kept")).to_be_visible()
    assert [draft["rows"] for draft in drafts(workspace)] == [first["rows"]]
    click(page, "Undo")
    expect(rate).to_have_text(before)
    expect(page.get_by_text("Built in; saving makes a copy")).to_be_visible()


@pytest.mark.usefixtures("short_search")
@pytest.mark.slow
def test_a_series_is_designed_shown_queued_and_exported(page, quick_studio, look, monkeypatch):
    def design_briefly(*arguments, effort=evolution._FULL_EFFORT, **options):
        """The job has a process of its own, so it must take the short search along."""
        evolution._FULL_EFFORT = effort
        return bclone.design_series(*arguments, **options)

    monkeypatch.setattr("bclone.studio.api.designs.design_series", design_briefly)
    page.goto(quick_studio.links["url"] + "#/design")
    page.get_by_text("A series, in order").click()
    page.get_by_label("Wins on each level").fill("0.9, 0.6")
    click(page, "Design")
    expect(page.get_by_text("Write percentages")).to_be_visible()
    page.get_by_label("Wins on each level").fill("90%, 60%")
    click(page, "Design")
    expect(page.locator(".strip li")).to_have_count(2, timeout=300_000)
    look("series")
    click(page, "Levels")
    click(page, "Series for P-01")
    click(page, "Export the series")
    with page.expect_download() as download:
        click(page, "bclone (.toml)")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.namelist() == ["level-01.toml", "level-02.toml"]
    confirm(page, "Close")
    click(page, "Queue the series")
    confirm(page, "Queue")
    click(page, "Players")
    page.get_by_role("link", name="P-01", exact=True).click()
    expect(page.get_by_role("row", name="queued for the next visit")).to_contain_text(["1-of-2", "2-of-2"])


def test_result_cards_follow_their_levels_and_namesakes_are_ticked_apart(page, quick_studio, look, monkeypatch):
    def twins(agents, **_):
        level = bclone.Level(("S..", "..G"), "twin", time_limit=0.2, rim=True)
        return [Design(level, predict(find_board_clones(agents), level, 8, 0), 1.0, None)] * 3

    def at_once(jobs, job, work, keep):
        jobs.latest = replace(job, state="done", result=keep(work()))
        return jobs.latest

    monkeypatch.setattr("bclone.studio.api.designs.design", twins)
    monkeypatch.setattr("bclone.studio.jobs.Jobs.start", at_once)
    designs = quick_studio.call("POST", "design", {"clone": "p-01-85a4d05c"})["result"]["designs"]
    played, edited, deleted = (each["level"] for each in designs)
    quick_studio.call("PUT", f"levels/{edited['id']}", edited | {"rows": ["S.O", "..G"]})
    quick_studio.call("DELETE", f"levels/{deleted['id']}")
    page.goto(quick_studio.links["url"] + "#/design")
    expect(page.locator(".designs .card")).to_contain_text(["Wins", "was edited since", "was deleted"])
    look("design-cards")
    click(page, "Levels")
    expect(page.get_by_text("For P-01")).to_have_count(2)

    place = quick_studio.start_visit("P-02")
    with quick_studio.game(**place, level=played["id"]) as socket:
        list(play_out(socket, (0, 0)))
    page.goto(f"{quick_studio.origin}/#/players/{place['player']}/visits/{place['visit']}/play")
    page.get_by_text("Other levels").click()
    expect(page.locator(f"#level-{played['id']}")).to_contain_text("✓ played")
    expect(page.locator(f"#level-{edited['id']}")).not_to_contain_text("✓ played")
    expect(page.locator("main")).not_to_contain_text("P-01")


@pytest.mark.slow
def test_ramps_are_painted_set_kept_and_saved(page, quick_studio, workspace, look, tab_to):
    page.goto(quick_studio.links["url"] + "#/editor")
    demands = page.locator(".ramp-demands")
    expect(page.locator(".rate")).to_have_text("Wins 100%", timeout=120_000)
    expect(page.get_by_role("heading", name="Ramps")).to_be_hidden()
    page.get_by_label("Uphill").select_option("back")
    drag(page, (1, 6), (11, 6))
    expect(demands).to_contain_text("1 ramp: lean back by 40% for 0.7 s")
    expect(demands).to_contain_text("can reach the goal without a ramp")
    drag(page, (12, 6), (12, 6))
    drag(page, (1, 7), (12, 7))
    expect(demands).not_to_contain_text("without a ramp")

    for label, value in (("Lean needed", "30"), ("Climbing speed", "10"), ("Lean needed", "0.3")):
        page.get_by_label(label).fill(value)
        page.get_by_label(label).press("Enter")
    expect(page.get_by_text("Lean needed, % of full tilt stays as it was")).to_be_visible()
    expect(demands).to_contain_text("lean back by 30% for 2.5 s")
    tab_to("The level. Arrow keys", "Shift+R")
    for key in ["ArrowRight"] * 7 + ["Space"]:
        page.keyboard.press(key)
    expect(page.get_by_text("Column 8, row 1: ramp, uphill back-right")).to_be_visible()
    click(page, "Undo")
    expect(demands).not_to_contain_text("back-right")
    click(page, "Redo")
    expect(demands).to_contain_text("back-right")
    expect(page.get_by_text("Draft kept")).to_be_visible()

    page.reload()
    expect(demands).to_contain_text("lean back by 30% for 2.5 s")
    expect(page.locator(".rate")).to_be_visible()
    look("editor-ramps")
    click(page, "Save")
    expect(page.get_by_text("✓ Saved")).to_be_visible()
    level = bclone.load_level(next(workspace.glob("levels/*.toml")))
    assert (level.rows[1], level.rows[7]) == ("#.......3....#", "#222222222222#")
    assert (level.physics.ramp_lean, level.physics.ramp_speed) == (0.3, 0.1)
