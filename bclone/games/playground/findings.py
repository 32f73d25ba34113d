"""A clone's goals in plain words, and the other goals that would explain her as well."""

import numpy as np

from bclone.controllers.findings import Inconclusive
from bclone.controllers.fitness import Objective
from bclone.controllers.parameters import Params, Space
from bclone.controllers.playground.space import GOALS

# These act only through what she learns.
_LEARNING_GROUPS = ("goals", "weights", "learning", "emotions", "choosing")


def describe_goals(space: Space, params: Params, choices: Objective) -> list[str]:
    """A rival is ruled out if it forecasts the choices worse by two standard errors."""
    own = choices.score(space.numbers(params)[None])[0]

    def as_good(changes: Params) -> bool:
        worse = choices.score(space.numbers(params | changes)[None])[0] - own
        return bool(worse.mean() <= 2 * worse.std(ddof=1) / np.sqrt(len(worse)))

    held = [name for name in GOALS if params[name] != "absent"]
    if not held or as_good({"adaptation": False}):
        sentence = "These runs show no goal: choosing at random explains them as well as any learning that was found."
        unseen = (name for name, entry in space.items() if entry.group in _LEARNING_GROUPS)
        return [Inconclusive(sentence, unseen, "choosing at random fits as well")]
    weights = {name: float(params[f"{name}_weight"]) for name in held}
    held.sort(key=lambda name: -weights[name])
    wishes = [f"{_wish(name, str(params[name]))} ({weights[name] / sum(weights.values()):.0%})" for name in held]
    sentences = [f"She wants {', '.join(wishes)}."]
    for name in held:
        others = [
            (other, aim)
            for other in GOALS
            for aim in ("want", "avoid")
            if (other not in held or (other == name and aim != params[name]))
            and as_good({name: "absent"} | {other: aim, f"{other}_weight": weights[name]})
        ]
        rivals = ["having no such goal"] * as_good({name: "absent"}) + [f"wanting {_wish(*each)}" for each in others]
        if rivals:
            shown = rivals if len(rivals) <= 4 else [*rivals[:3], f"{len(rivals) - 3} others"]
            sentence = f"The runs cannot tell wanting {_wish(name, str(params[name]))} from {' or '.join(shown)}."
            open_ = dict.fromkeys([name, f"{name}_weight", *(other for other, _ in others)])
            sentences.append(Inconclusive(sentence, open_, "other goals fit as well"))
    return sentences


def _wish(goal: str, aim: str) -> str:
    return f"{'not ' * (aim == 'avoid')}to {GOALS[goal]}"
