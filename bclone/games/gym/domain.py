"""A Gymnasium environment and some models behind the domain contract."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bclone.controllers.agent import Agent
from bclone.controllers.controller import Controller
from bclone.controllers.fitness import LIKELIHOOD, Fitness, Objective, Stage
from bclone.controllers.gym.history import Episode, History
from bclone.controllers.gym.linear import linear_agent
from bclone.controllers.parameters import Params
from bclone.core.contract.concerns import Concern, Examined
from bclone.core.contract.domain import Domain
from bclone.core.contract.parts.checking import Replicator
from bclone.core.contract.parts.likelihoods import Likelihood
from bclone.core.contract.parts.outcomes import Skill
from bclone.core.contract.statistic import Statistic
from bclone.core.seeds import derive
from bclone.games.gym import distributions, run_statistics
from bclone.games.gym.environment import Environment, Restore, has_plain_state, maker, restore_plain_state
from bclone.games.gym.episodes import SIDE_BY_SIDE, Start, play_episodes
from bclone.games.gym.minari_sets import minari_set, read_minari
from bclone.games.gym.recordings import Recorder
from bclone.games.gym.scoring import STEP_SECONDS, piecewise_objective
from bclone.games.gym.survey import Survey, disobeys, layout_of, observation_names, starts_alike, survey
from bclone.games.gym.tidy import read_tidy
from bclone.traces.errors import InputError
from bclone.traces.folders import files_in
from bclone.traces.storage import load
from bclone.traces.trace import Floats, Trace

_WINDOW_STEPS = 8


class GymDomain(Domain):
    """Makes a Gymnasium environment a domain. In traces and windows, one step counts as 0.1 s.

    A model that states its probabilities is fitted by the likelihood of the recorded actions. Any other is matched on
    those actions, and then on short windows if the state can be restored. Recordings without actions are matched on
    windows, or else on whole runs.

    Args:
        name: For traces and profiles.
        env: An id for `gymnasium.make`, a function that makes the environment, or an environment. Of that,
            each thread plays on its own deep copies.
        agents: Each with a `policy`, a `controller` or a `distribution`. Without any, the built-in `linear` plays.
        restore: Takes the environment and an observation, and sets the state that gave it. It is not needed where
            `env.unwrapped.state` is the observation.
        names: Of the observations, for the built-in model's parameters and for the columns of a table.
    """

    replicates = 12
    runs_at_once = SIDE_BY_SIDE
    compiled = False
    # In a task of choices, the observations may not depend on the actions at all.
    error_shows_all = False

    def __init__(
        self, name: str, env: Any, *agents: Agent, restore: Restore | None = None, names: Sequence[str] | None = None
    ) -> None:
        if not all(map(self.can_run, agents)):
            raise InputError("an agent of a Gymnasium domain needs a policy, a controller or a distribution.")
        self._make = maker(env)
        self._restore = restore or (restore_plain_state if has_plain_state(self._make()) else None)
        self._local = threading.local()
        self._names = observation_names(self._game(), names)
        agents = agents or (linear_agent(layout_of(self._game(), self._names, self._survey)),)
        self.name, self.agents = name, {agent.name: agent for agent in agents}
        self.signals = self._recorder.signals

    def __getstate__(self) -> dict[str, Any]:
        """A worker process makes its own environments."""
        return vars(self) | {"_local": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _local=threading.local())

    def can_run(self, agent: Agent) -> bool:
        return bool(agent.policy or agent.distribution) or isinstance(agent.controller, Controller)

    def recording(
        self,
        observations: ArrayLike,
        actions: ArrayLike | None = None,
        *,
        seed: int | None = None,
        rewards: ArrayLike | None = None,
    ) -> Trace:
        """One episode from plain arrays.

        Args:
            observations: Shape (steps, ...) or (steps + 1, ...); each is the one that its action answered.
            actions: Shape (steps, ...).
            seed: What the environment was reset with. Without it or a way to restore, a replay starts elsewhere.
            rewards: What each action earned, shape (steps,).
        """
        return self._recorder.from_arrays(observations, actions, seed, rewards)

    def load_recordings(self, source: Any, observations: Sequence[str] | None = None) -> list[Trace]:
        """Episodes from a tidy table, from a Minari data set, or from bclone's own traces, or from a folder of files.

        Args:
            source: A path, a `MinariDataset`, or `minari:ID` for one that Minari keeps on this machine.
            observations: The table's columns that hold the observation, in the game's order.
        """
        game = self._game()
        if (dataset := minari_set(source)) is not None:
            return [self._recorder.from_table(each, None) for each in read_minari(dataset, game)]
        found = []
        for file in files_in(Path(source)):
            episodes = read_tidy(file, self._names, game.columns, observations)
            found += load(file) if episodes is None else [self._recorder.from_table(each, file) for each in episodes]
        return found

    def play(self, agent: Agent, params: Params, level: Any, seed: int, engine: str) -> Trace:
        return self._play(agent, params, [_fresh_start(seed)])[0]

    def play_many(self, agent: Agent, params: Params, level: Any, seeds: Sequence[int], engine: str) -> list[Trace]:
        if not agent.distribution:
            return super().play_many(agent, params, level, seeds, engine)
        return self._play(agent, params, list(map(_fresh_start, seeds)))

    def replay(self, agent: Agent, params: Params, recording: Trace, seed: int, engine: str) -> Trace:
        return self._play(agent, params, [self._start_of(recording, seed)])[0]

    def replay_many(
        self, agent: Agent, params: Params, recordings: Sequence[Trace], seeds: Sequence[int], engine: str
    ) -> list[Trace]:
        if not agent.distribution:
            return super().replay_many(agent, params, recordings, seeds, engine)
        return self._play(agent, params, list(map(self._start_of, recordings, seeds)))

    def replicator(self, agent: Agent, recordings: Sequence[Trace]) -> Replicator:
        if not agent.distribution:
            return super().replicator(agent, recordings)

        def measure(numbers: Floats, seed: int) -> list[Floats]:
            seeds = [derive(seed, "run", n) for n in range(len(recordings))]
            return list(
                map(self.measure_run, self.replay_many(agent, agent.space.params(numbers), recordings, seeds, ""))
            )

        return lambda batch, seeds: np.array([measure(*pair) for pair in zip(batch, seeds, strict=True)])

    def likelihood(self, agent: Agent, recordings: Sequence[Trace]) -> Likelihood | None:
        if not (agent.states_probabilities and self._recorder.have_actions(recordings)):
            return None
        game, episodes = self._game(), list(map(self._recorder.episode, recordings))
        history, actions = History._of(episodes), np.vstack([each.actions[:-1] for each in episodes])

        def log_losses(numbers: Floats) -> Floats:
            with np.errstate(all="ignore"):
                stated = distributions.stated(game, agent, agent.space.params(numbers), history)
                return distributions.log_losses(game, stated, actions)

        return Likelihood(log_losses, (history.step == 0).cumsum() - 1)

    def examine(self, runs: Mapping[int, Trace]) -> Examined:
        recordings = list(runs.values())
        if self._recorder.have_actions(recordings) and disobeys(
            self._game(), list(map(self._recorder.episode, recordings))
        ):
            problem = (
                f"The recorded actions do not lead to the recorded observations in '{self.name}'. Check the game, the "
                "columns' order and units, and that each action stands beside the observation that it answered."
            )
            return Examined({}, (Concern(problem, serious=True),))
        return super().examine(runs)

    def may_repeat(self) -> bool:
        return starts_alike(self._game())

    def skill_in(self, recordings: Sequence[Trace]) -> Skill:
        """The return. Where none was recorded, the length, which tells it if every step earns the same."""
        each_step = self._survey.steady_reward
        recorded = all("reward" in run.columns for run in recordings)
        if recorded and not (each_step and all((run["reward"][:-1] == each_step).all() for run in recordings)):
            return Skill("the return", [float(run["reward"].sum()) for run in recordings], 1)
        lengths = [len(run) - 1.0 for run in recordings]
        return Skill("the length of an episode", lengths, int(np.sign(each_step or 0)))

    def sample(self, trace: Trace, signal: str) -> Floats:
        return trace.stack(self.signals[signal])

    def stages(self, agent: Agent, recordings: Sequence[Trace]) -> list[Stage]:
        if agent.states_probabilities and self._recorder.have_actions(recordings):
            return [Stage(Fitness({"action": 1.0}, LIKELIHOOD), 1.0)]
        stages = self._piecewise_stages(agent.random, recordings)
        # A controller would have to follow its recording up to each window anew.
        return (stages[:1] if agent.controller else stages) or super().stages(agent, recordings)

    def _piecewise_stages(self, random: bool, recordings: Sequence[Trace]) -> list[Stage]:
        kind: dict[str, Any] = {"distance": "energy", "samples": 4} if random else {}
        stages = []
        if self._recorder.have_actions(recordings):
            stages.append(Stage(Fitness({"action": 1.0}, window=STEP_SECONDS, **kind), 0.8))
        if self._restore:
            stages.append(Stage(Fitness({"observation": 1.0}, window=_WINDOW_STEPS * STEP_SECONDS, **kind), 0.2))
        if not stages and not all("reset_seed" in recording.meta for recording in recordings):
            raise InputError("without actions or `restore`, each recording needs the seed that it was reset with.")
        return stages

    def yardstick(self, recordings: Sequence[Trace]) -> Fitness:
        stages = self._piecewise_stages(True, recordings)
        return stages[-1].fitness if stages else replace(self.verdict(4), distance="energy")

    def objective(self, agent: Agent, recordings: Sequence[Trace], fitness: Fitness, seed: int) -> Objective:
        if not fitness.window:
            return super().objective(agent, recordings, fitness, seed)
        if not self._restore and (fitness.window > STEP_SECONDS or "observation" in fitness.signals):
            raise InputError(
                f"the {self.name} domain cannot start in mid-run, so it has no windows. Give it `restore`."
            )
        if "action" in fitness.signals and not self._recorder.have_actions(recordings):
            raise InputError("the recordings hold no actions to compare.")
        return piecewise_objective(self._game, agent, list(map(self._recorder.episode, recordings)), fitness, seed)

    def run_statistics(self, recordings: Sequence[Trace]) -> Sequence[Statistic]:
        observations = np.vstack([self.sample(run, "observation") for run in recordings])
        actions = [rows for rows in map(self._recorder.actions, recordings) if rows is not None]
        returns = [float(run["reward"].sum()) for run in recordings if "reward" in run.columns]
        return run_statistics.statistics_for(
            observations, np.vstack(actions) if actions else None, returns, self._game().discrete, self._names
        )

    def measure_run(self, trace: Trace) -> Floats:
        total_reward = float(trace["reward"].sum()) if "reward" in trace.columns else np.nan
        return run_statistics.measure(
            self.sample(trace, "observation"), self._recorder.actions(trace), total_reward, self._game().discrete
        )

    def _game(self) -> Environment:
        if not hasattr(self._local, "game"):
            self._local.game = Environment(self._make, self._restore)
        return self._local.game

    @property
    def _recorder(self) -> Recorder:
        return Recorder(self.name, self._game())

    @cached_property
    def _survey(self) -> Survey:
        return survey(self._game())

    def _start_of(self, recording: Trace, seed: int) -> Start:
        if (known := recording.meta.get("reset_seed", "")).isdecimal():
            return Start(int(known), seed)
        return Start(seed, seed, Episode(*(column[:1] for column in self._recorder.episode(recording))))

    def _play(self, agent: Agent, params: Params, starts: Sequence[Start]) -> list[Trace]:
        return [
            self._recorder.trace(
                {"observation": seen, "action": taken}, {"reward": rewards}, {"reset_seed": start.seed}
            )
            for start, (seen, taken, rewards) in zip(
                starts, play_episodes(self._game(), agent, params, starts), strict=True
            )
        ]


def _fresh_start(seed: int) -> Start:
    # The reset's seed goes into the trace, so it must not give the policy's seed away.
    return Start(int(np.random.default_rng([seed, 1]).integers(2**31)), seed)
