"""How fast does the editor's preview follow a stroke, and what does designing three levels cost?"""

from typing import Any

import numpy as np

import bclone
from bclone.clinic.workspace import Workspace
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import measure_command, scratch_folder
from bclone.experiments.people import random_person, record_visit
from bclone.experiments.studio.driver import RunningStudio, chromium

# From the key that paints until the frame after the new prediction is on the page.
_STOPWATCH = """() => {
  const results = document.querySelector("[aria-live]");
  let pressed;
  window.delays = [];
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  const stop = () => requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - pressed)));
  new MutationObserver(stop).observe(results, { childList: true });
}"""


def run(setup: Setup) -> Result:
    rows: list[dict[str, Any]] = []
    with scratch_folder() as folder, RunningStudio(folder) as studio:
        for index in setup.each(range(1 if setup.quick else 3), "timing"):
            place = studio.start_visit(f"simulated {index}", "unknown")
            visit = Workspace(folder).player(place["player"]).visit(place["visit"])
            for trace in record_visit(random_person(setup.seed, index), setup.seed, index):
                visit.add_run(trace, "runs")
            visit.save_clone(
                bclone.fit(visit.files("runs"), settings=bclone.Settings(budget=150 if setup.quick else None))
            )
            delays = _edit(studio, place["player"], 3 if setup.quick else 20)
            cost = measure_command("design", visit.path / "clone.json", "--out", folder / "designed")
            row = {
                "simulated player": index,
                "preview ms, median": float(np.median(delays)),
                "preview ms, most": max(delays),
            }
            rows.append(row | {"design seconds": cost.seconds, "design MB": cost.megabytes})
    return Result(rows, {f"worst {key}": max(row[key] for row in rows) for key in list(rows[0])[2:]})


def _edit(studio: RunningStudio, player: str, strokes: int) -> list[float]:
    """Dig and fill one cell of maze-9 by turns."""
    with chromium() as browser:
        page = browser.new_page()
        page.add_init_script(f"sessionStorage.clones = '{player}'")
        page.goto(studio.links["url"] + "#/editor/maze-9")
        page.wait_for_selector(".prediction", timeout=120_000)
        page.focus(".sheet")
        page.evaluate(_STOPWATCH)
        for stroke in range(strokes):
            page.keyboard.press("23"[stroke % 2])
            page.keyboard.press("Space")
            page.wait_for_function(f"() => delays.length > {stroke}")
        return page.evaluate("delays")
