import pytest
from playwright.sync_api import expect

import bclone
from bclone.experiments.studio.driver import RunningStudio

# A simulated person on the scripted board, who follows the shortest way and leans half as far to the left.
PERSON = """(() => {
  const Socket = WebSocket;
  window.WebSocket = class extends Socket {
    constructor(url) {
      super(url);
      let level, steps;
      this.addEventListener("message", ({ data }) => {
        const news = JSON.parse(data);
        if (news.type === "ready") [level, steps] = [news.level, stepsToGoal(news.level.rows)];
        if (!news.at) return;
        const x = news.at[0] / level.cell + level.rows[0].length / 2;
        const y = level.rows.length / 2 - news.at[1] / level.cell;
        const [column, row] = [Math.floor(x), Math.floor(y)];
        const nearer = ([a, b]) => steps.get(`${column + a},${row + b}`) < steps.get(`${column},${row}`);
        const [right, down] = MOVES.find(nearer) ?? [0, 0];
        const across = (offset) => Math.max(-6, Math.min(6, 30 * offset));
        const sideways = right ? (right > 0 ? 90 : -45) : across(column + 0.5 - x);
        fake.lean = [sideways, down ? -55 * down : across(y - row - 0.5)];
        if (level.name.startsWith("climb")) climb(level.rows[row].slice(column - 1, column + 1).includes("4"), news);
      });
    }
  };
  // On a course with ramps, the only leans beyond 16 mm to the left are those at a ramp. It notes how long each lasts.
  let since = null;
  window.leansFedIn = [];
  function climb(atRamp, { seconds }) {
    fake.lean = atRamp ? [-45, 0] : fake.lean.map((mm) => Math.max(-16, Math.min(25, mm)));
    if (atRamp && since === null) leansFedIn.push(0);
    since = atRamp ? (since ?? seconds) : null;
    if (atRamp) leansFedIn[leansFedIn.length - 1] = seconds - since;
  }
  const MOVES = [[1, 0], [-1, 0], [0, 1], [0, -1]];
  function stepsToGoal(rows) {
    const cells = rows.flatMap((line, row) => [...line].map((_, column) => [column, row, 0]));
    const queue = cells.filter(([column, row]) => rows[row][column] === "G");
    const steps = new Map();
    for (const [column, row, count] of queue) {
      if (steps.has(`${column},${row}`) || !".SG4".includes(rows[row]?.[column] ?? "#")) continue;
      steps.set(`${column},${row}`, count);
      queue.push(...MOVES.map(([a, b]) => [column + a, row + b, count + 1]));
    }
    return steps;
  }
})()"""
A_RUN = 90_000


@pytest.mark.slow
def test_from_a_new_player_to_a_training_session_with_a_restart_and_its_report(
    page, studio, workspace, look, scripted_board
):
    def click(name):
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).last.click()

    def see(text, timeout=None, within=page):
        expect(within.get_by_text(text).first).to_be_visible(timeout=timeout)

    def step_onto_the_board(speed):
        page.evaluate(f"fake.speed = {speed}")
        click("Connect the board")
        see("set its zero")
        click("Set the zero")
        see("Please step onto the board")
        page.evaluate("fake.kg = 70")
        see("The board is ready")

    page.add_init_script(PERSON)
    page.goto(studio.links["url"])
    click("Add a player")
    page.get_by_label("Player code").fill("P-7")
    page.keyboard.press("Enter")
    page.get_by_text("Balance board").click()
    click("Start the visit")
    scripted_board.assess()

    click("Result")
    see("The left side is weaker", within=page.frame_locator("iframe"))
    look("advice")
    click("Adopt the suggestions")
    expect(page.get_by_role("radio", name="Left")).to_be_checked(timeout=A_RUN)
    page.get_by_label("Starting difficulty").fill("10")
    look("training-aims")
    click("Start training")
    see("The next level is coming", A_RUN)
    look("between-runs")
    # The second level starts without a click.
    expect(page.locator(".count")).to_be_visible()
    address = page.url.partition("#")[2]
    studio.kill()

    with RunningStudio(workspace) as again:
        page.goto(f"{again.links['url']}#{address}")
        see("The session is paused")
        see("of 1 runs won")
        step_onto_the_board(1)
        page.get_by_label("Hold the difficulty at").fill("3")
        page.get_by_label("Minutes of play").fill(f"{bclone.load(trained(workspace))[0].seconds / 60 + 0.1}")
        click("Save the changes")
        see("difficulty 3 of 100")
        look("training-paused")
        click("Go on training")
        see("The session is complete", A_RUN)
        click("Done")
        see("Another session")
        runs = bclone.load(trained(workspace))
        assert [run.meta["level"].split("-")[2] for run in runs] == ["left", "left"]
        assert runs[1].meta["level"].startswith("training-3-")

        page.goto(f"{again.origin}/api{address.rpartition('/')[0]}/report")
        page.set_viewport_size({"width": 350, "height": 800})  # What a phone leaves for it.
        look("phone-report")
        assert page.evaluate("[...document.querySelectorAll('table')].every((t) => t.scrollWidth <= t.clientWidth)")
        see("Training in this visit")
        expect(page.get_by_role("row", name="Direction to train")).to_contain_text("left")


