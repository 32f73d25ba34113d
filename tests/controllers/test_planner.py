from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bclone.controllers.quest.cases import Library
from bclone.controllers.quest.discovery import learn_undeclared
from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.learning import learn
from bclone.controllers.quest.planner import Planner
from bclone.controllers.quest.scripted import SCRIPTED
from bclone.controllers.quest.space import REPAIRS
from bclone.core.seeds import stream
from bclone.games.quest.planner import PLANNER, built_in_library
from bclone.games.quest.playing import STYLES, Party, demonstrate, style
from bclone.inference.optimizers.box import random_params
from bclone.physics.quest.generator import generate
from bclone.physics.quest.maps import parse_map
from bclone.physics.quest.world import Input

VERBS = {"s": "step", "o": "open", "a": "attack", "p": "pick up", "e": "equip", "x": "drop"}
WAYS = {"u": "up", "d": "down", "l": "left", "r": "right"}


def grid(rows):
    return parse_map(rows.replace("/", "\n"))


def shown(rows, inputs):
    episode = Episode(grid(rows))
    for word in inputs.split():
        episode.take(Input(VERBS[word[0]], WAYS.get(word[1]) or int(word[1:])))
    return episode


def planned(library, level, **params):
    return Party(level, replace(PLANNER, memory=library), PLANNER.space.defaults | params, explain=True).play_out()


def goals(episode):
    return [f"{leaf.goal.type} {episode.level.entities[leaf.goal.entity].kind}" for leaf in episode.leaves]


@pytest.fixture
def door_above():
    """Also picks up a key, so that there is a case for that."""
    won = shown("#>#/#+#/#.#/#@#", "su ou su su")
    return learn([won, shown("@r>", "sr p0")])


def test_the_papers_door_is_now_to_the_left(door_above):
    (case,) = door_above.by_goal["OPEN", False]
    assert list(map(str, case.steps)) == ["move to 1,2", "open up"]
    planner = Planner(level := grid(">+..@"), PLANNER.space.defaults, door_above)
    planner.decide(Episode(level).state)
    assert [str(action) for action in reversed(planner.actions)] == ["move to 2,0", "open left"]
    assert planned(door_above, level).outcome == "won"


def test_locking_it_inserts_fetching_the_key(door_above):
    assert goals(planned(door_above, grid(">R..@.r"))) == ["PICK_UP key", "OPEN door", "REACH exit"]


def test_removing_the_key_abandons_the_goal(door_above):
    episode = planned(door_above, grid(">R..@.b"))
    assert (episode.outcome, episode.inputs) == ("gave up", [])
    assert (0, "pop", "OPEN(red door 1): it is locked") in episode.thoughts


def test_cases_leave_out_illegal_inputs_and_join_neighbours():
    library = learn([shown("@rwR.m>", "su sr p0 sr ol sr or p1 e1 sr sr ar ar sr sr")])
    assert [step.goal for step in library.cases[-1].steps] == ["UNLOCK", "ARM", "DEFEAT", "REACH"]
    assert [str(step) for step in library.by_goal["DEFEAT", False][0].steps] == ["move to 4,0", "attack right"]


@pytest.mark.parametrize(
    ("repair", "rows", "expected"),
    [
        ("repair_path", "@.m+>", "DEFEAT monster"),
        ("repair_key", "b.@B>", "PICK_UP key"),
        ("repair_fight", "w.@m>/3,0 health=12 attack=4", "EQUIP weapon"),
        ("repair_equip", "w.@.>", "EQUIP weapon"),
        ("repair_room", "@aaaaaaY>/y########", "DROP armour"),
    ],
)
def test_each_repair(repair, rows, expected):
    """The demonstration that is followed never needed it, and others show how its goals are reached."""
    follows = {
        "repair_equip": shown("@w+>", "sr p0 or e0 sr sr"),
        "repair_room": shown("@aaaaaa>", " ".join(f"sr p{n}" for n in range(6)) + " sr"),
    }
    finish = learn([follows.get(repair, shown("@>", "sr"))]).cases[-1]
    if repair == "repair_equip":
        finish = replace(finish, steps=finish.steps[1:])
    others = [
        case for case in (*built_in_library().cases, *learn([shown("@a>", "sr p0 x0")]).cases) if case.goal != "FINISH"
    ]
    library = Library(cases=(*others, finish))
    assert expected in goals(mended := planned(library, grid(rows)))
    assert mended.outcome == "won"
    assert expected not in goals(planned(library, grid(rows), **{repair: False}))


