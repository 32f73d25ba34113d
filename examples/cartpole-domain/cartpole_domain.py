"""Gymnasium's CartPole as a bclone domain. Once installed, every command takes `--domain cartpole`."""

import numpy as np

import bclone


def push(params: dict, observation: np.ndarray, rng: np.random.Generator) -> int:
    position, speed, angle, spin = observation
    urge = angle + params["spin"] * spin + params["position"] * position + params["speed"] * speed
    return int(urge + params["noise"] * rng.standard_normal() > 0)


BALANCER = bclone.Agent(
    "balancer",
    "Pushes the cart towards the side that the pole falls to",
    bclone.Space(
        bclone.real("spin", 0, 1, 0.3, "s", "How much the pole's turning counts, beside its angle"),
        bclone.real("position", 0, 0.2, 0.03, "rad/m", "How much the cart's place counts"),
        bclone.real("speed", 0, 0.3, 0.08, "rad·s/m", "How much the cart's speed counts"),
        bclone.real("noise", 0, 0.2, 0.02, "rad", "Unsteadiness of the choice"),
    ),
    random=True,
    policy=push,
)


class CartPole(bclone.GymDomain):
    def __init__(self) -> None:
        super().__init__("cartpole", "CartPole-v1", BALANCER)