@pytest.mark.slow
def test_from_an_assessment_to_a_prescription_through_a_rest_and_a_restart_to_its_report(
    page, studio, workspace, look, scripted_board
):
    press = scripted_board.press

    def see(text, timeout=None, within=page):
        expect(within.get_by_text(text).first).to_be_visible(timeout=timeout)

    def look_at_both_widths(name):
        for size, width, height in (("phone", 390, 844), ("wide", 1920, 1080)):
            page.set_viewport_size({"width": width, "height": height})
            look(f"{name}-{size}")
        page.set_viewport_size({"width": 820, "height": 700})

    def held_for_a_second():
        return sum(seconds >= 1 for seconds in page.evaluate("leansFedIn"))

    page.add_init_script(PERSON)
    page.goto(studio.links["url"])
    press("Add a player")
    page.get_by_label("Player code").fill("P-8")
    page.keyboard.press("Enter")
    page.get_by_text("Balance board").click()
    press("Start the visit")
    page.get_by_role("link", name="Train").click()
    see("Do the step Reach first")
    page.get_by_role("link", name="Feet").click()
    scripted_board.assess()

    page.get_by_role("link", name="Train").click()
    see("47% of the weight is on the left half")
    page.get_by_text("Prescribed leans").click()
    typed = {"Share of the reach": 80, "Hold, s": 1, "Times in each": 3, "Leans between rests": 2, "Rest, s": 5}
    for label, value in (typed | {"Starting difficulty": 0}).items():
        page.get_by_label(label).fill(str(value))
    page.get_by_label("The game's centre").select_option("20")
    see(text := "80% of the left reach, 36 mm, held 1 s, 3 times, a rest of 5 s after every 2")
    press("Preview the first level")
    see("has 2 ramps, and each takes a lean of 36 mm left for 1 s", A_RUN)
    look_at_both_widths("prescription")
    press("Start training")
    see("for a rest", 2 * A_RUN)
    fed_in, address = held_for_a_second(), page.url.partition("#")[2]
    studio.kill()

    with RunningStudio(workspace) as again:
        page.goto(f"{again.links['url']}#{address}")
        see(f"{fed_in} of 3 leans are done", A_RUN)
        see("has 1 ramp", A_RUN)
        scripted_board.connect()
        scripted_board.set(speed=1)
        look_at_both_widths("prescription-paused")
        press("Go on training")
        see("The session is complete", 2 * A_RUN)
        press("Done")
        assert fed_in + held_for_a_second() == 3
        page.get_by_role("link", name="Result").click()
        report = page.frame_locator("iframe")
        see(f"Prescribed: {text}. Done: 3 of 3.", A_RUN, report)
        expect(report.locator("dt:text('Rests offered') + dd")).to_have_text("1")
        look_at_both_widths("prescription-report")
        press("Adopt the suggestions")
        see("85% of the left reach, 38 mm")


def trained(workspace):
    return next(workspace.glob("players/*/*/practice"))
