"""The player's own screens: ramps, rewards, rests and the summary, in sound and in both languages."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import bclone
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.records.player_folder import PlayerRecord
from bclone.clinic.records.visit import VisitRecord
from bclone.clinic.records.workspace import Workspace

A_RUN = 60_000
SMALLEST_TEXT = """() => {
  const texts = document.createTreeWalker(document.querySelector("dialog.game"), NodeFilter.SHOW_TEXT);
  const sizes = [];
  while (texts.nextNode()) {
    const holder = texts.currentNode.parentElement;
    if (!holder.closest(".side, .therapist")) sizes.push(parseFloat(getComputedStyle(holder).fontSize));
  }
  return Math.min(...sizes);
}"""
FITS = """[...document.querySelectorAll(".message, .caption, .bar")].every(
  (each) => each.scrollWidth <= each.clientWidth + 1 && each.scrollHeight <= each.clientHeight + 8,
)"""
#: For each look: the contrast ratios, as WCAG defines them, of a hole against the floor, and of its white stripes.
CONTRASTS = """async () => {
  const { Scene } = await import("./play/scene.js");
  const linear = (byte) => (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
  const light = ([red, green, blue]) => 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05;
  const ratio = (a, b) => Math.max(a, b) / Math.min(a, b);
  return ["wood", "garden"].map((theme) => {
    localStorage.theme = theme;
    const canvas = document.body.appendChild(document.createElement("canvas"));
    canvas.style = "width: 300px; height: 100px";
    const scene = new Scene(canvas, { rows: [".O#"] });
    scene.clear();
    const at = (x, y) => light(scene.pen.getImageData(x, y, 1, 1).data);
    const [floor, hole, edge, wall] = [at(50, 95), at(150, 50), at(192, 50), at(227, 27)];
    return { floor: ratio(hole, floor), wall: ratio(edge, wall), page: ratio(edge, light([0x14, 0x19, 0x1c])) };
  });
}"""


def test_the_languages_say_the_same_things_and_holes_stand_out(page, quick_studio):
    page.goto(quick_studio.links["url"])
    languages = page.evaluate("async () => (await import('./play/language.js')).LANGUAGES")
    folder = Path(bclone.__file__).parent / "studio/static/play/languages"
    assert set(languages) == {file.stem for file in folder.iterdir()} >= {"en", "de"}
    blanks = {
        code: {key: sorted(re.findall(r"{\w*}", text)) for key, text in words.items() if text}
        for code, words in languages.items()
    }
    assert all(each == blanks["en"] for each in blanks.values())
    assert page.evaluate("async () => (await import('./play/language.js')).wordsIn('xx')('done')") == "Done"
    for look in page.evaluate(CONTRASTS):
        assert min(look.values()) >= 4.5


@pytest.mark.slow
def test_a_prescribed_session_as_the_player_meets_it(page, quick_studio, workspace, look, scripted_board):
    language, theme, direction = "de", "Bee and flowers", "forward-right"

    def see(key, **values):
        expect(page.get_by_role("dialog").get_by_text(words[key].format(**values)).last).to_be_visible(timeout=A_RUN)

    def check(name):
        for width, height in ((390, 844), (1920, 1080)):
            page.set_viewport_size({"width": width, "height": height})
            look(f"patient-{width}-{name}")
            assert page.evaluate(FITS), name
        assert page.evaluate(SMALLEST_TEXT) >= 48, name

    page.add_init_script(path=Path(__file__).with_name("board_player.js"))
    player = Workspace(workspace).add_player(PlayerRecord(code="P-1"))
    conditions = Conditions(device="board", centre_mm=page.evaluate("fake.stance"), tilt_scale_mm=(100, 100))
    reach = {side: [80] for side in ("left", "right", "forward", "back")}
    visit = player.start_visit(VisitRecord(conditions=conditions, leans_mm=reach))
    (earlier,) = bclone.simulate("maze-1", "hasty")
    visit.add_run(earlier.with_meta({**earlier.meta, **conditions.meta(), "session": "a", "score": "60"}), "practice")
    path = f"players/{player.path.name}/visits/{visit.path.name}"
    dose = {"reach_percent": 70, "hold_seconds": 3, "repetitions": 2, "rest_every": 1, "rest_seconds": 5}
    quick_studio.call("POST", f"{path}/training", {"held": 0, "prescription": {"directions": [direction], **dose}})

    page.goto(f"{quick_studio.links['url']}#/{path}/train")
    words = page.evaluate("async () => (await import('./play/language.js')).LANGUAGES")[language]
    for choice in (words["language"], theme):
        page.get_by_label(choice).check()
    scripted_board.connect()
    scripted_board.set(speed=1)
    assert player.record.language == language
    page.evaluate("player.ramp = 0.7")
    scripted_board.press("Go on training")
    see("steer.board")
    check("1-countdown")
    see("leanFurther", way=words[f"way.{direction}"])
    check("2-further")
    see("hint.ramp")
    see("gentler")
    see("sessionWaits")
    check("3-let-off")
    assert page.evaluate("player.notes.length") > 0

    page.evaluate("player.ramp = 1.2")
    scripted_board.press(words["goOn"])
    page.wait_for_function("() => player.view.ramp?.climbed > 0.2", timeout=A_RUN)
    check("4-holding")
    expect(page.locator(".middle")).to_contain_text("1 / 2")
    page.get_by_role("button", name=words["sound"], exact=True).click()
    notes = page.evaluate("player.notes.length")
    see("restNow")
    check("5-rest")
    see("restOver")
    page.wait_for_timeout(1000)
    expect(page.locator(".count")).to_have_count(0, timeout=1)

    page.emulate_media(reduced_motion="reduce")
    scripted_board.press(words["goOn"])
    see("steer.board")
    assert page.locator(".star").first.evaluate("(star) => getComputedStyle(star).transitionDuration") == "0s"
    see("complete")
    see("bestSession")
    check("6-summary")
    runs = bclone.load(visit.path / "practice")[1:]
    assert runs[0].meta["stuck_at_ramp"] == direction
    expect(page.locator(".totals b")).to_have_text([str(sum(int(run.meta["score"]) for run in runs)), "2 / 2", "2"])
    assert page.evaluate("player.notes.length") == notes
    scripted_board.press(words["done"])

    page.reload()
    expect(page.locator("#sound-off")).to_be_checked()
    scripted_board.press("Show the player their summary")
    see("thanks")
