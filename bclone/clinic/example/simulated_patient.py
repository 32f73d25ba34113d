"""A simulated patient on a board, for the studio's example and for studies. The body is in mm, as a real one is."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.limits_of_stability import TARGETS, Direction
from bclone.clinic.measures.prescribed import reach_between
from bclone.clinic.measures.stance import (
    CORNER_SIGNS,
    LEAN_SECONDS,
    REST_SECONDS,
    STAND_SECONDS,
    board_columns,
    board_log,
)
from bclone.controllers.balance.human import AGENT
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Clone, Draw
from bclone.core.play.simulation import play_runs
from bclone.games.balance.directions import SIDES
from bclone.games.balance.domain import Balance
from bclone.games.balance.tilt_scale import by_side, lean_of
from bclone.physics.balance.board import DT, RATE
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import load_level
from bclone.physics.balance.ramps import heading_of, ramps_of
from bclone.physics.balance.recordings import TILT
from bclone.traces.posturography.corners import HALF_SIZE_MM
from bclone.traces.trace import SIMULATED, Floats, Trace, blind

_WEIGHT_KG = 70.0
# The lean at which unsteadiness has grown by `noise_gain` times itself.
_FULL_EFFORT_MM = 100.0


@dataclass(frozen=True)
class Patient:
    #: The `human` agent's parameters. Those that are measured in tilt come from the fields below.
    style: Params
    reach_mm: Mapping[str, float]
    sway_mm: float
    tremor_mm: float
    #: Where they stand at rest, and how far from there they settle in play.
    stance_mm: tuple[float, float]
    bias_mm: tuple[float, float]
    #: From a cue to the start of a lean.
    reaction_seconds: float = 0.8

    def on_a_day(self, rng: np.random.Generator, daily_share: float = 0.06) -> "Patient":
        """Every number has that share of itself as its standard deviation, and a position that share of the reach."""

        def varied(value: float) -> float:
            return value * math.exp(rng.normal(0, daily_share))

        def moved(position: tuple[float, float]) -> tuple[float, float]:
            x, y = rng.normal(position, daily_share * np.mean(list(self.reach_mm.values())))
            return float(x), float(y)

        reals = [AGENT.space[name] for name in self.style if AGENT.space[name].kind == "real"]
        style = {each.name: min(max(varied(float(self.style[each.name])), each.low), each.high) for each in reals}
        reach = {side: varied(value) for side, value in self.reach_mm.items()}
        sway, tremor = varied(self.sway_mm), varied(self.tremor_mm)
        stance, bias = moved(self.stance_mm), moved(self.bias_mm)
        return Patient(self.style | style, reach, sway, tremor, stance, bias, varied(self.reaction_seconds))

    def gaining(self, side: str, factor: float) -> "Patient":
        return replace(self, reach_mm={**self.reach_mm, side: factor * self.reach_mm[side]})

    def stand(self, rng: np.random.Generator) -> Trace:
        return self._hold(np.zeros(2), STAND_SECONDS, rng)

    def lean(
        self, rng: np.random.Generator, targets: Sequence[Direction] = TARGETS[:4]
    ) -> list[tuple[Direction, Trace]]:
        """One try at each target. The default is the short form."""
        logs = [self._hold(self._limit(direction), REST_SECONDS + LEAN_SECONDS, rng) for direction in targets]
        return [
            (direction, log.with_meta({**log.meta, "cue_seconds": REST_SECONDS}))
            for direction, log in zip(targets, logs, strict=True)
        ]

    def play(self, levels: Sequence[str | Level], conditions: Conditions, rng: np.random.Generator) -> list[Trace]:
        assert conditions.tilt_scale_mm
        assert conditions.centre_mm
        runs = []
        for level in map(load_level, levels):
            player = Clone.of(Draw(Balance(), AGENT, self._params(conditions, level)))
            run = blind(next(play_runs(player, level, 1, None, int(rng.integers(2**31)), 1)))
            loads = _loads(lean_of(run.stack(TILT), conditions.tilt_scale_mm) + conditions.centre_mm)
            runs.append(Trace(run.t, {**run.columns, **board_columns(loads)}, meta={**run.meta, **conditions.meta()}))
        return runs

    def in_tilt(self, conditions: Conditions) -> dict[str, float]:
        """The reaches and the bias, as shares of a full tilt."""
        assert conditions.tilt_scale_mm
        bias = conditions.tilt_at(complex(*np.add(self.stance_mm, self.bias_mm)))
        # A centre that is moved towards a side uses up some of that side's reach.
        moved = conditions.centre_moved_mm or (0.0, 0.0)
        scale = by_side(conditions.tilt_scale_mm)
        reaches = {
            f"reach_{side}": float((self.reach_mm[side] - sign * moved[axis]) / scale[side])
            for side, (axis, sign) in SIDES.items()
        }
        return reaches | {"bias_x": bias.real, "bias_y": bias.imag}

    def _params(self, conditions: Conditions, level: Level) -> Params:
        """A body may reach further than a full tilt, so these can lie outside the agent's bounds."""
        params, scale = AGENT.space.defaults | self.style, conditions.mean_scale_mm or 1.0
        if ramps := ramps_of(level):
            # The model sways alike to all sides, and on a ramp it is the sway uphill that must be true in mm.
            scale = by_side(conditions.tilt_scale_mm or ())[ramps[0].direction.partition("-")[0]]
        return params | {
            **self.in_tilt(conditions),
            "noise": self.sway_mm / scale,
            "noise_gain": float(params["noise_gain"]) * scale / _FULL_EFFORT_MM,
            "tremor": self.tremor_mm / scale,
        }

    def _limit(self, direction: Direction) -> Floats:
        """The furthest lean towards a target. Between two sides it lies on an ellipse through their reaches."""
        distance = reach_between(*(self.reach_mm[side] for side in direction.split("-")))
        heading = heading_of(direction)
        return np.array([heading.real, heading.imag]) * distance

    def _hold(self, lean: Floats, seconds: float, rng: np.random.Generator) -> Trace:
        """The same lagging, unsteady and tiring body as in play."""
        params = AGENT.space.defaults | self.style
        t = np.arange(round(seconds * RATE) + 1, dtype=float) * DT
        kept = math.exp(-2 * DT / float(params["body_lag"]))
        body = [(1 - kept) ** 2], [1, -2 * kept, kept**2]
        since_cue = (t - REST_SECONDS).clip(0)
        effort = np.outer((since_cue > self.reaction_seconds) / (1 + float(params["fatigue"]) * since_cue / 60), lean)
        spread = self.sway_mm * (1 + float(params["noise_gain"]) * np.abs(effort) / _FULL_EFFORT_MM)
        spread /= np.linalg.norm(scipy.signal.lfilter(*body, t == 0))
        phase = 2 * np.pi * (float(params["tremor_hz"]) * t[:, None] + rng.random(2))
        path = (
            scipy.signal.lfilter(*body, rng.normal(effort, spread), axis=0)
            + self.tremor_mm * np.sin(phase)
            + self.stance_mm
        )
        return board_log(t, _loads(path), {"player": SIMULATED})


def _loads(path_mm: Floats) -> Floats:
    """Four loads with this centre of pressure, as far as it lies on the board."""
    shares = (path_mm / HALF_SIZE_MM).clip(-0.99, 0.99)
    return _WEIGHT_KG / 4 * (1 + shares[:, None, :] * CORNER_SIGNS).prod(axis=2)
