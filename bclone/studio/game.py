"""One live run on Pymunk. The recording holds the very tilts that were applied, so it replays exactly."""

import secrets
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.dose import PauseCause
from bclone.clinic.measures.stance import board_columns, centre_of_pressure
from bclone.games.balance.domain import Balance
from bclone.games.balance.stalls import StallWatch
from bclone.physics.balance.board import DT, OUTCOMES, PLAYING, Run, board_of, cell_at, is_wall, locate, outcome
from bclone.physics.balance.level import Level
from bclone.physics.balance.pymunk_world import PymunkWorld
from bclone.physics.balance.recordings import trace_of
from bclone.studio.ramp_watch import RampWatch
from bclone.studio.scoring import Scoring
from bclone.studio.signposts import Signposts
from bclone.traces.posturography.loads import LIGHTEST_KG
from bclone.traces.trace import Trace

Load = Annotated[float, Field(ge=0, le=1000)]
Loads = tuple[Load, Load, Load, Load]

# In m/s, about one and a half times a usual player's pace.
_TOO_FAST = 0.5
_SECONDS_TO_EASE_OFF = 1.5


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
        self._ramps = RampWatch(level)
        # Probes and fixed levels measure the player's own way and pace, which stars would change.
        self._scoring = Scoring(level) if "session" in notes or level.has_ramps else None

    def steer(self, tilt: tuple[float, float] | None, loads: Loads | None) -> bool:
        """Whether the input is usable. A board must send loads, and somebody must stand on it."""
        if self._conditions.tilt_scale_mm:
            if loads is None or sum(loads) < LIGHTEST_KG:
                return False
            leaning = self._conditions.tilt_at(complex(*centre_of_pressure(np.array(loads))))
            tilt, self._loads = (leaning.real, leaning.imag), loads
        if tilt is not None:
            self._tilt = complex(*(min(max(part, -1.0), 1.0) for part in tilt))
        return tilt is not None

    def step(self) -> None:
        self._rows.append((self._ball.position, self._tilt, self._loads))
        self._ball = self._world.step(self._tilt)
        self._stalls.see(self.seconds, self._ball.position)
        self._ramps.see(self._ball.position, self._tilt)
        if self._scoring:
            self._scoring.see(self._ball.position, self._tilt)

    def note_pause(self, cause: PauseCause) -> None:
        self._pauses.append((self.seconds, cause))

    @property
    def seconds(self) -> float:
        return round(self._ball.step * DT, 2)

    @property
    def over(self) -> bool:
        return outcome(self._board, self._ball) != PLAYING or self._ramps.stuck_at is not None

    @property
    def outcome(self) -> str:
        if (code := outcome(self._board, self._ball)) != PLAYING:
            return OUTCOMES[code]
        return "timeout" if self.over else "stopped"

    @property
    def stars(self) -> list[tuple[float, float]]:
        return [(star.real, star.imag) for star in self._scoring.stars.tolist()] if self._scoring else []

    @property
    def hint(self) -> str | None:
        """How the run was lost. The page has advice for each."""
        if self.outcome == "timeout":
            return "ramp" if self._ramps.stuck_at else "stalled" if self._stalls.stalled else "time"
        if self.outcome != "fell":
            return None
        if self._ramps.seconds_since_crossing < _SECONDS_TO_EASE_OFF:
            return "overshot"
        return "fast" if abs(self._ball.velocity) > _TOO_FAST else "close"

    def ending(self) -> dict[str, Any]:
        return {"outcome": self.outcome, "seconds": self.seconds, "hint": self.hint}

    def view(self) -> dict[str, Any]:
        """The next position is already settled, so the page can draw towards it without lagging a step."""
        ball = self._ball
        following = ball.position + (ball.velocity + ball.push) * DT
        vectors = {"at": ball.position, "next": following, "tilt": self._tilt}
        stuck = self._stalls.stalled and not self.over
        way = self._signposts.way_from(*locate(self._board, ball.position)) if stuck else None
        return {
            "seconds": self.seconds,
            "way": way,
            "ramp": self._ramps.view(),
            "crossed": self._ramps.crossed,
            "scoring": self._scoring and self._scoring.view(self.outcome == "won"),
            **{name: (each.real, each.imag) for name, each in vectors.items()},
        }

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
        if self._scoring:
            notes |= self._scoring.meta(self.outcome == "won")
        if self.hint == "ramp":
            notes["stuck_at_ramp"] = self._ramps.stuck_at
        if self._pauses:
            times, causes = zip(*self._pauses, strict=True)
            notes |= {"paused_at": " ".join(map(str, times)), "paused_for": " ".join(causes)}
        return Trace(played.t, {**played.columns, **(board_columns(np.array(loads)) if loads[0] else {})}, meta=notes)


def rehearse(level: Level) -> None:
    """The first step and the first contact of all are compiled, which must not happen in play."""
    board, ball = board_of(level), PymunkWorld(level).step(0j)
    outcome(board, ball)
    cell_at(board, ball.position)
    is_wall(board, *locate(board, ball.position))
