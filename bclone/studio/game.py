"""One live run on Pymunk. The recording holds the very tilts that were applied, so it replays exactly."""

import secrets
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from bclone.board.coaching.stalls import StallWatch
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.dose import PauseCause
from bclone.clinic.measures.stance import board_columns, centre_of_pressure
from bclone.games.balance.domain import Balance
from bclone.physics.balance.board import DT, OUTCOMES, PLAYING, Run, board_of, is_wall, locate, outcome
from bclone.physics.balance.level import Level
from bclone.physics.balance.pymunk_world import PymunkWorld
from bclone.physics.balance.recordings import trace_of
from bclone.studio.signposts import Signposts
from bclone.traces.posturography.loads import LIGHTEST_KG
from bclone.traces.trace import Trace

Load = Annotated[float, Field(ge=0, le=1000)]
Loads = tuple[Load, Load, Load, Load]


class Game:
    def __init__(self, level: Level, conditions: Conditions, notes: Mapping[str, str]) -> None:
        self._notes = notes
        self._level, self._board, self._conditions = level, board_of(level), conditions
        self._world, self._seed = PymunkWorld(level), secrets.randbits(31)
        self._ball = self._world.reset(self._seed)
        self._tilt = 0j
        self._loads: Loads | None = None
        self._rows: list[tuple[complex, complex, Loads | None]] = []
        self._pauses: list[tuple[float, PauseCause]] = []
        self._stalls = StallWatch(self._ball.position)
        self._signposts = Signposts(level)

    def steer(self, tilt: tuple[float, float] | None, loads: Loads | None) -> bool:
        """Whether the input is usable. A board must send loads, and somebody must stand on it."""
        if scale := self._conditions.tilt_scale_mm:
            if loads is None or sum(loads) < LIGHTEST_KG:
                return False
            x, y = (centre_of_pressure(np.array(loads)) - (self._conditions.centre_mm or 0.0)) / scale
            tilt, self._loads = (float(x), float(y)), loads
        if tilt is not None:
            self._tilt = complex(*(min(max(part, -1.0), 1.0) for part in tilt))
        return tilt is not None

    def step(self) -> None:
        self._rows.append((self._ball.position, self._tilt, self._loads))
        self._ball = self._world.step(self._tilt)
        self._stalls.see(self.seconds, self._ball.position)

    def note_pause(self, cause: PauseCause) -> None:
        self._pauses.append((self.seconds, cause))

    @property
    def seconds(self) -> float:
        return round(self._ball.step * DT, 2)

    @property
    def over(self) -> bool:
        return outcome(self._board, self._ball) != PLAYING

    @property
    def outcome(self) -> str:
        return OUTCOMES[outcome(self._board, self._ball)] if self.over else "stopped"

    def view(self) -> dict[str, Any]:
        """The next position is already settled, so the page can draw towards it without lagging a step."""
        ball = self._ball
        following = ball.position + (ball.velocity + ball.push) * DT
        vectors = {"at": ball.position, "next": following, "tilt": self._tilt}
        stuck = self._stalls.stalled and not self.over
        way = self._signposts.way_from(*locate(self._board, ball.position)) if stuck else None
        return {"seconds": self.seconds, "way": way, **{name: (each.real, each.imag) for name, each in vectors.items()}}

    def trace(self) -> Trace:
        positions, tilts, loads = zip(*self._rows, (self._ball.position, *self._rows[-1][1:]), strict=True)
        played = trace_of(Run(np.array(positions), np.array(tilts), PLAYING), self._level)
        notes = {
            "domain": Balance.name,
            "rules": Balance.rules,
            **self._notes,
            **played.meta,
            **self._conditions.meta(),
        }
        notes |= {"outcome": self.outcome, "seed": self._seed}
        if self._pauses:
            times, causes = zip(*self._pauses, strict=True)
            notes |= {"paused_at": " ".join(map(str, times)), "paused_for": " ".join(causes)}
        return Trace(played.t, {**played.columns, **(board_columns(np.array(loads)) if loads[0] else {})}, meta=notes)


def rehearse(level: Level) -> None:
    """The first step and the first contact of all are compiled, which must not happen in play."""
    board, ball = board_of(level), PymunkWorld(level).step(0j)
    outcome(board, ball)
    is_wall(board, *locate(board, ball.position))
