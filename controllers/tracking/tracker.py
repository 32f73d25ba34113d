"""A person at the slider: a delayed control law that looks ahead, and a hand that moves in strokes.

A recording holds the agent's whole state, except for its form in that trial, which is drawn by chance.
"""

import math

from bclone.controllers.agent import Agent, Derived
from bclone.controllers.controller import Controller
from bclone.controllers.parameters import Space, real
from bclone.controllers.tracking.plan import plan
from bclone.controllers.tracking.view import View
from bclone.physics.compiler.compiled import Record, inlined
from bclone.physics.compiler.rng import branch, jitter, uniform
from bclone.physics.tracking.course import DT, RATE
from bclone.traces.trace import Floats

# A hand slower than this, in input a second, counts as half at rest. Noise stops growing at the other.
_RESTING_SPEED, _FAST_SPEED = 1.0, 4.0
_SLOPE_STEPS = 6
# The grip lets go of a hand that is faster than this, and its firmness is drawn anew every so many steps.
_SLIPPING_SPEED, _GRIP_STEPS, _GRIP_STREAM = 0.6, 12, -2
_FORM_STREAM = -3


@inlined
def draw_form(params: Record, memory: Record, view: View) -> None:
    """Factors that hold for a whole trial. Each scored window draws its own, so that a few draws do not sway a fit."""
    stream = branch(branch(view.seed, _FORM_STREAM), view.step)
    first, second = params.wavering * jitter(stream, 0), params.wavering * jitter(stream, 1)
    # The urge varies half as much, because the closed loop answers to it most.
    memory.force, memory.haste = math.exp(first.real / 2), math.exp(first.imag)
    memory.unsteadiness, memory.hold = math.exp(second.real), math.exp(second.imag)


@inlined
def step(params: Record, memory: Record, view: View) -> float:
    """The slider's next position."""
    reference, position, velocity, slider, now = (
        view.references,
        view.positions,
        view.velocities,
        view.inputs,
        view.step,
    )
    seen, ahead = now - params.delay * RATE, now + params.preview * RATE
    speed = _at(velocity, seen)
    acceleration = (speed - _at(velocity, seen - _SLOPE_STEPS)) * (RATE / _SLOPE_STEPS)
    line = _at(reference, ahead)
    line_speed = (line - _at(reference, ahead - _SLOPE_STEPS)) * (RATE / _SLOPE_STEPS)
    urge = params.gain * (params.following * line - _at(position, seen)) + params.leading * line_speed
    urge -= params.damping * speed + params.anticipation * acceleration
    urge *= memory.force
    gap = params.bias + urge / math.sqrt(1 + (urge / params.reach) ** 2) - slider[now]
    hand_speed = (slider[now] - slider[max(now - 1, 0)]) * RATE
    effort = abs(hand_speed)
    pull = memory.haste * params.stiffness * gap * (1 - params.stickiness * _RESTING_SPEED / (_RESTING_SPEED + effort))
    spread = memory.unsteadiness * (
        params.noise + params.noise_speed * effort * _FAST_SPEED / (_FAST_SPEED + effort) + params.noise_urge * abs(gap)
    )
    hand_speed += (pull - params.friction * hand_speed) * DT + spread * math.sqrt(DT) * view.noise
    # Dry friction that comes and goes holds a slow hand quite still. A pause by chance would make the score jump.
    firmness = uniform(branch(view.seed, _GRIP_STREAM), now // _GRIP_STEPS) ** 2
    held = memory.hold * params.grip * firmness * DT / (1 + (effort / _SLIPPING_SPEED) ** 4)
    return slider[now] + (hand_speed - min(max(hand_speed, -held), held)) * DT


@inlined
def _at(values: Floats, place: float) -> float:
    place = min(max(place, 0.0), len(values) - 1.001)
    row = int(place)
    return values[row] + (values[row + 1] - values[row]) * (place - row)


AGENT = Agent(
    "tracker",
    "A person keeping a cursor on a moving line. It is random, and seeded.",
    Space(
        real("gain", 0, 15, 3, "1/s²", "How strongly an error is corrected", "control"),
        real("damping", -1, 9, 2, "1/s", "How strongly the cursor's speed is braked", "control"),
        real("anticipation", -1, 2, 0, "", "How strongly the cursor's acceleration is opposed", "control"),
        real("delay", 0.03, 0.7, 0.25, "s", "Age of what the player acts on; not a reaction time", "control"),
        real("preview", -0.3, 1.2, 0.3, "s", "How far along the line the player looks", "reference"),
        real("following", 0, 1.5, 1, "share", "How much of the line's swing is aimed for", "reference"),
        real("leading", -1, 6, 1, "1/s", "How much the line's own speed is fed in", "reference"),
        real("reach", 0.5, 6, 3, "input", "Where the movement of the slider levels off", "body"),
        real("bias", -0.6, 0.6, 0, "input", "A standing offset of the slider", "body"),
        real("stiffness", 2, 120, 30, "1/s²", "How hard the hand is drawn to where it should be", "body"),
        real("friction", 2, 40, 10, "1/s", "How fast the hand's movement dies away", "body"),
        real("stickiness", 0, 1, 0.3, "share", "How much of that pull a resting hand ignores", "body"),
        real("noise", 0, 6, 1.5, "input/s^1.5", "Unsteadiness of a resting hand", "unsteadiness"),
        real("noise_speed", 0, 7, 1.5, "1/√s", "How it grows with the hand's speed", "unsteadiness"),
        real(
            "noise_urge", 0, 10, 1, "1/s^1.5", "How it grows with the distance that the hand should go", "unsteadiness"
        ),
        real("grip", 0, 200, 0, "input/s²", "The most push that a resting hand withstands", "body"),
        real("wavering", 0, 0.4, 0, "share", "How much the player's form varies from trial to trial", "variation"),
    ),
    random=True,
    derived=(
        Derived(
            "total_lag",
            "s",
            "delay + friction / stiffness, which stand in for each other",
            ("delay", "friction", "stiffness"),
            lambda delay, friction, stiffness: delay + friction / stiffness,
        ),
    ),
    advice={
        "reference": "record more trials with a moving line",
        "reach": "record trials that need large movements",
        "variation": "record more trials",
    },
    controller=Controller(
        step, dict.fromkeys(("force", "haste", "unsteadiness", "hold"), 1.0), begin=draw_form, fork=draw_form
    ),
    plan=plan,
)
