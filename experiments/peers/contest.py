"""One teacher's recordings, given to bclone and to every peer for the same processor time."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy

import bclone
from bclone.core.clones.clone import Clone, Draw
from bclone.core.clones.resolving import find_clone
from bclone.core.contract.registry import domain_of
from bclone.core.play.simulation import replay_all
from bclone.experiments.catalogue import Result
from bclone.experiments.peers.network import Game, Network, train
from bclone.experiments.peers.searches import SEARCHES, search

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
    #: bclone is told no model, and every row takes as long as that default fit.
    default_fit: bool = False
    #: bclone is given it, and the other searches start from its mean.
    prior: bclone.Group | None = None

    def rows(self, counts: Sequence[int], seed: int, quick: bool) -> Iterator[dict[str, Any]]:
        (start,) = find_clone(self.start, domain_of(self.runs), self.prior.mean if self.prior else None).draws
        noisy, free, seconds = start.agent.random, start.agent.space.select(self.free), 0.0
        self._warm_up(start, free, quick)
        for count in counts:
            runs, began = self.runs[:count], time.process_time()
            if (count <= _TIMED_RUNS or self.default_fit) and not quick:
                ours = self._fit(runs, seed, certainty=noisy)
                seconds = time.process_time() - began
            else:
                seconds = seconds or 0.5
                ours = self._fit(runs, seed, certainty=False, stop=[f"seconds={seconds}"])
            values = {name: search(name, start, runs, free, seconds, seed) for name in SEARCHES}
            players = {name: Clone.of(start._replace(params=start.params | params)) for name, params in values.items()}
            # What a user plays is the whole clone, and not its best values alone.
            players[OURS] = find_clone(ours)
            errors = {name: self.judge(_playing(own)) for name, own in players.items()}
            errors[NETWORK] = self.judge(self._acting(train(self.game, start.domain, runs, noisy, seconds, seed), seed))
            yield {"runs": count, "seconds": seconds, **{name: errors[name] for name in METHODS}}

    def _fit(self, runs: Sequence[bclone.Trace], seed: int, **settings: Any) -> bclone.Profile:
        model: dict[str, Any] = {} if self.default_fit else {"agent": self.start, "free": self.free}
        return bclone.fit(runs, prior=self.prior, settings=bclone.Settings(**settings), seed=seed, workers=1, **model)

    def _acting(self, network: Network, seed: int) -> Play:
        return lambda like, plays: self.game.play(network.policy(np.random.default_rng(seed)), like, plays)

    def _warm_up(self, start: Draw, free: list[str], quick: bool) -> None:
        """Compiling must not count as anyone's time."""
        self._fit(self.runs[:1], 0, budget=60, certainty=start.agent.random and not quick)
        search("plain cma", start, self.runs[:1], free, 0, 0)
        actions = self.game.examples(self.runs[0])[1]
        self.game.play(lambda _: actions[:1], self.runs[0], 1)


def _playing(clone: Clone) -> Play:
    return lambda like, plays: replay_all(clone, [like] * plays, 0, "fast")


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
                "mean ratio to it, 90% interval": _ratio_interval([(row[OURS], row[best]) for row in own]),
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


def _ratio_interval(pairs: Sequence[tuple[float, float]]) -> str | None:
    """Of the geometric mean over the teachers, by Student's t."""
    logs = np.log(np.maximum(pairs, _LEAST_ERROR)) @ [1, -1]
    if len(logs) < 2:
        return None
    margin = scipy.special.stdtrit(len(logs) - 1, 0.95) * scipy.stats.sem(logs)
    return "{:.2f} ({:.2f} to {:.2f})".format(*np.exp(logs.mean() + margin * np.array([0, -1, 1])))
