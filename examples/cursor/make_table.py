"""Writes trials.csv as a lab's logger might. Its people are simulated: each pushes back late, and with a shaky hand."""

import csv
from pathlib import Path

import numpy as np
from cursor import Cursor

#: Each person's gain, delay in steps, and shakiness.
PEOPLE = [(4.0, 4, 1.1), (4.5, 3, 1.2)]
INSTABILITIES, TRIALS = (1.5, 2.0, 2.5, 3.0, 3.5), 10


def trial(env: Cursor, gain: float, delay: int, shakiness: float, rng: np.random.Generator) -> tuple:
    """The position and the action at each step, and whether the trial was won."""
    (position,), _ = env.reset(seed=int(rng.integers(2**31)))
    positions, actions, hand, ended = [], [], 0.0, False
    while not ended:
        positions.append(position)
        wanted = -gain * positions[max(len(positions) - 1 - delay, 0)] + shakiness * rng.standard_t(8)
        hand = float(np.clip(hand + 0.7 * (wanted - hand), -5, 5))
        actions.append(hand)
        (position,), _, lost, over, info = env.step(hand)
        ended = lost or over
    return zip(positions, actions, strict=True), info["is_success"]


rng = np.random.default_rng(0)
with Path("trials.csv").open("w", newline="", encoding="utf-8") as file:
    table = csv.writer(file)
    table.writerow(["person", "trial", "instability", "time", "position", "action", "success"])
    for person, traits in enumerate(PEOPLE, 1):
        for number, instability in enumerate(INSTABILITIES * TRIALS, 1):
            steps, won = trial(Cursor(instability), *traits, rng)
            for step, (position, action) in enumerate(steps):
                values = f"{step * Cursor.dt:.2f}", f"{position:.4f}", f"{action:.4f}"
                table.writerow([f"simulated-{person}", number, instability, *values, int(won)])
