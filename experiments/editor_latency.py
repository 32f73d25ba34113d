"""How long after a stroke in the level editor is the preview for twenty clones on the screen?"""

from pathlib import Path
from typing import Any

import numpy as np

import bclone
from bclone.clinic.records.workspace import Workspace
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import scratch_folder
from bclone.experiments.people import random_person, record_visit
from bclone.experiments.studio.driver import RunningStudio, chromium

# From the key that paints until the frame after the new prediction is on the page.
_STOPWATCH = """() => {
  let pressed;
  window.delays = [];
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  const stop = () => requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - pressed)));
  new MutationObserver(stop).observe(document.querySelector("[aria-live]"), { childList: true });
}"""
_CLONES, _STROKES, _LIMIT_MS = 20, 30, 300
_LEVELS = ("maze-3", "maze-6", "maze-9", "maze-10")
_FIRST_TIME_MS = 300_000


def run(setup: Setup) -> Result:
    clones, strokes = (3, 3) if setup.quick else (_CLONES, _STROKES)
    rows, delays = [], []
    with scratch_folder() as folder, RunningStudio(folder) as studio:
        for index in setup.each(range(clones), "fitting simulated players"):
            _add_fitted_player(studio, folder, setup.seed, index, 150 if setup.quick else None)
        cases = [(level, beside) for level in _LEVELS[: 1 if setup.quick else None] for beside in (False, True)]
        with chromium() as browser:
            for level, suggesting in setup.each(cases, "drawing"):
                with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
                    page.goto(f"{studio.links['url']}#/editor/{level}")
                    page.get_by_role("button", name="Everyone").click(timeout=_FIRST_TIME_MS)
                    page.get_by_role("heading", name=f"{clones} players").wait_for(timeout=_FIRST_TIME_MS)
                    own = _draw(page, strokes, suggesting)
                for draft in studio.call("GET", "drafts"):
                    studio.call("DELETE", f"drafts/{draft['id']}")
                rows.append({"level": level, "beside": "suggestions" if suggesting else "nothing", **_figures(own)})
                delays += own
        # A studio that is killed leaves its helper's semaphores, with a warning.
        studio.call("POST", "quit")
        studio.process.wait()
    return Result(rows, {"clones": clones, **_figures(delays)})


def _add_fitted_player(studio: RunningStudio, folder: Path, seed: int, index: int, budget: int | None) -> None:
    """A simulated person with one visit and its clone."""
    place = studio.start_visit(f"simulated {index}", "unknown")
    visit = Workspace(folder).player(place["player"]).visit(place["visit"])
    for trace in record_visit(random_person(seed, index), seed, index):
        visit.add_run(trace, "runs")
    visit.save_clone(bclone.fit(visit.files("runs"), settings=bclone.Settings(budget=budget)))


def _draw(page: Any, strokes: int, suggesting: bool) -> list[float]:
    """With `suggesting`, each stroke comes just after a search for edits has begun."""
    if suggesting:
        with page.expect_response("**/api/suggestions", timeout=_FIRST_TIME_MS):
            page.get_by_label("Target win rate").fill("5")
    page.press(".sheet", "ArrowRight")  # Off the start, which some levels have in the first cell.
    page.evaluate(_STOPWATCH)
    for stroke in range(strokes):
        if suggesting:
            with page.expect_request("**/api/suggestions", timeout=_FIRST_TIME_MS):
                page.get_by_label("Target win rate").fill(str(6 + stroke % 2))
            page.wait_for_timeout(100)
        _paint_a_cell(page, stroke)
    return page.evaluate("delays")


def _paint_a_cell(page: Any, stroke: int) -> None:
    """Dig and fill one cell by turns, and wait for the prediction."""
    page.focus(".sheet")
    page.keyboard.press("23"[stroke % 2])
    page.keyboard.press("Space")
    page.wait_for_function(f"() => delays.length > {stroke}")
    if not page.locator(".prediction").count():
        raise RuntimeError("the stroke left a level that has no prediction.")


def _figures(delays: list[float]) -> dict[str, float]:
    median, most = np.percentile(delays, (50, 95)).tolist()
    within = float(np.mean(np.array(delays) <= _LIMIT_MS))
    return {"strokes": len(delays), "median ms": median, "95th percentile ms": most, "share within 300 ms": within}
