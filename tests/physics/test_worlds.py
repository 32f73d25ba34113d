import pytest

from bclone.physics.balance.level_files import load_level
from bclone.physics.balance.pymunk_world import PymunkWorld
from bclone.physics.navigator.contract import NavigatorWorld
from bclone.physics.navigator.scenario import BUILT_IN
from bclone.physics.playground.contract import PlaygroundWorld, Turn
from bclone.physics.playground.plans import MOVE
from bclone.physics.quest.generator import generate
from bclone.physics.quest.world import Input, QuestWorld
from bclone.physics.tracking.course import built_in_course
from bclone.physics.tracking.world import TrackingWorld

# How to make each, and an action for its present state.
WORLDS = {
    "balance": (lambda: PymunkWorld(load_level("maze-1")), lambda world: 0.3 - 0.2j),
    "tracking": (lambda: TrackingWorld(built_in_course("both")), lambda world: 0.5),
    "navigator": (lambda: NavigatorWorld(BUILT_IN["tour"]), lambda world: {0: [30 + 16j]}),
    "playground": (
        PlaygroundWorld,
        lambda world: Turn(announcements=((0, 1, 2),)) if world.yard.clock[0]["rows"] else Turn(MOVE, 0, 1),
    ),
    "quest": (
        lambda: QuestWorld(generate(1)),
        lambda world: Input("step", "up" if world.snapshot().turn % 3 else "left"),
    ),
}


@pytest.mark.parametrize("name", WORLDS)
def test_a_world_goes_on_from_a_snapshot_exactly_as_it_did(name):
    make, action = WORLDS[name]
    world = make()
    start, states = world.reset(3), [world.step(action(world)) for _ in range(60)]
    assert len(set(states)) == 60
    world.restore(states[29])
    assert [world.step(action(world)) for _ in range(30)] == states[30:]
    assert world.reset(3) == start
