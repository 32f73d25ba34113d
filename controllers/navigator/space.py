"""The navigator's parameters. The defaults of `goal` are the thesis's, or our reconstruction where it gives none."""

from dataclasses import replace
from typing import Any

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Space, boolean, choice, integer, real
from bclone.traces.trace import Floats

A_STAR, STRAIGHT = range(2)
STEP_BACK, SIDESTEP, NO_AVOIDANCE = range(3)
TIMED, UNTIL_KNOWN, CONSTANT, DECAYING, ERROR_DRIVEN = range(5)
DETECTORS = ("windows", "cusum", "page-hinkley", "adwin", "bayesian")
EXPLORATIONS = ("timed", "until-known", "constant", "decaying", "error-driven")

_PUBLISHED = (
    real(
        "explore_time", 10, 90, 45, "s", "How long it explores, at the start and after an alarm", "learning", jumps=True
    ),
    real(
        "recency",
        5,
        60,
        30,
        "s",
        "While exploring, an interaction this old is worth another try",
        "learning",
        jumps=True,
    ),
    boolean("share_entries", True, "What one colour taught it fills the gaps for the others", "learning"),
    integer("short_window", 2, 10, 5, "losses", "The recent losses that the detector averages", "detection"),
    integer("extra_window", 2, 20, 5, "losses", "How many more its long window holds", "detection"),
    real("threshold", 5, 100, 25, "points", "How far the short mean must pass the long one", "detection"),
    boolean("version_2", False, "A planet that has gone counts as a large loss", "detection"),
    real(
        "idle_timeout", 5, 40, 20, "s", "A ship with no target for this long gets a random one", "choosing", jumps=True
    ),
    real("reaction_delay", 0, 3, 0, "s", "How long a ship waits before it gets a target", "choosing", jumps=True),
    real("random_target", 0, 0.3, 0, "chance", "How often a random target replaces the best", "choosing"),
    choice("routing", ("a-star", "straight"), "a-star", "How lines are drawn", "lines"),
    real("planet_penalty", 0, 30, 10, "a cell", "How much a line shuns planets", "lines", jumps=True),
    real("path_penalty", 0, 10, 3, "a cell", "How much a line shuns other ships and lines", "lines", jumps=True),
    choice("avoidance", ("step-back", "sidestep", "none"), "step-back", "What it does before a collision", "dodging"),
    real("look_ahead", 0.5, 3, 1, "ship lengths", "How far ahead it sees a collision", "dodging", jumps=True),
)
_BEYOND = (
    choice("detector", DETECTORS, "cusum", "What raises the alarm", "detection"),
    real("caution", 0.1, 10, 1, "factor", "Scales the threshold of a detector other than windows", "detection"),
    boolean("foresight", True, "A good planet that goes is a loss at once, before any ship asks for it", "detection"),
    choice("exploration", EXPLORATIONS, "until-known", "When it explores", "learning"),
    real("curiosity", 0, 1, 0.15, "chance", "How often it explores, where it has no phases", "learning"),
    boolean("recall", True, "It recognises a goal that it has met before", "learning"),
)
_ADVICE = {
    "detection": "record more games with several changes of goal, such as the level 'tour'",
    "learning": "record more games with several changes of goal, such as the level 'tour'",
    "idle_timeout": "record games in which ships wait long for a partner, as under match",
    "lines": "record more games; only a line that bends shows what it shuns",
    "dodging": "record more games; only a ship that dodges shows how far it looks",
}

GOAL = Agent(
    "goal",
    "Ball's agents: it explores, exploits, and explores again when its losses jump. It is random, and seeded.",
    Space(*_PUBLISHED),
    random=True,
    presets={
        "version-2": {"version_2": True},
        "slow": {"short_window": 10, "extra_window": 20, "threshold": 30, "reaction_delay": 2},
    },
    advice=_ADVICE,
)
ADAPTIVE = Agent(
    "adaptive",
    "The same, with other detectors, exploration that stops when it has learnt enough, and a memory for goals.",
    Space(*(replace(each, default=True) if each.name == "version_2" else each for each in _PUBLISHED), *_BEYOND),
    random=True,
    advice=_ADVICE,
)
_AS_PUBLISHED = ADAPTIVE.space.numbers(
    ADAPTIVE.space.defaults | {"detector": "windows", "foresight": False, "exploration": "timed", "recall": False}
)


def settings_of(numbers: Floats) -> Any:
    """One record for either agent, so that both run the same compiled code."""
    return ADAPTIVE.space.records([*numbers, *_AS_PUBLISHED[len(numbers) :]])[0]  # type: ignore[arg-type]
