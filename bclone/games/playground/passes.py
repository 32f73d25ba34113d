"""A candidate lives a child's history in a few plain passes over arrays, each for one part of her learning.

They follow the law of `controllers/playground/learning.py`, and a test holds the two equal.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.playground.goals import WANT, grade, level_of
from bclone.controllers.playground.learning import ANY_CONTEXT, BETA, SHELVES, remember
from bclone.controllers.playground.space import GOALS
from bclone.physics.compiler.compiled import Record, inlined, kernel
from bclone.physics.playground.plans import NODES, paths_beneath, without_suffix
from bclone.physics.playground.yard import END, LONGEST
from bclone.traces.trace import Floats

#: The last goal. It alone depends on the rewards so far.
HAPPY = len(GOALS) - 1
#: One node of a plan: the places of its activity's beginning and end, and its own among the real choices.
STEP = np.dtype(
    [(name, np.uint32) for name in ("begin", "end", "choice", "child")]
    + [(name, np.uint8) for name in ("node", "pick", "offer")],
    align=True,
)


class Moments(NamedTuple):
    """Rows of one kind, of one child after another."""

    children: Any
    #: The place of her latest end, and the ticks since then. Before her first, it is the place after all the ends.
    last: Any
    gaps: Any


@kernel
def find_levels(span: Record, minds: Any, log: Any) -> Floats:
    """Of every goal but happiness, shape (goals, rows). `span` has the two traits of her memory."""
    levels = np.empty((HAPPY, len(log)))
    for index in range(len(log)):
        row = log[index]
        mind = minds[row.child]
        if row.what == END:
            remember(span, mind, row)
            mind.evaluations += 1
        for goal in range(HAPPY):
            levels[goal, index] = level_of(goal, row, mind.tally, span.memory, 0.0)
    return levels


@kernel
def find_contexts(aims: Floats, threshold: float, levels: Floats) -> Any:
    """With one digit in base 3 for each goal but happiness."""
    contexts = np.zeros(levels.shape[1], np.uint32)
    for goal in range(HAPPY):
        wanted = aims[goal] == WANT
        for row in range(len(contexts) if aims[goal] else 0):
            met = levels[goal, row] if wanted else 1 - levels[goal, row]
            contexts[row] = 3 * contexts[row] + grade(met, 0.5, 0.5, threshold)
    return contexts


@kernel
def appraise(traits: Record, levels: Floats) -> tuple[Floats, Floats]:
    """Each reward is the first of these, plus the second times her happiness."""
    totals, weights = np.zeros(levels.shape[1]), np.zeros(levels.shape[1])
    for goal in range(HAPPY):
        wanted, weight = traits.aims[goal] == WANT, traits.weights[goal]
        for row in range(len(totals) if traits.aims[goal] else 0):
            met = levels[goal, row] if wanted else 1 - levels[goal, row]
            totals[row] += 0.0 if math.isnan(met) else weight * met
            weights[row] += 0.0 if math.isnan(met) else weight
    own, sign = traits.weights[HAPPY] * (traits.aims[HAPPY] > 0), 1 if traits.aims[HAPPY] == WANT else -1
    for row in range(len(totals)):
        whole = weights[row] + own
        scale = 1 / whole if whole else 0.0
        totals[row], weights[row] = (2 * totals[row] + own - whole) * scale, sign * own * scale
    return totals, weights


@kernel
def learn(
    traits: Record, ends: Moments, before: tuple[Floats, Floats], after: tuple[Floats, Floats]
) -> tuple[Floats, Floats]:
    """For each end, what it adds to her preferences, and her joy and sorrow after it. A row of zeros follows."""
    count, (joy_left, sorrow_left) = len(ends.last), _fading(traits)
    changes, moods = np.zeros(count + 1), np.zeros((count + 1, 2))
    joy = sorrow = happiness = reference = 0.0
    for end in range(count):
        if ends.last[end] == count:
            joy, sorrow, reference = 0.0, 0.0, traits.first_reference
        reward = after[0][end]
        if traits.aims[HAPPY]:
            joy, sorrow = joy * joy_left[ends.gaps[end]], sorrow * sorrow_left[ends.gaps[end]]
            happiness = _clipped(joy - sorrow)
            reward += after[1][end] * happiness
            gain, loss = traits.joy_uptake * reward, -traits.sorrow_uptake * reward
            joy, sorrow = joy + gain * (gain > traits.joy_threshold), sorrow + loss * (loss > traits.sorrow_threshold)
            moods[end, 0], moods[end, 1] = joy, sorrow
        expected = before[0][end] + before[1][end] * happiness if traits.own_credit else reference
        changes[end] = BETA * (reward - expected)
        reference += traits.alpha * (reward - reference)
    return changes, moods


@kernel
def shelve(traits: Record, begins: Moments, contexts: Any, moods: Floats) -> Any:
    """The shelf of each beginning. Each child numbers her contexts as she meets them."""
    joy_left, sorrow_left = _fading(traits)
    whole, shelves = contexts.copy(), np.empty(len(contexts), np.uint16)
    for row in range(len(whole) if traits.aims[HAPPY] else 0):
        last, gap = begins.last[row], begins.gaps[row]
        level = (_clipped(moods[last, 0] * joy_left[gap] - moods[last, 1] * sorrow_left[gap]) + 1) / 2
        met = level if traits.aims[HAPPY] == WANT else 1 - level
        whole[row] = 3 * whole[row] + grade(met, 0.5, 0.5, traits.level_threshold)
    size = 1
    for aim in traits.aims:
        size *= 3 if aim else 1
    known, first, count = np.zeros(size, np.uint16), 0, 0
    for row in range(len(whole)):
        if begins.children[row] != begins.children[first]:
            for earlier in range(first, row):
                known[whole[earlier]] = 0
            first, count = row, 0
        if not known[whole[row]]:
            count = known[whole[row]] = min(count + 1, SHELVES - 1)
        shelves[row] = known[whole[row]]
    return shelves


@kernel
def prefer(traits: Record, steps: Any, shelves: Any, changes: Floats) -> Floats:
    """Her preferences at each real choice, and spare rows.

    No node comes up again before its activity has ended, so each step can take its lesson at once.
    """
    most = 0
    for shelf in shelves:
        most = max(most, shelf)
    markers, uses = np.empty((most + 1, NODES, 3)), np.empty((most + 1 if traits.back_off else 0, NODES, 3))
    found, plain, shares = np.empty((len(steps), 3)), np.empty(NODES, np.uint8), np.empty((NODES, 3))
    for node in range(NODES):
        plain[node] = without_suffix(node)
        for option in range(3):
            shares[node, option] = 1 / paths_beneath(node, option) if traits.path_division else 1.0
    apart, backs_off, child = traits.context > 0, traits.context > 0 and traits.back_off > 0, -1
    for index in range(len(steps)):
        step = steps[index]
        if step.child != child:
            child = step.child
            markers.fill(0.0)
            uses.fill(0.0)
        shelf, place, pick = shelves[step.begin], step.node if apart else plain[step.node], step.pick
        change = changes[step.end] * shares[step.node, pick]
        for option in range(3):
            found[step.choice, option] = markers[shelf, place, option]
        markers[shelf, place, pick] += change
        if backs_off:
            sparse = False
            for option in range(3):
                sparse |= step.offer >> option & 1 and uses[shelf, place, option] < traits.back_off
            for option in range(3 if sparse else 0):
                found[step.choice, option] = markers[ANY_CONTEXT, plain[place], option]
            markers[ANY_CONTEXT, plain[place], pick] += change
            uses[shelf, place, pick] += 1
    return found


@kernel
def _fading(traits: Record) -> tuple[Floats, Floats]:
    """What is left of joy and of sorrow after so many ticks. No activity lasts longer."""
    joy, sorrow = np.empty(LONGEST + 1), np.empty(LONGEST + 1)
    for ticks in range(LONGEST + 1):
        joy[ticks], sorrow[ticks] = math.exp(-traits.joy_decay * ticks), math.exp(-traits.sorrow_decay * ticks)
    return joy, sorrow


@inlined
def _clipped(happiness: float) -> float:
    return min(max(happiness, -1.0), 1.0)
