import pytest

from bclone.games.quest.levels import load_map
from bclone.physics.quest.generator import generate
from bclone.physics.quest.maps import parse_map
from bclone.physics.quest.solver import is_winnable
from bclone.physics.quest.world import Input, reset, step
from bclone.traces.errors import InputError

RIGHT, OPEN, HIT = (Input(verb, "right") for verb in ("step", "open", "attack"))


def play(rows, *inputs):
    level = parse_map(rows.replace("/", "\n"))
    state = reset(level)
    for each in inputs:
        state = step(level, state, each)
    return state


def test_a_lock_needs_its_key_which_is_kept():
    assert play("@bR>", RIGHT, Input("pick up", 0), OPEN, RIGHT).hero.cell == 1
    state = play("@rR>", RIGHT, Input("pick up", 0), OPEN, RIGHT, RIGHT)
    assert (state.outcome, state.hero.held, state.turn) == ("won", (0,), 5)


def test_a_monster_strikes_back_only_if_it_survives():
    armed = RIGHT, Input("pick up", 0), Input("equip", 0), RIGHT, Input("pick up", 1), Input("equip", 1)
    assert play("@wam>/3,0 attack=4", *armed, HIT, HIT).hero.health == 27
    assert play("@wam>/2,0 defence=3", *armed, HIT, HIT).hero.health == 29
    assert play("@m>/1,0 health=12 attack=4", *[HIT] * 8).outcome == "died"


def test_a_teleport_relocates_once_it_is_open():
    assert [play("@T#.>/1,0 to=3,0", *inputs).hero.cell for inputs in ([RIGHT], [OPEN, RIGHT])] == [0, 3]


def test_six_slots_and_a_thousand_turns():
    assert len(play("@aaaaaaa>", *(each for n in range(7) for each in (RIGHT, Input("pick up", n)))).hero.held) == 6
    assert [play("@>", *[Input("wait")] * turns).outcome for turns in (999, 1000)] == ["", "timeout"]


@pytest.mark.parametrize(
    ("rows", "winnable"),
    [
        ("r@R>", True),
        ("@Rr>", False),
        ("@m>/1,0 health=12 attack=4", False),
        ("wm@m>/3,0 health=12 attack=4", True),
        ("@T#.R>/r#####/1,0 to=3,0", True),
        ("@T#.R>/######/r#####/1,0 to=3,0", False),
    ],
)
def test_the_solver(rows, winnable):
    assert is_winnable(parse_map(rows.replace("/", "\n"))) == winnable


def test_generated_maps_keep_to_their_counts_and_survive_their_text():
    for seed in range(60):
        level = generate(seed)
        kinds = [entity.kind for entity in level.entities]
        assert (1 <= kinds.count("key") <= 3, 2 <= kinds.count("monster") <= 5, kinds.count("teleport") <= 1) == (
            True,
        ) * 3
        assert 2 <= kinds.count("weapon") + kinds.count("armour") <= 4
        assert parse_map(level.text).entities == level.entities
        assert sorted(entity.kind for entity in generate(seed, "moved").entities) == sorted(kinds)


def test_a_map_of_format_1_opens(request):
    level = load_map(request.config.rootpath / "tests/formats/quest-map-1.txt")
    assert [entity.kind for entity in level.entities] == ["key", "teleport", "weapon", "monster", "exit"]
    assert (level.entities[1].colour, level.entities[3].health, is_winnable(level)) == ("red", 9, True)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("@.>/..", "line 2: this row has 2 tiles"),
        ("@?>", "line 1: '\\?' is no sign"),
        ("@..", "0 '>'"),
        ("@T>", "leads nowhere"),
        ("@T>#/1,0 to=3,0", "line 2: a teleport must lead to free floor"),
        ("@m>/1,0 helth=5", "Did you mean 'health'"),
        ("@m>/1,0 health=99", "from 4 to 12"),
        ("@m>/0,0 health=5", "no entity at 0,0"),
        ("@>/format=2", "newer"),
    ],
)
def test_a_broken_map_names_its_cause(tmp_path, rows, cause):
    (tmp_path / "map.txt").write_text(rows.replace("/", "\n"))
    with pytest.raises(InputError, match=f"map.txt.*{cause}"):
        load_map(tmp_path / "map.txt")
