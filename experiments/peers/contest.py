"""One teacher's recordings, given to bclone and to every peer for the same time on one core."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

import bclone
from bclone.domains.domain import Player
from bclone.experiments.catalogue import Result
from bclone.experiments.peers.network import Game, Network, train
from bclone.experiments.peers.searches import SEARCHES, search
from bclone.players import find_player
from bclone.simulation import replay_all

OURS, NETWORK = "bclone", "MLP"
METHODS = (OURS, NETWORK, *SEARCHES)
#: With more runs than this, the time stays what it was for this many.
_TIMED_RUNS = 3
# An energy distance can be 0 by luck.
_LEAST_ERROR = 0.001

#: From a recording and a number to that many runs of a clone on the same task.
Play = Callable[[bclone.Trace, int], list[bclone.Trace]]


class Contest(NamedTuple):
    game: Game
    start: str
    free: str
    runs: Sequence[bclone.Trace]
    #: From a clone's play to its error on what it never saw.
    judge: Callable[[Play], float]

    def rows(self, counts: Sequence[int], seed: int, quick: bool) -> Iterator[dict[str, Any]]:
        start = find_player(self.start, traces=self.runs)
        noisy, free, seconds = start.agent.random, start.agent.space.select(self.free), 0.0
        self._warm_up(start, free)
        for count in counts:
            runs, began = self.runs[:count], time.perf_counter()
            if count <= _TIMED_RUNS and not quick:
                ours = self._fit(runs, seed, certainty=noisy)
                seconds = time.perf_counter() - began
            else:
                seconds = seconds or 0.5
                ours = self._fit(runs, seed, certainty=False, stop=[f"seconds={seconds}"])
            found = {OURS: ours, **{name: search(name, start, runs, free, seconds, seed) for name in SEARCHES}}
            errors = {
                name: self.judge(_playing(start._replace(params=start.params | params)))
                for name, params in found.items()
            }
            errors[NETWORK] = self.judge(self._acting(train(self.game, start.domain, runs, noisy, seconds, seed), seed))
            yield {"runs": count, "seconds": seconds, **{name: errors[name] for name in METHODS}}

    def _fit(self, runs: Sequence[bclone.Trace], seed: int, **settings: Any) -> dict[str, Any]:
        return bclone.fit(
            runs, agent=self.start, free=self.free, settings=bclone.Settings(**settings), seed=seed, workers=1
        ).params

    def _acting(self, network: Network, seed: int) -> Play:
        return lambda like, plays: self.game.play(network.policy(np.random.default_rng(seed)), like, plays)

    def _warm_up(self, start: Player, free: list[str]) -> None:
        """Compiling must not count as anyone's time."""
        self._fit(self.runs[:1], 0, budget=60, certainty=False)
        search("plain cma", start, self.runs[:1], free, 0, 0)
        actions = self.game.examples(self.runs[0])[1]
        self.game.play(lambda _: actions[:1], self.runs[0], 1)


def _playing(player: Player) -> Play:
    return lambda like, plays: replay_all([player], [like] * plays, 0, "fast")


def medians(rows: list[dict[str, Any]]) -> Result:
    """Over the teachers, with the peer that came nearest."""
    table = []
    for kind, count in dict.fromkeys((row["teacher"], row["runs"]) for row in rows):
        own = [row for row in rows if (row["teacher"], row["runs"]) == (kind, count)]
        middle = {key: float(np.median([row[key] for row in own])) for key in ("seconds", *METHODS)}
        best = min(METHODS[1:], key=middle.__getitem__)
        lost = sum(min(row[name] for name in METHODS[1:]) < row[OURS] for row in own)
        table.append(
            {
                "teacher": kind,
                "runs": count,
                **middle,
                "ours over the best peer": middle[OURS] / max(middle[best], _LEAST_ERROR),
                "beaten by some peer": f"{lost} of {len(own)}",
            }
        )
    return Result(
        table,
        {
            "worst ratio from three runs or fewer": max(
                row["ours over the best peer"] for row in table if row["runs"] <= _TIMED_RUNS
            )
        },
    )
