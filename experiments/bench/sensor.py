"""A run as a real board would record it: unevenly, and with noise."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.physics.balance.recordings import BALL, TILT
from bclone.traces.trace import Trace


class Sensor(NamedTuple):
    hertz: float
    #: In metres.
    ball_noise: float
    tilt_noise: float

    def record(self, exact: Trace, rng: np.random.Generator) -> Trace:
        gaps = rng.uniform(0.7, 1.3, int(exact.seconds * self.hertz / 0.7) + 2) / self.hertz
        times = np.concatenate([[0.0], np.cumsum(gaps)])
        # A game logs the moment at which a run ends.
        times = np.append(times[times < exact.seconds - 0.3 / self.hertz], exact.seconds)

        def read(name: str, noise: float) -> NDArray[np.float64]:
            return np.interp(times, exact.t, exact[name]) + rng.normal(0, noise, len(times))

        ball = {name: read(name, self.ball_noise) for name in BALL}
        tilt = {name: np.clip(read(name, self.tilt_noise), -1, 1) for name in TILT}
        return Trace(times, ball | tilt, meta={**exact.meta, "player": "simulated"})


def draw_sensor(rng: np.random.Generator) -> Sensor:
    return Sensor(rng.uniform(25, 60), rng.uniform(0.0005, 0.002), rng.uniform(0.003, 0.01))
