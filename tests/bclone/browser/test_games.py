import re
import signal
import sys

import pytest
from playwright.sync_api import expect

import bclone
from bclone.experiments.studio.driver import RunningStudio
from bclone.studio.games.folder import GameFolder

MAP = "#######\n#@r.R>#\n#######"


def open_game(page, studio, name):
    page.bring_to_front()  # A tab in the background draws once a second, and each click waits for a few frames.
    page.goto(studio.links["url"])
    page.get_by_role("link", name="Other games").click()
    page.get_by_role("link", name=name).click()


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def stop_and_load(page, workspace):
    """Loading for a fit replays the recording, and fails unless that gives it exactly."""
    if page.get_by_role("button", name="Stop and save").count():
        page.get_by_role("button", name="Stop and save").click()
    expect(page.get_by_text("Saved as run-001.")).to_be_visible()
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    (run,) = bclone.load(list(workspace.glob("games/*/*/runs/*.jsonl")))
    profile = bclone.fit(run, settings=bclone.Settings(budget=60, certainty=False))
    assert not profile.simulated
    return run, profile


@pytest.mark.slow
def test_a_ship_is_landed_by_dragging(page, quick_studio, workspace, look):
    open_game(page, quick_studio, "Navigator")
    page.get_by_label("Level").select_option("avoid")
    page.evaluate("void (Math.random = () => 0.5)")
    page.get_by_role("button", name="Play", exact=True).click()
    page.get_by_label("Advisor").check(timeout=120_000)
    expect(page.get_by_role("img", name=re.compile("ship 2$"))).to_be_attached()
    page.get_by_role("button", name="Pause").click()
    page.wait_for_timeout(300)
    ship = page.get_by_role("img", name=re.compile("ship 1$"))
    planet = page.get_by_role("img", name=f"{ship.get_attribute('aria-label').split()[0]} planet")
    page.mouse.move(*centre(ship))
    page.mouse.down()
    page.mouse.move(*centre(planet), steps=20)
    expect(ship).to_have_css("outline-style", "none")
    page.mouse.up()
    page.get_by_role("button", name="Go on").click()
    page.get_by_role("button", name="The rule has changed").click()
    expect(page.get_by_role("dialog").get_by_text("Marked at")).to_be_in_viewport()
    expect(ship).not_to_be_attached()
    expect(page.get_by_text("It pays to land ships on their own planet (+150).")).to_be_visible()
    look("navigator-play")
    run, profile = stop_and_load(page, workspace)
    mine = [dict(event) for event in run.events if event.get("ship") == 1]
    assert [event["event"] for event in mine] == ["spawn", "assign", "path", "outcome"]
    assert (mine[1]["target"], mine[3]["outcome"], mine[3]["points"]) == ("planet", "land", 150)
    assert sum(event["event"] == "notice" for event in run.events) == 1
    assert profile.domain == "navigator"

    page.get_by_label("Level").select_option("avoid-destroy")
    look("navigator-lobby")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.get_by_role("button", name="Watch", exact=True).click()
    page.get_by_label("Speed").select_option("10", timeout=120_000)
    expect(page.get_by_text("The agent is exploiting")).to_be_visible()
    expect(page.locator("td.good").first).to_have_text("150")
    look("navigator-watch")
    for part in (page.get_by_role("button", name="Pause"), page.locator(".sky"), page.locator(".heat")):
        expect(part).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 700, "height": 400})
    page.locator(".heat tr").last.scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Pause")).to_be_in_viewport(ratio=1)

    page.evaluate("import('./dom.js').then(({ toast }) => toast('Moved.', () => {}))")
    page.get_by_role("button", name="Undo").click()
    page.keyboard.press("Escape")
    expect(page.locator("body > #toast")).to_contain_text("Undone.")


