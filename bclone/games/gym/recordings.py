"""Episodes as traces, and traces as episodes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from bclone.controllers.gym.history import Episode
from bclone.games.gym.conditions import Conditions
from bclone.games.gym.environment import Environment, step_of
from bclone.games.gym.tables.episodes import RawEpisode
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats, Trace


class Recorder:
    def __init__(self, domain: str, game: Environment) -> None:
        self._domain, self._game = domain, game
        self.signals = {key: tuple(f"{key}_{n}" for n in range(size)) for key, size in game.sizes.items()}

    def from_arrays(
        self,
        observations: Any,
        actions: Any,
        seed: int | None,
        rewards: Any,
        conditions: Conditions | None = None,
        won: bool | None = None,
    ) -> Trace:
        game, columns, more = self._game, {}, {}
        given = {"observation": (observations, game.observation_space), "action": (actions, game.action_space)}
        for signal, (values, space) in given.items():
            if values is not None:
                columns[signal] = _flat_rows(signal, values, partial(game.flat, space), game.sizes[signal])
        count = len(columns["observation"])
        earned = None if rewards is None else _flat_rows("reward", rewards, np.ravel, 1)
        for signal, rows in (("action", columns.get("action")), ("reward", earned)):
            if rows is not None and count - len(rows) not in (0, 1):
                raise InputError(f"{count} observations need {count} or {count - 1} {signal}s, not {len(rows)}.")
        if "action" in columns:
            columns["action"] = np.vstack([columns["action"], columns["action"][-1]])[:count]
        if earned is not None:
            more["reward"] = np.append(earned[: count - 1], 0)
        return self.trace(columns, more, seed, conditions or Conditions(), won)

    def from_table(self, episode: RawEpisode, checked: Callable[[Any], Conditions]) -> Trace:
        game, file = self._game, episode.source
        observations: Any = episode.observations
        actions: Any = episode.actions
        try:
            if file:
                observations = list(map(game.from_columns, observations))
            if file and game.discrete and actions is not None and actions.shape[1] == len(game.choices) > 1:
                actions = list(map(game.action, actions))
            trace = self.from_arrays(observations, actions, episode.seed, episode.rewards, checked(episode.conditions))
        except InputError as error:
            raise InputError(f"in the episode that starts here, {error.problem}", file, episode.line) from None
        return trace.with_meta({**trace.meta, **episode.labels})

    def trace(
        self,
        signals: dict[str, Floats],
        more: dict[str, Floats],
        seed: int | None,
        conditions: Conditions,
        won: bool | None,
    ) -> Trace:
        columns = {
            name: column
            for key, rows in signals.items()
            for name, column in zip(self.signals[key], rows.T, strict=True)
        }
        meta: dict[str, object] = {"domain": self._domain, **conditions.meta}
        meta |= {} if seed is None else {"reset_seed": seed}
        meta |= {} if won is None else {"outcome": "won" if won else "lost"}
        return Trace(self._times(len(signals["observation"]), conditions), columns | more, meta=meta)

    def on_time(self, run: Trace) -> Trace:
        """A row is a step, whatever times a file gives it."""
        times = self._times(len(run), Conditions.of(run))
        return run if np.array_equal(times, run.t) else Trace(times, run.columns, meta=run.meta, source=run.source)

    def _times(self, rows: int, conditions: Conditions) -> Floats:
        return np.arange(rows, dtype=np.float64) * step_of(self._game.copies([conditions])[0])

    def episode(self, trace: Trace) -> Episode:
        unknown = np.zeros((len(trace), len(self.signals["action"])))
        actions = trace.stack(self.signals["action"]) if self.have_actions([trace]) else unknown
        rewards = trace.columns.get("reward", np.full(len(trace), np.nan))
        return Episode(trace.stack(self.signals["observation"]), actions, rewards)

    def actions(self, trace: Trace) -> Floats | None:
        """Without the last row, which only repeats the one before."""
        return trace.stack(self.signals["action"])[:-1] if self.signals["action"][0] in trace.columns else None

    def have_actions(self, recordings: Sequence[Trace]) -> bool:
        return all(self.signals["action"][0] in recording.columns for recording in recordings)


def _flat_rows(signal: str, values: Any, flatten: Callable[[Any], Floats], size: int) -> Floats:
    try:
        rows = np.array([flatten(value) for value in values], float)
    except (IndexError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"the {signal}s do not fit the environment's space: {error}.") from None
    if rows.shape[1:] != (size,):
        raise InputError(f"expected {signal}s of shape (steps, {size}), got {rows.shape}.")
    return rows
