"""The built-in model of a hand on a stick, a wheel or a mouse.

On each axis, with `seen` the inputs of `delay` seconds ago and their rates of change:

    wish = gain × (bias + weights · seen)
    lag × (the action's velocity + inertia × its acceleration) = wish + slip − action

The slip is smooth noise that lasts for about `noise_time`. Its standard deviation is `noise`, joined with
`effort_noise` times the wish. A slip moves what the player sees next, so a fit that took it for fresh noise would
mistake it for a response. Here the last slip is read off the last action, and only what is new in it counts as chance.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from operator import add

import numpy as np

from bclone.controllers.agent import Agent, Derived
from bclone.controllers.fitness import LIKELIHOOD, Plan, Stage
from bclone.controllers.gym.history import Broadcasting, Episode, History
from bclone.controllers.gym.inputs import ADVICE, GAIN, LONGEST_DELAY, Inputs, Layout, Values, weighed, weights_of
from bclone.controllers.parameters import Params, Space, real
from bclone.traces.trace import Floats, Trace

_EVALUATIONS_A_PARAMETER = 150
# What the model misses in a player passes for noise, which makes the clone less steady than they are.
_LEEWAY, _LEEWAY_IN_NOISE = {"gain": (0.05, 0.0), "delay": (0.0, 0.08)}, (0.0, 0.3)
_SHORTEST = 0.001
# The shares of a slip that outlast a step, for the first guess.
_LASTING = (0.1, 0.5, 0.8)


def manual_agent(layout: Layout) -> Agent:
    rows, longest = weights_of(layout, layout.inputs.moving), max(LONGEST_DELAY, 3 * layout.dt)
    noises = [
        real(f"noise{suffix}", reach / 1000, 2 * reach, reach / 10, "action", "The size of slips at no effort", "noise")
        for suffix, reach in zip(layout.suffixes.values(), layout.reaches.tolist(), strict=True)
    ]
    space = Space(
        *(entry for row in rows for entry in row),
        real("delay", 0, longest, 0.2, "s", "How old the observation is that the player acts on", "timing"),
        real("lag", _SHORTEST, longest, 0.1, "s", "How far the hand trails a wish that moves steadily", "timing"),
        real("inertia", _SHORTEST, longest / 2, 0.02, "s", "How long the hand takes to change its speed", "timing"),
        *noises,
        real("effort_noise", 0, 3, 0.2, "share", "How much slips grow with the wished action", "noise"),
        real("noise_time", _SHORTEST, longest, 0.05, "s", "How long a slip lasts", "noise"),
        GAIN,
    )
    names, noise_names = [[entry.name for entry in row] for row in rows], [entry.name for entry in noises]
    leeway = _LEEWAY | dict.fromkeys([*noise_names, "effort_noise"], _LEEWAY_IN_NOISE)
    return Agent(
        "manual",
        "Weighs what it saw a moment ago, and follows that with a lagging, unsteady hand.",
        space,
        derived=(Derived("total_lag", "s", "delay + lag", ("delay", "lag"), add),),
        advice=ADVICE,
        distribution=Broadcasting(_normal, layout.inputs, names, noise_names),
        plan=partial(_plan, partial(_guess, layout, space, names, noise_names), leeway),
    )


def _normal(
    inputs: Inputs, names: list[list[str]], noises: list[str], params: Values, history: History
) -> tuple[Floats, Floats]:
    delay = params["delay"] / history.dt
    momentum, lasting = (np.exp(-history.dt / params[name]) for name in ("inertia", "noise_time"))
    pull = history.dt * (1 - momentum) / (params["lag"] + history.dt * (1 - momentum))
    seen = inputs.seen(history, delay, 3)

    def wish(ago: int) -> Floats:
        """There is none until the episode's first sight has arrived."""
        rates = _rates(inputs, seen[ago], seen[ago + 1], history.dt)
        arrived: Floats = np.minimum(np.maximum(history.step + (1 - ago - delay), 0), 1)
        return arrived * weighed(names, params, [*seen[ago], *rates])

    def hand(ago: int, wished: Floats) -> Floats:
        """Where it would go without a slip."""
        last, earlier = history.action(ago + 1).T, history.action(ago + 2).T
        return np.asarray((1 + momentum - pull) * last - momentum * earlier + pull * wished)

    now = wish(0)
    means = hand(0, now) + lasting * (history.action(1).T - hand(1, wish(1)))
    at_rest = np.array([params[name] for name in noises]).reshape(len(noises), -1)
    variances = pull**2 * (1 - lasting**2) * (at_rest**2 + (params["effort_noise"] * now) ** 2)
    return means.T, np.sqrt(variances).T


