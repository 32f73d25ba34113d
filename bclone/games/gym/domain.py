"""A Gymnasium environment and some models behind the domain contract."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from bclone.controllers.agent import Agent
from bclone.controllers.controller import Controller
from bclone.controllers.fitness import LIKELIHOOD, Fitness, Objective, Stage
from bclone.controllers.gym.history import Episode, History
from bclone.controllers.gym.inputs import Derivations
from bclone.controllers.parameters import Params
from bclone.core.contract.concerns import Concern, Examined
from bclone.core.contract.domain import Domain
from bclone.core.contract.parts.checking import Replicator
from bclone.core.contract.parts.likelihoods import Likelihood
from bclone.core.contract.parts.outcomes import Skill, decides_wins
from bclone.core.contract.parts.reading import Circumstances
from bclone.core.contract.statistic import Statistic
from bclone.core.play.previewer import Previewer
from bclone.core.recordings.labels import Names, names_in
from bclone.core.seeds import derive
from bclone.games.gym import distributions, run_statistics
from bclone.games.gym.conditions import Conditions
from bclone.games.gym.endings import with_limits, with_outcomes
from bclone.games.gym.environment import Environment, Maker, Restore, has_plain_state, restore_plain_state
from bclone.games.gym.episodes import MOST_TOGETHER, SIDE_BY_SIDE, Rules, play_episodes
from bclone.games.gym.minari_sets import minari_set, read_minari
from bclone.games.gym.previewer import GymPreviewer
from bclone.games.gym.recordings import Recorder
from bclone.games.gym.scoring import forgiving, piecewise_objective
from bclone.games.gym.survey import Survey, built_in_agents, disobeys, observation_names, starts_alike, survey
from bclone.games.gym.tables.columns import Wanted
from bclone.games.gym.tables.episodes import read_table
from bclone.games.gym.tables.sheet import is_frame
from bclone.games.gym.watcher import GymWatcher
from bclone.games.gym.worlds import Start
from bclone.traces.errors import InputError
from bclone.traces.folders import files_in
from bclone.traces.storage import load
from bclone.traces.trace import Floats, Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WINDOW_STEPS = 8


class GymDomain(Domain):
    """Makes a Gymnasium environment a domain. Its levels are mappings of conditions, which are its keyword arguments.

    A step lasts the environment's `dt`, or else one frame of its `render_fps`, or else 0.1 s. An episode is won if its
    last `info` has a true `is_success`.

    A model that states its probabilities is fitted by the likelihood of the recorded actions. Any other is matched on
    those actions, and then on short windows if the state can be restored. Recordings without actions are matched on
    windows, or else on whole runs.

    Args:
        name: For traces and profiles.
        env: An id for `gymnasium.make`, a class or function that makes the environment, or an environment. That
            takes no conditions, and each thread plays on its own deep copies.
        agents: Each with a `policy`, a `controller` or a `distribution`. Without any, a built-in model plays: `linear`
            for `Discrete` actions, and `manual` for a `Box`.
        restore: Takes the environment and an observation, and sets the state that gave it. It is not needed where
            `env.unwrapped.state` is the observation.
        names: Of the observations, for the built-in model's parameters and for the columns of a table.
        inputs: What the built-in model weighs in place of the observations, as functions of the observation by name.
            Each entry of that observation is an array of many moments.
    """

    replicates = 12
    runs_at_once = SIDE_BY_SIDE
    compiled = False
    watcher = GymWatcher()
    # In a task of choices, the observations may not depend on the actions at all.
    error_shows_all = False

    def __init__(
        self,
        name: str,
        env: Any,
        *agents: Agent,
        restore: Restore | None = None,
        names: Sequence[str] | None = None,
        inputs: Derivations | None = None,
    ) -> None:
        if not all(map(self.can_run, agents)):
            raise InputError("an agent of a Gymnasium domain needs a policy, a controller or a distribution.")
        if agents and inputs:
            raise InputError("`inputs` are for the built-in model. An agent of your own derives what it needs itself.")
        self._make = Maker(env)
        self._restore = restore or (restore_plain_state if has_plain_state(self._make(Conditions())) else None)
        self._local = threading.local()
        self._names = observation_names(self._game(), names)
        agents = agents or built_in_agents(self._game(), self._names, inputs or {}, self._survey)
        self.name, self.agents = name, {agent.name: agent for agent in agents}
        self.signals = self._recorder.signals

    def __getstate__(self) -> dict[str, Any]:
        """A worker process makes its own environments."""
        return vars(self) | {"_local": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _local=threading.local())

    @property
    def previewer(self) -> Previewer:
        return GymPreviewer(self._preview) if type(self).play is GymDomain.play else Previewer()

    def can_run(self, agent: Agent) -> bool:
        return bool(agent.policy or agent.distribution) or isinstance(agent.controller, Controller)

    def recording(
        self,
        observations: ArrayLike,
        actions: ArrayLike | None = None,
        *,
        seed: int | None = None,
        rewards: ArrayLike | None = None,
        conditions: Mapping[str, object] | None = None,
        won: bool | None = None,
    ) -> Trace:
        """One episode from plain arrays.

        Args:
            observations: Shape (steps, ...) or (steps + 1, ...); each is the one that its action answered.
            actions: Shape (steps, ...).
            seed: What the environment was reset with. Without it or a way to restore, a replay starts elsewhere.
            rewards: What each action earned, shape (steps,).
            conditions: The keyword arguments that the environment was made with.
            won: Without it the game is asked, if the episode can be replayed or its last state restored.
        """
        run = self._recorder.from_arrays(observations, actions, seed, rewards, self.load_level(conditions), won)
        return self._with_outcomes([run])[0]

    def load_recordings(
        self, source: Any, observations: Names = None, conditions: Names = None, by: Names = None
    ) -> list[Trace]:
        """Episodes from a table, a Minari data set or bclone's own traces. The arguments are `load_episodes`'."""
        game, recorder = self._game(), self._recorder
        if not is_frame(source) and (dataset := minari_set(source)) is not None:
            return [recorder.from_table(each, self.load_level) for each in read_minari(dataset, game)]
        columns = names_in(observations), names_in(conditions), names_in(by) or ()
        keywords = [*((columns[1] or ()) if self._make.keywords.takes_others else ()), *self.default_conditions]
        wanted, found = Wanted(self._names, game.columns, keywords, game.dt, *columns), []
        for table in [source] if is_frame(source) else files_in(Path(source)):
            episodes = read_table(table, wanted)
            found += load(table) if episodes is None else [recorder.from_table(e, self.load_level) for e in episodes]
        return found

    @property
    def default_conditions(self) -> dict[str, Any]:
        """The keyword arguments of the environment, each with its default."""
        return dict(self._make.keywords.defaults)

    def load_level(self, level: Any) -> Conditions:
        """From a mapping, or a text such as `speed=2,wind=true`. None gives the defaults."""
        if isinstance(level, str) and all("=" in pair for pair in level.split(",")):
            level = {name.strip(): value for name, _, value in (pair.partition("=") for pair in level.split(","))}
        if not isinstance(level, Mapping | None):
            raise InputError(f"a level of '{self.name}' is its conditions, each as NAME=VALUE, and not {level!r}.")
        return self._make.keywords.checked(level if isinstance(level, Conditions) else Conditions(level))

    def level_for(self, level: Any, experience: Mapping[str, float]) -> Conditions:
        conditions = self.load_level(level)
        unlimited = "most_steps" in experience and "max_episode_steps" not in conditions
        return Conditions(conditions, round(experience["most_steps"])) if unlimited else conditions

    def task(self, recording: Trace) -> Conditions:
        return self.load_level(Conditions.of(recording))

    def situation(self, level: Any) -> tuple[float, ...]:
        return self._make.keywords.situation(self.load_level(level))

    def prepare(self, trace: Trace, level: Any) -> Trace:
        run = super().prepare(trace, None)
        try:
            return self._recorder.on_time(run.with_meta({**run.meta, **level.meta}) if level else run)
        except InputError as error:
            raise trace.error(error.problem) from None

    def circumstances(self, given: Sequence[Trace], fitted: Sequence[Trace]) -> Circumstances:
        limits = [steps for run in fitted if (steps := Conditions.of(run).most_steps)]
        ranges = self._make.keywords.ranges(list(map(self.task, fitted)))
        return Circumstances({}, ranges | ({"most_steps": max(limits)} if limits else {}))

    def play(self, agent: Agent, params: Params, level: Any, seed: int, engine: str) -> Trace:
        return self._play(agent, [params], [_fresh_start(self.load_level(level), seed)])[0]

    def play_many(self, agent: Agent, params: Params, level: Any, seeds: Sequence[int], engine: str) -> list[Trace]:
        if not agent.distribution:
            return super().play_many(agent, params, level, seeds, engine)
        return self._play(agent, [params] * len(seeds), [_fresh_start(self.load_level(level), seed) for seed in seeds])

    def replay(self, agent: Agent, params: Params, recording: Trace, seed: int, engine: str) -> Trace:
        return self._play(agent, [params], [self._start_of(recording, seed)])[0]

    def replay_many(
        self, agent: Agent, params: Params, recordings: Sequence[Trace], seeds: Sequence[int], engine: str
    ) -> list[Trace]:
        if not agent.distribution:
            return super().replay_many(agent, params, recordings, seeds, engine)
        return self._play(agent, [params] * len(seeds), list(map(self._start_of, recordings, seeds)))

    def rehearse_many(
        self, agent: Agent, params: Sequence[Params], recordings: Sequence[Trace], seeds: Sequence[int]
    ) -> list[Trace]:
        if not agent.distribution:
            return super().rehearse_many(agent, params, recordings, seeds)
        starts = {run: self._start_of(run, 0) for run in set(recordings)}
        return self._play(agent, params, list(map(_seeded, map(starts.__getitem__, recordings), seeds)), bulk=True)

    def replicator(self, agent: Agent, recordings: Sequence[Trace]) -> Replicator:
        at_once = max(MOST_TOGETHER // len(recordings), 1)

        def measure(batch: Floats, seeds: Sequence[int]) -> list[Floats]:
            params = [own for own in map(agent.space.params, batch) for _ in recordings]
            all_seeds = [derive(seed, "run", n) for seed in seeds for n in range(len(recordings))]
            return list(map(self.measure_run, self.rehearse_many(agent, params, [*recordings] * len(batch), all_seeds)))

        def measure_all(batch: Floats, seeds: Sequence[int]) -> Floats:
            shares = (slice(first, first + at_once) for first in range(0, len(batch), at_once))
            rows = [row for share in shares for row in measure(batch[share], seeds[share])]
            return np.reshape(rows, (len(batch), len(recordings), -1))

        return measure_all

    def likelihood(self, agent: Agent, recordings: Sequence[Trace]) -> Likelihood | None:
        if not (agent.states_probabilities and self._recorder.have_actions(recordings)):
            return None
        game, episodes = self._game(), list(map(self._recorder.episode, recordings))
        history, actions = History._of(episodes, game.dt), np.vstack([each.actions[:-1] for each in episodes])

        def log_losses(numbers: Floats) -> Floats:
            with np.errstate(all="ignore"):
                stated = distributions.stated(game, agent, agent.space.params(numbers), history)
                return distributions.log_losses(game, stated, actions)

        return Likelihood(log_losses, (history.step == 0).cumsum() - 1)

    def examine(self, runs: Mapping[int, Trace]) -> Examined:
        recordings = with_limits(self._game(), self._survey, self._recorder, self._with_outcomes(list(runs.values())))
        mended = dict(zip(runs, recordings, strict=True))
        if self._recorder.have_actions(recordings) and disobeys(
            self._game(), list(map(self._recorder.episode, recordings)), list(map(self.task, recordings))
        ):
            problem = (
                f"The recorded actions do not lead to the recorded observations in '{self.name}'. Check the game, the "
                "columns' order and units, and that each action stands beside the observation that it answered."
            )
            return Examined(mended, (Concern(problem, serious=True),))
        return Examined(mended, ())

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

    def draw(self, recordings: Sequence[Trace], clones: Sequence[Trace]) -> "Figure":
        from bclone.games.gym.pictures import pairs_figure

        return pairs_figure(self._names, recordings, clones)

    def draw_plays(self, plays: Sequence[Trace]) -> "Figure":
        from bclone.games.gym.pictures import plays_figure

        return plays_figure(self._names, plays, [self.won(play) for play in plays])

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
            stages.append(Stage(Fitness({"action": 1.0}, window=self._game().dt, **kind), 0.8))
        if self._restore:
            stages.append(Stage(Fitness({"observation": 1.0}, window=_WINDOW_STEPS * self._game().dt, **kind), 0.2))
        if not stages and not all("reset_seed" in recording.meta for recording in recordings):
            raise InputError("without actions or `restore`, each recording needs the seed that it was reset with.")
        return stages

    def yardstick(self, recordings: Sequence[Trace]) -> Fitness:
        stages = self._piecewise_stages(True, recordings)
        return stages[-1].fitness if stages else replace(self.verdict(4), distance="energy")

    def objective(self, agent: Agent, recordings: Sequence[Trace], fitness: Fitness, seed: int) -> Objective:
        if not fitness.window:
            return forgiving(super().objective(agent, recordings, fitness, seed))
        if not self._restore and (fitness.window > self._game().dt or "observation" in fitness.signals):
            raise InputError(
                f"the {self.name} domain cannot start in mid-run, so it has no windows. Give it `restore`."
            )
        if "action" in fitness.signals and not self._recorder.have_actions(recordings):
            raise InputError("the recordings hold no actions to compare.")
        episodes, conditions = list(map(self._recorder.episode, recordings)), list(map(self.task, recordings))
        return forgiving(piecewise_objective(self._game, agent, episodes, conditions, fitness, seed))

    def run_statistics(self, recordings: Sequence[Trace]) -> Sequence[Statistic]:
        observations = np.vstack([self.sample(run, "observation") for run in recordings])
        actions = [rows for rows in map(self._recorder.actions, recordings) if rows is not None]
        returns = [float(run["reward"].sum()) for run in recordings if "reward" in run.columns]
        found = run_statistics.statistics_for(
            observations, np.vstack(actions) if actions else None, returns, self._game().discrete, self._names
        )
        return [run_statistics.LOSSES, *found] if self._can_be_won else found

    def measure_run(self, trace: Trace) -> Floats:
        total_reward = float(trace["reward"].sum()) if "reward" in trace.columns else np.nan
        found = run_statistics.measure(
            self.sample(trace, "observation"), self._recorder.actions(trace), total_reward, self._game().discrete
        )
        lost = float(not self.won(trace)) if self.has_outcome(trace) and self.finished(trace) else np.nan
        return np.append(lost, found) if self._can_be_won else found

    @property
    def _can_be_won(self) -> bool:
        return self._survey.tells_success or decides_wins(self)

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

    def _with_outcomes(self, runs: Sequence[Trace]) -> list[Trace]:
        return with_outcomes(self._game(), self._survey, self._recorder, runs)

    def _start_of(self, recording: Trace, seed: int) -> Start:
        conditions = self.task(recording)
        if (known := recording.meta.get("reset_seed", "")).isdecimal():
            return Start(int(known), seed, conditions)
        return Start(seed, seed, conditions, Episode(*(column[:1] for column in self._recorder.episode(recording))))

    def _preview(self, agent: Agent, params: Sequence[Params], level: Any, seeds: Sequence[int]) -> list[Trace]:
        return self._play(agent, params, [_fresh_start(level, seed) for seed in seeds], bulk=True)

    def _play(self, agent: Agent, params: Sequence[Params], starts: Sequence[Start], bulk: bool = False) -> list[Trace]:
        """Runs in bulk are only measured, so the vector form may play them, and they keep no seed."""
        found = self._survey
        bounded = found.timed or all(start.conditions.most_steps for start in starts)
        rules = Rules(patient=found.tells_success and found.ends)
        if bulk and bounded:
            rules = rules._replace(together=MOST_TOGETHER, in_vectors=True)
        played = play_episodes(self._game(), agent, params, starts, rules)
        return [
            self._recorder.trace(
                {"observation": seen, "action": taken},
                {"reward": rewards},
                None if bulk else start.seed,
                start.conditions,
                bool(won) if found.tells_success else won,
            )
            for start, ((seen, taken, rewards), won) in zip(starts, played, strict=True)
        ]


def _seeded(start: Start, seed: int) -> Start:
    """A recording that has no seed of its own is reset with the agent's."""
    return start._replace(seed=seed if start.past else start.seed, agent_seed=seed)


def _fresh_start(conditions: Conditions, seed: int) -> Start:
    # The reset's seed goes into the trace, so it must not give the policy's seed away.
    return Start(int(np.random.default_rng([seed, 1]).integers(2**31)), seed, conditions)
