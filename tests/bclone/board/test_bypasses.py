import numpy as np
import pytest

import bclone
from bclone.board.design.bypasses import keeps_ramps, needs_a_ramp
from bclone.board.design.easing import Easing
from bclone.board.design.strokes import easing_strokes
from bclone.board.design.variations import Variation
from bclone.board.players import find_board_clones, play_together
from bclone.physics.balance.board import FELL
from bclone.physics.balance.level import HOLE

#: Only a thin wall and a pit keep the start from the goal.
LEVEL = bclone.Level(
    (
        "############",
        "#S...66....#",
        "#....66....#",
        "#....####..#",
        "##OO#####..#",
        "#.......#..#",
        "#GG........#",
        "#GG........#",
        "############",
    ),
    time_limit=8,
)


def changed(*cells):
    grid = LEVEL.grid.copy()
    for column, row, symbol in cells:
        grid[row, column] = ord(symbol)
    return grid


def is_whole(level):
    return needs_a_ramp(level) and ((level.grid == ord("6")) == (LEVEL.grid == ord("6"))).all()


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        ([(2, 4, "#"), (3, 4, "#")], True),
        ([(5, 0, "O"), (6, 0, "O")], True),
        ([(8, 5, ".")], True),
        ([(2, 4, ".")], False),
        ([(5, 1, ".")], False),
        ([(6, 3, ".")], False),
        ([(1, 1, "."), (9, 2, "S")], False),
        ([(1, 2, "G")], False),
    ],
)
def test_what_counts_as_a_way_round(cells, kept):
    assert keeps_ramps(LEVEL, changed(*cells)) is kept


def test_variations_keep_the_climb():
    rng, variation = np.random.default_rng(0), Variation(LEVEL, LEVEL, ends_move=True)
    for _ in range(150):
        variation = variation.mutated(rng)
        assert is_whole(variation.level())
    assert variation.level() != LEVEL


def test_a_series_closes_a_pit_without_opening_a_way():
    original = bclone.Level(tuple(row.replace("O", ".") for row in LEVEL.rows))
    levels = [Easing.random(LEVEL, original, np.random.default_rng(seed)).level() for seed in range(5)]
    assert all(map(is_whole, levels))
    assert any(HOLE not in level.grid for level in levels)


def test_no_suggested_edit_spares_the_ramp():
    (trials,) = play_together(find_board_clones("human", None), LEVEL, 8, 0)
    trials = trials._replace(outcomes=np.full(8, FELL), ends=np.full(8, LEVEL.centre((2, 4))))
    strokes = easing_strokes(LEVEL, trials)
    assert strokes
    assert all(is_whole(stroke.level) for stroke in strokes)


def test_an_end_is_not_moved_onto_a_ramp():
    with pytest.raises(bclone.InputError, match="on a ramp"):
        LEVEL.with_ends(start=(5, 1))
