"""A cursor that runs away from the centre. A trial is won by keeping it on the screen for four seconds."""

import gymnasium
import numpy as np


class Cursor(gymnasium.Env):
    observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (1,), float)
    action_space = gymnasium.spaces.Box(-5, 5, (1,), float)
    dt = 0.05

    def __init__(self, instability: float = 1.0) -> None:
        self.instability = instability

    def reset(self, seed: int | None = None, options: dict | None = None) -> tuple:
        super().reset(seed=seed)
        self.state, self.steps = self.np_random.uniform(-0.1, 0.1, 1), 0
        return self.state, {}

    def step(self, action: np.ndarray) -> tuple:
        self.state = self.state + self.dt * (self.instability * self.state + action)
        self.steps += 1
        lost, over = abs(self.state[0]) > 1, self.steps == 80
        return self.state, 0.0, lost, over, {"is_success": over and not lost}


gymnasium.register("Cursor-v0", Cursor)
