"""Two tasks as Gymnasium environments, each with one condition. They need the extra `gym`."""

from typing import Any

import gymnasium
import numpy as np

Step = tuple[Any, float, bool, bool, dict[str, Any]]


class Cursor(gymnasium.Env[Any, Any]):
    """A jittering cursor runs away from the middle, and the hand must keep it on the screen for five seconds."""

    dt = 0.04
    observation_space = gymnasium.spaces.Box(-2, 2, (1,), np.float64)
    action_space = gymnasium.spaces.Box(-2, 2, (1,), np.float64)

    def __init__(self, instability: float = 2.0) -> None:
        self.instability = instability

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.position, self.steps = self.np_random.uniform(-0.05, 0.05), 0
        return np.array([self.position]), {}

    def step(self, action: Any) -> Step:
        jitter = 0.03 * self.np_random.standard_normal()
        self.position += self.dt * self.instability * (self.position + float(action[0])) + jitter
        self.steps += 1
        lost, over = abs(self.position) > 1, self.steps >= 125
        return np.array([self.position]), float(not lost), lost, over, {"is_success": over and not lost}


class Lander(gymnasium.Env[Any, Any]):
    """One key fires the engine. The craft must touch down at less than 2 m/s, within ten seconds."""

    dt = 0.1
    observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (2,), np.float64)
    action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, gravity: float = 2.0) -> None:
        self.gravity = gravity

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.height, self.descent, self.steps = self.np_random.uniform(8, 12), self.np_random.uniform(0, 2), 0
        return np.array([self.height, self.descent]), {}

    def step(self, action: Any) -> Step:
        self.descent += self.dt * (self.gravity - 6.0 * int(action))
        self.height -= self.dt * self.descent
        self.steps += 1
        down = self.height <= 0
        won = down and self.descent < 2
        return np.array([self.height, self.descent]), float(won), down, self.steps >= 100, {"is_success": won}
