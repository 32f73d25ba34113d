"""From demonstrations to cases."""

from collections.abc import Callable, Iterator, Sequence

from bclone.controllers.quest.cases import Action, Case, Library, SubGoal, thing_of, world_of
from bclone.controllers.quest.episode import Episode, Leaf
from bclone.controllers.quest.goals import LEAVES, Goal, Type, subject_of
from bclone.physics.quest.maps import Map

#: Whether two neighbouring leaves make a composite, and which.
Pairing = Callable[[Map, Goal, Goal], Type | None]
#: A case, and the turns that it covers.
_Piece = tuple[Case, Leaf]


def declared_pair(level: Map, first: Goal, second: Goal) -> Type | None:
    if first.type != "PICK_UP":
        return None
    if second == Goal("EQUIP", first.entity):
        return "ARM"
    colour = level.entities[first.entity].colour
    return "UNLOCK" if second.type == "OPEN" and colour and colour == level.entities[second.entity].colour else None


def learn(
    episodes: Sequence[Episode], cuts: Sequence[Sequence[Leaf]] | None = None, pairing: Pairing = declared_pair
) -> Library:
    """By default each demonstration is cut wherever a declared goal comes true."""
    pairs = list(zip(episodes, cuts or [each.leaves for each in episodes], strict=True))
    plain, mixed = (
        _with_a_drop([case for pair in pairs for case in _cases(*pair, pairing, nested)]) for nested in (False, True)
    )
    return Library(cases=plain, mixed=mixed if mixed != plain else ())


def _with_a_drop(cases: list[Case]) -> tuple[Case, ...]:
    """Few demonstrations ever fill the inventory. Where none drops a thing, picking one up is read backwards."""
    undone = [
        Case("DROP", each.thing, each.achieved, each.start, (Action("drop"),))
        for each in cases
        if each.goal == "PICK_UP"
    ]
    return (*undone[: not any(each.goal == "DROP" for each in cases)], *cases)


def _cases(episode: Episode, leaves: Sequence[Leaf], pairing: Pairing, nested: bool) -> Iterator[Case]:
    top: list[_Piece] = []
    for leaf in leaves:
        piece = _case(episode, leaf, _actions(episode, leaf))
        if nested and leaf.goal.type == "DEFEAT":
            piece = _interleave(episode, piece, top)
        yield piece[0]
        if top and (composite := pairing(episode.level, top[-1][1].goal, leaf.goal)):
            earlier = top.pop()
            whole = Leaf(Goal(composite, leaf.goal.entity), earlier[1].first, leaf.last)
            piece = _case(episode, whole, [_as_goal(earlier), _as_goal(piece)])
            yield piece[0]
        top.append(piece)
    if episode.outcome == "won" and top:
        yield _case(
            episode, Leaf(Goal("FINISH", leaves[-1].goal.entity), 0, leaves[-1].last), list(map(_as_goal, top))
        )[0]


def _case(episode: Episode, leaf: Leaf, steps: Sequence[Action | SubGoal]) -> _Piece:
    level, start, end = episode.level, episode.states[leaf.first], episode.states[leaf.last + 1]
    return Case(
        leaf.goal.type,
        thing_of(level, start, leaf.goal.entity),
        world_of(level, start),
        world_of(level, end),
        tuple(steps),
    ), leaf


def _as_goal(piece: _Piece) -> SubGoal:
    return SubGoal(piece[0].goal, piece[0].thing)


def _actions(episode: Episode, leaf: Leaf, blows: int | None = None) -> list[Action]:
    """All steps become one move, even if there were none, and all blows one attack. The rest is left out."""
    kind, given = leaf.goal.type, episode.inputs[leaf.last]
    move = Action("move", episode.level.place(episode.states[leaf.last + (kind == "REACH")].hero.cell))
    last = Action(LEAVES[kind], None, given.what if isinstance(given.what, str) else None, blows)  # type: ignore[arg-type]
    return [move] if kind == "REACH" else [last] if kind in ("EQUIP", "DROP") else [move, last]


def _interleave(episode: Episode, fight: _Piece, top: list[_Piece]) -> _Piece:
    """Moves what was done since the fight's first blow from `top` into the fight. Fights do not nest."""
    goal, first = fight[1].goal, len(top)
    while first and top[first - 1][0].goal != "DEFEAT":
        first -= 1
    steps: list[Action | SubGoal] = []
    start = None
    for place in range(first, len(top)):
        leaf = top[place][1]
        blows = [
            turn
            for turn in range(leaf.first, leaf.last)
            if episode.inputs[turn].verb == "attack"
            and subject_of(episode.level, episode.states[turn], episode.inputs[turn]) == goal.entity
        ]
        if blows:
            start = place if start is None else start
            steps += _actions(episode, Leaf(goal, leaf.first, blows[-1]), len(blows))
        steps += [_as_goal(top[place])] * (start is not None)
    if start is None:
        return fight
    whole = Leaf(goal, top[start][1].first, fight[1].last)
    del top[start:]
    return _case(episode, whole, [*steps, *fight[0].steps])
