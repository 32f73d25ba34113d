import numpy as np
import pytest

from bclone.physics.navigator.rules import COLOURS, OUTCOMES, POINTS, goal_distance
from bclone.physics.navigator.scenario import BUILT_IN, Scenario, load_scenario, timetable
from bclone.physics.navigator.sky import EXIT, OUTCOME, drain, new_sky
from bclone.physics.navigator.world import add_ship, step
from bclone.traces.errors import InputError

# From Ball (2018): land, deplete, destroy and fuse; then the distances to avoid, match, destroy and create.
PUBLISHED = {
    "avoid": ((150, -50, -100, -50), (0, 100, 300, 0)),
    "match": ((50, 100, -150, -75), (250, 0, 250, 150)),
    "destroy": ((-150, 50, 100, -150), (300, 300, 0, 300)),
    "create": ((100, -50, -100, 100), (150, 175, 250, 0)),
}


def fly(goal, ships, ticks=12):
    """Ships are a colour, in brackets if shielded, a place and a heading. Gives the outcomes and what is left."""
    sky = new_sky(BUILT_IN[goal], 0)
    sky = sky._replace(field=sky.field._replace(ticks_between_ships=10**6))
    for name, place, heading in ships:
        add_ship(sky, 2 * COLOURS.index(name.strip("()")) + ("(" in name), complex(place), complex(heading))
    for _ in range(ticks):
        step(sky)
    log, left = drain(sky), sky.ships[sky.ships["alive"] == 1]
    outcomes = [(OUTCOMES[row["detail"]], row["points"]) for row in log[log["what"] == OUTCOME]]
    outcomes += [("exit", 0)] * int((log["what"] == EXIT).sum())
    assert sky.clock[0]["score"] == sum(points for _, points in outcomes)
    return outcomes, [("({})" if sort % 2 else "{}").format(COLOURS[sort // 2]) for sort in left["sort"]], left


def head_on(a, b):
    return [(a, 30 + 5j, 1), (b, 34 + 5j, -1)]


@pytest.mark.parametrize("goal", PUBLISHED)
def test_the_points_table_in_play(goal):
    lander = "purple" if goal == "create" else "red"
    games = [(lander, 12 + 10j, 1)], head_on("(red)", "(red)"), head_on("red", "red"), head_on("red", "blue")
    assert [fly(goal, ships)[0][0] for ships in games] == list(zip(OUTCOMES, PUBLISHED[goal][0], strict=True))


@pytest.mark.parametrize("goal", PUBLISHED)
def test_the_goal_distances(goal):
    assert tuple(goal_distance(goal, other) for other in POINTS) == PUBLISHED[goal][1]


@pytest.mark.parametrize(
    ("a", "b", "outcomes", "left"),
    [
        ("(red)", "(blue)", "fuse fuse", ["(purple)"]),
        ("red", "(yellow)", "fuse fuse", ["(orange)"]),
        ("blue", "yellow", "fuse fuse", ["(green)"]),
        ("(red)", "(red)", "deplete deplete", ["red", "red"]),
        ("(red)", "red", "deplete destroy", ["red"]),
        ("blue", "blue", "destroy destroy", []),
        ("(purple)", "(yellow)", "deplete deplete", ["purple", "yellow"]),
        ("green", "(orange)", "destroy deplete", ["orange"]),
    ],
)
def test_collisions(a, b, outcomes, left):
    found, names, _ = fly("avoid", head_on(a, b))
    assert ([name for name, _ in found], names) == (outcomes.split(), left)


def test_survivors_reverse_and_do_not_collide_again_for_a_second():
    assert fly("match", head_on("(red)", "(red)"))[2]["heading"].tolist() == [-1, 1]
    side_by_side = [("(red)", 30 + 5j, 1), ("(red)", 30 + 6j, 1)]
    assert [len(fly("match", side_by_side, ticks)[0]) for ticks in (1, 10, 11)] == [2, 2, 4]


@pytest.mark.parametrize(("goal", "ship"), [("avoid", "blue"), ("avoid", "purple"), ("create", "red")])
def test_other_and_absent_planets_are_harmless(goal, ship):
    assert fly(goal, [(ship, 12 + 10j, 1)], 30)[:2] == ([], [ship])


def test_leaving_the_field_pays_nothing():
    assert fly("avoid", [("(red)", 63 + 5j, 1)])[:2] == ([("exit", 0)], [])


def test_gradual_and_one_colour_changes():
    assert timetable(BUILT_IN["gradual"])[0][[2400, 3000, 3600], 0, 0].tolist() == [150, 0, -150]
    assert timetable(BUILT_IN["one-colour"])[0][-1, :2, 0].tolist() == [-150, 150]
    goals = BUILT_IN["tour"].dealt(3).goals
    assert len(goals) == 5
    assert all(np.array([each.goal for each in goals[1:]]) != [each.goal for each in goals[:-1]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("seconds = 60", "either"),
        ('[[goals]]\ngoal = "avoyd"', "goals.0.goal"),
        ('[[goals]]\ngoal = "avoid"\nat = 5', "from 0 seconds"),
        ("shuffle = 60\nsecnds = 5", "secnds: there is no such key"),
        ("shuffle = 60\n[field]\nwidth = 20", "planets must lie within"),
        ("format = 2", "newer"),
        ("shuffle 60", "TOML"),
    ],
)
def test_a_bad_level_names_its_cause(tmp_path, text, cause):
    (tmp_path / "level.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_scenario(tmp_path / "level.toml")


def test_a_level_of_format_1_opens(request):
    level = load_scenario(request.config.rootpath / "tests/formats/navigator-level-1.toml")
    assert isinstance(level, Scenario)
    assert (level.goals[1].colours, level.field.speed) == (("red",), 3)
