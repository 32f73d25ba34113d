"""How long does a key press take to show on the studio's screen, also while a fit runs?"""

from typing import Any

import numpy as np

from bclone.clinic.workspace import Workspace
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import scratch_folder
from bclone.experiments.people import VISIT, record_visit
from bclone.experiments.studio.driver import RunningStudio, chromium
from bclone.seeds import stream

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


def run(setup: Setup) -> Result:
    rng, rows = stream(setup.seed, "presses"), []
    with scratch_folder() as folder, RunningStudio(folder) as studio, chromium() as browser:
        playing, fitting = studio.start_visit("playing"), studio.start_visit("fitting", "unknown")
        long_visit = Workspace(folder).player(fitting["player"]).visit(fitting["visit"])
        for trace in record_visit({}, setup.seed, 0, VISIT * 15):
            long_visit.add_run(trace, "runs")
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(studio.links["url"])
        for beside in setup.each(("nothing", "a fit"), "pressing keys"):
            if beside == "a fit":
                studio.call("POST", "players/{player}/visits/{visit}/fit".format(**fitting))
                while not studio.call("GET", "status")["job"]["done"]:
                    page.wait_for_timeout(200)
            address = studio.origin + "/#/players/{player}/visits/{visit}/play".format(**playing)
            delays = [ms for _ in range(1 if setup.quick else 3) for ms in _press(page, address, setup.quick, rng)]
            if beside == "a fit" and studio.call("GET", "status")["job"]["state"] != "running":
                raise RuntimeError("the fit ended before the measurement did")
            median, most = np.percentile(delays, (50, 95)).tolist()
            row = {"beside": beside, "presses": len(delays), "median ms": median, "95th percentile ms": most}
            rows.append(row | {"share within 50 ms": float(np.mean(np.array(delays) <= 50))})
    return Result(rows, {"worst share within 50 ms": min(row["share within 50 ms"] for row in rows)})


def _press(page: Any, address: str, quick: bool, rng: np.random.Generator) -> list[float]:
    page.goto(address)
    page.click("#level-maze-3")
    page.wait_for_selector(".count")
    page.wait_for_selector(".count", state="detached")
    page.evaluate(_STOPWATCH)
    for count in range(_PRESSES_A_RUN // 5 if quick else _PRESSES_A_RUN):
        page.keyboard.press(("ArrowLeft", "ArrowRight")[count % 2], delay=80)
        page.wait_for_timeout(rng.uniform(170, 230))
    delays: list[float] = page.evaluate("delays")
    page.reload()
    return delays