@pytest.mark.slow
def test_a_child_is_played(page, quick_studio, workspace, look):
    open_game(page, quick_studio, "Playground")
    page.get_by_label("Level").select_option("Bec")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.get_by_text("You are Bec")).to_be_visible(timeout=120_000)
    for deed in ("Insult her", "Gossip", "Run down", "Go away from her"):
        while not page.get_by_text("What do you do?").count():
            expect(page.get_by_role("button", name=re.compile("^(Agree|Wait)$"))).to_be_visible()
            if page.get_by_role("button", name="Agree", exact=True).count():
                page.get_by_role("button", name="Agree", exact=True).click()
        look("playground-play")
        page.get_by_role("button", name=deed).click()
    expect(page.get_by_role("button", name=re.compile("^(Agree|Wait)$"))).to_be_visible()
    run, profile = stop_and_load(page, workspace)
    mine = [event["how"] for event in run.events if event.get("child") == "Bec" and "plan" in event]
    assert mine == ["to her face", "gossip", "least liked", "away"]
    assert profile.domain == "playground"
    expect(page.get_by_role("cell", name=re.compile(r"stopped, \d+ choices, \d friends?, \d enem"))).to_be_visible()

    page.get_by_role("button", name="Watch", exact=True).click()
    page.get_by_label("Speed").select_option("10")
    page.get_by_role("combobox", name="Child").select_option("Elle")
    expect(page.get_by_text("to be close to friends")).to_be_visible()
    expect(page.locator(".yard .enemy").nth(5)).to_be_attached()
    expect(page.locator(".bubble.insult").first).to_be_attached()
    look("playground-watch")
    page.get_by_role("button", name="Pause").click()
    for child in ("Anna", "Hana"):
        before = page.locator(".meter").all_inner_texts()
        page.get_by_role("combobox", name="Child").select_option(child)
        expect(page.get_by_role("heading", name=child)).to_be_visible()
        assert page.locator(".meter").all_inner_texts() != before
    page.keyboard.press("Escape")

    profile.save(GameFolder(workspace, "playground", "me").clone_file)
    page.get_by_label("Agent").select_option("your clone")
    for level, child in (("case-5", "Anna"), ("crowd", "case-1 1")):
        page.get_by_label("Level").select_option(level)
        page.get_by_role("button", name="Watch", exact=True).click()
        expect(page.get_by_role("img", name=f"{child} ★")).to_be_visible()
        expect(page.get_by_text("mark your clone (me)")).to_be_visible()
        look(f"playground-clone-{level}")
        page.keyboard.press("Escape")

    expect(page.get_by_role("heading", name="Your clone")).to_have_text("Your clone")
    for deleting, left in (("Delete", "Out of date"), ("Delete the clone", None)):
        page.get_by_role("button", name=deleting, exact=True).click()
        page.get_by_role("dialog").get_by_role("button", name="Delete").click()
        expect(page.get_by_role("heading", name="Your clone")).to_have_text([f"Your clone {left}"] if left else [])
        look(f"playground-{left}")
    assert not list(workspace.glob("games/playground/*/clone.json"))


@pytest.mark.slow
def test_a_map_is_demonstrated_and_edited_and_the_clone_wins_it(page, quick_studio, workspace, look):
    open_game(page, quick_studio, "Quest")
    page.get_by_label("As text").fill("#########\n#@r.R.w.#\n######m##\n#.....>.#\n#########")
    page.get_by_role("button", name="Watch my clone on it").click()
    expect(page.get_by_text("learns from games that you have won")).to_be_visible()
    page.get_by_role("button", name="OK").click()
    page.get_by_role("button", name="Play it").click()
    expect(page.get_by_text("Turn 0")).to_be_visible()
    for turn, key in enumerate("RgRRRRRgeDDDD", 1):
        page.keyboard.press({"R": "ArrowRight", "D": "ArrowDown"}.get(key, key))
        expect(page.get_by_text(re.compile(f"urn {turn} "))).to_be_visible()
        if turn == 9:
            look("quest-play")
    expect(page.get_by_text("Won in turn 13")).to_be_visible()
    with pytest.warns(bclone.InputWarning, match="One recording"):
        _, profile = stop_and_load(page, workspace)
    assert "UNLOCK" in {case["goal"] for case in profile.memory["cases"]}

    expect(page.get_by_role("button", name="Clone my play")).to_be_visible()
    sheet = page.get_by_role("application")
    for brush, column, row in (("floor", 6, 3), ("exit", 1, 3), ("blue lock", 3, 3), ("blue key", 7, 3)):
        page.get_by_role("button", name=brush, exact=True).click()
        sheet.locator("rect.floor, rect.wall").nth(9 * row + column).click()
    expect(page.get_by_label("As text")).to_have_value(re.compile(r"#>\.B\.\.\.b#"))
    expect(page.get_by_text("This map can be won.")).to_be_visible()
    look("quest-editor")
    page.get_by_role("button", name="Watch my clone on it").click()
    expect(page.get_by_role("list", name="Goals")).to_contain_text("OPEN(blue door")
    expect(page.get_by_role("dialog")).to_contain_text("not fitted or graded")
    look("quest-watch")
    expect(page.get_by_text("Won in turn")).to_be_visible()
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Clone my play").click()
    expect(page.locator(".recordings")).to_contain_text("One recording gives the agent its memory", timeout=120_000)
    look("quest-clone")
    page.get_by_role("button", name="Watch my clone on it").click()
    expect(page.get_by_role("dialog")).to_contain_text("One recording gives the agent its memory")
    look("quest-watch-fitted")


def test_a_quick_drag_leaves_no_gap_and_is_one_step_and_a_teleport_is_aimed(page, quick_studio):
    open_game(page, quick_studio, "Quest")
    text, cells = page.get_by_label("As text"), page.get_by_role("application").locator("rect.floor, rect.wall")
    text.fill("@......>\n........")
    cells.nth(9).hover()
    page.mouse.down()
    page.mouse.move(*centre(cells.nth(14)))
    page.mouse.up()
    expect(text).to_have_value("@......>\n.######.\n\n")
    page.get_by_role("button", name="Undo").click()
    expect(text).to_have_value("@......>\n........")
    cells.nth(5).hover()
    page.mouse.down()
    page.mouse.move(*centre(cells.nth(14)))
    page.mouse.move(page.viewport_size["width"] - 1, centre(cells.nth(14))[1])
    page.mouse.up()
    expect(text).to_have_value("@....##>\n......##\n\n")
    page.get_by_role("button", name="Undo").click()

    page.get_by_role("button", name="teleport", exact=True).click()
    cells.nth(1).click()
    expect(page.get_by_text("Now choose where the teleport leads.")).to_be_visible()
    cells.nth(13).click()
    expect(text).to_have_value("@T.....>\n........\n\n1,0 to=5,1\n")


