"""Simulated people for the two tasks. They share no code and no law with the built-in models.

Each is a generator that plays many trials at once: it is sent their observations, and yields their actions.
"""

from collections import deque
from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np

from bclone.traces.trace import Floats

Playing = Generator[Any, Floats, None]


class Balancer(NamedTuple):
    """Moves a hand with mass against the cursor, and judges the cursor's place and speed with errors."""

    kind: str
    delay: float
    stiffness: float
    anticipation: float
    hand_frequency: float
    unsteadiness: float

    @classmethod
    def drawn(cls, number: int, rng: np.random.Generator) -> "Balancer":
        kind = ("intermittent", "predictive", "dead zone", "distracted")[number % 4]
        # Waiting for the next glance is a delay too, and only a slow person needs to predict.
        delay = rng.uniform(0.12, 0.17) + {"intermittent": -0.04, "predictive": 0.12}.get(kind, 0)
        return cls(kind, delay, *rng.uniform((1.5, 0.03, 20, 0.07), (1.9, 0.08, 28, 0.11)).tolist())

    def play(self, seen: Floats, instability: float, dt: float, rng: np.random.Generator) -> Playing:
        count, late = len(seen), round(self.delay / dt)
        sights, moves = deque([np.zeros(count)] * (late + 3), late + 3), deque([np.zeros(count)] * late, late)
        hand, speed, aim, drift, busy = np.zeros((5, count))
        while True:
            sights.append(seen[:, 0] + rng.normal(0, 0.01, count))
            place = sights[2] + self.anticipation * (sights[2] - sights[0]) / (2 * dt)
            busy -= dt
            looks = busy <= 0
            if self.kind == "intermittent":
                busy[looks] = rng.uniform(0.08, 0.22, looks.sum())
            elif self.kind == "distracted":
                busy = np.where(rng.random(count) < 0.5 * dt, rng.uniform(0.1, 0.35, count), busy)
            elif self.kind == "dead zone":
                place = 1.1 * np.sign(place) * np.maximum(np.abs(place) - 0.06, 0)
            else:
                for move in moves:
                    place = place + dt * 0.6 * instability * (place + move)
            aim = np.where(looks, -self.stiffness * place * rng.lognormal(0, 0.15, count), aim)
            drift += -drift * dt / 0.25 + self.unsteadiness * np.sqrt(2 * dt / 0.25) * rng.standard_normal(count)
            for _ in range(4):
                speed += dt / 4 * self.hand_frequency * (self.hand_frequency * (aim + drift - hand) - 1.4 * speed)
                hand = hand + dt / 4 * speed
            moves.append(hand)
            seen = yield (hand + rng.normal(0, 0.004, count)).clip(-2, 2)[:, None]


class Pilot(NamedTuple):
    """Fires when the craft seems to fall faster than is safe at its height."""

    kind: str
    delay: float
    #: The safe speed is that from which this braking, in m/s², would slow the craft to the `touchdown` speed.
    braking: float
    touchdown: float
    misjudgement: float

    @classmethod
    def drawn(cls, number: int, rng: np.random.Generator) -> "Pilot":
        kind = ("intermittent", "predictive", "dead zone", "tapping")[number % 4]
        return cls(kind, *rng.uniform((0.15, 0.6, 0.5, 0.1), (0.35, 1.0, 0.9, 0.2)).tolist())

    def play(self, seen: Floats, gravity: float, dt: float, rng: np.random.Generator) -> Playing:
        count, late = len(seen), round(self.delay / dt)
        sights, presses = deque([seen] * (late + 1), late + 1), deque([np.zeros(count, bool)] * late, late)
        firing, busy, error = np.zeros(count, bool), np.full(count, self.delay), rng.standard_normal(count)
        while True:
            sights.append(seen)
            height, descent = sights[0].T
            error = 0.8 * error + 0.6 * rng.standard_normal(count)
            descent = descent * (1 + self.misjudgement * error)
            for pressed in presses if self.kind == "predictive" else ():
                descent = descent + dt * (2.5 - 6 * pressed)
                height = height - dt * descent
            excess = descent - np.sqrt(self.touchdown**2 + 2 * self.braking * height.clip(0))
            margin = np.where(firing, -0.25, 0.25) if self.kind == "dead zone" else 0
            busy -= dt
            looks = busy <= 0
            wanted = np.where(looks, excess > margin, firing)
            if self.kind == "intermittent":
                busy[looks] = rng.uniform(0.05, 0.3, looks.sum())
            elif self.kind == "tapping":
                busy[wanted & ~firing] = rng.uniform(0.2, 0.45, (wanted & ~firing).sum())
            firing = wanted
            presses.append(firing)
            seen = yield firing.astype(int)


Person = Balancer | Pilot


class Trial(NamedTuple):
    observations: list[Floats]
    actions: list[Any]
    won: bool


def trials_of(person: Person, task: Any, condition: float, count: int, rng: np.random.Generator) -> list[Trial]:
    envs = [task(condition) for _ in range(count)]
    seen = np.array([env.reset(seed=int(rng.integers(2**31)))[0] for env in envs])
    trials, going_on = [Trial([row], [], False) for row in seen.copy()], set(range(count))
    playing = person.play(seen.copy(), condition, task.dt, rng)
    actions = next(playing)
    while going_on:
        for number in sorted(going_on):
            observation, _, *over, info = envs[number].step(actions[number])
            seen[number] = observation
            trials[number].observations.append(observation)
            trials[number].actions.append(actions[number])
            if any(over):
                going_on.remove(number)
                trials[number] = trials[number]._replace(won=bool(info["is_success"]))
        actions = playing.send(seen.copy())
    return trials
