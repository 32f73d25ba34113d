from dataclasses import replace

import pytest

import bclone
from bclone.board.design import evolution
from bclone.board.players import find_board_clones, game_of
from bclone.games.balance.game_physics import TIME_LIMIT, game_in, game_of_runs
from bclone.physics.balance.level import Physics
from bclone.physics.balance.level_files import format_level, parse_level
from bclone.traces.errors import InputError

GAME = {"cell": 0.11, "damping": 0.6, "max_tilt": 9.0}
GRID = 'grid = """\n########\n#S....G#\n########\n"""\n'


def runs_in(game, *names):
    return [run for name in names for run in bclone.simulate(bclone.load_level(name).in_game(game), "cascade")]


@pytest.fixture(scope="module")
def clone():
    settings = bclone.Settings(budget=30, certainty=False)
    return bclone.fit(runs_in(GAME, "maze-1", "maze-3"), agent="cascade", settings=settings)


def test_a_level_takes_what_it_does_not_state_from_the_clones_game(clone):
    assert bclone.preview(clone, parse_level(GRID, "open"), runs=8).level.physics == Physics(**GAME)
    stating = parse_level(GRID + "[physics]\ndamping = 2.0", "own")
    assert bclone.preview(clone, stating, runs=8).level.physics == Physics(**GAME | {"damping": 2.0})


def test_saving_a_level_keeps_what_it_states_and_what_it_leaves_open():
    level = parse_level(GRID + "[physics]\ndamping = 2.0", "own")
    assert parse_level(format_level(level), "own").own_physics == {"damping": 2.0}


def test_designs_state_the_games_physics(clone, monkeypatch):
    monkeypatch.setattr(evolution, "_FULL_EFFORT", evolution.Effort(6, 1, 8, 8, 8, 8))
    for made in (bclone.design(clone, count=1), bclone.design_series(clone, [0.7], original="maze-4")):
        assert parse_level(format_level(made[0].level), "x").in_game({"restitution": 0.9}).physics == Physics(**GAME)


def test_new_levels_keep_a_time_limit_that_the_whole_game_has(clone, monkeypatch):
    monkeypatch.setattr(evolution, "_FULL_EFFORT", evolution.Effort(6, 1, 8, 8, 8, 8))
    hurried = clone.model_copy(update={"experience": clone.experience | {TIME_LIMIT: 12.0}})
    made = [*bclone.design(hurried, count=1), *bclone.design_series(hurried, [0.7])]
    assert {each.level.time_limit for each in made} == {12.0}


def test_what_one_level_or_the_studio_varies_is_not_the_game():
    icy = runs_in({"damping": 0.5}, "maze-1")
    assert game_in(game_of_runs(icy)) == {"damping": 0.5}
    assert not game_of_runs([*icy, *runs_in({}, "maze-2")])
    assert not game_of_runs([run.with_meta({**run.meta, "device": "board"}) for run in icy])
    assert not game_of_runs(bclone.simulate(bclone.probe().level, "cascade"))


def test_a_later_run_does_not_change_the_game(clone):
    assert game_in(bclone.update(clone, runs_in({"damping": 3.0}, "maze-2")).experience) == GAME


def test_clones_of_two_games_are_no_audience(clone):
    own = find_board_clones(clone)[0]
    other = replace(own, name="other", profile=clone.model_copy(update={"experience": {"game_cell": 0.2}}))
    assert game_of([own, *find_board_clones("human")]) == GAME
    with pytest.raises(InputError, match="differ in cell"):
        game_of([own, other])
