"""Clone a hidden policy for Gymnasium's pendulum. Needs the extra `gym`."""

import numpy as np

import bclone


def swing_up(params: dict, observation: np.ndarray, rng: np.random.Generator) -> float:
    """Pump energy in until the pendulum is near the top, then hold it there."""
    angle, speed = np.arctan2(observation[1], observation[0]), observation[2]
    if abs(angle) < params["catch"]:
        return -params["stiffness"] * angle - params["braking"] * speed
    return params["pump"] * np.sign(speed) * (1 - np.cos(angle) - speed**2 / 30)


def restore(env: object, observation: np.ndarray) -> None:
    env.unwrapped.state = np.array([np.arctan2(observation[1], observation[0]), observation[2]])


space = bclone.Space(
    bclone.real("pump", 0, 10, 0.2, "N·m", "How hard missing energy is made up"),
    bclone.real("catch", 0, 1.5, 0.1, "rad", "How near the top holding begins"),
    bclone.real("stiffness", 0, 30, 1, "N·m/rad", "The pull towards the top"),
    bclone.real("braking", 0, 8, 0.1, "N·m·s", "The resistance to speed"),
)
agent = bclone.Agent("swinger", "Swings up, then balances", space, policy=swing_up)
bclone.register_domain(bclone.GymDomain("pendulum", "Pendulum-v1", agent, restore=restore))

hidden = {"pump": 3.0, "catch": 0.6, "stiffness": 12.0, "braking": 2.5}
clone = bclone.fit(bclone.simulate(domain="pendulum", params=hidden, runs=5), settings=bclone.Settings(budget=800))
print(clone.params)

for name, params in (("hidden", hidden), ("clone", clone.params), ("default", {})):
    runs = bclone.simulate(domain="pendulum", params=params, runs=100, seed=1)
    print(name, np.mean([run["reward"].sum() for run in runs]))
