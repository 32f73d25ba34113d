"""A Gymnasium environment and some policies behind the domain contract."""

import threading
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import Fitness, Objective, Stage
from bclone.controllers.parameters import Params
from bclone.domains.domain import Domain
from bclone.domains.gym import statistics
from bclone.domains.gym.episodes import Episode, Restore, Runner, has_plain_state, restore_plain_state
from bclone.domains.gym.scoring import STEP_SECONDS, piecewise_objective
from bclone.domains.statistic import Statistic
from bclone.traces.errors import InputError, optional_module
from bclone.traces.trace import Floats, Trace

_WINDOW_STEPS = 8


class GymDomain(Domain):
    """Makes a Gymnasium environment a domain. In traces and windows, one step counts as 0.1 s.

    A fit matches the recorded actions, and then short windows if the state can be restored. Recordings without
    actions are matched on windows, or else on whole runs.

    Args:
        name: For traces and profiles.
        env: An id for `gymnasium.make`, a function that makes the environment, or an environment. Of that,
            each thread plays on its own deep copy.
        agents: Each with a `policy`.
        restore: Takes the environment and an observation, and sets the state that gave it. It is not needed where
            `env.unwrapped.state` is the observation.
    """

    runs_policies = True
    replicates = 12

    def __init__(self, name: str, env: Any, *agents: Agent, restore: Restore | None = None) -> None:
        if not agents or not all(agent.policy for agent in agents):
            raise InputError("a Gymnasium domain needs at least one agent, and each needs a policy.")
        self._make = _maker(env)
        self._restore = restore or (restore_plain_state if has_plain_state(self._make()) else None)
        self._local = threading.local()
        self.name, self.agents = name, {agent.name: agent for agent in agents}
        self.signals = {key: tuple(f"{key}_{n}" for n in range(size)) for key, size in self._runner().sizes.items()}

    def recording(self, observations: ArrayLike, actions: ArrayLike | None = None, *, seed: int | None = None) -> Trace:
        """One episode from plain arrays.

        Args:
            observations: Shape (steps, ...) or (steps + 1, ...); each is the one that its action answered.
            actions: Shape (steps, ...).
            seed: What the environment was reset with. Without it or a way to restore, a replay starts elsewhere.
        """
        runner, columns = self._runner(), {}
        given = {"observation": (observations, runner.observation_space), "action": (actions, runner.action_space)}
        for signal, (values, space) in given.items():
            if values is not None:
                columns[signal] = _flat_rows(signal, values, partial(runner.flat, space), runner.sizes[signal])
        count = len(columns["observation"])
        if "action" in columns and count - len(columns["action"]) not in (0, 1):
            raise InputError(f"{count} observations need {count} or {count - 1} actions, not {len(columns['action'])}.")
        if "action" in columns:
            columns["action"] = np.vstack([columns["action"], columns["action"][-1]])[:count]
        return self._trace(columns, {}, {} if seed is None else {"reset_seed": seed})

    def play(self, agent: Agent, params: Params, level: Any, seed: int, engine: str) -> Trace:
        # The reset's seed goes into the trace, so it must not give the policy's luck away.
        reset = int(np.random.default_rng([seed, 1]).integers(2**31))
        return self._played(self._runner().play(agent, params, reset, seed), reset)

    def replay(self, agent: Agent, params: Params, recording: Trace, seed: int, engine: str) -> Trace:
        known = recording.meta.get("reset_seed", "")
        reset, start = (int(known), None) if known.isdecimal() else (seed, self.sample(recording, "observation")[0])
        return self._played(self._runner().play(agent, params, reset, seed, start), reset)

    def sample(self, trace: Trace, signal: str) -> Floats:
        return trace.stack(self.signals[signal])

    def stages(self, agent: Agent, recordings: Sequence[Trace]) -> list[Stage]:
        kind: dict[str, Any] = {"distance": "energy", "samples": 4} if agent.random else {}
        stages = []
        if all(self.signals["action"][0] in recording.columns for recording in recordings):
            stages.append(Stage(Fitness({"action": 1.0}, window=STEP_SECONDS, **kind), 0.8))
        if self._restore:
            stages.append(Stage(Fitness({"observation": 1.0}, window=_WINDOW_STEPS * STEP_SECONDS, **kind), 0.2))
        if not stages and not all("reset_seed" in recording.meta for recording in recordings):
            raise InputError("without actions or `restore`, each recording needs the seed that it was reset with.")
        return stages or super().stages(agent, recordings)

    def yardstick(self, recordings: Sequence[Trace]) -> Fitness:
        fitness = self.stages(next(iter(self.agents.values())), recordings)[-1].fitness
        return replace(fitness, distance="energy", samples=4)

    def objective(self, agent: Agent, recordings: Sequence[Trace], fitness: Fitness, seed: int) -> Objective:
        if not fitness.window:
            return super().objective(agent, recordings, fitness, seed)
        if not self._restore and (fitness.window > STEP_SECONDS or "observation" in fitness.signals):
            raise InputError(
                f"the {self.name} domain cannot start in mid-run, so it has no windows. Give it `restore`."
            )
        signals = dict.fromkeys(("observation", *fitness.signals))
        arrays = [{signal: self.sample(recording, signal) for signal in signals} for recording in recordings]
        return piecewise_objective(self._runner, agent, arrays, fitness, seed)

    def run_statistics(self, recordings: Sequence[Trace]) -> Sequence[Statistic]:
        observations = np.vstack([self.sample(run, "observation") for run in recordings])
        actions = [rows for rows in map(self._actions, recordings) if rows is not None]
        returns = [float(run["reward"].sum()) for run in recordings if "reward" in run.columns]
        return statistics.statistics_for(
            observations, np.vstack(actions) if actions else None, returns, self._runner().discrete
        )

    def measure_run(self, trace: Trace) -> Floats:
        total_reward = float(trace["reward"].sum()) if "reward" in trace.columns else np.nan
        return statistics.measure(
            self.sample(trace, "observation"), self._actions(trace), total_reward, self._runner().discrete
        )

    def _actions(self, trace: Trace) -> Floats | None:
        """Without the last row, which only repeats the one before."""
        return self.sample(trace, "action")[:-1] if self.signals["action"][0] in trace.columns else None

    def _runner(self) -> Runner:
        if not hasattr(self._local, "runner"):
            self._local.runner = Runner(self._make(), self._restore)
        return self._local.runner

    def _played(self, episode: Episode, reset: int) -> Trace:
        signals = {"observation": episode.observations, "action": episode.actions}
        return self._trace(signals, {"reward": episode.rewards}, {"reset_seed": reset})

    def _trace(self, signals: dict[str, Floats], more: dict[str, Floats], meta: dict[str, int]) -> Trace:
        columns = {
            name: column
            for key, rows in signals.items()
            for name, column in zip(self.signals[key], rows.T, strict=True)
        }
        return Trace(
            np.arange(len(signals["observation"])) * STEP_SECONDS, columns | more, meta={"domain": self.name, **meta}
        )


