import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from bclone import InputError
from bclone.core.clones.resolving import find_clone
from bclone.games.balance.routes import find_way
from bclone.physics.balance.level import Level

NO_COSTS = {"wall_factor": 0, "hole_value": 0, "hole_radius": 0}


def way(rows, **params):
    return find_way(Level(rows, rim=True), find_clone("cascade", params=params))


@st.composite
def levels(draw):
    grid = np.random.default_rng(draw(st.integers(0, 10**6))).choice(list(".#O"), (7, 8), p=[0.8, 0.12, 0.08])
    grid[0, 0], grid[-1, -1] = "S", "G"
    try:
        return Level(tuple(map("".join, grid)))
    except InputError:
        assume(False)


@given(levels())
def test_the_plain_route_is_as_short_as_scipy_finds(level):
    cells = [(c, r) for r, row in enumerate(level.rows) for c, symbol in enumerate(row) if symbol not in "#O"]
    graph = np.zeros((len(cells), len(cells)))
    for i, a in enumerate(cells):
        for j, b in enumerate(cells):
            if math.dist(a, b) < 1.5 and (a[0], b[1]) in cells and (b[0], a[1]) in cells:
                graph[i, j] = math.dist(a, b)
    assert find_way(level, None).length == pytest.approx(shortest_path(graph)[0, -1])


@given(levels(), st.booleans(), st.booleans(), st.booleans(), st.floats(0, 2))
def test_every_route_reaches_the_goal_and_the_ball_touches_nothing(level, walls, diagonals, knights, radius):
    style = {"use_walls": walls, "use_diagonals": diagonals, "use_outer_diagonals": knights, "hole_radius": radius}
    found = way(level.rows, **style)
    assert found.cells[0] == found.waypoints[0] == (0, 0)
    assert found.cells[-1] == found.waypoints[-1] == (7, 6)
    allowed = {1} | ({2} if diagonals else set()) | ({5} if knights else set())
    assert {round(math.dist(a, b) ** 2) for a, b in pairwise(found.cells)} <= allowed
    blocked = np.argwhere(np.isin(level.grid.T, list(b"#O")))
    for a, b in pairwise(found.waypoints):
        gaps = np.maximum(np.abs(np.linspace(a, b, 50)[:, None] - blocked) - 0.5, 0)
        assert (np.linalg.norm(gaps, axis=2) >= level.physics.ball_radius - 1e-9).all()


def test_an_open_floor_is_crossed_in_one_line():
    assert way(("S......", ".......", "......G"), **NO_COSTS).waypoints == [(0, 0), (6, 2)]


def test_walls_attract_or_repel():
    rows = ("." * 14, "S" + "." * 12 + "G", *["." * 14] * 3)
    assert (7, 0) in way(rows, use_walls=True, wall_factor=2).cells
    assert (7, 2) in way(rows, use_walls=False, wall_factor=3).cells


@pytest.mark.parametrize(
    ("params", "berth"),
    [
        ({}, 1),
        ({"hole_radius": 1.2}, 2),
        ({"hole_radius": 2}, 2.5),
        ({"hole_value": 20, "hole_decay": 4}, 2),
        ({"hole_value": 20, "hole_decay": 0.5}, 4),
    ],
)
def test_holes_are_given_a_berth(params, berth):
    rows = (*["." * 11] * 4, "S....O....G", *["." * 11] * 4)
    nearest = min(math.dist(cell, (5, 4)) for cell in way(rows, **NO_COSTS | params).cells)
    assert berth <= nearest < berth + 1
