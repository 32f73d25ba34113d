"""What can be said about a person from the `human` agent's parameters."""

from collections.abc import Iterator, Mapping

from bclone.controllers.agent import Derived, Estimate

_NOTABLE_TREMOR = 0.03
_OPPOSITES = (("left", "right"), ("forward", "back"))
#: The parameter, a range that its whole interval must lie in, and what that means.
_HABITS = (
    ("corner_slowing", 0.35, 1.0, "Slows down clearly before turns."),
    ("corner_slowing", 0.0, 0.15, "Hardly slows down before turns."),
    ("use_walls", 1.0, 1.0, "Rolls the ball along the walls."),
    ("hole_radius", 1.2, 2.0, "Keeps well away from holes."),
    ("hesitation", 4.0, 12.0, "Pauses several times a minute."),
    ("fatigue", 0.4, 1.5, "Speed and reach fade in the course of a run."),
)

ADVICE = {
    "corner_slowing": "record a level with long straights and sharp turns, such as maze-3",
    "control": "record more runs, at 25 Hz or faster and with tilt",
    "body": "record more runs that need strong leans in every direction, such as on maze-3",
    "tremor": "record at 25 Hz or faster, with tilt; there may be no tremor to find",
    "tremor_hz": "this has no meaning unless there is a tremor",
    "walls": "record a level with wide corridors, such as maze-1",
    "leaning_angle": "this has no meaning unless the player rolls along walls",
    "route": "record an open level, such as maze-2",
    "hole_radius": "record a level with holes and room to avoid them, such as maze-6",
    "holes": "record a level with holes and room to avoid them, such as maze-6",
    "wander": "record a level with a choice of routes several times, such as maze-4",
    "hesitation": "record for longer: pauses are rare",
    "fatigue": "record longer runs, such as on maze-3 or maze-9",
}


def _reach_ratio(first: str, second: str) -> Derived:
    a, b = f"reach_{first}", f"reach_{second}"
    return Derived(f"{first}_over_{second}", "ratio", f"{a} over {b}", (a, b), lambda x, y: x / y)


DERIVED = (
    Derived(
        "total_lag",
        "s",
        "delay + hold + body_lag − damping, which stand in for each other",
        ("delay", "hold", "body_lag", "damping"),
        lambda delay, hold, body_lag, damping: delay + hold + body_lag - damping,
    ),
    *(_reach_ratio(*pair) for pair in _OPPOSITES),
)


def habits(known: Mapping[str, Estimate]) -> Iterator[str]:
    for name, least, most, sentence in _HABITS:
        if name in known and least <= known[name].low and known[name].high <= most:
            yield sentence
    if {"tremor", "tremor_hz"} <= known.keys() and known["tremor"].low > _NOTABLE_TREMOR:
        rate = (known["tremor_hz"].low + known["tremor_hz"].high) / 2
        yield f"The lean has a rhythmic shake, at about {rate:.1f} a second."
