"""Trials as arrays at the game's own rate, and the closed loop that fills them in."""

from typing import NamedTuple

import numpy as np

from bclone.controllers.compiled_model import model, per_model
from bclone.controllers.tracking.view import View
from bclone.physics.compiler.compiled import Record, inlined, outlined
from bclone.physics.compiler.rng import branch, jitter, uniform
from bclone.physics.tracking import world
from bclone.physics.tracking.course import DT, RATE, Course
from bclone.traces.trace import Floats, Trace

_MAX_SECONDS = 36_000
_SLIDER_END = 3.1
_CHANCE_STREAM = -1


class Trial(NamedTuple):
    """One entry a step. A row's input drove the step into that row."""

    course: Course
    input: Floats
    position: Floats
    velocity: Floats


def blank_trial(course: Course) -> Trial:
    return Trial(course, *(np.zeros(len(course.reference)) for _ in range(3)))


def trial_of(trace: Trace) -> Trial:
    """`disturbance` and `velocity` may be missing."""
    if not 1 <= trace.seconds <= _MAX_SECONDS or np.median(np.diff(trace.t)) > 1:
        raise trace.error(
            f"its {len(trace)} rows span {trace.seconds:g} s. A trial lasts a second or more, timed in seconds."
        )
    times = trace.t[0] + np.arange(int(trace.seconds * RATE + 0.01) + 1) * DT
    reference, slider, position = (
        np.interp(times, trace.t, trace[name]) for name in ("reference", "input", "position")
    )
    optional = {name: np.interp(times, trace.t, values) for name, values in trace.columns.items()}
    course = Course(reference, optional.get("disturbance", np.zeros(len(times))))
    return Trial(course, slider, position, optional.get("velocity", np.gradient(position, DT)))


def trace_of(trial: Trial) -> Trace:
    columns = {**trial.course._asdict(), "input": trial.input, "position": trial.position, "velocity": trial.velocity}
    return Trace(np.arange(len(trial.input)) * DT, columns, meta={"domain": "tracking"})


@per_model(inlined)
def _look(trial: Trial, now: int, seed: int) -> View:
    """It holds arrays without counting references to them, so only `inlined` and `outlined` code may ask for one."""
    return View(
        trial.position[now],
        trial.velocity[now],
        trial.course.reference[now],
        trial.input[now],
        now * DT,
        now,
        jitter(seed, now).real,
        uniform(branch(seed, _CHANCE_STREAM), now),
        seed,
        trial.course.reference,
        trial.position,
        trial.velocity,
        trial.input,
    )


@per_model(inlined)
def begin_trial(params: Record, memory: Record, trial: Trial, seed: int) -> None:
    model.begin(params, memory, _look(trial, 0, seed))


@per_model(inlined)
def follow(params: Record, memory: Record, trial: Trial, first: int, last: int, seed: int) -> None:
    for now in range(first, last):
        model.watch(params, memory, _look(trial, now, seed), trial.input[now + 1])


@per_model(inlined)
def take_over(params: Record, memory: Record, trial: Trial, first: int, last: int, seed: int) -> None:
    model.fork(params, memory, _look(trial, first, seed))
    _play_on(params, memory, trial, first, last, seed)


@per_model(outlined)
def play_trial(params: Record, memory: Record, trial: Trial, seed: int) -> None:
    begin_trial(params, memory, trial, seed)
    _play_on(params, memory, trial, 0, len(trial.input) - 1, seed)


@per_model(outlined)
def _play_on(params: Record, memory: Record, trial: Trial, first: int, last: int, seed: int) -> None:
    """Overwrite the rows after `first`, up to `last`, with the agent's play."""
    cursor = world.Cursor(trial.position[first], trial.velocity[first], first)
    for now in range(first, last):
        slider = min(max(model.step(params, memory, _look(trial, now, seed)), -_SLIDER_END), _SLIDER_END)
        cursor = world.step(trial.course, cursor, slider)
        trial.input[now + 1], trial.position[now + 1], trial.velocity[now + 1] = (
            slider,
            cursor.position,
            cursor.velocity,
        )
