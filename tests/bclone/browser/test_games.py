import re

import pytest
from playwright.sync_api import expect

import bclone


def open_game(page, studio, name):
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


def test_a_ship_is_landed_by_dragging(page, studio, workspace, look):
    open_game(page, studio, "Navigator")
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
    page.mouse.up()
    page.get_by_role("button", name="Go on").click()
    page.get_by_role("button", name="The rule has changed").click()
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
    page.get_by_role("button", name="Watch", exact=True).click()
    page.get_by_label("Speed").select_option("10", timeout=120_000)
    expect(page.get_by_text("The agent is exploiting")).to_be_visible()
    expect(page.locator("td.good").first).to_have_text("150")
    look("navigator-watch")


def test_a_child_is_played(page, studio, workspace, look):
    open_game(page, studio, "Playground")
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

    page.get_by_role("button", name="Watch", exact=True).click()
    page.get_by_label("Speed").select_option("10")
    page.get_by_role("combobox", name="Child").select_option("Elle")
    expect(page.get_by_text("to be close to friends")).to_be_visible()
    expect(page.locator(".yard .enemy").nth(5)).to_be_attached()
    expect(page.locator(".bubble.insult").first).to_be_attached()
    look("playground-watch")


def test_a_map_is_demonstrated_and_edited_and_the_clone_wins_it(page, studio, workspace, look):
    open_game(page, studio, "Quest")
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
    look("quest-watch")
    expect(page.get_by_text("Won in turn")).to_be_visible()
