"""What the game's designer has: one table of telemetry, the maps that were played, and new ones."""

import csv
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bclone.experiments.telemetry.stand_in.game import RATE, attempts
from bclone.experiments.telemetry.stand_in.maps import TILE_PIXELS, TIME_LIMIT, Tiles, random_map, tiled_json
from bclone.experiments.telemetry.stand_in.players import Player, random_players

_COLUMNS = ("user_id", "map", "attempt", "time", "pos_x", "pos_y", "tilt_x", "tilt_y", "result")
_FRAMES_A_ROW = 2


class Truth(NamedTuple):
    """What only the game knows."""

    #: For each player's id, their type and their values.
    players: dict[str, tuple[str, Player]]
    maps: dict[str, Tiles]
    new_maps: dict[str, Tiles]


def write_sample(
    folder: Path, seed: int, players: int = 20, maps: int = 5, new_maps: int = 30, attempts_each: int = 4
) -> Truth:
    """Positions are in pixels, and each map lies at its own place in the game's world."""
    rng = np.random.default_rng(seed)
    truth = Truth(
        {f"simulated-{number:02}": each for number, each in enumerate(random_players(players, rng), 1)},
        {f"stage-{n}": random_map(danger, rng) for n, danger in enumerate(np.linspace(0.1, 0.9, maps), 1)},
        {f"draft-{n:02}": random_map(rng.random(), rng) for n in range(1, new_maps + 1)},
    )
    for name, group in (("maps", truth.maps), ("new-maps", truth.new_maps)):
        (folder / name).mkdir(parents=True)
        for stem, tiles in group.items():
            (folder / name / f"{stem}.tmj").write_text(tiled_json(tiles), encoding="utf-8")
    corners = {name: complex(*rng.integers(-3000, 3000, 2)) for name in truth.maps}
    with (folder / "telemetry.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(_COLUMNS)
        for user, (_, player) in truth.players.items():
            for name, tiles in truth.maps.items():
                for number, (result, frames) in enumerate(attempts(tiles, player, attempts_each, rng), 1):
                    logged = np.union1d(np.arange(0, len(frames), _FRAMES_A_ROW), [len(frames) - 1])
                    ball, tilt = corners[name] + TILE_PIXELS * frames[logged, 0], frames[logged, 1]
                    values = np.column_stack([logged / RATE, ball.real, ball.imag, tilt.real, tilt.imag]).round(3)
                    table.writerows([user, name, number, *row, result] for row in values.tolist())
    return truth


def pass_rate(
    truth: Truth, tiles: Tiles, count: int, rng: np.random.Generator, time_limit: float = TIME_LIMIT
) -> float:
    """Of `count` attempts by each player."""
    played = (attempts(tiles, player, count, rng, time_limit) for _, player in truth.players.values())
    return float(np.mean([result == "complete" for own in played for result, _ in own]))
