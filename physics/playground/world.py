"""What activities do. Each takes effect at its end, and children whose activities end together go in order."""

from bclone.physics.compiler.compiled import Record, inlined, outlined
from bclone.physics.compiler.rng import branch, uniform
from bclone.physics.compiler.vectors import Vector, norm, scale
from bclone.physics.playground import plans
from bclone.physics.playground.plans import AWAY, GOSSIP, INSULT, LISTEN, MOVE, SELF, WAIT
from bclone.physics.playground.yard import END, FEEL, LONGEST, NOBODY, SHORTEST, Yard, note, offered

_STRIDE, _SPEAKING_DISTANCE = 15.0, 3.0


@outlined
def next_due(yard: Yard, until: int) -> int:
    """The child whose activity ends next, with the clock set to that time; or NOBODY, with the clock at `until`."""
    clock = yard.clock[0]
    while clock.tick < until:
        for child in range(clock.turn, len(yard.children)):
            if yard.children[child].until == clock.tick:
                clock.turn = child
                return child
        clock.tick, clock.turn = clock.tick + 1, 0
    return NOBODY


@outlined
def is_possible(yard: Yard, child: int, activity: int, manner: int, target: int, subject: int) -> bool:
    if activity == WAIT:
        return True
    if not 0 <= target < len(yard.children) or target == child:
        return False
    if activity == MOVE:
        return manner <= AWAY
    return (
        0 <= subject < len(yard.children) and subject != child and (subject == target) == (manner == plans.TO_HER_FACE)
    )


@outlined
def begin(yard: Yard, row: Record, activity: int, manner: int, target: int, subject: int) -> None:
    """Completes a row `BEGIN` with the choices that this activity amounts to."""
    child, sees = yard.children[row.child], yard.categories[row.child]
    child.activity, child.manner, child.target, child.subject = activity, manner, target, subject
    child.until += SHORTEST + int((LONGEST - SHORTEST + 1) * uniform(branch(yard.seed, row.child), child.activities))
    child.activities, child.bearing = child.activities + 1, yard.children[target].at
    row.activity, row.manner, row.target, row.subject, row.until = activity, manner, target, subject, child.until
    row.path = plans.path_of(activity, manner, sees[target], sees[subject])
    _add_step(row, plans.ACTIVITY, activity, 0b111)
    if activity == MOVE:
        _add_step(row, plans.DIRECTION, manner, 0b11)
        _add_step(row, plans.WHOM + manner, sees[target], offered(yard, row.child, NOBODY))
    elif activity == INSULT:
        _add_step(row, plans.LISTENER, sees[target], offered(yard, row.child, NOBODY))
        _add_step(row, plans.WHAT + sees[target], manner, 0b111)
        if manner == GOSSIP:
            _add_step(row, plans.SUBJECT + sees[target], sees[subject], offered(yard, row.child, target))


@inlined
def _add_step(row: Record, node: int, pick: int, offer: int) -> None:
    row.nodes[row.steps], row.picks[row.steps], row.offers[row.steps] = node, pick, offer
    row.steps += 1


@outlined
def walk(yard: Yard, index: int) -> None:
    """A mover goes by where the other child stood at the start. A speaker finds her listener."""
    child = yard.children[index]
    if child.activity == INSULT:
        child.at = _towards(child.at, yard.children[child.target].at, yard.width + yard.height)
        yard.met[index, child.target] = yard.met[child.target, index] = True
    elif child.activity == MOVE and child.manner == AWAY:
        way = child.at - child.bearing
        there = child.at + (scale(way, _STRIDE / norm(way)) if norm(way) > 0 else 0j)
        child.at = complex(min(max(there.real, 0.0), yard.width), min(max(there.imag, 0.0), yard.height))
    elif child.activity == MOVE:
        child.at = _towards(child.at, child.bearing, _STRIDE)


@inlined
def _towards(here: Vector, there: Vector, furthest: float) -> Vector:
    gap = norm(there - here)
    return (
        here + scale(there - here, min(gap - _SPEAKING_DISTANCE, furthest) / gap) if gap > _SPEAKING_DISTANCE else here
    )


@inlined
def subject_for(yard: Yard, child: int, subject: int) -> int:
    return SELF if subject == child else yard.categories[child, subject]


@outlined
def reply(yard: Yard, row: Record, speaker: int, manner: int) -> None:
    """Completes the listener's row `BEGIN`. Listening does not interrupt what she is doing."""
    subject = yard.children[speaker].subject
    row.activity, row.manner, row.target, row.subject, row.until = LISTEN, manner, speaker, subject, row.tick
    row.path = plans.path_of(LISTEN, manner, 0, 0)
    _add_step(row, plans.REPLY + subject_for(yard, row.child, subject), manner, 0b11)


@outlined
def review(yard: Yard, child: int, other: int, role: int, about: int, manner: int, source: int) -> Record:
    """A row on what bears on a child's feeling for another. Call it before anything is announced."""
    row = note(yard, FEEL, child)
    row.target, row.role, row.about, row.manner, row.subject = other, role, about, manner, source
    row.attitude, row.category = yard.categories[other, child], yard.categories[child, other]
    return row


@inlined
def announce(yard: Yard, row: Record, category: int) -> None:
    row.changed, row.category = category != row.category, category
    yard.categories[row.child, row.target] = category


@outlined
def end(yard: Yard, child: int, activity: int, about: int, manner: int) -> Record:
    """For an insult told or heard, `about` is how this child saw its subject, and `manner` is the reply."""
    row = note(yard, END, child)
    row.activity, row.about, row.manner = activity, about, manner
    return row
