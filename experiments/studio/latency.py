"""How long does a key press take to show on the studio's screen, the next level to be ready, and a clone to learn?"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from bclone.clinic.records.workspace import Workspace
from bclone.core.seeds import stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import scratch_folder
from bclone.experiments.people import VISIT, record_visit
from bclone.experiments.studio.driver import RunningStudio, chromium
from bclone.experiments.studio.learning import waits_for_learning

# From the key's own time stamp until the first frame with the server's new tilt has been rendered.
_STOPWATCH = """() => {
  const bubble = document.querySelector(".spirit-level i");
  let pressed = null;
  window.delays = [];
  window.isLevel = () => bubble.style.transform === "translate(0px, 0px)";
  addEventListener("keydown", (event) => { if (isLevel()) pressed = event.timeStamp; }, true);
  new MutationObserver(() => {
    if (pressed === null || isLevel()) return;
    const [since, channel] = [pressed, new MessageChannel()];
    pressed = null;
    channel.port1.onmessage = () => delays.push(performance.now() - since);
    channel.port2.postMessage(0);
  }).observe(bubble, { attributes: true });
}"""
_PRESSES_A_RUN = 100
_VISIT = "players/{player}/visits/{visit}"


def run(setup: Setup) -> Result:
    rng, rows = stream(setup.seed, "presses"), []
    with scratch_folder() as folder, RunningStudio(folder) as studio, chromium() as browser:
        playing, fitting = studio.start_visit("playing"), studio.start_visit("fitting", "unknown")
        long_visit = Workspace(folder).player(fitting["player"]).visit(fitting["visit"])
        for trace in record_visit({}, setup.seed, 0, VISIT * 15):
            long_visit.add_run(trace, "runs")
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(studio.links["url"])
        seconds = waits_for_learning(studio, Workspace(folder), setup)
        studio.call("POST", _VISIT.format(**playing) + "/training", {"minutes": 60, "held": 0})
        for beside in setup.each(("nothing", "a training session", "a fit"), "pressing keys"):
            before_press = partial(_keep_fitting, studio, fitting) if beside == "a fit" else None
            step, start = ("train", "#train") if beside == "a training session" else ("play", "#level-maze-3")
            address, delays = f"{studio.origin}/#/{_VISIT.format(**playing)}/{step}", []
            for _ in range(1 if setup.quick else 3):
                delays += _press(page, address, start, setup.quick, rng, before_press)
            median, most = np.percentile(delays, (50, 95)).tolist()
            row = {"beside": beside, "presses": len(delays), "median ms": median, "95th percentile ms": most}
            rows.append(row | {"share within 50 ms": float(np.mean(np.array(delays) <= 50))})
    summary = {"worst share within 50 ms": min(row["share within 50 ms"] for row in rows)}
    return Result(
        rows, summary | {name: {"median": np.median(each), "most": max(each)} for name, each in seconds.items()}
    )


def _keep_fitting(studio: RunningStudio, visit: dict[str, str]) -> None:
    """One fit is over sooner than the measurement."""
    if (studio.call("GET", "status")["job"] or {}).get("state") != "running":
        studio.call("POST", _VISIT.format(**visit) + "/fit")
        while not (job := studio.call("GET", "status")["job"])["done"] and job["state"] == "running":
            time.sleep(0.05)


def _press(
    page: Any, address: str, start: str, quick: bool, rng: np.random.Generator, before_press: Callable[[], None] | None
) -> list[float]:
    page.goto(address)
    page.click(start)
    page.wait_for_selector(".count")
    page.wait_for_selector(".count", state="detached")
    page.evaluate(_STOPWATCH)
    for count in range(_PRESSES_A_RUN // 5 if quick else _PRESSES_A_RUN):
        if before_press:
            before_press()
        page.keyboard.press(("ArrowLeft", "ArrowRight")[count % 2], delay=80)
        page.wait_for_timeout(rng.uniform(170, 230))
    delays: list[float] = page.evaluate("delays")
    page.reload()
    return delays
