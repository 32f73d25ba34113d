"""Previews of a Gymnasium game, whose runs are far cheaper together."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from typing import Any

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Clone
from bclone.core.play.doubt import smoothed
from bclone.core.play.previewer import PLAYS_FOR_A_CHANCE, Previewer
from bclone.core.play.win_rates import draws_for
from bclone.core.seeds import derive
from bclone.games.gym.conditions import Conditions
from bclone.games.gym.episodes import MOST_TOGETHER
from bclone.traces.trace import Trace

#: One run on a level for each set of parameters and its seed.
Play = Callable[[Agent, Sequence[Params], Any, Sequence[int]], list[Trace]]

_MOST_RUNS_A_CONDITION = 4


class GymPreviewer(Previewer):
    how_to_win = "Put `is_success` into the `info` of an episode's last step, override `won`, or use simulate."

    def __init__(self, play: Play) -> None:
        self._play = play

    def runs(self, clone: Clone, level: Any, runs: int, seed: int) -> Iterator[Trace]:
        draws = clone.turns(seed)[: draws_for(clone, runs)]
        for first in range(0, runs, MOST_TOGETHER):
            indices, played = range(first, min(first + MOST_TOGETHER, runs)), dict[int, Trace]()
            for agent in dict.fromkeys(draw.agent for draw in draws):
                own = sorted((n for n in indices if draws[n % len(draws)].agent is agent), key=lambda n: n % len(draws))
                params, seeds = [draws[n % len(draws)].params for n in own], [derive(seed, "run", n) for n in own]
                played.update(zip(own, self._play(agent, params, level, seeds), strict=True))
            yield from map(played.pop, indices)

    def always_alike(self, clone: Clone, examples: Sequence[Trace]) -> bool:
        """The game has a chance of its own."""
        return False

    def beyond_recordings(self, clone: Clone, examples: Sequence[Trace]) -> list[str]:
        return Conditions.of(examples[0]).beyond(clone.profile.experience) if clone.profile else []

    def chances(self, clone: Clone, recordings: Sequence[Trace], seed: int) -> list[float]:
        """Runs under the same conditions share their plays."""
        game, alike, wins = clone.domain, defaultdict(list), defaultdict(list)
        for run in recordings:
            alike[game.task(run)].append(run)
        runs = [run for own in alike.values() for run in own[-_MOST_RUNS_A_CONDITION:]]
        for turn, (_, agent, params) in zip(range(PLAYS_FOR_A_CHANCE), cycle(clone.draws)):
            seeds = [derive(seed, f"chance {turn}", number) for number in range(len(runs))]
            for run, play in zip(runs, game.rehearse_many(agent, [params] * len(runs), runs, seeds), strict=True):
                wins[game.task(run)].append(game.won(play))
        return [smoothed(sum(own := wins[game.task(run)]), len(own)) for run in recordings]
