"""Clones of the board, damaged in ways that a watcher would see. Each damage reaches every model of a mixture."""

from collections.abc import Callable, Mapping
from typing import Any

import bclone
from bclone.core.contract.registry import get_domain

Change = Mapping[str, Callable[[Any], Any]]

_LIMITS = ("limit_left", "limit_right", "limit_forward", "limit_back")
DAMAGES: dict[str, Change] = {
    "40% faster": dict.fromkeys(("speed", "drive", *_LIMITS), lambda value: 1.4 * value),
    "a third of the noise": dict.fromkeys(("noise", "jitter", "sway"), lambda value: value / 3),
    "added tremor": {"tremor": lambda value: value + 0.1, "shake": lambda value: value + 0.1},
    "another route": {
        "use_walls": lambda _: True,
        "wall_factor": lambda _: 2.5,
        "leaning_angle": lambda _: 30.0,
        "wall_shyness": lambda value: value - 0.3,
    },
}
#: For a player who already rolls along the walls.
OFF_THE_WALLS: Change = {
    "use_walls": lambda _: False,
    "wall_factor": lambda _: 3.0,
    "wall_shyness": lambda value: value + 0.3,
}


def damaged(clone: bclone.Profile, change: Change) -> bclone.Profile:
    def changed_draws(model: Any) -> dict[str, list[Any]]:
        space, count, draws = (
            get_domain().agents[model.agent].space,
            len(next(iter(model.draws.values()))),
            dict(model.draws),
        )
        for name in change.keys() & space.keys():
            values = map(change[name], draws.get(name) or [model.params[name]] * count)
            draws[name] = [space[name].value(min(max(value, space[name].low), space[name].high)) for value in values]
        return draws

    others = [model.model_copy(update={"draws": changed_draws(model)}) for model in clone.other_models]
    return clone.model_copy(update={"draws": changed_draws(clone), "other_models": others})