def _maker(env: Any) -> Callable[[], Any]:
    """A function that gives a new environment at each call, because threads must not share one."""
    gymnasium = optional_module("gymnasium", "gym")
    if isinstance(env, str):
        return partial(gymnasium.make, env, disable_env_checker=True)
    if isinstance(env, gymnasium.Env):
        # Copied at once, so that what the caller does with it later changes nothing.
        return partial(_copy_of, _copy_of(env))
    if not callable(env):
        raise InputError(
            f"expected a Gymnasium id, an environment or a function that makes one, got a {type(env).__name__}."
        )
    return env


def _copy_of(env: Any) -> Any:

    try:
        return deepcopy(env)
    except Exception as error:  # It may hold anything: a window, a lock, a simulator's handle.
        raise InputError(
            f"each thread needs its own environment, and this one cannot be copied: {error}. "
            "Give a function that makes it."
        ) from None


def _flat_rows(signal: str, values: Any, flatten: Callable[[Any], Floats], size: int) -> Floats:
    try:
        rows = np.array([flatten(value) for value in values], float)
    except (IndexError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"the {signal}s do not fit the environment's space: {error}.") from None
    if rows.shape[1:] != (size,):
        raise InputError(f"expected {signal}s of shape (steps, {size}), got {rows.shape}.")
    return rows
