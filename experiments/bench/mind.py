"""What every control law has to work with: a late view, a rough idea of the physics, and a memory."""

from typing import NamedTuple

from bclone.experiments.bench.traits import Traits
from bclone.experiments.bench.ways import Ways, spot
from bclone.physics.balance.board import DT, RATE
from bclone.physics.compiler.compiled import inlined, outlined
from bclone.physics.compiler.vectors import Vector, Vectors, scale

#: The most steps for which a law may lay down commands in advance.
PROGRAMME_STEPS = 150


class Task(NamedTuple):
    """The level as the player understands it, in metres and seconds."""

    ways: Ways
    cell: float
    #: The acceleration at full tilt.
    pull: float
    drag: float
    speed: float


class Motion(NamedTuple):
    position: Vector
    velocity: Vector


class Moment(NamedTuple):
    step: int
    #: The ball one delay ago, blurred.
    seen: Motion
    #: One a step: those sent, then those planned. A law acts by writing here, from `step` on.
    commands: Vectors
    stream: int


class Memory(NamedTuple):
    #: The law's own idea of the ball.
    model: Motion
    aim: Vector
    #: The step of the next decision.
    due: int


@inlined
def steps(seconds: float) -> int:
    return int(seconds * RATE + 0.5)


@inlined
def imagine(task: Task, motion: Motion, lean: Vector, seconds: float) -> Motion:
    """A short step on a board without walls."""
    velocity = scale(motion.velocity + scale(lean, task.pull * seconds), 1 / (1 + task.drag * seconds))
    return Motion(motion.position + scale(motion.velocity + velocity, seconds / 2), velocity)


@outlined
def imagine_among_walls(task: Task, motion: Motion, lean: Vector, seconds: float) -> Motion:
    """The ball slides along a wall. Imagined through it, the way on the far side would hold the player there."""
    ways, here, after = task.ways, motion.position, imagine(task, motion, lean, seconds)
    if not ways.walls[spot(ways, after.position)] or ways.walls[spot(ways, here)]:
        return after
    across, along = complex(after.position.real, here.imag), complex(here.real, after.position.imag)
    if not ways.walls[spot(ways, across)]:
        return Motion(across, complex(after.velocity.real, 0))
    if not ways.walls[spot(ways, along)]:
        return Motion(along, complex(0, after.velocity.imag))
    return Motion(here, 0j)


@outlined
def foresee(traits: Traits, task: Task, moment: Moment, motion: Motion) -> Motion:
    """Carry a late view forward through the commands still under way (Miall, Weir, Wolpert and Stein 1993)."""
    late = steps(traits.delay + traits.lag)
    for step in range(moment.step - late, moment.step - late + int(traits.foresight * late + 0.5)):
        motion = imagine_among_walls(task, motion, moment.commands[step] if step >= 0 else 0j, DT)
    return motion


@inlined
def speed_at(traits: Traits, task: Task, position: Vector) -> float:
    nearness = max(1 - task.ways.clearance[spot(task.ways, position)] / 2, 0.0)
    return task.speed * (1 - traits.caution * nearness)


@inlined
def lean_for(task: Task, velocity: Vector, acceleration: Vector) -> Vector:
    return scale(acceleration + scale(velocity, task.drag), 1 / task.pull)


@outlined
def hold(moment: Moment, lean: Vector, first: int, end: int) -> None:
    """Plan one lean for these steps, counted from now."""
    for ahead in range(first, min(end, PROGRAMME_STEPS)):
        moment.commands[moment.step + ahead] = lean