def _rates(inputs: Inputs, later: Floats, earlier: Floats, dt: float) -> list[Floats]:
    return [(later[place] - earlier[place]) / dt for place in inputs.moving]


def _plan(
    guess: Callable[[Sequence[Trace]], Params],
    leeway: Mapping[str, tuple[float, float]],
    recordings: Sequence[Trace],
    usual: Plan,
) -> Plan:
    """The likelihood has a valley for each swing of the loop, so the search's end must beat a regression's guess."""
    stages, fitness = list(usual.stages), usual.stages[0].fitness
    if fitness.distance == LIKELIHOOD:
        stages += [Stage(fitness, 0, supposing=lambda _: guess(recordings)), Stage(fitness, 0.05, only=())]
    return usual._replace(stages=stages, evaluations_a_parameter=_EVALUATIONS_A_PARAMETER, leeway=leeway)


def _guess(
    layout: Layout, space: Space, names: list[list[str]], noises: list[str], recordings: Sequence[Trace]
) -> Params:
    """The best of the least-squares fits for each whole delay, and for a few ways in which slips may last."""
    inputs, dt = layout.inputs, layout.dt
    history = History._of([Episode(_columns(run, "observation"), _columns(run, "action"), run.t) for run in recordings])
    # A row early, since the action is then in the past: `taken[0]` answered `seen[0]`.
    taken, fits = [history.action(ago).T for ago in (1, 2, 3, 4)], []
    for delay, lasting in product(range(int(space["delay"].high / dt) + 1), _LASTING):
        seen = inputs.seen(history, delay + 1, 3)
        now, last = (np.array([*seen[n], *_rates(inputs, seen[n], seen[n + 1], dt)]) for n in (0, 1))
        shared = [np.full(len(history), 1 - lasting), *(now - lasting * last)]
        found, sizes = {"delay": delay * dt, "noise_time": -dt / np.log(lasting), "effort_noise": 0.1}, []
        for axis, row in enumerate(names):
            new, old, older = (taken[n][axis] - lasting * taken[n + 1][axis] for n in range(3))
            terms = np.transpose([old, old - older, *shared])
            values = np.linalg.lstsq(terms, new, rcond=None)[0]
            pull, size = max(1 - values[0], 1e-3), np.std(new - terms @ values) + 1e-9
            momentum = np.clip(values[1], 0.01, 0.99)
            found |= dict(zip(row, values[2:] / pull, strict=True))
            found |= {"lag": dt * (1 - momentum) * (1 / pull - 1), "inertia": -dt / np.log(momentum)}
            found[noises[axis]] = size / pull / np.sqrt(1 - lasting**2)
            sizes.append(size)
        fits.append((np.prod(sizes), found))
    best = min(fits, key=lambda fit: fit[0])[1]
    return {name: float(np.clip(value, space[name].low, space[name].high)) for name, value in best.items()}


def _columns(run: Trace, signal: str) -> Floats:
    count = sum(name.removeprefix(f"{signal}_").isdecimal() for name in run.columns)
    return run.stack([f"{signal}_{number}" for number in range(count)])
