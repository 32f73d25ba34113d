import re
from pathlib import Path

import numpy as np
import pytest

from bclone.experiments import bench
from bclone.experiments.bench.players import DEVELOPMENT, KEPT_OUT, draw_player
from bclone.experiments.telemetry import stand_in
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import load_level


@pytest.mark.parametrize("family", DEVELOPMENT + KEPT_OUT)
def test_a_visit_is_seeded_and_recorded_unevenly(family):
    levels = ["maze-1", Level(("S...", "....", "...G"), name="small", rim=True)]
    first, again = (draw_player(family, 1, 0).visit(levels, 2) for _ in range(2))
    assert [(trace.meta["level"], trace.meta["outcome"]) for trace in first] == [("maze-1", "won"), ("small", "won")]
    assert np.array_equal(first[0]["x"], again[0]["x"])
    assert np.diff(first[0].t).std() > 0.001
    assert np.abs(first[0].stack(("tilt_x", "tilt_y"))).max() <= 1


@pytest.mark.parametrize("family", DEVELOPMENT)
def test_a_mirrored_level_is_as_hard(family):
    player, level = draw_player(family, 1, 0), load_level("maze-9")
    mirrors = (level.rows, level.rows[::-1], tuple(row[::-1] for row in level.rows))
    assert np.ptp([player.win_rate(Level(rows, time_limit=level.time_limit), 400, 3) for rows in mirrors]) < 0.12


def test_no_code_comes_from_a_fitted_model():
    for path in Path(bench.__file__).parent.glob("*.py"):
        assert not re.search(r"bclone\.(controllers|domains)", path.read_text(encoding="utf-8"))


def test_the_stand_in_game_shares_no_code_with_the_product():
    for path in Path(stand_in.__file__).parent.glob("*.py"):
        assert not re.search(r"(from|import) bclone(?!\.experiments\.telemetry\.stand_in)", path.read_text("utf-8"))
