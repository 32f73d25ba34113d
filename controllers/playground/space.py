"""A child's parameters. The defaults are the thesis's, with the goals of its Case 2."""

import tomllib
from dataclasses import replace
from importlib.resources import files
from typing import Any

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params, Space, boolean, choice, integer, real
from bclone.traces.trace import Floats

#: Each soft goal, as it reads after "to".
GOALS = {
    "make_friends": "make friends",
    "make_enemies": "make enemies",
    "insult_everyone": "insult people",
    "insult_friends": "insult friends",
    "insult_enemies": "insult enemies",
    "be_insulted": "be insulted",
    "close_to_everyone": "be close to everyone",
    "close_to_friends": "be close to friends",
    "close_to_enemies": "be close to enemies",
    "meet_everyone": "meet everyone",
    "be_happy": "be happy",
}
AIMS = ("absent", "want", "avoid")
_DEFAULT_AIMS = {"be_insulted": "avoid", "make_friends": "want"}

_PUBLISHED = (
    *(
        choice(name, AIMS, _DEFAULT_AIMS.get(name, "absent"), f"The goal to {text}", "goals")
        for name, text in GOALS.items()
    ),
    *(
        real(f"{name}_weight", 0.1, 1, 0.5, "", f"How much it matters to {text}", "weights")
        for name, text in GOALS.items()
    ),
    real("tau", 0.05, 0.9, 0.4, "chance", "How often she passes over the options that she prefers", "choosing"),
    real("bucket_width", 0.2, 0.95, 0.8, "deviations", "How far an option must stand out to be preferred", "learning"),
    real("level_threshold", 0.1, 0.6, 0.3, "share", "How far from the middle a goal counts as high or low", "learning"),
    real("alpha", 0.02, 0.5, 0.15, "rate", "How fast she gets used to a reward", "learning"),
    real("first_reference", -1, 1, 0.5, "reward", "The reward that she expects at first", "learning"),
    replace(integer("memory", 2, 12, 5, "activities", "How long she remembers an insult", "learning"), jumps=True),
    boolean("adaptation", True, "She learns; otherwise all options are alike", "choosing"),
    boolean("context", True, "She keeps preferences apart by how her goals stand", "learning"),
    boolean("path_division", False, "An option learns less, the more plans lie beneath it", "learning"),
    real("attraction_rate", 0.05, 0.5, 0.2, "rate", "How fast she comes round to what she hears", "attraction"),
    real("attraction_step", 0.05, 0.5, 0.25, "", "How much one insult changes her liking", "attraction"),
    real("reciprocity", 0, 0.3, 0.1, "", "How much she likes those who like her", "attraction"),
)
_BEYOND = (
    real("half_life", 0, 10, 0, "activities", "Insults fade at this rate; 0 keeps the window", "learning"),
    integer("back_off", 0, 200, 40, "uses", "A context counts once each option was used this often in it", "learning"),
    boolean("own_credit", False, "An activity gets credit for its own effect alone", "learning"),
    *(
        each
        for name in ("joy", "sorrow")
        for each in (
            real(f"{name}_uptake", 0, 2, 0.7, "", f"How much {name} a reward brings", "emotions"),
            real(f"{name}_decay", 0, 0.05, 0.003, "a tick", f"How fast {name} fades", "emotions"),
            real(f"{name}_threshold", 0, 1, 0, "", f"Less {name} than this is not felt", "emotions"),
        )
    ),
)


def _personalities() -> dict[str, Params]:
    found = sorted(files("bclone.controllers.playground.personalities").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text(encoding="utf-8"))["params"]
        for file in found
        if file.name.endswith(".toml")
    }


_ADVICE = {
    "weights": "ignore the weight of a goal that is absent; for the others, record more runs",
    "emotions": "emotions matter only with the goal to be happy",
    "attraction": "record runs with more insults",
}
CHILD = Agent(
    "child",
    "Sandercock's child, who learns what to prefer from the rewards of her own goals. She is random, and seeded.",
    Space(*_PUBLISHED),
    random=True,
    presets=_personalities(),
    advice=_ADVICE,
)
EXTENDED = Agent(
    "extended",
    "The same, with fading insults, back-off for sparse contexts, credit assignment, and emotions that differ by sign.",
    Space(*_PUBLISHED, *_BEYOND),
    random=True,
    advice=_ADVICE,
)
_AS_PUBLISHED = EXTENDED.space.numbers(EXTENDED.space.defaults | {"back_off": 0})
# The goals' fields lie side by side, so compiled code can loop over them.
_TRAITS = np.dtype(
    [("aims", float, len(GOALS)), ("weights", float, len(GOALS)), *EXTENDED.space.dtype.descr[2 * len(GOALS) :]]
)


def traits_of(numbers: Floats) -> Any:
    """One record for either agent, in an array of shape (1,)."""
    return np.concatenate([numbers, _AS_PUBLISHED[len(numbers) :]]).view(_TRAITS)
