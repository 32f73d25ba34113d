"""Stalls: the stretches of a run in which the ball stays in one place, because the player is stuck or idle."""

from dataclasses import dataclass

from bclone.physics.balance.recordings import BALL
from bclone.traces.trace import Trace

#: The ball has stalled once it has stayed for this long within this distance of one place.
STALL_SECONDS, STALL_METRES = 5.0, 0.03


@dataclass
class StallWatch:
    """Follows the ball moment by moment, so that the help in a game and the count afterwards agree."""

    place: complex
    since: float = 0.0
    now: float = 0.0
    _earlier_seconds: float = 0.0

    def see(self, time: float, position: complex) -> None:
        if abs(position - self.place) > STALL_METRES:
            self._earlier_seconds = self.seconds
            self.place = position
            self.since = time
        self.now = time

    @property
    def stalled(self) -> bool:
        return self.now - self.since >= STALL_SECONDS

    @property
    def seconds(self) -> float:
        """The length of all stalls so far, each from its beginning."""
        return self._earlier_seconds + (self.now - self.since if self.stalled else 0.0)


def stalled_seconds(run: Trace) -> float:
    """How long the ball stalled in a run."""
    path = (run.stack(BALL) @ [1, 1j]).tolist()
    watch = StallWatch(path[0])
    for time, position in zip((run.t - run.t[0]).tolist(), path, strict=True):
        watch.see(time, position)
    return watch.seconds
