"""An agent, a distance and an optimizer of your own, for study.toml."""

from collections.abc import Generator

import numpy as np

import bclone


def chase(params: dict, view: object, rng: np.random.Generator) -> np.ndarray:
    way = view.waypoint - view.position
    return params["pull"] * way / max(np.hypot(*way), 0.1) - params["braking"] * view.velocity


CHASER = bclone.Agent(
    "chaser",
    "Leans towards the next waypoint",
    bclone.Space(
        bclone.real("pull", 0.1, 1, 0.5, "tilt", "The lean towards the waypoint"),
        bclone.real("braking", 0, 2, 0.5, "tilt per m/s", "The lean against the ball's speed"),
    ),
    policy=chase,
)


def worst_gap(recording: bclone.Trace, play: bclone.Trace) -> float:
    x, y = (recording[axis] - np.interp(recording.t, play.t, play[axis]) for axis in "xy")
    return np.hypot(x, y).max()


class Climber(bclone.Optimizer):
    settings = bclone.Space(bclone.real("step", 0.01, 0.5, 0.2, "share of the range", "The spread of a move"))

    def generations(self) -> Generator[np.ndarray, np.ndarray, None]:
        yield self.start[None]
        while True:
            yield self.rng.normal(self.best, self.options["step"], (8, len(self.start))).clip(0, 1)