@pytest.mark.parametrize(("health", "blows", "gear"), list(product((8, 9, 10, 11, 12), (1, 2), "wa")))
def test_mixed_cases_keep_what_was_done_in_mid_fight(health, blows, gear):
    rows = f"{gear}@m>/2,0 health={health}"
    demonstration = shown(rows, "ar " * blows + "sl p0 e0 sr")
    while 1 in demonstration.state.blocking:
        demonstration.take(Input("attack", "right"))
    for _ in range(2):
        demonstration.take(Input("step", "right"))
    mixed, plain = (planned(learn([demonstration]), grid(rows), mixed_cases=flag) for flag in (True, False))
    assert mixed.inputs == demonstration.inputs != plain.inputs
    assert mixed.outcome == plain.outcome == "won"


@pytest.mark.parametrize("name", STYLES)
def test_a_demonstration_is_repeated_on_its_own_map(name):
    for seed in range(8):
        if (demonstration := demonstrate(name, generate(seed, full=True))).outcome == "won":
            assert planned(learn([demonstration]), demonstration.level).inputs == demonstration.inputs


def test_discovered_goals_give_the_declared_cases():
    demonstrations = [demonstrate("fighter", generate(seed)) for seed in range(6)]
    found, declared = (
        learnt.by_goal["DEFEAT", False] for learnt in (learn_undeclared(demonstrations), learn(demonstrations))
    )
    assert [case.achieved for case in found] == [case.achieved for case in declared] != []


@settings(max_examples=150)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["", "harder"]),
    st.booleans(),
    st.booleans(),
    st.randoms(use_true_random=True),
)
def test_the_planner_always_ends(seed, variant, full, all_repairs, rng):
    """Whatever part of whoever's cases it has, with their steps in any order, and with any parameters."""
    generator = stream(seed, "test")
    teachers = [
        SCRIPTED.space.defaults | random_params(SCRIPTED.space, SCRIPTED.space.main, generator)
        for _ in range(rng.randint(0, 3))
    ]
    cases = learn(
        [Party(generate(seed + n, full=True), SCRIPTED, each, seed).play_out() for n, each in enumerate(teachers)]
    ).cases
    kept = [
        replace(case, steps=tuple(rng.choices(case.steps, k=len(case.steps)))) if rng.random() < 0.2 else case
        for case in cases
        if rng.random() < 0.9
    ]
    params = random_params(PLANNER.space, PLANNER.space.main, generator) | dict.fromkeys(
        REPAIRS if all_repairs else (), True
    )
    assert planned(Library(cases=tuple(kept)), generate(seed, variant, full), **params).outcome in ("won", "gave up")


@pytest.mark.parametrize(
    ("rows", "stuck", "reason"),
    [("&.@m.>/3,0 health=12", [], "no progress"), ("r&..@R>", [Input("open", "right")] * 2, "failed opening")],
)
def test_the_companion_clears_the_way_and_leaves_the_key(rows, stuck, reason):
    party = Party(grid(rows), SCRIPTED, style("weak"))
    for each in stuck + [Input("wait")] * 12 * bool(stuck):
        party.take(each)
    assert (party.play_out().outcome, party.companion.reason) == ("won", reason)
    assert party.episode.state.companion.held == ()
    assert {each.verb for each in party.episode.helps.values()} & {"open", "attack"}


def test_the_companion_is_never_in_the_way_and_idle_until_needed():
    party = Party(grid("@&.>"), SCRIPTED, style("rusher"))
    assert (len(party.play_out().inputs), party.companion.reason) == (3, "")


@pytest.mark.parametrize("seed", [3, 5, 7])
def test_a_planner_that_never_saw_gear_put_on_does_not_swap_it_for_ever(seed):
    cases = tuple(case for case in built_in_library().cases if case.goal != "EQUIP")
    assert planned(Library(cases=cases), generate(seed, "harder", True), health_margin=0).outcome in ("won", "gave up")
