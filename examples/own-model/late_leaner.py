"""A model of your own, with a memory and a delay. Try: bclone --plugin late_leaner.py simulate --agent late-leaner"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

import bclone

DT, PAST = 0.02, 32  # Seconds a step, and how many steps the player remembers.


@bclone.compiled  # Take this line out, and the same model runs as plain Python.
def step(params: Any, memory: Any, view: Any) -> complex:
    """Decide on a lean from what is seen now, and carry out the one that was decided `delay` seconds ago."""
    way = bclone.waypoint(view, view.position) - view.position
    pace = params.pace / (1 + params.tiring * view.time / 60)
    wanted = way * (pace / math.sqrt(way.real**2 + way.imag**2 + 0.002))
    memory.decided[view.step % PAST] = wanted + params.gain * (wanted - view.velocity)
    steps, share = int(params.delay / DT), params.delay / DT % 1
    lean = memory.decided[(view.step - steps) % PAST] * (1 - share)
    lean += memory.decided[(view.step - steps - 1) % PAST] * share
    return view.tilt + (lean - view.tilt) * (DT / params.lag) + view.noise * (params.noise * math.sqrt(DT))


def habits(known: dict[str, Any]) -> Iterator[str]:
    if "late" in known:
        yield f"The lean follows the eye by {known['late'].low:.2f} to {known['late'].high:.2f} s."
    if "tiring" in known and known["tiring"].low > 0.5:
        yield "Slows down in the course of a run."


LATE_LEANER = bclone.Agent(
    "late-leaner",
    "Leans towards the next point of the route, late and unsteadily.",
    bclone.Space(
        bclone.real("pace", 0.1, 0.8, 0.3, "m/s", "The speed that the player aims for"),
        bclone.real("gain", 0, 2, 0.6, "tilt per m/s", "How strongly a wrong speed is corrected"),
        bclone.real("delay", 0, 0.6, 0.15, "s", "How long a decision takes to reach the body"),
        bclone.real("lag", 0.04, 0.6, 0.15, "s", "How long the body takes to follow"),
        bclone.real("noise", 0, 1, 0.2, "tilt/√s", "Unsteadiness of the lean"),
        bclone.real("tiring", 0, 3, 0.2, "per minute", "How fast the pace fades during a run"),
    ),
    random=True,
    controller=bclone.Controller(step, memory={"decided": np.zeros(PAST, complex)}),
    derived=(bclone.Derived("late", "s", "delay + lag", ("delay", "lag"), lambda delay, lag: delay + lag),),
    habits=habits,
    measures={"speed": "pace"},
    advice={"tiring": "record longer runs, such as on maze-3"},
)

bclone.register_agent(LATE_LEANER, domain="balance")
