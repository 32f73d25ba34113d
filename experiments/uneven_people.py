"""Simulated players of every family with a reach in mm for each side and a bias, and their measuring play."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bclone.clinic.example.simulated_patient import Patient
from bclone.clinic.measures.conditions import Conditions
from bclone.core.seeds import stream
from bclone.experiments.bench.players import DEVELOPMENT, KEPT_OUT, SimulatedPlayer, draw_player
from bclone.experiments.people import random_person
from bclone.games.balance.directions import SIDES
from bclone.games.balance.sides import MEASURING_LEVELS, Sides, measure_sides
from bclone.traces.trace import Trace

HUMAN = "human"
GROUPS = {"development": DEVELOPMENT, HUMAN: (HUMAN,), "kept out": KEPT_OUT}
MOST_SECONDS = 120.0

_DAILY_SHARE = 0.05
_DAILY_TRAITS = ("delay", "belief", "blur", "lag", "noise", "signal_noise", "pace")
# Each run takes up to this share off the reach of the next.
_MOST_TIRING = 0.06


@dataclass(frozen=True)
class Person:
    body: Patient
    #: Who steers that body; without one it is the `human` model.
    outsider: SimulatedPlayer | None
    tiring: float

    def reaching(self, reach_mm: Mapping[str, float]) -> "Person":
        return replace(self, body=replace(self.body, reach_mm={**self.body.reach_mm, **reach_mm}))

    def on_a_day(self, rng: np.random.Generator) -> "Person":
        if outsider := self.outsider:
            traits = outsider.traits
            today = {name: getattr(traits, name) * math.exp(rng.normal(0, _DAILY_SHARE)) for name in _DAILY_TRAITS}
            outsider = replace(outsider, traits=traits._replace(**today))
        return Person(self.body.on_a_day(rng), outsider, self.tiring)

    def measure(self, conditions: Conditions, rng: np.random.Generator) -> tuple[Sides, float]:
        """Play what is asked for, and break off after two minutes. Gives the answer and the seconds played."""
        runs: list[Trace] = []
        sides, left = measure_sides(runs), MOST_SECONDS
        while sides.next_level and left > 1:
            fresh = (1 - self.tiring) ** len(runs)
            tired = self.reaching({side: fresh * reach for side, reach in self.body.reach_mm.items()})
            run = tired._play(sides.next_level, len(runs), conditions, rng)
            kept = run.t <= left
            runs.append(Trace(run.t[kept], {name: run[name][kept] for name in run.columns}, meta=run.meta))
            sides, left = measure_sides(runs), left - runs[-1].seconds
        return sides, MOST_SECONDS - left

    def _play(self, level: str, number: int, conditions: Conditions, rng: np.random.Generator) -> Trace:
        if self.outsider is None:
            return self.body.play([level], conditions, rng)[0]
        limits: dict[str, Any] = self.body.in_tilt(conditions)
        traits = self.outsider.traits._replace(**limits)
        # A bench player learns and tires along a visit, so this run is the one at its place in a visit of four.
        visit = replace(self.outsider, traits=traits).visit(
            [level] * 2 * len(MEASURING_LEVELS), int(rng.integers(2**31))
        )
        return visit[number].with_meta({**visit[number].meta, **conditions.meta()})


def families_for(seed: int, quick: bool) -> list[tuple[str, str]]:
    """Each with its group. The kept-out ones play only in the final measurement, which is at seed 0."""
    if quick:
        return [(HUMAN, HUMAN)]
    return [(group, family) for group, own in GROUPS.items() for family in own if own is not KEPT_OUT or seed == 0]


def draw_person(family: str, seed: int, index: int) -> Person:
    """The body has sizes that fit on a board. A `human` style is drawn from the model's whole range."""
    rng = stream(seed, f"body of {family}", index)
    reach = {side: rng.uniform(*((45, 110) if axis == 0 else (35, 80))) for side, (axis, _) in SIDES.items()}
    (x, y), (bias_x, bias_y) = rng.uniform(-20, 20, 2), rng.uniform(-8, 8, 2)
    style, outsider = (random_person(seed, index), None) if family == HUMAN else ({}, draw_player(family, seed, index))
    body = Patient(style, reach, rng.uniform(2, 8), rng.uniform(0, 4), (x, y), (bias_x, bias_y))
    return Person(body, outsider, rng.uniform(0, _MOST_TIRING))
