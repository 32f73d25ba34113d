"""What the games made of decisions share. One other choice changes all that follows, so runs are never compared
moment by moment. They are compared in two other ways:

- Free-running, as the signal `play`: the candidate plays a whole game, and both games are boiled down to vectors.
- Teacher-forced, as every other signal: the candidate is led through the recording, and forecasts each decision.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, pairwise, starmap
from typing import Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import LIKELIHOOD, Fitness, Objective, Stage
from bclone.controllers.parameters import Params
from bclone.core.contract.domain import Domain
from bclone.core.contract.energy import energy
from bclone.core.contract.parts.likelihoods import Likelihood
from bclone.core.seeds import derive
from bclone.traces.distances import cosine, mean_distance
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats, Trace

#: A finished game in the domain's own working form.
Game = TypeVar("Game")
#: From one candidate's numbers to its scores, shape (recordings, stretches).
_Scorer = Callable[[Floats], Floats]

PLAY, CHOICES = "play", "choices"
# A few recordings are too few to resample, so the decisions of each are scored in stretches.
_STRETCHES = 6
# A model may rule a choice out, and one such slip must not outweigh all the rest.
_LEAST_PROBABILITY = 0.001


class Forecast(NamedTuple):
    """Recorded decisions, and the way to predict them.

    Attributes:
        recorded: What the player did, shape (decisions, width). For a choice, a row is one-hot.
        predict: From a candidate's numbers to what it expects of itself, in the same shape.
    """

    recorded: Floats
    predict: Callable[[Floats], Floats]


class EventDomain(Domain, Generic[Game]):
    """A game made of decisions.

    Attributes:
        least_spread: A feature that varies less in the recordings is scaled as if it varied this much.
        free_samples: The most plays of each recording behind a whole-run error.
        forced_samples: Passes over each recording, where a forecast needs random numbers.
        bears_on: For a forced signal that sees only some parameters, their groups.
    """

    scales_by_recordings = True
    least_spread: float = 0.1
    free_samples: int = 4
    forced_samples: int = 1
    bears_on: Mapping[str, tuple[str, ...]] = {}

    def __init__(self) -> None:
        self._games: WeakKeyDictionary[Trace, Game] = WeakKeyDictionary()

    @abstractmethod
    def read(self, trace: Trace) -> Game:
        """Replay a recording's moves. Raises InputError unless they give exactly the recording."""

    @abstractmethod
    def write(self, game: Game) -> Trace: ...

    @abstractmethod
    def perform(self, agent: Agent, numbers: Floats, like: Game, seed: int) -> Game:
        """A new game under the conditions of another."""

    @abstractmethod
    def summary(self, game: Game) -> Floats:
        """The free-running vectors, shape (stretches of time, features)."""

    @abstractmethod
    def forecast(self, agent: Agent, game: Game, signal: str, samples: int, seed: int) -> Forecast: ...

    def standardiser(self, training: Sequence[Floats], centred: bool) -> Callable[[Floats], Floats]:
        """Puts the features on one scale."""
        rows = np.vstack(training)
        centre, spread = rows.mean(axis=0), np.maximum(rows.std(axis=0), self.least_spread)
        return lambda vectors: (vectors - centre) / spread

    def game_of(self, trace: Trace) -> Game:
        if trace not in self._games:
            self._games[trace] = self.read(trace)
        return self._games[trace]

    def prepare(self, trace: Trace, level: object) -> Trace:
        if level is not None:
            raise trace.error(f"a recording of '{self.name}' holds its own level, so it takes no other.")
        self.game_of(trace)
        return trace

    def replay(self, agent: Agent, params: Params, recording: Trace, seed: int, engine: str) -> Trace:
        return self.remembered(self.perform(agent, agent.space.numbers(params), self.game_of(recording), seed))

    def rehearse(self, agent: Agent, params: Params, recording: Trace, seed: int) -> Trace:
        """Writing the events out takes longer than playing them, and the measures only need the game."""
        token = Trace([0.0], events=[{"event": "rehearsal"}])
        self._games[token] = self.perform(agent, agent.space.numbers(params), self.game_of(recording), seed)
        return token

    def remembered(self, game: Game) -> Trace:
        """Its trace, which then need not be read."""
        trace = self.write(game)
        self._games[trace] = game
        return trace

    def sample(self, trace: Trace, signal: str) -> Floats:
        if signal != PLAY:
            raise InputError(f"'{signal}' compares an agent with a recording. Two runs are compared on '{PLAY}'.")
        return self.summary(self.game_of(trace))

    def distance(self, a: Trace, b: Trace, fitness: Fitness) -> float:
        if callable(fitness.distance):
            return float(fitness.distance(a, b))
        first, second = [[self.sample(run, signal) for signal in fitness.signals][-1] for run in (a, b)]
        if first.shape[1] != second.shape[1]:
            raise b.error("these runs are of different levels, and cannot be compared.")
        kind = "cosine" if fitness.distance == "cosine" else "euclidean"
        standard = self.standardiser([first, second], kind == "cosine")
        return fitness.signals[PLAY] * mean_distance(standard(first), standard(second), kind)

    def verdict(self, samples: int = 1) -> Fitness:
        return Fitness({PLAY: 1.0}, samples=min(samples, self.free_samples))

    def yardstick(self, recordings: Sequence[Trace]) -> Fitness:
        return Fitness({CHOICES: 1.0}, samples=self.forced_samples)

    def stages(self, agent: Agent, recordings: Sequence[Trace]) -> list[Stage]:
        exact = self.likelihood(agent, recordings) is not None
        return [Stage(Fitness({CHOICES: 1.0}, LIKELIHOOD) if exact else self.yardstick(recordings), 1.0)]

    def stages_on(self, signals: Mapping[str, float], agent: Agent, stages: list[Stage]) -> list[Stage]:
        samples = self.free_samples if PLAY in signals else self.forced_samples
        only = None
        if all(signal in self.bears_on for signal in signals):
            groups = [group for signal in signals for group in self.bears_on[signal]]
            only = tuple(name for name, entry in agent.space.items() if entry.group in groups)
        return [Stage(replace(stages[0].fitness, signals=signals, samples=samples), 1.0, only)]

    def stages_by_signal(self, agent: Agent, shares: Mapping[str, float]) -> list[Stage]:
        """One stage for each signal, on the parameters that it bears on."""
        plain = [Stage(self.yardstick([]), 1.0)]
        return [
            self.stages_on({signal: 1.0}, agent, plain)[0]._replace(share=share) for signal, share in shares.items()
        ]

    def paired(self, recordings: Sequence[Trace], clones: Sequence[Trace]) -> tuple[list[tuple[Game, Game]], str]:
        """For a picture: each recorded game with its clone's, and the label of the recorded ones."""
        from bclone.core.display.figures import label_for

        return [(self.game_of(a), self.game_of(b)) for a, b in zip(recordings, clones, strict=True)], label_for(
            recordings
        )

    def describe(self, fitness: Fitness) -> str:
        if fitness.distance == LIKELIHOOD:
            return str(fitness)
        return " and ".join("whole runs" if signal == PLAY else f"recorded {signal}" for signal in fitness.signals)

    def objective(self, agent: Agent, recordings: Sequence[Trace], fitness: Fitness, seed: int) -> Objective:
        if fitness.window:
            raise InputError(f"the {self.name} domain has no windows. Its signal '{CHOICES}' takes their place.")
        games = [self.game_of(recording) for recording in recordings]
        stretches = 1 if PLAY in fitness.signals else _STRETCHES
        scorers = [
            (weight, self._free(agent, games, fitness, seed))
            if signal == PLAY
            else (weight, self._forced(agent, games, fitness, seed, signal, stretches))
            for signal, weight in fitness.signals.items()
        ]

        # Where most parameters are flags and choices, a search often asks twice.
        @lru_cache(1024)
        def score_one(numbers: tuple[float, ...]) -> Floats:
            return np.ravel(sum(weight * scorer(np.array(numbers)) for weight, scorer in scorers))

        def score(batch: Floats) -> Floats:
            return np.array([score_one(tuple(row)) for row in batch])

        return Objective(score, np.arange(len(games)).repeat(stretches))

    def likelihood(self, agent: Agent, recordings: Sequence[Trace]) -> Likelihood | None:
        if not self.forecasts_exactly(agent):
            return None
        games = [self.game_of(run) for run in recordings]
        forecasts = [self.forecast(agent, game, CHOICES, 1, 0) for game in games]
        chances = self.chances(agent, games, forecasts)

        def log_losses(numbers: Floats) -> Floats:
            return -np.log(np.maximum(chances(numbers), _LEAST_PROBABILITY))

        runs = np.arange(len(forecasts)).repeat([len(each.recorded) for each in forecasts])
        return Likelihood(log_losses, runs, smooth=False) if len(runs) else None

    def chances(self, agent: Agent, games: Sequence[Game], forecasts: Sequence[Forecast]) -> Callable[[Floats], Floats]:
        """From a candidate's numbers to the probability of each recorded choice."""
        taken = [(each.predict, np.flatnonzero(each.recorded)) for each in forecasts]
        return lambda numbers: np.concatenate([predict(numbers).take(places) for predict, places in taken])

    def forecasts_exactly(self, agent: Agent) -> bool:
        """Whether its forecast of a choice is its true probability, and not a guess from a few samples."""
        return False

    def _free(self, agent: Agent, games: Sequence[Game], fitness: Fitness, seed: int) -> _Scorer:
        kind = "cosine" if fitness.distance == "cosine" else "euclidean"
        summaries = [self.summary(game) for game in games]
        plays = fitness.samples if agent.random else 1
        standards = {
            width: self.standardiser([each for each in summaries if each.shape[1] == width], kind == "cosine")
            for width in {each.shape[1] for each in summaries}
        }

        def score_game(numbers: Floats, index: int) -> float:
            standard = standards[summaries[index].shape[1]]
            seeds = (derive(seed, f"sample {count}", index) for count in range(plays))
            played = [standard(self.summary(self.perform(agent, numbers, games[index], each))) for each in seeds]
            pairs = combinations(played, 2) if fitness.distance == "energy" else ()
            to_recording = sum(mean_distance(standard(summaries[index]), each, kind) for each in played)
            return energy(to_recording, float(sum(mean_distance(a, b) for a, b in pairs)), plays)

        return lambda numbers: np.array([[score_game(numbers, index)] for index in range(len(games))])

    def _forced(
        self, agent: Agent, games: Sequence[Game], fitness: Fitness, seed: int, signal: str, stretches: int
    ) -> _Scorer:
        """The squared Euclidean distance from a forecast to a choice is the Brier score, which is proper."""
        forecasts = [
            self.forecast(agent, game, signal, fitness.samples, derive(seed, "forced", index))
            for index, game in enumerate(games)
        ]
        edges = [-(-np.arange(stretches + 1) * len(each.recorded) // stretches) for each in forecasts]
        slices = [list(starmap(slice, pairwise(each.tolist()))) for each in edges]
        # Every decision counts alike, and the mean over the stretches is the mean over the decisions.
        share = len(games) * stretches / max(sum(len(each.recorded) for each in forecasts), 1)

        def misses(forecast: Forecast, parts: list[slice], numbers: Floats) -> list[float]:
            predicted = forecast.predict(numbers)
            if fitness.distance == "cosine":
                angles = cosine(predicted, forecast.recorded)
                return [angles[part].sum() for part in parts]
            gaps = predicted - forecast.recorded
            return [float(np.vdot(gaps[part], gaps[part])) for part in parts]

        return lambda numbers: (
            share * np.array([misses(*each, numbers) for each in zip(forecasts, slices, strict=True)])
        )