def take_the_key(page):
    page.get_by_label("As text").fill(MAP)
    page.get_by_role("button", name="Play it").click(delay=300)
    expect(page.get_by_text("Turn 0")).to_be_visible()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("g")
    expect(page.get_by_text("Turn 2")).to_be_visible()


def test_a_game_is_played_under_the_code_just_typed(page, quick_studio, workspace):
    open_game(page, quick_studio, "Quest")
    for code, delay in (("p07", 300), ("<b>p08", 0)):
        page.get_by_label("As text").fill("@>")
        page.get_by_label("Player code").fill(code)
        page.get_by_role("button", name="Play it").click(delay=delay)
        expect(page.get_by_role("heading", name=f"playing as {code}")).to_be_visible()
        expect(page.get_by_text("Turn 0")).to_be_visible()
        page.keyboard.press("ArrowRight")
        expect(page.get_by_text("Saved as run-001.")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_role("heading", name=f"Recordings of {code}")).to_be_visible()
        assert len(GameFolder(workspace, "quest", code).runs()) == 1


@pytest.mark.slow
def test_undo_and_redo_of_a_map_outlive_watching_and_reloading(page, quick_studio):
    open_game(page, quick_studio, "Quest")
    text = page.get_by_label("As text")
    text.fill(MAP)
    page.get_by_role("button", name="Start from the chosen level").click()
    page.get_by_role("button", name="Replace").click()
    expect(text).not_to_have_value(MAP)
    replaced = text.input_value()
    for step, after in (("Undo", MAP), ("Redo", replaced)):
        page.get_by_role("button", name="Watch", exact=True).click()
        expect(page.get_by_role("img", name="player")).to_have_count(2)
        page.keyboard.press("Escape")
        page.get_by_role("button", name=step).click()
        expect(text).to_have_value(after)
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    page.reload()
    text.press("Control+z")
    expect(text).to_have_value(MAP)


@pytest.mark.slow
def test_two_tabs_never_overwrite_a_map_unasked(page, quick_studio, look):
    other = page.context.new_page()
    for tab in (page, other):
        open_game(tab, quick_studio, "Quest")
        expect(tab.get_by_label("As text")).to_be_visible()
    other.get_by_label("As text").fill("@.>")
    expect(other.get_by_text("Saved", exact=True)).to_be_visible()
    page.bring_to_front()
    page.get_by_label("As text").fill(MAP)
    expect(page.get_by_text("changed in another tab")).to_be_visible()
    assert quick_studio.call("GET", "games/quest/map") == {"text": "@.>"}
    look("quest-two-tabs")
    page.get_by_role("button", name="Take the other map").click()
    expect(page.get_by_label("As text")).to_have_value("@.>")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert quick_studio.call("GET", "games/quest/map") == {"text": MAP}

    other.bring_to_front()
    other.get_by_label("As text").fill("@..>")
    other.get_by_role("button", name="Keep this map").click()
    expect(other.get_by_text("Saved", exact=True)).to_be_visible()
    assert quick_studio.call("GET", "games/quest/map") == {"text": "@..>"}


@pytest.mark.slow
def test_a_map_that_only_the_browser_has_reaches_the_workspace(page, quick_studio):
    page.goto(quick_studio.links["url"])
    page.evaluate("map => (localStorage.questMap = map)", MAP)
    open_game(page, quick_studio, "Quest")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert quick_studio.call("GET", "games/quest/map") == {"text": MAP}

    page.route("**/api/games/quest/map", lambda route: route.abort())
    page.get_by_label("As text").fill("#@")
    expect(page.get_by_text("Not saved", exact=True)).to_be_visible()
    page.unroute("**/api/games/quest/map")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert quick_studio.call("GET", "games/quest/map") == {"text": "#@"}


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
@pytest.mark.slow
def test_a_stopped_studio_keeps_the_game_and_the_map_and_a_crash_promises_nothing(page, studio, workspace, look):
    open_game(page, studio, "Quest")
    take_the_key(page)
    studio.process.send_signal(signal.SIGINT)
    studio.process.wait()
    expect(page.get_by_text("The studio was stopped. It saves the game so far")).to_be_visible()
    look("quest-stopped")
    page.keyboard.press("Escape")
    with RunningStudio(workspace) as again:
        open_game(page, again, "Quest")
        expect(page.get_by_role("rowheader", name="run-001")).to_be_visible()
        expect(page.get_by_label("As text")).to_have_value(MAP)
        take_the_key(page)
    expect(page.get_by_text("Unless the studio crashed")).to_be_visible()
