"""A clone's goals in plain words, and the other goals that would explain her as well."""

import numpy as np

from bclone.controllers.fitness import Objective
from bclone.controllers.parameters import Params, Space
from bclone.controllers.playground.space import GOALS


def describe_goals(space: Space, params: Params, choices: Objective) -> list[str]:
    """A rival is ruled out if it forecasts the choices worse by two standard errors."""
    own = choices.score(space.numbers(params)[None])[0]

    def as_good(changes: Params) -> bool:
        worse = choices.score(space.numbers(params | changes)[None])[0] - own
        return bool(worse.mean() <= 2 * worse.std(ddof=1) / np.sqrt(len(worse)))

    held = [name for name in GOALS if params[name] != "absent"]
    if not held or as_good({"adaptation": False}):
        return ["These runs show no goal: choosing at random explains them as well as any learning that was found."]
    weights = {name: float(params[f"{name}_weight"]) for name in held}
    held.sort(key=lambda name: -weights[name])
    wishes = [f"{_wish(name, str(params[name]))} ({weights[name] / sum(weights.values()):.0%})" for name in held]
    sentences = [f"She wants {', '.join(wishes)}."]
    for name in held:
        rivals = ["having no such goal"] * as_good({name: "absent"}) + [
            f"wanting {_wish(other, aim)}"
            for other in GOALS
            for aim in ("want", "avoid")
            if (other not in held or (other == name and aim != params[name]))
            and as_good({name: "absent"} | {other: aim, f"{other}_weight": weights[name]})
        ]
        if rivals:
            shown = rivals if len(rivals) <= 4 else [*rivals[:3], f"{len(rivals) - 3} others"]
            sentences.append(
                f"The runs cannot tell wanting {_wish(name, str(params[name]))} from {' or '.join(shown)}."
            )
    return sentences


def _wish(goal: str, aim: str) -> str:
    return f"{'not ' * (aim == 'avoid')}to {GOALS[goal]}"
